import { type Fragment, type PdfPage, partsOf, rowsOf, textOfRow } from "../fragments.ts";
import { flat, least, middleOf, most, type Rule, runsOf, share, widthOf } from "../geometry.ts";
import { CAPTION, isAmount, SENTENCE_END } from "../wording.ts";
import { type Marks, tableOf } from "./aligned.ts";
import { type CellLine, cellsOf } from "./cells.ts";
import type { RuledTable } from "./ruled.ts";

// In points.
const SLACK = 2;
const SHORTEST_RULE = 40;
/** Two lines this close are one double line. */
const DOUBLE_RULE = 6;
/** In font sizes: the most blank paper between a table's lines of text, or between those and its rules. */
const WIDEST_STEP = 3.2;
const MOST_RULES = 200;
const MOST_HEADER_LINES = 4;

/** What stands between two like rules. */
interface Band {
  above: Rule;
  below: Rule;
  rows: Fragment[][];
}

const isCaption = ([first]: readonly Fragment[]): boolean => CAPTION.test(first?.text ?? "");
const baselineOf = (row: readonly Fragment[]): number => row[0]?.baseline ?? 0;

function likeRules(across: readonly Rule[]): Rule[][] {
  const long = across.filter(({ from, to }) => to - from > SHORTEST_RULE);
  const alike = (rules: readonly Rule[], end: "from" | "to"): Rule[][] =>
    runsOf(
      rules.toSorted((a, b) => a[end] - b[end]),
      (_, next, first) => next[end] - first[end] < SLACK,
    );
  return alike(long.length > MOST_RULES ? [] : long, "from")
    .flatMap((rules) => alike(rules, "to"))
    .filter((rules) => rules.length > 1)
    .map((rules) => rules.sort((a, b) => a.at - b.at));
}

const rowsBetween = (fragments: readonly Fragment[], { from, to }: Rule, top: number, bottom: number): Fragment[][] =>
  rowsOf(
    fragments.filter(({ left, right, baseline }) => baseline > top && baseline < bottom && right > from && left < to),
  );

/** Between two tables of one width there is a caption, prose or a gap. */
function isInTable({ above, below, rows }: Band): boolean {
  if (rows.length === 0) return below.at - above.at < DOUBLE_RULE;
  const size = most(flat(rows), (fragment) => fragment.size);
  const heights = [above.at, ...rows.map(baselineOf), below.at + size];
  const isProse = ([line, ...others]: Fragment[]): boolean => {
    if (!line || others.length > 0 || partsOf([line]).length > 2) return false;
    const isSentence = line.left < above.from + size * 2 && line.text.length > 30 && SENTENCE_END.test(line.text);
    return (
      isSentence ||
      (widthOf(line) > (above.to - above.from) * 0.8 && (rows.length > 1 || below.at - above.at > size * 3.5))
    );
  };
  return (
    heights.every((height, index) => height - (heights[index - 1] ?? height) < size * WIDEST_STEP) &&
    flat(rows).every(({ left, right }) => left > above.from - size && right < above.to + size) &&
    !rows.some(isCaption) &&
    !rows.some(isProse)
  );
}

/** Rules may also stand inside a table, under its header and over its total, or beside its labels. */
function isWhole(own: readonly Fragment[], top: Rule, bottom: Rule, all: readonly Fragment[]): boolean {
  const size = most(own, (fragment) => fragment.size);
  const isRow = (row: Fragment[]): boolean =>
    cellsOf(row).length > 1 && !isCaption(row) && textOfRow(row).length < ((top.to - top.from) / size) * 1.6;
  const isName = ([first]: Fragment[]): boolean =>
    !!first && first.left > top.from + (top.to - top.from) / 3 && first.right < top.to;
  const above = rowsBetween(all, top, top.at - size * 1.3, top.at).filter((row) => !isCaption(row));
  const isHeaded = above.some((row) => isRow(row) || (isName(row) && top.at - baselineOf(row) < size * 0.6));
  if (isHeaded || rowsBetween(all, top, bottom.at, bottom.at + size * 1.9).some(isRow)) return false;
  const [first, last] = [least(own, ({ order }) => order), most(own, ({ order }) => order)];
  const isAmong = ({ order, baseline }: Fragment): boolean =>
    order > first && order < last && baseline > top.at && baseline < bottom.at;
  return (
    all.filter((fragment) => isAmong(fragment) && (middleOf(fragment) < top.from || middleOf(fragment) > top.to))
      .length < 2
  );
}

function tableIn(
  bands: readonly Band[],
  all: readonly Fragment[],
  width: number,
  marks: Marks,
): RuledTable | undefined {
  const filled = bands.filter(({ rows }) => rows.length > 0);
  const [top, bottom] = [filled[0]?.above, filled.at(-1)?.below];
  const rows = filled.flatMap((band) => band.rows);
  const fragments = flat(rows);
  if (!top || !bottom || !isWhole(fragments, top, bottom, all)) return undefined;
  // Reports rule most rows of their wide tables, and their titles too, so there the lines do not show where one ends.
  if (top.to - top.from > width * 0.55 && filled.length > Math.max(3, rows.length / 2.5)) return undefined;
  const [opening = []] = rows;
  const isTitle =
    opening.length === 1 && partsOf(opening).length < 3 && (opening[0]?.left ?? 0) < top.from + (top.to - top.from) / 5;
  if (isTitle || rows.length < 2) return undefined;
  // A listing between two rules.
  if (filled.length === 1 && share(fragments, ({ monospace }) => monospace) > 0.4) return undefined;
  const lines = rows.map(
    (row): CellLine => ({
      cells: cellsOf(row),
      baseline: row.reduce((main, next) => (next.text.length > main.text.length ? next : main)).baseline,
      size: most(row, ({ size }) => size),
      inMargin: false,
    }),
  );
  if (filled.length === 1 && !lines.some(({ cells }) => cells.slice(1).some(({ text }) => isAmount(text))))
    return undefined;
  const head = filled[0]?.rows.length ?? 0;
  const table = tableOf(lines, marks, filled.length > 1 && head <= MOST_HEADER_LINES ? head : 0);
  return table && { left: top.from, right: top.to, top: top.at, bottom: bottom.at, tables: [table], fragments };
}

/** The tables that have a line above and a like one below, as papers set them. They are found whatever stands beside them. */
export function framedTables({ across, width }: PdfPage, fragments: readonly Fragment[], marks: Marks): RuledTable[] {
  const free = new Set(fragments);
  const span = ([rule]: Rule[]): number => (rule ? rule.to - rule.from : 0);
  return likeRules(across)
    .sort((a, b) => span(b) - span(a))
    .flatMap((rules) => {
      const bands = rules.flatMap((below, index): Band | [] => {
        const above = rules[index - 1];
        return above ? { above, below, rows: rowsBetween([...free], above, above.at, below.at) } : [];
      });
      return runsOf(bands.filter(isInTable), (last, next) => last.below === next.above).flatMap((run) => {
        const table = tableIn(run, fragments, width, marks);
        for (const fragment of table?.fragments ?? []) free.delete(fragment);
        return table ?? [];
      });
    });
}
