import * as z from "zod/mini";
import { flag } from "../../../shared/cli/flags.ts";

export const projectFlag = flag(
  z.optional(z.string().check(z.minLength(1), z.maxLength(4096))),
  "The project whose version of the package is meant (default: the working folder)",
  { value: "DIR" },
);
