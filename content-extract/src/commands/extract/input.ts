import * as z from "zod/mini";
import { flag, oneOrMore } from "../../../../shared/cli/flags.ts";
import { Failure } from "../../../../shared/failure.ts";
import { rerankFlag } from "../../../../shared/passages/reranker/rerank.ts";
import { isEncoding } from "../../../../shared/text/decode.ts";
import { OCR_MODES } from "../../formats/content.ts";
import { IMAGE_MODES, LINK_MODES } from "../../formats/html/modes.ts";
import type { ReadOptions } from "../../reading/ladder/climb.ts";
import { isRungName, RUNG_NAMES } from "../../reading/ladder/ladder.ts";
import { parsePages } from "./places.ts";

const MOST_URLS = 20;
const MOST_PATHS = 1000;
export const MOST_QUERIES = 10;
const MOST_PLACES = 50;
export const MOST_QUOTES = 20;
export const MOST_BYTES = 200e6;
export const DEFAULT_MAX_CHARS = 20_000;

const text = (most: number) => z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(most)));
const texts = (longest: number, most: number) =>
  z.optional(oneOrMore(z.string().check(z.trim(), z.minLength(1), z.maxLength(longest)), most));
const toggle = z.optional(z.boolean());
const count = z.optional(z.int().check(z.gte(0)));

export const ExtractInput = z.strictObject({
  url: flag(
    z.optional(z.array(z.string().check(z.maxLength(8000))).check(z.maxLength(MOST_URLS))),
    "URLs to read, bare or after --url",
    { value: "URL", list: "spaced" },
  ),
  file: flag(texts(4096, MOST_PATHS), "Local files, folders, globs or zips; - for stdin", {
    value: "PATH",
    list: "spaced",
  }),
  history: flag(toggle, "Ask everything read earlier and still stored; needs no network"),
  document_id: flag(texts(64, MOST_URLS), "Snapshots from earlier calls; needs no network", { value: "ID" }),
  query: flag(
    texts(2000, MOST_QUERIES),
    "Returns the passages that answer: the question, then guesses at the text's wording",
  ),
  find: flag(texts(2000, MOST_QUOTES), "Say whether and where the document holds each quote; … skips words", {
    value: "QUOTE",
  }),
  at: flag(
    z.optional(oneOrMore(z.int().check(z.gte(0)), MOST_PLACES)),
    "Open leads: the whole units at these offsets",
    { value: "OFFSET" },
  ),
  grep: flag(
    z.optional(z.string().check(z.minLength(1), z.maxLength(2000))),
    "Every line that matches this RE2 pattern, in any case, and their number",
    {
      value: "PATTERN",
    },
  ),
  sql: flag(text(10_000), "An SQLite SELECT over the document's tables t1, t2, …", { value: "SELECT" }),
  outline: flag(toggle, "List the headings, and the tables with their columns"),
  section: flag(text(500), "Only the section with this heading", { value: "TITLE" }),
  pages: flag(text(500), "Only these PDF pages, such as 3,10-12", { value: "RANGES" }),
  picture: flag(toggle, "Show these pages, or an image, as pictures to look at"),
  offset: flag(count, "Continue from an earlier next_offset"),
  max_chars: flag(count, `Most text in one call; 0 for all (default: the budget, else ${DEFAULT_MAX_CHARS})`),
  engine: flag(z.optional(z.enum([...RUNG_NAMES, "article-extractor"])), "Use this reader alone"),
  links: flag(z.optional(z.enum(LINK_MODES)), "Which links keep their address (default all; in passages, none)"),
  images: flag(z.optional(z.enum(IMAGE_MODES)), "Images with their address, as alt text, or not (default all)"),
  encoding: flag(text(40), "The text's encoding, such as gbk or windows-1250, when it reads wrongly", {
    value: "NAME",
  }),
  ocr: flag(z.optional(z.enum(OCR_MODES)), "Local OCR: of pages without usable text (auto, the default), none, or all"),
  ocr_language: flag(text(100), "tesseract's languages, such as deu+eng (default: English and Chinese)", {
    value: "NAMES",
  }),
  archive: flag(toggle, "Try the Wayback Machine for a dead link"),
  html_fallback: flag(z._default(z.boolean(), true), "Read an arXiv paper's HTML when its PDF fails"),
  force: flag(toggle, "Fetch again instead of using a snapshot"),
  diff: flag(
    toggle,
    "Fetch again, and show what changed since the last --diff or reading; or compare two --document-id",
  ),
  rerank: rerankFlag,
  max_bytes: flag(z.optional(z.union([z.number(), z.string()])), "Largest download, up to 200MB (default 20MB)", {
    value: "SIZE",
  }),
  timeout: flag(
    z.optional(z.number().check(z.gt(0), z.lte(3600))),
    "Seconds for each reader that is tried, and for searching the text",
  ),
  model: flag(text(40), "MinerU's model (default: by file type)"),
  language: flag(text(40), "MinerU's OCR language (default ch)"),
  emit_markdown: flag(toggle, "No effect: Markdown is always given"),
});
export type ExtractInput = z.output<typeof ExtractInput>;

