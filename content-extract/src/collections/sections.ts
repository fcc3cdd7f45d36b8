import type { Span } from "../../../shared/markdown/blocks.ts";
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

/** A text as the index holds it: the ranker's own terms in order, then the parts of names and single characters. */
export function indexedText(text: string): string {
  const terms = termsOf(text);
  const compound = terms.filter((term) => /[^a-z]/.test(term));
  const parts = [...matchable(compound)].slice(new Set(compound).size);
  const humps = termsOf((text.match(CAMEL_CASE) ?? []).join(" ").replace(/[A-Z]/g, " $&"));
  return `${terms.join(" ")} ${parts.join(" ")} ${humps.join(" ")}`;
}
