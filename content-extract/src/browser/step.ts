import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";

/** One thing to do in a browser. It and what comes of it are plain JSON, since a session runs in another process. */
export const BrowserStep = z.discriminatedUnion("action", [
  z.object({ action: z.literal("open"), url: z.string() }),
  z.object({ action: z.literal("snapshot") }),
  z.object({ action: z.literal("click"), element: z.string(), confirm: z.boolean() }),
  z.object({ action: z.literal("type"), element: z.string(), text: z.string(), submit: z.boolean() }),
  z.object({ action: z.literal("wait"), until: z.optional(z.string()) }),
  z.object({ action: z.literal("scroll"), to: z.string() }),
  z.object({ action: z.literal("extract"), url: z.optional(z.string()), maxBytes: z.number() }),
  z.object({ action: z.literal("screenshot"), url: z.optional(z.string()), path: z.string(), whole: z.boolean() }),
  z.object({ action: z.literal("download"), source: z.string(), folder: z.string() }),
  z.object({ action: z.literal("network"), filter: z.optional(z.string()), bodies: z.boolean() }),
]);
export type BrowserStep = z.infer<typeof BrowserStep>;

export const Refusal = z.object({ url: z.string(), reason: z.string() });
export type Refusal = z.infer<typeof Refusal>;

export const SavedFile = z.object({ path: z.string(), bytes: z.number() });
export type SavedFile = z.infer<typeof SavedFile>;

export const PageResponse = z.object({
  method: z.string(),
  url: z.string(),
  /** Absent when the request failed. */
  status: z.optional(z.number()),
  error: z.optional(z.string()),
  /** What the page wanted it for: document, fetch, script and so on. */
  type: z.string(),
  content_type: z.optional(z.string()),
  body: z.optional(z.string()),
});
export type PageResponse = z.infer<typeof PageResponse>;

/** The page after a step. */
export const Seen = z.object({
  url: z.string(),
  title: z.string(),
  status: z.optional(z.number()),
  headers: z.record(z.string(), z.string()),
  /** Why the page is not the content that was asked for. */
  wall: z.optional(FailureInfo),
  notes: z.array(z.string()),
  /** What the page tried to load since the step before, and was not let. */
  refused: z.array(Refusal),
  html: z.optional(z.string()),
  outline: z.optional(z.array(z.string())),
  /** The lines of the outline that the step before did not have. Absent on a new page. */
  changed: z.optional(z.array(z.number())),
  responses: z.optional(z.array(PageResponse)),
  file: z.optional(SavedFile),
});
export type Seen = z.infer<typeof Seen>;
