import type { Annotations, FormEntry } from "./annotations.ts";
import {
  commonest,
  type Drawing,
  type Fragment,
  joinPieces,
  LETTER,
  type PdfPage,
  RIGHT_TO_LEFT,
  SAME_LINE,
  WORD_GAP,
} from "./fragments.ts";
import { type Box, type Rule, runsOf, widthOf } from "./geometry.ts";
import { cleanText, isPrintedOver, isUnderscored, raisedText, textOf } from "./glyph-text.ts";
import type { Glyph } from "./glyphs.ts";
import { type LinkArea, withoutLinks } from "./links.ts";

/** In font sizes: a gap that may part two cells of a tight table. */
const CELL_GAP = 0.5;
const MOST_MARKS = 200;

/** Most words show it by their first, at less than a pattern's cost. */
function hasLetter(text: string): boolean {
  const small = text.charCodeAt(0) | 0x20;
  return (small >= 0x61 && small <= 0x7a) || LETTER.test(text);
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
    if (!hasLetter(glyph.text)) continue;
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
    if ((areas.length > 0 ? withoutLinks(text) : text).trim()) pieces.push(pieceOf(run, text, pieces.length));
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
