import { inline } from "../../../../shared/output/markdown.ts";
import { formatPages } from "../page-markers.ts";
import type { Box } from "./geometry.ts";

/** A large picture on a page that has text too. */
export interface PagePicture {
  page: number;
  box: Box;
  /** The clockwise quarter turns after which the page's text reads across, and the box applies. */
  turns: number;
  /** Where its mark ends, counted from the page's marker. */
  after: number;
}

export function pagesWith(pictures: readonly PagePicture[]): string {
  const numbers = [...new Set(pictures.map(({ page }) => page))];
  return `${numbers.length === 1 ? "page" : "pages"} ${inline(formatPages(numbers), 100)}`;
}

export function unreadPicturesNote(pictures: readonly PagePicture[]): string {
  const count = pictures.length === 1 ? "1 picture" : `${pictures.length} pictures`;
  return `Any words in ${count} were not read, on ${pagesWith(pictures)}. Give that as --pages, with --picture to see them or --ocr force.`;
}
