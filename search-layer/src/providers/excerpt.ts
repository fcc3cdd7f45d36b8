import { decodeHTML } from "entities/decode";
import { inline } from "../../../shared/output/markdown.ts";

/** As much as Exa's highlights, so that no source wins on sheer length. */
export const EXCERPT_WEIGHT = 1200;

/** The start of a long text, on one line. */
export function excerpt(text: string | undefined): string | undefined {
  return inline(text?.slice(0, 10 * EXCERPT_WEIGHT) ?? "", EXCERPT_WEIGHT) || undefined;
}

/** The start of a post's HTML or an abstract's JATS, as text. */
export function markupExcerpt(markup: string | undefined): string | undefined {
  const text = markup
    ?.replace(/<\/?(?:jats:)?(?:p|br|div|li|pre|h\d|title|sec)(?=[\s/>])[^<>]{0,500}>/gi, " ")
    .replace(/<\/?[a-z][^<>]{0,1000}>/gi, "");
  return excerpt(text && decodeHTML(text));
}
