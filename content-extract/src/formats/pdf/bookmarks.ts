import { inline } from "../../../../shared/output/markdown.ts";
import type { Pdfium } from "./pdfium.ts";

export interface Bookmark {
  level: number;
  title: string;
  /** From 0. */
  pageIndex: number;
}

const DEEPEST = 6;

/** The PDF's own outline, flattened. An entry that points nowhere is left out, and its children are kept. */
export function readBookmarks({ api, document, text }: Pdfium): Bookmark[] {
  const bookmarks: Bookmark[] = [];
  // A damaged outline can be a loop.
  const seen = new Set([0]);
  const visit = (parent: number, level: number): void => {
    let entry = api.FPDFBookmark_GetFirstChild(document, parent);
    for (; !seen.has(entry); entry = api.FPDFBookmark_GetNextSibling(document, entry)) {
      seen.add(entry);
      const target = api.FPDFBookmark_GetDest(document, entry);
      const pageIndex = target ? api.FPDFDest_GetDestPageIndex(document, target) : -1;
      const title = text((pointer, length) => api.FPDFBookmark_GetTitle(entry, pointer, length));
      if (pageIndex >= 0 && title.trim()) bookmarks.push({ level, title: inline(title, 300), pageIndex });
      if (level < DEEPEST) visit(entry, level + 1);
    }
  };
  visit(0, 1);
  return bookmarks;
}
