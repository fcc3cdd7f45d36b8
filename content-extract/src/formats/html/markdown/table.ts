import { gridOf, type SpanningCell, writeGrid } from "../../grid.ts";
import {
  childElements,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  isText,
  type Node,
  singleSpaced,
  textOf,
} from "../tree.ts";

const MAX_UNHEADED_CELL_CHARS = 600;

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

/** Tells a table of data from one that only lays out the page, whose cells are read one after another. */
export function isDataTable(table: Element): boolean {
  const needsLines = (node: Element): boolean =>
    node.tag === "table" || (node.tag === "pre" && textOf(node).trim().includes("\n"));
  if (table.attrs.role === "presentation" || find(table, needsLines)) return false;
  const rows = rowsOf(table);
  if (!rows.some((cells) => cells.length > 1)) return false;
  const isHeaded = rows[0]?.every((cell) => cell.tag === "th") || childElements(table).some(isTableHead);
  if (isHeaded) return true;
  if (rows.length < 2) return false;
  const isLayoutCell = (cell: Element): boolean =>
    findAll(cell, isLayoutPart).length > 2 || singleSpaced(textOf(cell)).length > MAX_UNHEADED_CELL_CHARS;
  return !rows.some((cells) => cells.some(isLayoutCell));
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

export function writeTable(table: Element, writeCell: (cell: Element) => string): string {
  const rows = rowsOf(table);
  const spanning = (cell: Element): SpanningCell => {
    const { colspan, rowspan } = cell.attrs;
    return { text: writeCell(cell), width: spanOf(colspan), height: rowspan === "0" ? rows.length : spanOf(rowspan) };
  };
  return writeGrid(gridOf(rows.map((cells) => cells.map(spanning))), headerRowsOf(table, rows));
}
