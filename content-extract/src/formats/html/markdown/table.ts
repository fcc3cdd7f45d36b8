import { type Grid, gridOf, repeatedFigures, type SpanningCell, writeGrid } from "../../grid.ts";
import {
  childElements,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  hasText,
  isText,
  type Node,
  singleSpaced,
  textNode,
  textOf,
} from "../tree.ts";

const MAX_UNHEADED_CELL_CHARS = 600;
const MAX_NAME_CHARS = 100;
const MOSTLY = 0.75;
/** With code in more of its rows than this, a table is about the code, which reads badly in a cell. */
const CODE_ROWS = 0.25;

function rowsOf(table: Element): Element[][] {
  return findAll(table, (node) => node.tag === "tr")
    .map(cellsOf)
    .filter((cells) => cells.length > 0);
}

/** The row's id goes to its first cell, as only cells are written. */
function cellsOf(row: Element): Element[] {
  const cells = findAll(row, (node) => node.tag === "td" || node.tag === "th");
  const [first] = cells;
  if (first && row.attrs.id) cells[0] = { ...first, children: [element("a", { id: row.attrs.id }), ...first.children] };
  return cells;
}

export const isManyLined = (node: Element): boolean => node.tag === "pre" && textOf(node).trim().includes("\n");
const isTable = ({ tag }: Element): boolean => tag === "table";

/** One brief line, such as an option's name. A forum's first column has an author's picture and rank. */
function isName(cell: Element | undefined): boolean {
  if (!cell || find(cell, (node) => /^(?:table|img|br|ul|form)$/.test(node.tag) || isManyLined(node))) return false;
  return singleSpaced(textOf(cell)).length <= MAX_NAME_CHARS;
}

function isBold(cell: Element): boolean {
  const bold = findAll(cell, ({ tag }) => tag === "b" || tag === "strong");
  return bold.length === 1 && bold.map(textOf).join("").trim() === textOf(cell).trim();
}

/** Whether the first row names the columns, with `<th>` or in bold. */
function hasColumnNames([first = []]: Element[][]): boolean {
  return (
    first.length > 1 &&
    first.every((cell) => cell.tag === "th" || !hasText(cell) || isBold(cell)) &&
    first.some(hasText)
  );
}

/** Tells a table of data from one that only lays out the page, whose cells are read one after another. */
export function isDataTable(table: Element): boolean {
  if (table.attrs.role === "presentation") return false;
  const rows = rowsOf(table);
  if (!rows.some((cells) => cells.length > 1)) return false;
  const isHeaded = rows[0]?.every((cell) => cell.tag === "th") || childElements(table).some(isTableHead);
  const isLabelled = (): boolean =>
    isListOfFacts(table, rows) || (rows.length > 1 && (isHeaded || hasColumnNames(rows)));
  const hasNamedRows = (): boolean => rows.filter(([first]) => isName(first)).length > MOSTLY * rows.length;
  const inner = findAll(table, isTable);
  if (inner.length > 0) {
    const isLayout =
      inner.some((one) => find(one, isTable)) || find(table, ({ tag }) => tag === "form" || HEADINGS.has(tag));
    return !isLayout && isLabelled() && hasNamedRows();
  }
  if (find(table, isManyLined)) return isLabelled() && (hasColumnNames(rows) || hasNamedRows());
  if (isHeaded || table.attrs.isSummary !== undefined) return true;
  if (rows.length < 2) return false;
  const cells = rows.flat();
  if (cells.some((cell) => findAll(cell, isLayoutPart).length > 2)) return false;
  if (cells.every((cell) => singleSpaced(textOf(cell)).length <= MAX_UNHEADED_CELL_CHARS)) return true;
  const isRegular =
    rows.length > 2 && rows.every((row) => row.length === rows[0]?.length && row.slice(0, 1).some(hasText));
  return (isLabelled() || isRegular) && hasNamedRows();
}

function isLayoutPart({ tag }: Element): boolean {
  return HEADINGS.has(tag) || tag === "div" || tag === "form";
}

function isTableHead(node: Element): boolean {
  return node.tag === "thead" || node.tag === "caption";
}

