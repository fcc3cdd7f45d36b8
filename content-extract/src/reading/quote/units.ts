import { type Block, blocksOf, listItemsOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { maskLinks, unmasked } from "../../../../shared/markdown/mask.ts";
import { termFinder } from "../../../../shared/markdown/terms.ts";
import { codeLinesOf, type Passage } from "../../../../shared/passages/passage.ts";
import { countUpTo, outlineOf, sectionEnd } from "../../../../shared/text/outline.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import { WHOLE_SECTION } from "./leads.ts";
import { locator } from "./locate.ts";
import type { Quotable } from "./quote.ts";

const COLON = /[:：][*_\s]*$/;

export interface Units {
  /** What a reader needs of the text at each offset, in the document's order and with nothing twice. */
  unitsAt(offsets: readonly number[]): Span[];
  /** One passage for each section or page of a span, and for any code that it cuts. */
  passagesOf(span: Span): Passage[];
}

export function unitFinder(document: Quotable): Units {
  const { markdown } = document;
  const blocks = blocksOf(markdown);
  const starts = blocks.map(({ start }) => start);
  const masked = document.withAddresses ? markdown : maskLinks(markdown, blocks);
  const outline = outlineOf(document, blocks);
  const termsAbove = termFinder(markdown, blocks);
  const locate = locator(document);
  const textOf = ({ start, end }: Span): string => unmasked(masked.slice(start, end));
  const isShort = (span: Span): boolean => weigh(textOf(span)) <= WHOLE_SECTION;
  const indexAt = (offset: number): number => Math.max(0, countUpTo(starts, offset) - 1);
  const isText = (block: Block | undefined): block is Block =>
    !!block && block.kind !== "heading" && block.kind !== "page";
  const lineAt = (offset: number): Span => ({
    start: markdown.lastIndexOf("\n", offset - 1) + 1,
    end: (markdown.indexOf("\n", offset) + 1 || markdown.length + 1) - 1,
  });

  /** Of a long table the header and a row, of a long list an item, and any other block whole. */
  function partOf(block: Block, offset: number): Span[] {
    if (isShort(block)) return [block];
    if (block.kind === "table")
      return [{ start: block.start, end: lineAt(lineAt(block.start).end + 1).end }, lineAt(offset)];
    const items = block.kind === "prose" ? listItemsOf(markdown.slice(block.start, block.end)) : [];
    const item = items.find(({ start, end }) => offset >= block.start + start && offset < block.start + end);
    return [item ? { start: block.start + item.start, end: block.start + item.end } : block];
  }

  function unitAt(offset: number): Span[] {
    const at = indexAt(offset) + Number(blocks[indexAt(offset)]?.kind === "page");
    const block = blocks[at];
    if (!block) return [];
    const heading = outline.find(
      (one) => one.offset === offset || (block.kind === "heading" && one.offset === block.start),
    );
    if (heading) return [{ start: heading.offset, end: sectionEnd(outline, heading) ?? markdown.length }];
    let [first, last] = [at, at];
    while (isText(blocks[first - 1])) first--;
    while (isText(blocks[last + 1])) last++;
    const section = { start: blocks[first]?.start ?? 0, end: blocks[last]?.end ?? 0 };
    if (isShort(section)) return [section];
    const [before, after] = [blocks[at - 1], blocks[at + 1]];
    const promises = (one: Block): boolean => one.kind === "prose" && COLON.test(textOf(one));
    const parts = partOf(block, Math.min(Math.max(offset, block.start), block.end - 1));
    return [
      ...termsAbove(offset).map(lineAt),
      ...(isText(before) && promises(before) && isShort(before) ? [before] : []),
      ...parts,
      ...(isText(after) && parts[0] === block && promises(block) && isShort(after) ? [after] : []),
    ];
  }

  return {
    unitsAt(offsets) {
      const joined: Span[] = [];
      for (const { start, end } of offsets.flatMap(unitAt).sort((a, b) => a.start - b.start)) {
        const last = joined.at(-1);
        if (last && markdown.slice(last.end, start).trim() === "") last.end = Math.max(last.end, end);
        else joined.push({ start, end });
      }
      return joined;
    },
    passagesOf(span) {
      const runs: (Span & { code?: Block })[] = [];
      let isOpen = false;
      for (const block of blocks.slice(indexAt(span.start), indexAt(span.end - 1) + 1)) {
        const isCut = block.kind === "code" && (span.start > block.start || span.end < block.end);
        const bounds = isCut && block.kind === "code" ? block.body : block;
        const [start, end] = [Math.max(span.start, bounds.start), Math.min(span.end, bounds.end)];
        const last = runs.at(-1);
        // A heading is in the path of what follows it. A signature is text too.
        const isShown = block.kind !== "page" && (block.kind !== "heading" || block.title.includes("("));
        if (isShown && start < end) {
          if (last && isOpen && !isCut && block.kind !== "heading") last.end = end;
          else runs.push({ start, end, code: isCut ? block : undefined });
        }
        isOpen = isShown && !isCut && start < end;
      }
      return (runs.length > 0 ? runs : [{ ...span, code: undefined }]).map(({ code, ...run }) => ({
        text: textOf(run).trimEnd(),
        ...locate(run.start),
        code_lines: code && codeLinesOf(markdown, code, run),
      }));
    },
  };
}
