import { printable } from "../../../../shared/output/markdown.ts";
import { WORD_GAP } from "./fragments.ts";
import type { Rule } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";
import { LINK_START, type LinkArea, linkEnd, withoutLinks } from "./links.ts";

const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/** Some producers map common Chinese characters to the radicals that look like them, which no query would match. */
export function cleanText(text: string): string {
  // Curly quotes and dashes are all that most lines have beyond ASCII.
  if (!/[^ -~–—‘’“”]/.test(text)) return text;
  return printable(text)
    .replace(/[\u2e80-\u2fdf\uf900-\ufb06]/g, (variant) => variant.normalize("NFKC"))
    .replace(/[\u200b\ufeff\ufffe]|\u00ad(?!$)|\p{Cs}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** A smaller glyph above the line of the one that it follows. */
function isRaised(glyph: Glyph, base: Glyph): boolean {
  const { size } = base.setting;
  return base.baseline - glyph.baseline > size * 0.2 && glyph.setting.size < size * 0.9;
}

/** A smaller glyph below the line of the one that it follows. */
function isLowered(glyph: Glyph, base: Glyph): boolean {
  const { size } = base.setting;
  return (
    glyph.baseline - base.baseline > size * 0.08 && glyph.setting.size < size * 0.85 && size < glyph.setting.size * 2
  );
}

/** A cell that is too narrow spills over its neighbour. A glyph that is repeated for weight, or a ligature, does not count. */
export function isPrintedOver(last: Glyph, glyph: Glyph): boolean {
  if (last.right - glyph.left < glyph.setting.size * 0.4 || last.baseline !== glyph.baseline) return false;
  const isOwn = glyph.right !== last.right && !last.text.endsWith(glyph.text);
  return isOwn && /\d$/.test(last.text) && /^[\d$€£¥]/.test(glyph.text);
}

function linkAt({ left, right, baseline, setting }: Glyph, areas: readonly LinkArea[]): number | undefined {
  const [x, y] = [(left + right) / 2, baseline - setting.size * 0.3];
  return areas.find((area) => area.top < y && y < area.bottom && area.left < x && x < area.right)?.link;
}

/** Ordinals and signs read the same on the line. */
export const raisedText = (text: string): string =>
  /^(?:st|nd|rd|th|[^\p{L}\p{N}+−-]+)$/u.test(text) ? text.replace(/[◦∘]/, "°") : `<sup>${text}</sup>`;

const scriptText = (text: string, isBelow: boolean): string =>
  isBelow ? (LETTER_OR_DIGIT.test(text) ? `<sub>${text}</sub>` : text) : raisedText(text);

/** TeX draws an underscore as a short line. */
export function isUnderscored(last: Glyph, glyph: Glyph, dashes: readonly Rule[]): boolean {
  const { size } = glyph.setting;
  return dashes.some(
    ({ at, from, to }) =>
      Math.abs(at - glyph.baseline) < size * 0.2 &&
      from > last.right - 1 &&
      to < glyph.left + 1 &&
      to - from > size / 5,
  );
}

// The loops over glyphs unpack no arrays: V8 runs that through an iterator, and takes long to optimise it away.
export function textOf(glyphs: readonly Glyph[], dashes: readonly Rule[], areas: readonly LinkArea[]): string {
  let text = "";
  let script = "";
  let isBelow = false;
  let last: Glyph | undefined;
  let base: Glyph | undefined;
  let link: number | undefined;
  for (const glyph of glyphs) {
    const { size } = glyph.setting;
    const gap = last ? (glyph.left - last.right) / size : 0;
    let space = "";
    if (
      last &&
      (glyph.spaced ? gap > -0.3 || glyph.right < last.left + 1 : gap > WORD_GAP && glyph.setting !== last.setting)
    )
      space = " ";
    if (
      last &&
      space &&
      gap < 0.3 &&
      glyph.text.charCodeAt(0) > 0x2e7f &&
      UNSPACED.test(last.text) &&
      UNSPACED.test(glyph.text)
    )
      space = "";
    if (last && gap > 0.25 && dashes.length > 0 && isUnderscored(last, glyph, dashes)) space = "_";
    // A footnote's own mark would run into its first word, or its first figure.
    if (last && isRaised(last, glyph) && /^\d{1,3}$/.test(text) && LETTER_OR_DIGIT.test(glyph.text)) space = " ";
    if (last && isPrintedOver(last, glyph)) space = " ";
    last = glyph;
    const isSubscript = !!base && isLowered(glyph, base);
    if (base && (isSubscript || isRaised(glyph, base)) && (script || gap < 0.25)) {
      if (script && isSubscript !== isBelow) {
        text += scriptText(script, isBelow);
        script = "";
      }
      script += script ? space + glyph.text : glyph.text;
      isBelow = isSubscript;
      continue;
    }
    if (script) text += scriptText(script, isBelow);
    script = "";
    // What follows a subscript is not raised.
    if (!base || size >= base.setting.size * 0.9 || space) base = glyph;
    const here = areas.length > 0 ? linkAt(glyph, areas) : undefined;
    if (here !== link)
      space = (link === undefined ? "" : linkEnd(link)) + space + (here === undefined ? "" : LINK_START);
    link = here;
    const mayBeMark = glyph.text.charCodeAt(0) >= 0xdbc0;
    text += space + (mayBeMark ? withoutLinks(glyph.text).replace(/^[\udbc0-\udbff]$/, "") : glyph.text);
  }
  return cleanText(text + (link === undefined ? "" : linkEnd(link)) + (script && scriptText(script, isBelow)));
}
