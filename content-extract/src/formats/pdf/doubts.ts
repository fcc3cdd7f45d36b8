import type { Doubt } from "../content.ts";
import type { PdfBlock } from "./blocks.ts";
import type { Figure } from "./figures.ts";
import { partsOf, rowsOf, textOfRow } from "./fragments.ts";
import { flat, overlap, runsOf, share, sum, widthOf } from "./geometry.ts";
import type { Line } from "./lines.ts";
import { hasFormula } from "./maths/marks.ts";
import { type Cell, holdsAmount, isFilled, type Table } from "./tables/table.ts";
import { FIGURE_CAPTION, isAmount } from "./wording.ts";

/** In points: how far from a figure its labels stand, and its caption. */
const LABELS_REACH = 45;
const CAPTION_REACH = 90;

/** Fused rows or columns, figures without a column's name, ragged rows, or formulas for values. */
export function isTableDoubted({ rows: [header = [], ...body], unsure }: Table): boolean {
  const isFused = (cell: Cell): boolean =>
    cell.length > 1 && partsOf(cell).filter(({ text }) => /\d/.test(text) && isAmount(text)).length > 1;
  const holdsRow = (cell: Cell): boolean =>
    /^(?:[-−+]?\d[\d,]*\.\d+%? ){1,}[-−+]?\d[\d,]*\.\d+%?$/.test(textOfRow(cell));
  const values = body.map((row) => row.slice(1)).filter((row) => row.some(holdsAmount));
  const isNameless = (cell: Cell, column: number): boolean =>
    !isFilled(cell) && share(values, (row) => holdsAmount(row[column])) > 0.5;
  const names = header.slice(1);
  return (
    unsure !== undefined ||
    [header, ...body].some((row) => row.some((cell) => isFused(cell) || holdsRow(cell))) ||
    (values.length > 0 && names.some(isNameless)) ||
    share(flat(values), isFilled) < (values.length > 1 ? 0.8 : 0) ||
    names.some((cell) => rowsOf(cell).length > 3) ||
    share(flat(values), (cell) => hasFormula(textOfRow(cell))) > 0.1
  );
}

/** Rows of figures outside any table, or lines that run across two columns of prose. */
export function doubtAbout(lines: readonly Line[]): Doubt["kind"] | undefined {
  const figuresIn = ({ cells }: Line): number => sum(cells, ({ text }) => Number(/\d/.test(text) && isAmount(text)));
  if (sum(lines, (line) => (line.cells.length > 2 && figuresIn(line) > 1 ? figuresIn(line) : 0)) > 2) return "table";
  const isAcross = ({ cells }: Line): boolean => cells.filter(({ text }) => text.length > 25).length > 1;
  return lines.filter(isAcross).length > 1 ? "order" : undefined;
}

/** The blocks with a mark where each figure stands. Its labels and its caption share its doubt. */
export function withFigures(blocks: readonly PdfBlock[], found: readonly Figure[]): PdfBlock[] {
  const gapTo = (figure: Figure, { box }: PdfBlock): number =>
    overlap(figure, box) > -LABELS_REACH
      ? Math.max(box.top - figure.bottom, figure.top - box.bottom)
      : Number.POSITIVE_INFINITY;
  const captions = blocks.filter((block) => block.kind === "prose" && FIGURE_CAPTION.test(block.text));
  // A table's own shades and ticks are no figure.
  const figures = found.filter(
    (figure) =>
      figure.pictures.length > 0 ||
      !blocks.some(
        (block) =>
          block.kind === "table" &&
          block.isRuled &&
          gapTo(figure, block) < -LABELS_REACH &&
          overlap(figure, block.box) > widthOf(figure) * 0.8,
      ),
  );
  const marks = new Map<PdfBlock | undefined, PdfBlock[]>();
  for (const figure of figures) {
    const above = blocks.findLastIndex(({ box }) => overlap(figure, box) > 0);
    const below = blocks.find(({ box }) => overlap(figure, box) > 0 && box.bottom > figure.top);
    const next = below ?? (above < 0 ? undefined : blocks[above + 1]);
    marks.set(next, [...(marks.get(next) ?? []), { kind: "figure", pictures: figure.pictures, box: figure }]);
  }
  const isNear = (block: PdfBlock, reach: number): boolean => figures.some((figure) => gapTo(figure, block) < reach);
  const isLoose = (block: PdfBlock): boolean =>
    block.kind === "prose" && !!block.isScattered && !captions.includes(block);
  const own = new Set(
    blocks.filter((block) =>
      isLoose(block) ? isNear(block, LABELS_REACH) : block.kind === "table" && !block.isRuled && isNear(block, 0),
    ),
  );
  for (const caption of captions) {
    own.add(caption);
    if (isNear(caption, CAPTION_REACH)) continue;
    // A drawing of boxes and straight lines is known only by its caption.
    const before = blocks.slice(0, blocks.indexOf(caption));
    for (const label of before.slice(before.findLastIndex((block) => !isLoose(block)) + 1)) own.add(label);
    marks.set(caption, marks.get(caption) ?? [{ kind: "figure", pictures: [], box: caption.box }]);
  }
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
