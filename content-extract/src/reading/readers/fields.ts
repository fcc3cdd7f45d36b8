import * as z from "zod/mini";
import { maybe } from "../../../../shared/net/api-reply.ts";

// Fields of a site's reply that a thread can do without: null, absent or of another type, they read as undefined.
export const text = maybe(z.string());
export const count = maybe(z.number());
export const flag = maybe(z.boolean());