/** The caption and any stray content, which a browser shows above the table. */
export function outsideCells(parent: Element, inRow = false): Node[] {
  return parent.children.flatMap((child): Node[] => {
    if (isText(child)) return [child];
    if (inRow && (child.tag === "td" || child.tag === "th")) return [];
    const isRow = child.tag === "tr";
    const rest = outsideCells(child, inRow || isRow);
    return isRow && rest.length === 0 ? [] : [element(child.tag, isRow ? {} : child.attrs, rest)];
  });
}

const spanOf = (value: string | undefined): number => Number.parseInt(value ?? "", 10) || 1;

/** Each row names its own subject, as "Default: | none" does, so the first is no header for the others. */
function isListOfFacts(table: Element, rows: Element[][]): boolean {
  const isNamed = ([name, value]: Element[]): boolean => name?.tag === "th" && value?.tag === "td";
  const isParameter = ([name]: Element[]): boolean => /^param(?:eter_?)?(?:name|dir)$/.test(name?.attrs.class ?? "");
  if (childElements(table).some(({ tag }) => tag === "thead")) return false;
  return rows.every((cells) => (cells.length === 2 && isNamed(cells)) || isParameter(cells));
}

/** A first cell that reaches into a row of `<th>` makes both rows the header. */
function headerRowsOf(table: Element, rows: Element[][]): number {
  const isStacked =
    rows.length > 2 &&
    rows[0]?.some((cell) => spanOf(cell.attrs.rowspan) === 2) &&
    rows[1]?.every((cell) => cell.tag === "th");
  return isStacked ? 2 : Number(!isListOfFacts(table, rows));
}

function gridOfRows(rows: Element[][], textOfCell: (cell: Element, at: number) => string): Grid {
  const spanning = (cell: Element, at: number): SpanningCell => {
    const { colspan, rowspan } = cell.attrs;
    return {
      text: textOfCell(cell, at),
      width: spanOf(colspan),
      height: rowspan === "0" ? rows.length : spanOf(rowspan),
    };
  };
  return gridOf(rows.map((cells) => cells.map(spanning)));
}

export function writeTable(table: Element, writeCell: (cell: Element) => string, repeats: string[][]): string {
  const rows = rowsOf(table);
  const grid = gridOfRows(rows, writeCell);
  repeats.push(repeatedFigures(grid));
  return writeGrid(grid, headerRowsOf(table, rows));
}

/** A table of code as a manual's entries: each row under its name, and each cell after its column's. */
export function asRecords(table: Element): Element | undefined {
  if (table.tag !== "table" || !find(table, isManyLined) || !isDataTable(table)) return undefined;
  const rows = rowsOf(table);
  const headerRows = Number(hasColumnNames(rows) || childElements(table).some(({ tag }) => tag === "thead"));
  const coded = rows.filter((cells) => cells.some((cell) => find(cell, isManyLined)));
  if (coded.length <= CODE_ROWS * (rows.length - headerRows)) return undefined;
  const places = gridOfRows(rows, (_, at) => `${at}`).rows;
  const cellAt = (row: number, column: number): Element | undefined =>
    rows[row]?.[Number.parseInt(places[row]?.[column] ?? "", 10)];
  // A header that spans columns names each of them.
  const labels: string[] = [];
  for (const column of headerRows > 0 ? (places[0] ?? []).keys() : []) {
    const header = cellAt(0, column);
    labels.push(header ? textOf(header).trim().slice(0, MAX_NAME_CHARS) : (labels.at(-1) ?? ""));
  }
  const items: Element[] = [];
  for (let row = headerRows; row < rows.length; row++) {
    for (const column of (places[row] ?? []).keys()) {
      const cell = cellAt(row, column);
      if (!cell) continue;
      if (column === 0 && hasText(cell) && isName(cell) && !find(cell, ({ tag }) => tag === "pre")) {
        items.push(element("dt", cell.attrs, cell.children));
        continue;
      }
      const label = hasText(cell) ? [element("dt", {}, [textNode(labels[column] ?? "")])] : [];
      items.push(
        element("dd", {}, [element("dl", { class: "params" }, [...label, element("dd", cell.attrs, cell.children)])]),
      );
    }
  }
  return element("div", { id: table.attrs.id }, [
    element("div", {}, outsideCells(table)),
    element("dl", { class: "variablelist" }, items),
  ]);
}
