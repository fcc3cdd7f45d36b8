import * as z from "zod/mini";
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
  /** This place in a PDF may be misread: why, and the command that shows its page. */
  warning: z.optional(z.string()),
});
export type Passage = z.infer<typeof Passage>;
export type Place = Omit<Passage, "text">;

/** "1:35" or "2:03:05". */
const clockOf = (seconds: number): string =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");

/** A place on one line. The document's title is said elsewhere, and so is the name of a local file. */
export function placeOf(
  { page, seconds, offset, heading, path = heading ? [heading] : [], link }: Partial<Place>,
  title = "",
): string {
  const below = path.filter((step, index) => index > 0 || !title.includes(step));
  return [
    page && `page ${page}`,
    seconds !== undefined && `at ${clockOf(seconds)}`,
    offset !== undefined && `offset ${offset}`,
    below.length > 0 && `under "${inline(below.join(" › "))}"`,
    link && inline(page && link.startsWith("file:") ? "" : link.replace(/^file:[^#]*/, "")),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A passage may end within code, which would then swallow the passage after it. */
function withCodeClosed(text: string): string {
  const fences = text.match(/^ *(?:`{3,}|~{3,})/gm) ?? [];
  const open = fences.reduce((open, fence) => (!open ? fence : fence.includes(open.trim()) ? "" : open), "");
  return open ? `${text}\n${open}` : text;
}

/** The passages of each section under one label, in the document's order; the best section first. */
export function renderPassages(
  passages: readonly (Partial<Passage> & { text: string })[],
  { label = "Passage", title = "", indent = "", withOffset = true } = {},
): string[] {
  const sections = new Map<string, (typeof passages)[number][]>();
  for (const passage of passages) {
    const key = JSON.stringify([passage.path, passage.page, passage.seconds, passage.link]);
    sections.set(key, [...(sections.get(key) ?? []), passage]);
  }
  return [...sections.values()].map((section) => {
    const inOrder = section.toSorted((a, b) => (a.offset ?? 0) - (b.offset ?? 0));
    const text = inOrder.map((passage) => withCodeClosed(passage.text)).join("\n[…]\n");
    const place = placeOf({ ...inOrder[0], ...(!withOffset && { offset: undefined }) }, title);
    const warnings = new Set(inOrder.flatMap(({ warning }) => (warning ? `${indent}${warning}` : [])));
    return lines(place && `${indent}${label}: ${place}`, ...warnings, quoted(text, indent));
  });
}

/** What a reader must know before the passages; nothing for a strong match. */
export function matchWarning({ strength, missing_terms }: Match): string | undefined {
  const missing = missing_terms.length > 0 ? ` Never in the text: ${inline(missing_terms.join(", "))}.` : "";
  if (strength === "strong") return undefined;
  return `${strength === "weak" ? "Weak match: this may not be the answer." : "No match for the query."}${missing}`;
}
