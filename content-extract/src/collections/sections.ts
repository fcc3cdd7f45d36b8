import type { Span } from "../../../shared/markdown/blocks.ts";
import { replaceLinks } from "../../../shared/markdown/inline.ts";
import { termsOfWord } from "../../../shared/text/terms.ts";
import { forEachWord } from "../../../shared/text/words.ts";

/** The index picks these, and the ranker reads every block that one touches, so they need not follow the syntax. */
const SECTION_CHARS = 2000;

const LINK_LIST = { leastLinks: 4, share: 0.6, sampleChars: 50_000 };

/** Where the parts of a name meet, as in trustProxy and Vue3. */
const JOINTS = /[a-z][A-Z\d]|\d[a-zA-Z]/g;
const LONGEST_NAME = 40;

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

function letters(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x40) count++;
  return count;
}

/** A text without its links' addresses, and whether most of its words are theirs, as in a table of contents. */
export function withoutAddresses(markdown: string): { text: string; onlyLeads: boolean } {
  const labels: string[] = [];
  const text = replaceLinks(markdown, ({ label, isImage }) => (isImage || !labels.push(label) ? "" : label));
  const mayLead = labels.length >= LINK_LIST.leastLinks;
  return { text, onlyLeads: mayLead && letters(labels.join("")) > LINK_LIST.share * letters(text) };
}

export const isContentsPage = (markdown: string): boolean =>
  withoutAddresses(markdown.slice(0, LINK_LIST.sampleChars)).onlyLeads;

/** FTS5 splits and stems ASCII itself, and faster. Any other word becomes the ranker's terms, such as pairs of characters. */
export function ftsTokens(text: string, onCharacters?: (run: string) => void): string {
  const plain = text.replace(/[\u00a0\u2010-\u2027]/g, " ");
  if (!/[^\0-\x7f]/.test(plain)) return plain;
  const tokens: string[] = [];
  forEachWord(text, (word, spacing) => {
    tokens.push(/^[ -~]+$/.test(word) ? word : termsOfWord(word, spacing).join(" "));
    if (spacing === "ideographic") onCharacters?.(word);
  });
  return tokens.join(" ");
}

/** A text as the index holds it: its words in order, then single characters and the parts of names. */
export function indexedText(text: string): string {
  const parts = new Set<string>();
  const tokens = ftsTokens(text, (run) => {
    for (const character of run) parts.add(character);
  });
  const joints = new RegExp(JOINTS);
  for (let joint = joints.exec(text); joint; joint = joints.exec(text)) {
    let start = joint.index;
    while (joint.index - start < LONGEST_NAME && /[a-z\d]/i.test(text[start - 1] ?? "")) start--;
    const [name = ""] = /^[a-z\d]+/i.exec(text.slice(start, joint.index + SECTION_CHARS)) ?? [];
    joints.lastIndex = start + name.length;
    if (name.length <= LONGEST_NAME) parts.add(name.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[a-zA-Z])/g, " "));
  }
  return `${tokens} ${[...parts].join(" ")}`;
}
