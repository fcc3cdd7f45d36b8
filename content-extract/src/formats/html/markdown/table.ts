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

const MAX_COLUMNS = 100;
/** Longer text in a merged cell is written once, not in every cell that it covers. */
const MAX_REPEATED_CHARS = 200;
/** Merged cells and ragged rows may make the grid this many times larger than the number of real cells. */
const MAX_GROWTH = 20;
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

function span(value: string | undefined, most: number): number {
  return Math.max(1, Math.min(Number.parseInt(value ?? "", 10) || 1, most));
}

/** Markdown has no merged cells, so a merged cell's text goes into each place it covers and every row reads alone. */
function layOut(rows: Element[][], writeCell: (cell: Element) => string): string[][] {
  const grid = rows.map((): string[] => []);
  let spare = MAX_GROWTH * rows.reduce((count, cells) => count + cells.length, 0);
  rows.forEach((cells, top) => {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const text = writeCell(cell);
      if ((cell.attrs.colspan ?? cell.attrs.rowspan) === undefined && grid[top]) {
        grid[top][left++] = text;
        continue;
      }
      const width = span(cell.attrs.colspan, Math.min(MAX_COLUMNS, spare));
      const height = span(
        cell.attrs.rowspan === "0" ? `${rows.length}` : cell.attrs.rowspan,
        Math.floor(spare / width),
      );
      const covered = grid.slice(top, top + height);
      spare -= width * covered.length - 1;
      const isBanner = cells.length === 1 && left === 0;
      const repeated = isBanner || text.length > MAX_REPEATED_CHARS ? "" : text;
      covered.forEach((row, down) => {
        for (let across = 0; across < width; across++) row[left + across] = down + across === 0 ? text : repeated;
      });
      left += width;
    }
  });
  return grid.filter((row) => row.some(Boolean));
}

/** Joins stacked header rows, as in "2024" over "Q1", into the single one that Markdown allows. */
function mergeHeader(header: string[][], width: number): string[] {
  return Array.from({ length: width }, (_, column) =>
    [...new Set(header.map((row) => row[column]).filter(Boolean))].join(" / "),
  );
}

/** Each row names its own subject, as "Default: | none" does, so the first is no header for the others. */
function isListOfFacts(table: Element, rows: Element[][]): boolean {
  const isNamed = ([name, value]: Element[]): boolean => name?.tag === "th" && value?.tag === "td";
  const isParameter = ([name]: Element[]): boolean => /^param(?:eter_?)?(?:name|dir)$/.test(name?.attrs.class ?? "");
  if (childElements(table).some(({ tag }) => tag === "thead")) return false;
  return rows.every((cells) => (cells.length === 2 && isNamed(cells)) || isParameter(cells));
}

export function writeTable(table: Element, writeCell: (cell: Element) => string): string {
  const rows = rowsOf(table);
  const grid = layOut(rows, (cell) => writeCell(cell).replace(/\||\n+/g, (mark) => (mark === "|" ? "\\|" : "<br>")));
  if (grid.length === 0) return "";
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const isStacked =
    grid.length > 2 &&
    rows[0]?.some((cell) => span(cell.attrs.rowspan, 3) === 2) &&
    rows[1]?.every((cell) => cell.tag === "th");
  const headerRows = isStacked ? 2 : Number(!isListOfFacts(table, rows));
  const line = (row: string[]): string => {
    const length = width > MAX_COLUMNS ? row.length : width;
    return `| ${row.join(" | ")}${" | ".repeat(length - row.length)} |`;
  };
  const header = mergeHeader(grid.slice(0, headerRows), width);
  return [header, header.map(() => "---"), ...grid.slice(headerRows)].map(line).join("\n");
}
