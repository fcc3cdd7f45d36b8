import { middleOf } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";

const LONGEST_LINE = 150;
/** TeX draws an accent as a glyph of its own, over or under its letter. */
const ACCENTS = new Map(
  Array.from("`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~", (accent, index) => [
    accent,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303".charAt(index),
  ]),
);

/** Word keeps the signs of Wingdings and Symbol in Unicode's private area. */
const SYMBOLS = new Map(
  Array.from(
    "\uf0b7\uf0a7\uf0d8\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8\uf0e0\uf0ae\uf0b0\uf0b1\uf0b3\uf0b4\uf02d\uf020",
    (code, index) => [code, "•▪➢✓✗☑☒☐→→°±≥×− ".charAt(index)],
  ),
);

/** TeX's bitmap fonts give only a glyph's place in the font, in its old encoding or its newer one. */
const LIGATURES = new Map(
  ["ff", "fi", "fl", "ffi", "ffl"].flatMap((letters, index) =>
    [0x0b, 0x1b].map((first) => [String.fromCharCode(first + index), letters]),
  ),
);

/** Those fonts name a glyph by its place, as in "a65", and Ghostscript takes that for the name of a dingbat. */
const DINGBATS =
  " ✁✂✄☎✆✝✞✟✠✡☛☞✌✍✎✏✑✒✓✔✕✖✗✘✙✚✛✜✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖ ◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣    ✉✈✇①②③④⑤⑥⑦⑧";
/** Real dingbats, such as a table's ticks, are of fewer kinds. */
const LEAST_DINGBATS = 10;

/** Gives such glyphs their places back, if they are most of the page's text in fonts with no name. */
function undoDingbats(glyphs: readonly Glyph[]): void {
  const nameless = glyphs.filter(({ setting }) => !setting.font.name);
  const taken = nameless.filter(({ text }) => text.length === 1 && DINGBATS.indexOf(text) > 0);
  if (taken.length < nameless.length / 2 || new Set(taken.map(({ text }) => text)).size < LEAST_DINGBATS) return;
  for (const glyph of taken) glyph.text = String.fromCharCode(DINGBATS.indexOf(glyph.text));
}

/** Fonts for mathematics have Greek letters in the same places, but not among words. */
function isInWord(glyphs: readonly Glyph[], index: number, { setting }: Glyph): boolean {
  const near = glyphs.slice(Math.max(0, index - 2), index + 3).filter((other) => other.setting.font === setting.font);
  return !setting.font.name && /[a-z].*[a-z]/is.test(near.map(({ text }) => text).join(""));
}

/** The en dash of those fonts has the place of ≥, which stands apart from its numbers. */
function isRangeDash(last: Glyph | undefined, glyph: Glyph, next: Glyph | undefined): boolean {
  if (glyph.text !== "\x15" || glyph.setting.font.name || !last || !next) return false;
  return /^\d\d$/.test(last.text + next.text) && glyph.left - last.right < glyph.setting.size / 6;
}

/** False if no letter lies under it. PDFium may have moved it to the end of its line. */
function placeAccent(glyphs: readonly Glyph[], index: number, accent: Glyph, mark: string): boolean {
  const middle = middleOf(accent.ink ?? accent);
  const isUnder = (glyph: Glyph): boolean =>
    glyph !== accent &&
    glyph.left < middle &&
    middle < glyph.right &&
    Math.abs(glyph.baseline - accent.baseline) < accent.setting.size / 2 &&
    /\p{L}/u.test(glyph.text);
  const letter = glyphs.slice(Math.max(0, index - LONGEST_LINE), index + 2).findLast(isUnder);
  if (!letter) return false;
  letter.text = (letter.text.replace("ı", "i") + mark).normalize();
  if (letter === glyphs[index + 1]) letter.spaced = accent.spaced;
  return true;
}

/** A sign in a font of its own, at the start of a line of text. */
function isBullet(
  last: Glyph | undefined,
  { baseline, left, right, setting }: Glyph,
  next: Glyph | undefined,
): boolean {
  const isOnLine = (other: Glyph): boolean => Math.abs(other.baseline - baseline) < setting.size / 2;
  if (!next || !isOnLine(next) || (last && isOnLine(last) && Math.abs(left - last.right) < setting.size * 2))
    return false;
  return (
    next.setting.font !== setting.font && next.left > right && next.left < right + setting.size * 3 && next.text > " "
  );
}

/** Word's bullet of the second level is a typewriter's "o", a tab away from its text. */
const isWordBullet: typeof isBullet = (last, glyph, next) =>
  glyph.setting.font.monospace &&
  (next?.left ?? 0) > glyph.right + glyph.setting.size / 2 &&
  isBullet(last, glyph, next);

/** TeX makes ≠ of a stroke and the sign after it, and ↦ of a bar and an arrow. */
function joinsNext({ text, left, spaced }: Glyph, next: Glyph | undefined): boolean {
  if (!next || !(text === "\u0338" || (text === "↦" && next.text === "→"))) return false;
  Object.assign(next, {
    text: text === "↦" ? text : (next.text + text).normalize(),
    left: Math.min(left, next.left),
    spaced,
  });
  return true;
}

/** Puts each accent on its letter, and gives symbols their meaning. */
export function withSignsRead(glyphs: readonly Glyph[]): Glyph[] {
  undoDingbats(glyphs);
  return glyphs.filter((glyph, index) => {
    if (glyph.text === "o" && isWordBullet(glyphs[index - 1], glyph, glyphs[index + 1])) glyph.text = "•";
    if (glyph.setting.font.maths && joinsNext(glyph, glyphs[index + 1])) return false;
    const code = glyph.text.charCodeAt(0);
    if (code > 0x20 && code < 0x7e && glyph.text !== "^" && glyph.text !== "`") return true;
    // A soft hyphen that takes up room is a real one.
    if (glyph.text === "\u00ad" && glyph.right - glyph.left > glyph.setting.size / 6) glyph.text = "-";
    glyph.text = SYMBOLS.get(glyph.text) ?? glyph.text;
    const letters = LIGATURES.get(glyph.text);
    if (letters && isInWord(glyphs, index, glyph)) glyph.text = letters;
    if (isRangeDash(glyphs[index - 1], glyph, glyphs[index + 1])) glyph.text = "–";
    const mark = ACCENTS.get(glyph.text) ?? (glyph.ink && /^\p{M}$/u.test(glyph.text) ? glyph.text : undefined);
    if (mark) return !placeAccent(glyphs, index, glyph, mark);
    const next = glyphs[index + 1];
    // Symbol fonts give their bullets any code.
    if (/^[\p{Cc}\p{Co}]$/u.test(glyph.text) && isBullet(glyphs[index - 1], glyph, next)) glyph.text = "•";
    const isBlank = glyph.text <= " ";
    if (isBlank && next) next.spaced ||= glyph.spaced || glyph.right > glyph.left;
    return !isBlank;
  });
}
