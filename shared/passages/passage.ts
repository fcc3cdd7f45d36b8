import * as z from "zod/mini";
import type { Block, Span } from "../markdown/blocks.ts";
import { fenced } from "../markdown/write.ts";
import { inline, lines, quoted } from "../output/markdown.ts";
import type { Match } from "./match.ts";

/** Where a stretch of a document stands. */
export const placeFields = {
  offset: z.number(),
  /** The last of `path`. */
  heading: z.optional(z.string()),
  page: z.optional(z.number()),
  /** The headings above it from the top, ending with the function, option or caption that owns it. */
  path: z.optional(z.array(z.string())),
  /** Its time in a recording. */
  seconds: z.optional(z.number()),
  /** Opens at this place. */
  link: z.optional(z.string()),
};

export const Passage = z.object({
  text: z.string(),
  ...placeFields,
  /** The text is only these lines of longer code, counted from 1. */
  code_lines: z.optional(z.object({ first: z.number(), last: z.number(), total: z.number() })),
  /** The text ends inside a table, whose further rows it lacks. */
  more_rows: z.optional(z.boolean()),
  /** This place in a PDF may be misread: why, and the command that shows its page. */
  warning: z.optional(z.string()),
});
export type Passage = z.infer<typeof Passage>;
export type Place = Omit<Passage, "text">;

/** A place that may answer too. `--at` opens it by its offset. */
export const Lead = z.object({
  offset: z.number(),
  path: z.array(z.string()),
  page: z.optional(z.number()),
  text: z.string(),
});
export type Lead = z.infer<typeof Lead>;

/** What is said of a document above its passages, and so is left out of their labels. */
export interface Told {
  title?: string | undefined;
  address?: string | undefined;
}

export function codeLinesOf(markdown: string, block: Block, { start, end }: Span): Passage["code_lines"] {
  if (block.kind !== "code") return undefined;
  const lineOf = (offset: number): number => markdown.slice(block.body.start, offset).split("\n").length;
  return { first: lineOf(start), last: lineOf(end - 1), total: lineOf(block.body.end) };
}

/** "1:35" or "2:03:05". */
const clockOf = (seconds: number): string =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");

const stepsBelow = (path: readonly string[], title = ""): string[] =>
  path.filter((step, index) => index > 0 || !title.includes(step));

/** What a link adds to the document's address. A page's number is said already. */
function anchorOf(link: string, address = ""): string {
  const base = address.replace(/#.*/, "");
  const isOwn =
    link.startsWith("file:") || (base !== "" && link.startsWith(base) && /^[#&?]/.test(link.slice(base.length)));
  if (!isOwn) return link;
  return (link.startsWith("file:") ? link.replace(/^[^#]*/, "") : link.slice(base.length)).replace(/^#page=\d+$/, "");
}

/** A place on one line. */
export function placeOf(
  { page, seconds, offset, heading, path = heading ? [heading] : [], link }: Partial<Place>,
  { title, address }: Told = {},
): string {
  const below = stepsBelow(path, title);
  return [
    page && `page ${page}`,
    seconds !== undefined && `at ${clockOf(seconds)}`,
    offset !== undefined && `offset ${offset}`,
    below.length > 0 && `under "${inline(below.join(" › "))}"`,
    link && inline(anchorOf(link, address)),
  ]
    .filter(Boolean)
    .join(" · ");
}

function textOf({ text, code_lines: code }: Pick<Passage, "text" | "code_lines">): string {
  if (!code) return text;
  const { first, last, total } = code;
  return `${fenced(text, "")}\n[only ${first === last ? `line ${first}` : `lines ${first}-${last}`} of ${total}; the rest is left out]`;
}

/** The passages of each section under one label, in the document's order; the best section first. */
export function renderPassages(
  passages: readonly (Partial<Passage> & { text: string })[],
  {
    label = "Passage",
    indent = "",
    withOffset = true,
    ...told
  }: Told & { label?: string; indent?: string; withOffset?: boolean } = {},
): string[] {
  const sections = new Map<string, (typeof passages)[number][]>();
  for (const passage of passages) {
    const key = JSON.stringify([passage.path, passage.page, passage.seconds, passage.link]);
    sections.set(key, [...(sections.get(key) ?? []), passage]);
  }
  let { address } = told;
  return [...sections.values()].map((section) => {
    const inOrder = section.toSorted((a, b) => (a.offset ?? 0) - (b.offset ?? 0));
    const place = placeOf({ ...inOrder[0], ...(!withOffset && { offset: undefined }) }, { ...told, address });
    // After a redirect, the first link says where the document is.
    const link = inOrder[0]?.link;
    if (link?.includes("#") && anchorOf(link, address) === link) address = link;
    const warnings = new Set(inOrder.flatMap(({ warning }) => (warning ? `${indent}${warning}` : [])));
    const text = inOrder.map(textOf).join("\n[…]\n") + (inOrder.at(-1)?.more_rows ? "\n[… more rows]" : "");
    return lines(place && `${indent}${label}: ${place}`, ...warnings, quoted(text, indent));
  });
}

const LEAD_TITLE_WEIGHT = 50;

export function renderLeads(leads: readonly Lead[], { title }: Told = {}): string {
  return lines(
    leads.length > 0 && "Leads, to open with --at:",
    ...leads.map(({ offset, path, page, text }) => {
      const place = [page && `page ${page}`, inline(stepsBelow(path, title).at(-1) ?? "", LEAD_TITLE_WEIGHT)].filter(
        Boolean,
      );
      return `- ${offset}${place.length > 0 ? ` (${place.join(", ")})` : ""}: ${inline(text)}`;
    }),
  );
}

export const missingLine = (names: readonly string[] | undefined): string | undefined =>
  names?.length ? `Nowhere in what was read: ${inline(names.join(", "))}.` : undefined;

/** What a reader must know before the passages. It states only facts: how well they answer is the reader's to judge. */
export function matchWarning({ strength, missing_names }: Match): string | undefined {
  return (
    missingLine(missing_names) ?? (strength === "none" ? "No word of the question is in what was read." : undefined)
  );
}

/** The names that every one of several documents lacks. */
export function missingFromAll(matches: readonly (Match | undefined)[]): string[] | undefined {
  const [first, ...others] = matches.filter((match) => match !== undefined);
  const names = first?.missing_names?.filter((name) => others.every((match) => match.missing_names?.includes(name)));
  return names?.length ? names : undefined;
}
