import type { Heading } from "../content.ts";
import { pageMarker } from "../page-markers.ts";
import { type Block, type BodyStyle, blocksOf, roundSize } from "./blocks.ts";
import type { Bookmark } from "./bookmarks.ts";
import { regionsOf } from "./columns.ts";
import { commonest, type Page } from "./fragments.ts";
import { withoutFurniture } from "./furniture.ts";
import { lineJoiner } from "./line-ends.ts";

export interface Layout {
  markdown: string;
  outline: Heading[];
  firstHeading: string | undefined;
  /** From 1. */
  textlessPages: number[];
}

const DEEPEST_HEADING = 4;

/** A bookmark often lacks its heading's number, and spaces it otherwise. */
function titleKey(title: string): string {
  return title.toLowerCase().replace(/^[\d.\s]+(?=\D)|[^\p{L}\p{N}]+/gu, "");
}

function bodyStyleOf(pages: readonly Page[]): BodyStyle {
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

/** Where most pages hold only repeated lines, those are a scanner's stamp if there are pictures, and else the text itself. */
function ownText(rawPages: readonly Page[], bodySize: number, hasPictures: boolean): Page[] {
  const pages = withoutFurniture(rawPages, bodySize);
  const isBare = (index: number): boolean => pages[index]?.fragments.length === 0;
  if (hasPictures || pages.filter((_, index) => isBare(index)).length < pages.length / 2) return pages;
  return pages.map((page, index) => (isBare(index) ? (rawPages[index] ?? page) : page));
}

/** The pages as one Markdown text, each after its marker. */
export function layOut(rawPages: readonly Page[], bookmarks: readonly Bookmark[], hasPictures: boolean): Layout {
  const body = bodyStyleOf(rawPages);
  const marksOn = rawPages.map((): Bookmark[] => []);
  for (const bookmark of bookmarks) marksOn[bookmark.pageIndex]?.push(bookmark);
  const pages = ownText(rawPages, body.size, hasPictures).map(({ fragments, turned }, index): Block[] => {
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
        markdown += `${escaped(block)}\n\n`;
        continue;
      }
      const mark = unplaced.get(titleKey(block.text));
      unplaced.delete(titleKey(block.text));
      if (mark) mark.offset = markdown.length;
      const level = mark?.level ?? Math.min(DEEPEST_HEADING, sizes.indexOf(block.headingSize) + 1);
      markdown += `${"#".repeat(level)} ${block.text}\n\n`;
    }
    for (const mark of marks) outline.push(mark);
  }
  return {
    markdown: markdown.trimEnd(),
    outline: outline.sort((a, b) => a.offset - b.offset),
    firstHeading: pages[0]?.find(({ headingSize }) => headingSize !== undefined && headingSize === sizes[0])?.text,
    textlessPages: pages.flatMap((blocks, index) => (blocks.length === 0 ? [index + 1] : [])),
  };
}
