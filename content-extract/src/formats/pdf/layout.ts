import { pageMarker, withMarkersEscaped } from "../../../../shared/markdown/pages.ts";
import { asProse, fenced, heading } from "../../../../shared/markdown/write.ts";
import type { DoubtedPlace, OutlineItem } from "../content.ts";
import { repeatedFigures, writeGrid } from "../grid.ts";
import { blocksOn, type PdfBlock } from "./blocks.ts";
import type { Bookmark } from "./bookmarks.ts";
import { figureFinder } from "./figures.ts";
import { emptyPage, type PdfPage } from "./fragments.ts";
import { type Stripped, withoutFurniture } from "./furniture.ts";
import { boxAround, most, overlap, share } from "./geometry.ts";
import { levelCounter } from "./headings.ts";
import { type BodyStyle, bodyStyleOf } from "./lines.ts";
import { withLinks, withoutLinks } from "./links.ts";
import { hasDoubtedFormula, withDollars } from "./maths/marks.ts";
import type { PagePicture } from "./page-picture.ts";
import { gridOfCells } from "./tables/spans.ts";
import { alignedText, hasHeader, type Table, textOfCell } from "./tables/table.ts";
import { isGarbled, isScan } from "./unreadable.ts";
import { SENTENCE_END, startsSmall } from "./wording.ts";

export interface Layout {
  markdown: string;
  outline: OutlineItem[];
  firstHeading: string | undefined;
  /** Pages, from 1. */
  unreadable: number[];
  doubts: DoubtedPlace[];
  pictures: PagePicture[];
  /** The merged figures that are written more than once. */
  repeats: string[];
}

const FIGURE_MARK = "[Figure]";

/** A bookmark often lacks its heading's number, and spaces it otherwise. */
function titleKey(title: string): string {
  return title.toLowerCase().replace(/^[\d.\s]+(?=\D)|[^\p{L}\p{N}]+/gu, "");
}

/** The pages without their furniture, and without any text where it is garbled. */
function ownText(rawPages: readonly PdfPage[], bodySize: number): (Stripped & { isUnreadable: boolean })[] {
  const stripped = withoutFurniture(rawPages, bodySize);
  // Where most pages hold only repeated lines, those are the text itself.
  const allAlike = share(stripped, ({ page }) => page.fragments.length === 0) >= 0.5;
  return stripped.map((own, index) => {
    const raw = rawPages[index] ?? own.page;
    if (isGarbled(raw)) return { page: emptyPage(), header: [], footer: [], isUnreadable: true };
    const isUnreadable = isScan(own.page);
    // OCR reads a scan's header with the rest of it.
    if (isUnreadable) return { ...own, header: [], footer: [], isUnreadable };
    const isText = allAlike && own.page.fragments.length === 0;
    return isText ? { page: raw, header: [], footer: [], isUnreadable } : { ...own, isUnreadable };
  });
}

/** Puts each running line on the first page that has it, unless a heading says the same. It cuts no sentence or table. */
function keepFurnitureOnce(pages: readonly PdfBlock[][], own: readonly Stripped[]): void {
  const keyOf = (text: string): string =>
    withoutLinks(text)
      .toLowerCase()
      .replace(/^chapter |[^\p{L}\p{N}]+/gu, "");
  const said = new Set(pages.flat().flatMap((block) => (block.kind === "heading" ? keyOf(block.text) : [])));
  const blockFor = (lines: readonly string[] = []): PdfBlock[] => {
    const text = lines.filter((line) => !said.has(keyOf(line)) && said.add(keyOf(line))).join(" · ");
    return text ? [{ kind: "prose", text, size: 0, box: boxAround([]) }] : [];
  };
  for (const [index, blocks] of pages.entries()) {
    const [first, last] = [blocks[0], blocks.at(-1)];
    const [header, footer] = [blockFor(own[index]?.header), blockFor(own[index]?.footer)];
    const runsOn =
      last?.kind === "prose" && !SENTENCE_END.test(last.text) && blocks.length > 1 && index < pages.length - 1;
    blocks.splice(runsOn ? -1 : blocks.length, 0, ...footer);
    blocks.splice(index > 0 && first?.kind === "prose" && startsSmall(first.text) ? 1 : 0, 0, ...header);
  }
}

/** The rest of a table gets the header that it had on the page before, so that each page can be read alone. */
function carryHeader(above: Table, table: Table): void {
  const [header] = above.rows;
  const matches = table.columns.every((column, index) => overlap(column, above.columns[index] ?? column) > 0);
  if (!header || above.columns.length !== table.columns.length || !matches || above.unsure) return;
  const textOf = (row: Table["rows"][number] = []): string => row.map((cell) => cell[0]?.text).join("\n");
  if (hasHeader(above) && !hasHeader(table) && textOf(header) !== textOf(table.rows[0])) table.rows.unshift(header);
}

