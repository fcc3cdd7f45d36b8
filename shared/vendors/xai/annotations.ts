import * as z from "zod/mini";
import { replaceLinks, writtenLinksOf } from "../../markdown/inline.ts";
import { maybe } from "../../net/api-reply.ts";
import { parseWebUrl } from "../../text/canonical-url.ts";
import { isRecord } from "../../text/saved-json.ts";
import type { CitedUrl } from "./model-reply.ts";
import { withoutMarkup } from "./model-text.ts";

const Annotation = z.object({
  type: z.optional(z.literal("url_citation")),
  url: z.string().check(z.refine((url) => parseWebUrl(url) !== undefined)),
  title: maybe(z.string()),
  start_index: maybe(z.int()),
  end_index: maybe(z.int()),
});
type Annotation = z.infer<typeof Annotation>;

/** One run of a model's text, with the annotations whose offsets count from its start. */
export interface AnnotatedText {
  text: string;
  annotations: readonly unknown[];
}

export const MOST_ANNOTATIONS = 1000;
const BLOCK_GAP = "\n\n";

/** Responses has flat annotations, chat nests them, and a list of `citations` holds bare URLs. */
function readAnnotations(items: readonly unknown[]): Annotation[] {
  return items.slice(0, MOST_ANNOTATIONS).flatMap((item) => {
    const flat = typeof item === "string" ? { url: item } : isRecord(item) ? (item.url_citation ?? item) : item;
    return Annotation.safeParse(flat).data ?? [];
  });
}

/** The blocks as one clean text, with each citation's marker located in that text. */
export function joinBlocks(blocks: readonly AnnotatedText[]): { text: string; citations: CitedUrl[] } {
  let text = "";
  const citations: CitedUrl[] = [];
  for (const block of blocks) {
    const clean = withoutMarkup(block.text);
    if (text && clean) text += BLOCK_GAP;
    citations.push(...locate(block, clean, text.length));
    text += clean;
  }
  return { text, citations };
}

/**
 * The API counts code points, in text that we then clean. So its offsets only choose among the markers that really
 * link to the URL, and a citation with no such marker gets no span.
 */
function locate(block: AnnotatedText, clean: string, shift: number): CitedUrl[] {
  const annotations = readAnnotations(block.annotations);
  if (annotations.length === 0) return [];
  const markers = new Set(writtenLinksOf(clean));
  const units = [0];
  for (const character of block.text) units.push((units.at(-1) ?? 0) + character.length);
  const dropped = Math.max(0, block.text.indexOf(clean));

  return annotations.map(({ url, title, start_index: start = -1, end_index: end = -1 }) => {
    // The title is usually just the citation's number.
    const citation = { url, title: title && !/^\d+$/.test(title) && title !== url ? title : undefined };
    if (start < 0 || end <= start || end > block.text.length) return citation;
    const expected = (units[start] ?? start) - dropped;
    const [marker] = [...markers]
      .filter((candidate) => candidate.target === url)
      .sort((a, b) => Math.abs(a.start - expected) - Math.abs(b.start - expected));
    if (!marker) return citation;
    markers.delete(marker);
    return { ...citation, span: { start: shift + marker.start, end: shift + marker.end } };
  });
}

/** The words that lead up to a citation's marker: what the model says that source shows. */
export function claimBefore(text: string, { span }: CitedUrl): string {
  if (!span) return "";
  const line =
    text
      .slice(Math.max(0, span.start - 2000), span.start)
      .split("\n")
      .at(-1) ?? "";
  const claim =
    replaceLinks(line, () => "\n")
      .split("\n")
      .findLast((part) => /[^\s.,;。，；]/.test(part)) ?? "";
  return claim.replace(/^[\s.,;。，；*-]+/, "").trim();
}
