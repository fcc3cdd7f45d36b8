import type { Span } from "../../../shared/markdown/blocks.ts";
import { inlinesOf, withoutLinks } from "../../../shared/markdown/inline.ts";
import { matchable, termsOf } from "../../../shared/text/terms.ts";

/** The index picks these, and the ranker reads every block that one touches, so they need not follow the syntax. */
const SECTION_CHARS = 2000;

const CAMEL_CASE = /\b[A-Z]?[a-z]{2,20}(?:[A-Z][a-z]{1,20}){1,8}\b/g;

/** Stretches of about one size, which end at an empty line or a line's end where there is one near. */
export function sectionsOf(text: string): Span[] {
  const sections: Span[] = [];
  for (let start = 0; start < text.length; ) {
    const least = start + SECTION_CHARS;
    const beyond = text.slice(least, least + SECTION_CHARS);
    const gap = ["\n\n", "\n", "。", " "].map((mark) => beyond.indexOf(mark)).find((at) => at >= 0);
    const end = beyond.length < SECTION_CHARS / 2 ? text.length : least + (gap ?? 0) + 1;
    sections.push({ start, end });
    start = end;
  }
  return sections;
}

const LINK_LIST = { leastLinks: 4, share: 0.6, sampleChars: 50_000 };

const letters = (text: string): number => text.replace(/[\s\d\p{P}\p{S}]+/gu, "").length;

/** Whether most of a text's words are those of links, as in a table of contents or an index. */
export function isLinkList(markdown: string): boolean {
  const sample = markdown.slice(0, LINK_LIST.sampleChars);
  const links = inlinesOf(sample).links.filter(({ isImage }) => !isImage);
  if (links.length < LINK_LIST.leastLinks) return false;
  const labels = withoutLinks(links.map(({ label }) => sample.slice(label.start, label.end)).join(" "));
  return letters(labels) > LINK_LIST.share * letters(withoutLinks(sample));
}

/** A text as the index holds it: the ranker's own terms in order, then the parts of names and single characters. */
export function indexedText(markdown: string): string {
  const text = withoutLinks(markdown);
  const terms = termsOf(text);
  const compound = terms.filter((term) => /[^a-z]/.test(term));
  const parts = [...matchable(compound)].slice(new Set(compound).size);
  const humps = termsOf((text.match(CAMEL_CASE) ?? []).join(" ").replace(/[A-Z]/g, " $&"));
  return `${terms.join(" ")} ${parts.join(" ")} ${humps.join(" ")}`;
}