/** The ways to ask something of a document. A call uses at most one. */
export const ASKING = ["query", "at", "grep", "find", "sql", "outline"] as const;

function bytesOf(typed: number | string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([km]?)i?b?$/i.exec(String(typed).trim()) ?? [];
  const bytes = Math.floor(Number(amount) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1));
  // 200 MB may be typed as 200 × 1024 × 1024.
  if (bytes >= 1 && bytes <= MOST_BYTES * 1.024 ** 2) return bytes;
  throw new Failure("usage", "--max-bytes must be from 1 byte to 200 MB", { hint: "Write it as 50000000 or 50MB." });
}

/** Refuses flags that contradict each other, before anything is fetched. */
export function checkInput(input: ExtractInput): void {
  const given = (...values: unknown[]): number => values.filter(Boolean).length;
  if (given(input.url?.length, input.file, input.document_id, input.history) !== 1) {
    throw new Failure("usage", "Give URLs, --file, --document-id or --history, and only one of them", {
      hint: "To ask files and URLs together, read each kind, then ask --history.",
    });
  }
  const asked = given(...ASKING.map((field) => input[field] === 0 || input[field]));
  if (asked > 1) throw new Failure("usage", `Use one of ${ASKING.map((field) => `--${field}`).join(", ")}`);
  if (given(input.section, input.pages) > 1) throw new Failure("usage", "Use --section or --pages, not both");
  if (input.sql && (input.url ?? [input.document_id].flat()).length > 1)
    throw new Failure("usage", "--sql asks the tables of one document", { hint: "Ask each in a call of its own." });
  if (input.at !== undefined && [input.url ?? input.document_id].flat().length > 1)
    throw new Failure("usage", "--at needs a single document", {
      hint: "Give the --document-id that the lead is under.",
    });
  if (input.document_id && input.force) {
    throw new Failure("usage", "A snapshot never changes, so --force cannot refresh it", {
      hint: "Give its URL with --force.",
    });
  }
  if (input.history && input.force) throw new Failure("usage", "--history makes no request, so it takes no --force");
  if (input.diff && given(asked, input.section, input.pages) > 0) {
    throw new Failure("usage", "--diff compares whole documents", {
      hint: "Ask of the new snapshot in a second call.",
    });
  }
  if (input.diff && input.document_id && [input.document_id].flat().length !== 2) {
    throw new Failure("usage", "--diff needs a URL or file, or two --document-id, the older first");
  }
  if (input.diff && input.offset && !input.document_id) {
    throw new Failure("usage", "--diff would fetch again", { hint: "To go on, run `next` as it was printed." });
  }
  if (input.encoding && !isEncoding(input.encoding)) {
    throw new Failure("usage", "--encoding names no known encoding", {
      hint: "Use a name such as utf-8, utf-16le, gbk, big5, shift_jis, euc-kr, windows-1250 or latin1.",
    });
  }
  if (input.offset && !input.diff && !input.grep && (input.url ?? [input.document_id].flat()).length > 1)
    throw new Failure("usage", "--offset needs a single document");
}

export function readOptionsOf(input: ExtractInput): ReadOptions {
  const { engine, links, images, archive, force, model, language, timeout, max_bytes } = input;
  return {
    ...(engine && (isRungName(engine) ? { rung: engine } : { rung: "local", htmlEngine: engine })),
    links,
    images,
    encoding: input.encoding,
    ocr: input.ocr,
    ocrLanguage: input.ocr_language,
    ocrPages: input.pages ? parsePages(input.pages) : undefined,
    question: [input.query ?? input.find].flat()[0],
    archive,
    force: force || input.diff,
    htmlFallback: input.html_fallback,
    maxBytes: max_bytes === undefined ? undefined : bytesOf(max_bytes),
    timeoutMs: timeout && timeout * 1000,
    mineru: { model, language },
  };
}

/** These fields of the input, as arguments. */
export function argumentsOf(input: Partial<ExtractInput>, fields: readonly (keyof ExtractInput)[]): string[] {
  return argumentsFor(Object.fromEntries(fields.map((field) => [field, input[field]])));
}

/** A value is attached to its flag only where it could pass for one. */
export function argumentsFor(values: Readonly<Record<string, unknown>>): string[] {
  return Object.entries(values).flatMap(([field, value]) => {
    const name = `--${field.replaceAll("_", "-")}`;
    if (value === undefined || value === false) return [];
    if (value === true) return [name];
    return [value].flat().flatMap((one) => (String(one).startsWith("-") ? [`${name}=${one}`] : [name, String(one)]));
  });
}
