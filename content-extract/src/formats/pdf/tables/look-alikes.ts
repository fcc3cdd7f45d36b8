import { textOfRow } from "../fragments.ts";
import { areaOf, type Box, extentOf, flat, most, share, sharedArea, sum } from "../geometry.ts";
import { EQUATION_NUMBER, LEADER, LONE_MARK, MATHS, PAGE_REFERENCE, plain, startsSmall } from "../wording.ts";
import type { CellLine } from "./cells.ts";
import { type Cell, holdsAmount, isFilled, type Table } from "./table.ts";

/** Titles, each with a page number no lower than the last. */
function isContents(lines: readonly CellLine[]): boolean {
  const edge = most(lines, ({ cells }) => cells.at(-1)?.right ?? 0);
  const entries = lines
    .filter(({ cells, size }) => (cells.at(-1)?.right ?? 0) > edge - size * 4)
    .map(({ cells }) =>
      plain(cells.map(({ text }) => text).join("\t"))
        .replace(LEADER, "\t")
        .split(/\s*\t\s*/),
    )
    .filter((cells) => cells.length > 1);
  const ends = entries.map((cells) => cells.at(-1) ?? "");
  const pages = ends.filter((end) => /^\d+$/.test(end)).map(Number);
  const falls = pages.filter((page, index) => page < (pages[index - 1] ?? 0)).length;
  const named = /^(?:pages?(?: no\.?)?|页码?)$/i.test(ends[0] ?? "") ? 1 : 0;
  return (
    pages.length >= 3 &&
    falls <= pages.length / 10 &&
    PAGE_REFERENCE.test(ends[named] ?? "") &&
    share(ends, (end) => PAGE_REFERENCE.test(end)) > 0.7 &&
    share(entries, (cells) => cells.length <= 3 && /\p{L}{2}/u.test(cells.at(-2) ?? "")) > 0.8
  );
}

/** Lists, formulas, prose side by side and the labels of charts line up too. */
export function isTable(
  { rows, columns }: Table,
  lines: readonly CellLine[],
  ruleCount: number,
  charts: readonly Box[],
): boolean {
  const full = rows.filter((row) => row.filter(isFilled).length > 1);
  const cells = flat(lines.map((line) => line.cells));
  const figures = share(full, (row) => row.slice(1).some(holdsAmount));
  if (columns.length < 2 || full.length < 2 || isContents(lines)) return false;
  const isNumbered = (line: CellLine | undefined): boolean => EQUATION_NUMBER.test(line?.cells.at(-1)?.text ?? "");
  const isEquation = (line: CellLine): boolean => isNumbered(line) && line.cells.some(({ text }) => MATHS.test(text));
  if ((share(lines, isEquation) > 0.3 || (isNumbered(lines.at(-1)) && figures * full.length < 2)) && ruleCount < 3)
    return false;
  if (share(cells, ({ text }) => MATHS.test(text)) > 0.2 && ruleCount < 3 && (figures < 0.7 || full.length < 3))
    return false;
  const isCode = (line: CellLine): boolean => !!line.isCode;
  if (share(lines, isCode) > (lines.slice(0, 2).every(isCode) ? 0.6 : 0.8) && ruleCount < 3) return false;
  const box = {
    ...extentOf(cells),
    top: (lines[0]?.baseline ?? 0) - (lines[0]?.size ?? 0),
    bottom: lines.at(-1)?.baseline ?? 0,
  };
  const isGrid = full.length >= rows.length * 0.7 && full.length > 2 && share(flat(full), isFilled) > 0.9;
  if (!isGrid && sum(charts, (chart) => sharedArea(chart, box)) > areaOf(box) * 0.15) return false;
  const filled = share(flat(full), isFilled);
  if (filled < (ruleCount >= 2 ? 0.35 : 0.55)) return false;
  if (!cells.some(({ text }) => /\p{L}{2}/u.test(text)) && (full.length < 4 || filled < 0.9)) return false;
  const isBold = (row: Cell[] = []): boolean => flat(row).every(({ bold }) => bold);
  const [header = [], ...body] = rows;
  const isHeaded = header.every(isFilled) && isBold(header) && !body.some(isBold) && full.length > 2;
  if (ruleCount + Number(isHeaded) >= 2) return true;
  if (columns.length > 2) return full.length > 2 || (figures > 0 && filled > 0.8);
  const labels = full.map(([label]) => plain(textOfRow(label ?? [])));
  const isList =
    share(labels, (label) => LONE_MARK.test(label) || /^[\d.]{1,8}$|^.$/u.test(label)) > 0.7 && figures < 0.5;
  const isProse = share(lines, (line) => line.cells.some(({ text }) => text.length > 25 && startsSmall(text))) > 0.4;
  return !isList && !isProse && (full.length > 2 || figures === 1);
}
