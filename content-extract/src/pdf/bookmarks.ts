import * as z from "zod/mini";
import { inline } from "../../../shared/output/markdown.ts";
import type { Pdf } from "./fragments.ts";

export interface Bookmark {
  level: number;
  title: string;
  /** From 0. */
  pageIndex: number;
}

type Entry = Awaited<ReturnType<Pdf["getOutline"]>>[number];

const DEEPEST = 6;
const PageReference = z.object({ num: z.number(), gen: z.number() });

async function pageIndexOf(pdf: Pdf, { dest }: Entry): Promise<number | undefined> {
  const target: unknown = (typeof dest === "string" ? await pdf.getDestination(dest) : dest)?.[0];
  if (typeof target === "number") return target;
  const reference = PageReference.safeParse(target).data;
  // Pages that were read are known at once; asking for the others walks the page tree.
  return reference && (pdf.cachedPageNumber(reference) ?? (await pdf.getPageIndex(reference)) + 1) - 1;
}

/** The PDF's own outline, flattened. An entry that points nowhere is left out, and its children are kept. */
export async function readBookmarks(pdf: Pdf): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const visit = async (entries: readonly Entry[], level: number): Promise<void> => {
    for (const entry of entries) {
      const pageIndex = await pageIndexOf(pdf, entry).catch(() => undefined);
      const title = inline(entry.title, 300);
      if (pageIndex !== undefined && title) bookmarks.push({ level, title, pageIndex });
      if (level < DEEPEST) await visit(entry.items, level + 1);
    }
  };
  await visit((await pdf.getOutline()) ?? [], 1);
  return bookmarks;
}
