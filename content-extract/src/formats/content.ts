import * as z from "zod/mini";
import type { HtmlEngine, ImageMode, LinkMode } from "./html/modes.ts";

export const OutlineItem = z.object({
  level: z.number(),
  title: z.string(),
  /** Where it starts in the Markdown, in UTF-16 units. */
  offset: z.number(),
});
export type OutlineItem = z.infer<typeof OutlineItem>;

/** A place that a link can open at: an element's `id`, a moment of a recording, or a comment with a `url` of its own. */
export const Anchor = z.object({
  offset: z.number(),
  id: z.optional(z.string()),
  seconds: z.optional(z.number()),
  url: z.optional(z.string()),
});
export type Anchor = z.infer<typeof Anchor>;

/** A page of a PDF that may be misread, or that shows what no text can. */
export const Doubt = z.object({ page: z.number(), kind: z.enum(["table", "formula", "order", "figure"]) });
export type Doubt = z.infer<typeof Doubt>;

/** Its offsets count from its page's marker, so they hold when OCR fills another page. */
export const DoubtedPlace = z.extend(Doubt, { from: z.number(), to: z.number() });
export type DoubtedPlace = z.infer<typeof DoubtedPlace>;

/** What is known of a document beside its text. */
export const contentFields = {
  title: z.optional(z.string()),
  author: z.optional(z.string()),
  published: z.optional(z.string()),
  /** When it was last changed, if that was on a later day. */
  modified: z.optional(z.string()),
  language: z.optional(z.string()),
  canonical_url: z.optional(z.string()),
  /** Characters that no reader of the page would see, and that were dropped. */
  hidden_chars: z.optional(z.number()),
  page_count: z.optional(z.number()),
  /** Some of the text was recognised in pictures, and may be misread. */
  ocr: z.optional(z.boolean()),
  /** Set when the encoding had to be guessed. */
  encoding: z.optional(z.string()),
};

/** A document as Markdown, whatever format it came in. */
export const Content = z.object({
  markdown: z.string(),
  ...contentFields,
  /** A PDF's bookmarks. Other documents have their headings. */
  outline: z.optional(z.array(OutlineItem)),
  /** In the order of their offsets. */
  anchors: z.optional(z.array(Anchor)),
  doubts: z.optional(z.array(DoubtedPlace)),
  /** A web page's text that is not in `markdown`, a block a line, for --diff. Null where it could not be told apart. */
  outside: z.optional(z.nullable(z.string())),
  /** It is plain text, whose line breaks may mean something. */
  plain: z.optional(z.boolean()),
  /** Part of the text is missing. The notes say which. */
  partial: z.optional(z.boolean()),
  /** Set while OCR has pages left: the flags with which a later call goes on, if it should. */
  unfinished: z.optional(z.array(z.string())),
  /** What a reader must know to trust the text: pages without a text layer, a cut made by the site. */
  notes: z.optional(z.array(z.string())),
});
export type Content = z.infer<typeof Content>;

export interface ConvertOptions {
  links?: LinkMode;
  images?: ImageMode;
  htmlEngine?: HtmlEngine;
  /** The text's encoding, whatever it declares. */
  encoding?: string;
  /** What will be looked for in it. A video's captions are chosen in the same language. */
  question?: string;
}

export const OCR_MODES = ["auto", "off", "force"] as const;

export interface OcrOptions {
  /** Default: auto, which reads only the pages that have no usable text. */
  ocr?: (typeof OCR_MODES)[number];
  ocrLanguage?: string;
  /** Only these are read now. */
  ocrPages?: readonly (readonly [first: number, last: number])[];
  /** The whole document is known to need OCR, and nothing better has read it. */
  isScan?: boolean;
}

/** The heading over the rest of a section, after its entries. It repeats no title, which would be found and counted twice. */
export const CONTINUED = "(continued)";
