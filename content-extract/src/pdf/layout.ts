import type { Heading } from "../content.ts";
import { pageMarker } from "../page-markers.ts";
import { type Block, type BodyStyle, blocksOf, roundSize } from "./blocks.ts";
import type { Bookmark } from "./bookmarks.ts";
import { regionsOf } from "./columns.ts";
import { commonest, emptyPage, type PdfPage } from "./fragments.ts";
import { withoutFurniture } from "./furniture.ts";
import { share } from "./geometry.ts";
import { lineJoiner } from "./line-ends.ts";
import { withLinks, withoutLinks } from "./links.ts";
import { isGarbled, isScan } from "./unreadable.ts";

export interface Layout {
  markdown: string;
  outline: Heading[];
  firstHeading: string | undefined;
  /** From 1. */
  unreadable: number[];
  unsureTables: number[];
}

const DEEPEST_HEADING = 4;

/** A bookmark often lacks its heading's number, and spaces it otherwise. */
function titleKey(title: string): string {
  return title.toLowerCase().replace(/^[\d.\s]+(?=\D)|[^\p{L}\p{N}]+/gu, "");
}

function bodyStyleOf(pages: readonly PdfPage[]): BodyStyle {
  const fragments = pages.flatMap((page) => page.fragments);
  return {
    size: commonest(fragments, roundSize) ?? 0,
    font: commonest(fragments, ({ font }) => font) ?? "",
    monospace: commonest(fragments, ({ monospace }) => monospace) ?? false,
    join: lineJoiner(fragments),
  };
}

/** A page's own text must not pass for a heading, a fence or one of our page markers. */
function escaped({ text, formatted }: Block): string {
  return text.replace(formatted ? /^(?= *<!-- page)/gm : /^(?=#|```|~~~|<!-- page)/gm, "\\");
}

/** The pages without their furniture, and without any text where they are unreadable. */
function ownText(rawPages: readonly PdfPage[], bodySize: number): { pages: PdfPage[]; unreadable: number[] } {
  const stripped = withoutFurniture(rawPages, bodySize);
  const unreadable = new Set(stripped.filter((page, index) => isGarbled(rawPages[index] ?? page) || isScan(page)));
  // Where most pages hold only repeated lines, those are the text itself.
  const allAlike = share(stripped, ({ fragments }) => fragments.length === 0) >= 0.5;
  const pages = stripped.map((page, index) => {
    if (unreadable.has(page)) return isGarbled(rawPages[index] ?? page) ? emptyPage() : page;
    return allAlike && page.fragments.length === 0 ? (rawPages[index] ?? page) : page;
  });
  return { pages, unreadable: stripped.flatMap((page, index) => (unreadable.has(page) ? index + 1 : [])) };
}

/** The pages as one Markdown text, each after its marker. */
export function layOut(rawPages: readonly PdfPage[], bookmarks: readonly Bookmark[]): Layout {
  const body = bodyStyleOf(rawPages);
  const marksOn = rawPages.map((): Bookmark[] => []);
  for (const bookmark of bookmarks) marksOn[bookmark.pageIndex]?.push(bookmark);
  const { pages: own, unreadable } = ownText(rawPages, body.size);
  const pages = own.map(({ fragments, turned }, index): Block[] => {
    const titles = new Set(marksOn[index]?.map(({ title }) => titleKey(title)));
    const isTitle = (text: string): boolean => titles.size > 0 && titles.has(titleKey(text));
    const blocks = regionsOf(fragments).flatMap((region) => blocksOf(region, body, isTitle));
    return turned ? [...blocks, { text: turned }] : blocks;
  });
  const sizes = [...new Set(pages.flat().flatMap(({ headingSize }) => headingSize ?? []))].sort((a, b) => b - a);

  let markdown = "";
  const outline: Heading[] = [];
  for (const [index, blocks] of pages.entries()) {
    const marks = (marksOn[index] ?? []).map(({ level, title }) => ({ level, title, offset: markdown.length }));
    const unplaced = new Map(marks.toReversed().map((mark) => [titleKey(mark.title), mark]));
    markdown += `${pageMarker(index + 1)}\n\n`;
    for (const block of blocks) {
      if (block.headingSize === undefined) {
        markdown += `${withLinks(escaped(block), own[index]?.links ?? [])}\n\n`;
        continue;
      }
      const mark = unplaced.get(titleKey(block.text));
      unplaced.delete(titleKey(block.text));
      if (mark) mark.offset = markdown.length;
      const level = mark?.level ?? Math.min(DEEPEST_HEADING, sizes.indexOf(block.headingSize) + 1);
      markdown += `${"#".repeat(level)} ${withoutLinks(block.text)}\n\n`;
    }
    for (const mark of marks) outline.push(mark);
  }
  return {
    markdown: markdown.trimEnd(),
    outline: outline.sort((a, b) => a.offset - b.offset),
    firstHeading: pages[0]?.find(({ headingSize }) => headingSize !== undefined && headingSize === sizes[0])?.text,
    unreadable,
    unsureTables: [],
  };
}