/** Mends what the end of a page cuts: a table, or a word. */
function bridge(before: readonly PdfBlock[], after: readonly PdfBlock[], body: BodyStyle): void {
  const isBody = (block: PdfBlock): boolean =>
    block.kind === "prose" ? block.size > body.size - 0.6 : block.kind !== "figure";
  const [last, first] = [before.findLast(isBody), after.find(isBody)];
  if (last?.kind === "table" && first?.kind === "table") carryHeader(last.table, first.table);
  if (last?.kind !== "prose" || first?.kind !== "prose" || !/\p{L}[-‐\u00ad]$/u.test(last.text.slice(-3))) return;
  const [taken, rest] = /^(\p{Ll}\S*)\s/u.exec(first.text) ?? [];
  if (!taken || !rest) return;
  last.text = body.join([last.text, rest]);
  first.text = first.text.slice(taken.length);
}

/** A page's own text must not pass for a heading, a fence or one of our page markers. */
function markdownOf(block: Exclude<PdfBlock, { kind: "heading" }>, { join }: BodyStyle, repeats: string[][]): string {
  if (block.kind === "figure") return FIGURE_MARK;
  if (block.kind === "prose") return asProse(block.text);
  if (block.kind === "code") return withMarkersEscaped(block.text);
  const { rows, unsure } = block.table;
  if (unsure) return withMarkersEscaped(fenced(alignedText(unsure), "text"));
  const grid = gridOfCells(rows, (cell) => textOfCell(cell, join));
  repeats.push(repeatedFigures(grid));
  return writeGrid(grid);
}

/** The pages as one Markdown text, each after its marker. */
export function layOut(rawPages: readonly PdfPage[], bookmarks: readonly Bookmark[]): Layout {
  const body = bodyStyleOf(rawPages);
  const marksOn = rawPages.map((): Bookmark[] => []);
  for (const bookmark of bookmarks) marksOn[bookmark.pageIndex]?.push(bookmark);
  const own = ownText(rawPages, body.size);
  const figuresOn = figureFinder(rawPages);
  const pages = own.map(({ page, isUnreadable }, index) => {
    const titles = new Set(marksOn[index]?.map(({ title }) => titleKey(title)));
    const longest = most([...titles], ({ length }) => length);
    const isTitle = (text: string): boolean => text.length < longest * 1.5 + 12 && titles.has(titleKey(text));
    return blocksOn(page, body, { isTitle, figuresOn: isUnreadable ? () => [] : figuresOn });
  });
  for (const [index, blocks] of pages.entries()) bridge(pages[index - 1] ?? [], blocks, body);
  keepFurnitureOnce(pages, own);
  const headingsOf = (blocks: readonly PdfBlock[] = []) => blocks.filter((block) => block.kind === "heading");
  const largestAfterCover = most(headingsOf(pages.slice(1).flat()), ({ style }) => style.size);
  const levelOf = levelCounter();

  let markdown = "";
  const outline: OutlineItem[] = [];
  const doubts: DoubtedPlace[] = [];
  const pictures: PagePicture[] = [];
  const repeats: string[][] = [];
  const addDoubt = (doubt: DoubtedPlace): void => {
    const last = doubts.at(-1);
    if (last?.page === doubt.page && last.kind === doubt.kind && doubt.from - last.to < 3) last.to = doubt.to;
    else doubts.push(doubt);
  };
  for (const [index, blocks] of pages.entries()) {
    const marks = (marksOn[index] ?? []).map(({ level, title }) => ({ level, title, offset: markdown.length }));
    const unplaced = new Map(marks.toReversed().map((mark) => [titleKey(mark.title), mark]));
    const pageStart = markdown.length;
    markdown += `${pageMarker(index + 1)}\n\n`;
    for (const block of blocks) {
      if (block.kind !== "heading") {
        const from = markdown.length - pageStart;
        const marked = withLinks(markdownOf(block, body, repeats), own[index]?.page.links ?? []);
        const text = withDollars(marked);
        const place = { page: index + 1, from, to: from + text.length };
        if (block.doubt) addDoubt({ ...place, kind: block.doubt });
        if (hasDoubtedFormula(marked)) addDoubt({ ...place, kind: "formula" });
        if (block.kind === "figure")
          for (const box of block.pictures)
            pictures.push({ page: index + 1, box, turns: rawPages[index]?.turns ?? 0, after: place.to });
        markdown += `${text}\n\n`;
        continue;
      }
      const mark = unplaced.get(titleKey(block.text));
      unplaced.delete(titleKey(block.text));
      if (mark) mark.offset = markdown.length;
      const isCover = index === 0 && pages.length > 1 && block.style.size > largestAfterCover;
      markdown += `${heading(levelOf(block.style, mark?.level, isCover), withDollars(block.text))}\n\n`;
    }
    for (const mark of marks) outline.push(mark);
  }
  const numbersOf = (flags: boolean[]): number[] => flags.flatMap((flag, index) => (flag ? index + 1 : []));
  const [largest] = headingsOf(pages[0]).sort((a, b) => b.style.size - a.style.size);
  return {
    markdown: markdown.trimEnd(),
    outline: outline.sort((a, b) => a.offset - b.offset),
    firstHeading:
      largest && largest.style.size >= Math.max(largestAfterCover, body.size + 1)
        ? withDollars(largest.text)
        : undefined,
    unreadable: numbersOf(own.map(({ isUnreadable }) => isUnreadable)),
    doubts,
    pictures,
    repeats: repeats.flat(),
  };
}
