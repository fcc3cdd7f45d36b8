import type { Document } from "@firecrawl/anydoc";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { cellMarkdown } from "../../../../shared/markdown/cells.ts";
import { escapedInline, heading } from "../../../../shared/markdown/write.ts";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import { type Grid, repeatedFigures, repeatNotes } from "../grid.ts";
import { writeSheet } from "../sheet.ts";
import { type Additions, renderComments } from "./additions.ts";
import { wordsOf, writerOf } from "./document-tree.ts";

/** anydoc's model has the merges, but takes over a kilobyte a cell. Its Markdown takes a tenth of that. */
const MOST_MODELLED_CELLS = 200_000;

/** The grids, each with its sheet's name. anydoc names none where there is one sheet. */
type Named = [name: string | undefined, grid: Grid][];

function fromMarkdown(markdown: string): Named {
  let name: string | undefined;
  return blocksOf(markdown).flatMap((block): Named => {
    if (block.kind === "heading") name = block.title;
    if (block.kind !== "table") return [];
    return [[name, { rows: block.rows.map((row) => row.map((cell) => cellMarkdown(markdown, cell))) }]];
  });
}

function fromModel(document: Document): Named {
  const { gridOf } = writerOf(document, () => undefined, { token: String, notes: [] });
  let name: string | undefined;
  return document.blocks.flatMap((block): Named => {
    if (block.level) name = wordsOf(block).join("");
    return block.table ? [[name, gridOf(block.table)]] : [];
  });
}

/** Gives the sections of an .xls, .xlsb or .ods their cells. `restore` turns a stand-in back into a cell's text. */
export async function readSheets(
  anydoc: { markdown(): Promise<string>; model(): Promise<Document> },
  { sections, notes, lost }: Additions,
  restore?: (cell: string) => string,
): Promise<void> {
  const markdown = await anydoc.markdown();
  let grids = fromMarkdown(markdown);
  const cells = grids.reduce((sum, [, { rows }]) => sum + rows.length * (rows[0]?.length ?? 0), 0);
  if (cells <= MOST_MODELLED_CELLS) grids = fromModel(await anydoc.model());
  else
    notes.push(
      "In so large a workbook of this format, merged cells have their text only once. Save it as .xlsx to fill them.",
    );
  for (const [name, grid] of grids) {
    if (restore) grid.rows = grid.rows.map((row) => row.map(restore));
    const section = sections.find(
      (sheet) => !sheet.grid && (name === undefined ? sheet.hasCells : inline(sheet.name ?? "") === inline(name)),
    );
    if (section) section.grid = grid;
    else sections.push({ name, grid, comments: [] });
  }
  for (const { name = "", hasCells, grid } of sections) if (hasCells && !grid) lost.push(`sheet “${inline(name, 60)}”`);
}

/** A section for each sheet that holds anything. */
export function renderSheets({ sections, notes }: Additions): string {
  notes.push(...repeatNotes(sections.flatMap(({ grid }) => (grid ? repeatedFigures(grid) : []))));
  const sheets = sections.map(({ name, hidden, grid, asides = [], comments }) => {
    const body = paragraphs(grid && writeSheet(grid), ...asides, renderComments(comments));
    return body && paragraphs(name && heading(2, `${escapedInline(inline(name))}${hidden ? " (hidden)" : ""}`), body);
  });
  return paragraphs(...sheets);
}
