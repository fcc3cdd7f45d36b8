import type { PdfBlock } from "./blocks.ts";
import type { Figure } from "./figures.ts";
import { rowsOf, textOfRow } from "./fragments.ts";
import { areaOf, heightOf, most, overlap, runsOf, sharedArea, widthOf } from "./geometry.ts";
import { holdsAmount } from "./tables/table.ts";
import { CAPTION, FIGURE_CAPTION, LONGEST_LABEL } from "./wording.ts";

/** In points: how far from a figure its labels stand, and its caption. */
const LABELS_REACH = 45;
const CAPTION_REACH = 90;
/** In font sizes. A table's lines stand closer than this. */
const SCATTERED_STEP = 2.5;

const gapTo = (figure: Figure, { box }: PdfBlock): number =>
  overlap(figure, box) > -LABELS_REACH
    ? Math.max(box.top - figure.bottom, figure.top - box.bottom)
    : Number.POSITIVE_INFINITY;
const isCaption = (block: PdfBlock): boolean => block.kind === "prose" && FIGURE_CAPTION.test(block.text);
const isLoose = (block: PdfBlock): boolean => block.kind === "prose" && !!block.isScattered && !isCaption(block);

/** The blocks between a figure's caption and the running text above it. */
function blocksOver(caption: PdfBlock, blocks: readonly PdfBlock[], figures: readonly Figure[]): PdfBlock[] {
  const near = figures.filter((figure) => gapTo(figure, caption) < CAPTION_REACH);
  // Reports put the caption first.
  if (near.length > 0 && near.every(({ top }) => top > caption.box.top)) return [];
  const before = blocks.slice(0, blocks.indexOf(caption));
  const mayBeLabel = (block: PdfBlock, index: number): boolean => {
    const last = before[index - 1];
    const isAfterCaption = last?.kind === "prose" && CAPTION.test(last.text) && !isCaption(last);
    if (block.box.top > caption.box.top) return false;
    if (block.kind === "prose") return isLoose(block) && !/ \p{Ll}+[.:]$/iu.test(block.text);
    if (block.kind !== "heading") return block.kind === "table" && !isAfterCaption;
    const isSetAlike = last?.kind === "prose" && isLoose(last) && last.size === block.style.size;
    return isSetAlike && block.style.number.length === 0;
  };
  return before.slice(before.findLastIndex((block, index) => !mayBeLabel(block, index)) + 1);
}

/** A legend or the names of panels may line up as a table does. One with figures beside their names is kept. */
function asLabels(block: PdfBlock, isInFigure: boolean): PdfBlock {
  const labels = { kind: "prose", box: block.box, size: 0, isScattered: true } as const;
  if (block.kind === "heading") return { ...labels, text: block.text };
  if (block.kind !== "table") return block;
  const { rows } = block.table;
  const hasData = rows.some(([name = [], ...values]) => /\p{L}/u.test(textOfRow(name)) && values.some(holdsAmount));
  const pieces = [...new Set(rows.flat(2))];
  const lines = rowsOf(pieces);
  const isScattered =
    rows.length === 1 || heightOf(block.box) > rows.length * most(pieces, ({ size }) => size) * SCATTERED_STEP;
  const hasProse = rows.flat().some((cell) => textOfRow(cell).length >= LONGEST_LABEL);
  return hasData || hasProse || !(isInFigure || isScattered)
    ? block
    : { ...labels, text: lines.map(textOfRow).join("\n") };
}

/** The blocks with a mark where each figure stands. Its labels and its caption share its doubt. */
export function withFigures(read: readonly PdfBlock[], found: readonly Figure[]): PdfBlock[] {
  // A table's own shades and ticks are no figure.
  const figures = found.filter(
    (figure) =>
      figure.pictures.length > 0 ||
      !read.some(
        (block) =>
          block.kind === "table" &&
          block.isRuled &&
          gapTo(figure, block) < -LABELS_REACH &&
          overlap(figure, block.box) > widthOf(figure) * 0.8,
      ),
  );
  const isNear = (block: PdfBlock, reach: number): boolean => figures.some((figure) => gapTo(figure, block) < reach);
  const captions = read.filter(isCaption);
  const captioned = new Set(captions.flatMap((caption) => blocksOver(caption, read, figures)));
  const own = new Set(captions);
  const blocks = read.map((block) => {
    const isInFigure =
      block.kind === "table" && figures.some((figure) => sharedArea(figure, block.box) > areaOf(block.box) / 2);
    const isBeside = isLoose(block)
      ? isNear(block, LABELS_REACH)
      : block.kind === "table" && !block.isRuled && isNear(block, 0);
    const shown = isInFigure || captioned.has(block) ? asLabels(block, isInFigure) : block;
    if (isInFigure || isBeside || captioned.has(block)) own.add(shown);
    return shown;
  });
  const marks = new Map<PdfBlock | undefined, PdfBlock[]>();
  for (const figure of figures) {
    const above = blocks.findLastIndex(({ box }) => overlap(figure, box) > 0);
    const below = blocks.find(({ box }) => overlap(figure, box) > 0 && box.bottom > figure.top);
    const next = below ?? (above < 0 ? undefined : blocks[above + 1]);
    marks.set(next, [...(marks.get(next) ?? []), { kind: "figure", pictures: figure.pictures, box: figure }]);
  }
  // A drawing of boxes and straight lines is known only by its caption.
  for (const caption of captions.filter((one) => !isNear(one, CAPTION_REACH)))
    marks.set(caption, marks.get(caption) ?? [{ kind: "figure", pictures: [], box: caption.box }]);
  const isOwn = (block: PdfBlock): boolean => block.kind === "figure" || own.has(block);
  const marked = [...blocks, undefined].flatMap((block) => [...(marks.get(block) ?? []), ...(block ? [block] : [])]);
  // Panels that stand together have one mark, before all their labels.
  return runsOf(marked, (last, next) => isOwn(last) && isOwn(next) && !captions.includes(last)).flatMap((run) => {
    if (!run.some(isOwn)) return run;
    const panels = run.filter((block) => block.kind === "figure");
    const mark = panels
      .slice(0, 1)
      .map((panel) => ({ ...panel, pictures: panels.flatMap(({ pictures }) => pictures) }));
    return [...mark, ...run.filter(({ kind }) => kind !== "figure")].map((block) => ({
      ...block,
      doubt: "figure" as const,
    }));
  });
}
