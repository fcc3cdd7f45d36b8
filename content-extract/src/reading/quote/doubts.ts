import { pageStarts } from "../../../../shared/markdown/pages.ts";
import type { Doubt, DoubtedPlace } from "../../formats/content.ts";
import type { Snapshot } from "../snapshots.ts";

type Doubted = Pick<Snapshot, "markdown"> & Partial<Pick<Snapshot, "doubts" | "document_id">>;

const WORDS: Record<Doubt["kind"], string> = {
  table: "The table may be misread",
  formula: "Formulas may be misread",
  order: "The order of the text may be wrong",
  figure: "A figure here is not in the text",
};

/** In backticks, so that an MCP server can reword it as a call. */
export function pictureCommand(id: string, page: number): string {
  return `\`extract --document-id ${id} --pages ${page} --picture\``;
}

/** Gives the doubted places that a stretch of a document touches. */
export function doubtFinder({ markdown, doubts = [] }: Doubted): (start: number, end: number) => DoubtedPlace[] {
  const starts = doubts.length > 0 ? pageStarts(markdown) : [];
  return (start, end) =>
    doubts.filter(({ page, from, to }) => {
      const pageStart = starts[page - 1] ?? Number.NaN;
      return pageStart + from < end && pageStart + to > start;
    });
}

/** Gives the line that goes with a stretch of a PDF that may be misread: what is in doubt, and how to see the page. */
export function doubtWarner(document: Doubted): (start: number, end: number) => string | undefined {
  const doubtsIn = doubtFinder(document);
  return (start, end) => {
    const doubts = doubtsIn(start, end);
    const [first] = doubts;
    if (!first) return undefined;
    const kinds = new Set(doubts.filter(({ page }) => page === first.page).map(({ kind }) => `${WORDS[kind]}.`));
    const { document_id: id } = document;
    return `${[...kinds].join(" ")} See the page: ${id ? pictureCommand(id, first.page) : `--pages ${first.page} --picture`}`;
  };
}
