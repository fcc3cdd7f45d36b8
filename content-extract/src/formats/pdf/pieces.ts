import { printable } from "../../../../shared/output/markdown.ts";
import type { Annotations, FormEntry } from "./annotations.ts";
import {
  commonest,
  type Drawing,
  type Fragment,
  joinPieces,
  type PdfPage,
  RIGHT_TO_LEFT,
  SAME_LINE,
  WORD_GAP,
} from "./fragments.ts";
import { type Box, type Rule, runsOf, widthOf } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";
import { LINK_START, type LinkArea, linkEnd, withoutLinks } from "./links.ts";

/** In font sizes: a gap that may part two cells of a tight table. */
const CELL_GAP = 0.5;
const MOST_MARKS = 200;
const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;
const LETTER = /\p{L}/u;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/** Some producers map common Chinese characters to the radicals that look like them, which no query would match. */
function cleanText(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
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
function isPrintedOver(last: Glyph, glyph: Glyph): boolean {
  if (last.right - glyph.left < glyph.setting.size * 0.4 || last.baseline !== glyph.baseline) return false;
  const isOwn = glyph.right !== last.right && !last.text.endsWith(glyph.text);
  return isOwn && /\d$/.test(last.text) && /^[\d$€£¥]/.test(glyph.text);
}

function linkAt({ left, right, baseline, setting }: Glyph, areas: readonly LinkArea[]): number | undefined {
  const [x, y] = [(left + right) / 2, baseline - setting.size * 0.3];
  return areas.find((area) => area.top < y && y < area.bottom && area.left < x && x < area.right)?.link;
}

/** Ordinals and signs read the same on the line. */
const raisedText = (text: string): string =>
  /^(?:st|nd|rd|th|[^\p{L}\p{N}+−-]+)$/u.test(text) ? text.replace(/[◦∘]/, "°") : `<sup>${text}</sup>`;

const scriptText = (text: string, isBelow: boolean): string =>
  isBelow ? (LETTER_OR_DIGIT.test(text) ? `<sub>${text}</sub>` : text) : raisedText(text);

/** TeX draws an underscore as a short line. */
function isUnderscored(last: Glyph, glyph: Glyph, dashes: readonly Rule[]): boolean {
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
function textOf(glyphs: readonly Glyph[], dashes: readonly Rule[], areas: readonly LinkArea[]): string {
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

/** The style is that of most of the letters, so a drop cap, a bullet or a footnote mark does not set it. */
function pieceOf(glyphs: readonly Glyph[], text: string, order: number): Fragment {
  let main = glyphs[0];
  let lead = 0;
  let letters = 0;
  let bold = 0;
  let italic = 0;
  let monospace = true;
  let left = Number.POSITIVE_INFINITY;
  let right = Number.NEGATIVE_INFINITY;
  for (const glyph of glyphs) {
    const { setting } = glyph;
    const { length } = glyph.text;
    // Boyer and Moore's vote for a majority.
    lead += setting.font === main?.setting.font && setting.size === main.setting.size ? length : -length;
    if (lead < 0) main = glyph;
    lead = Math.abs(lead);
    monospace &&= setting.font.monospace;
    left = Math.min(left, glyph.left);
    right = Math.max(right, glyph.right);
    const small = glyph.text.charCodeAt(0) | 0x20;
    if (!(small >= 0x61 && small <= 0x7a) && !LETTER.test(glyph.text)) continue;
    letters += length;
    if (setting.bold) bold += length;
    if (setting.font.italic) italic += length;
  }
  const { baseline = 0, setting } = main ?? {};
  return {
    text,
    left,
    right,
    baseline,
    size: setting?.size ?? 0,
    font: setting?.font.name ?? "",
    color: setting?.color ?? 0,
    bold: letters > 0 ? bold >= letters * 0.9 : !!setting?.bold,
    italic: letters > 0 && italic >= letters * 0.9,
    monospace,
    order,
    parts: undefined,
    overprinted: glyphs.some((glyph, index) => index > 0 && isPrintedOver(glyphs[index - 1] ?? glyph, glyph)),
  };
}

function continuesPiece(last: Glyph, glyph: Glyph, down: readonly Rule[], dashes: readonly Rule[]): boolean {
  const size = Math.max(last.setting.size, glyph.setting.size);
  if (Math.abs(glyph.baseline - last.baseline) > size * SAME_LINE * 1.2) return false;
  const rightToLeft = glyph.left < last.left && RIGHT_TO_LEFT.test(glyph.text + last.text);
  const gap = (rightToLeft ? last.left - glyph.right : glyph.left - last.right) / size;
  if (gap < WORD_GAP) return gap > -1.2;
  // A currency sign at the start of a column may stand close to the figure before it.
  if (glyph.text === "$" && /[\d)%—]$/.test(last.text)) return false;
  if (gap > (last.setting.font.monospace ? 0.7 : CELL_GAP)) return gap < 1 && isUnderscored(last, glyph, dashes);
  const y = glyph.baseline - size * 0.3;
  return !down.some(({ at, from, to }) => at > last.right - 0.5 && at < glyph.left + 0.5 && from < y && y < to);
}

/** The glyphs that read across, in runs with no gap, and those that are turned. */
function runsOn(
  glyphs: readonly Glyph[],
  width: number,
  height: number,
  down: readonly Rule[],
  dashes: readonly Rule[],
): { runs: Glyph[][]; turned: Glyph[] } {
  const runs: Glyph[][] = [];
  const turned: Glyph[] = [];
  let last: Glyph | undefined;
  for (const glyph of glyphs) {
    // What lies outside the page, such as a printer's marks or the facing page, is not shown.
    if (glyph.right < 0 || glyph.left > width || glyph.baseline < 0 || glyph.baseline > height + 5) continue;
    if (glyph.setting.turned) {
      turned.push(glyph);
      continue;
    }
    if (last && continuesPiece(last, glyph, down, dashes)) runs[runs.length - 1]?.push(glyph);
    else runs.push([glyph]);
    last = glyph;
  }
  return { runs, turned };
}

function piecesOf(runs: readonly Glyph[][], dashes: readonly Rule[], linkAreas: readonly LinkArea[]): Fragment[] {
  const pieces: Fragment[] = [];
  for (const run of runs) {
    const y = run[0]?.baseline ?? 0;
    const areas = linkAreas.filter(({ top, bottom }) => y > top - 20 && y < bottom + 20);
    const text = textOf(run, dashes, areas);
    if (withoutLinks(text).trim()) pieces.push(pieceOf(run, text, pieces.length));
  }
  return pieces;
}

/** A footnote's mark is often drawn apart from the words that it stands beside. */
function withMarksAttached(pieces: readonly Fragment[]): Fragment[] {
  const usual = commonest(pieces, ({ size }) => Math.round(size)) ?? 0;
  const isMark = ({ text, size }: Fragment): boolean =>
    size < usual * 0.85 && /^(?:\(?[\da-z*†‡]{1,3}\)?,? ?){1,3}$/.test(text);
  const attach = (mark: Fragment): boolean => {
    const line = pieces.filter(({ baseline, size }) => {
      const rise = (baseline - mark.baseline) / size;
      return rise > 0.15 && rise < 0.8 && mark.size < size * 0.85;
    });
    const reach = mark.size * (mark.text.startsWith("(") ? 2 : 0.8);
    const before = line.find(({ right }) => mark.left - right > -1 && mark.left - right < reach);
    const after = line.find(({ left }) => left - mark.right > -1 && left - mark.right < reach);
    if (before) Object.assign(before, { text: before.text + raisedText(mark.text), right: mark.right });
    else if (after) Object.assign(after, { text: `${mark.text} ${after.text}`, left: mark.left });
    return !!(before ?? after);
  };
  const attached = new Set(pieces.filter(isMark).slice(0, MOST_MARKS).filter(attach));
  return pieces.filter((piece) => !attached.has(piece)).map((piece, order) => Object.assign(piece, { order }));
}

/** Browsers draw a list's bullets as discs. */
function addDrawnBullets(fragments: readonly Fragment[], shapes: readonly Box[]): void {
  const discs = shapes.filter(
    (shape) => widthOf(shape) < 7 && Math.abs(shape.bottom - shape.top - widthOf(shape)) < 0.5,
  );
  for (const disc of discs.slice(0, MOST_MARKS)) {
    const line = fragments.filter(
      ({ baseline, size }) => disc.bottom < baseline + 0.5 && disc.top > baseline - size * 0.7,
    );
    const item = line.find(({ left, size }) => left > disc.right && left < disc.right + size * 1.2);
    const isInLine = line.some(({ left, right, size }) => left < disc.left && right > disc.left - size * 2);
    if (item && !isInLine && /^[\p{L}\ufdd0]/u.test(item.text))
      Object.assign(item, { text: `• ${item.text}`, parts: undefined });
  }
}

function turnedLabels(glyphs: readonly Glyph[]): Fragment[] {
  const isNear = (last: Glyph, { left, baseline, setting }: Glyph): boolean =>
    Math.hypot(left - last.left, baseline - last.baseline) < Math.max(setting.size, 8) * 1.5;
  return runsOf(glyphs, isNear).map((label, order) => {
    const text = label.map((glyph) => (glyph.spaced ? ` ${glyph.text}` : glyph.text)).join("");
    return pieceOf(label, cleanText(withoutLinks(text)).trim(), order);
  });
}

/** A value joins the label that asks for it, or else stands on the line of the text beside it. */
function addEntry(fragments: Fragment[], { text, left, top, right, bottom }: FormEntry): void {
  const beside = fragments.filter(({ baseline }) => baseline > top && baseline < Math.min(bottom, top + 24) + 3);
  const label = beside.filter((other) => other.left < left).sort((a, b) => b.left - a.left)[0];
  const value = cleanText(withoutLinks(text).replace(/\s+/g, " "));
  if (label && /(?:[:：?？]|_{3}|\.{4})[ _.]*$/.test(label.text.slice(-200))) {
    label.text = `${label.text.replace(/(?<![ _.])[ _.]{3,}$/, "")} ${value}`;
    Object.assign(label, { right: Math.max(label.right, left + 1), bold: false, parts: undefined });
    return;
  }
  const { size = 10, baseline = Math.min(bottom - 2, top + 12), order = fragments.length } = label ?? beside[0] ?? {};
  const style = { size, font: "", color: 0, bold: false, italic: false, monospace: false };
  fragments.push({
    text: value,
    left,
    right: Math.min(right, left + (value.length * size) / 2),
    baseline,
    order,
    ...style,
  });
}

/** A page's glyphs and the entries of its form, as fragments of text. */
export function readText(
  glyphs: readonly Glyph[],
  page: Drawing & Pick<PdfPage, "width" | "height">,
  { linkAreas, entries }: Pick<Annotations, "linkAreas" | "entries">,
): Pick<PdfPage, "fragments" | "turned"> {
  const dashes = page.across.filter(({ from, to }) => to - from < 12);
  const { runs, turned } = runsOn(glyphs, page.width, page.height, page.down, dashes);
  const pieces = piecesOf(runs, dashes, linkAreas);
  const fragments = joinPieces(withMarksAttached(pieces));
  addDrawnBullets(fragments, page.shapes);
  for (const entry of entries) addEntry(fragments, entry);
  return { fragments, turned: turnedLabels(turned) };
}
