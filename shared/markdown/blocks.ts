import { type LineRun, passOver } from "./block-pass.ts";
import { rowsOf } from "./cells.ts";
import { plainText } from "./inline.ts";
import { PAGE_MARKER } from "./pages.ts";
import { withPlainStretchesJoined } from "./plain-stretches.ts";

/** A stretch of a text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/** Whole lines, with the marks of any list or quotation that they stand in. */
export type Block = Span &
  (
    | {
        kind: "heading";
        level: number /** Plain text. */;
        title: string /** The title as it is written. */;
        text: Span;
      }
    | { kind: "prose" }
    | {
        kind: "code";
        fence: string;
        language: string /** The lines between the fences. */;
        body: Span;
        isClosed: boolean;
      }
    | {
        kind: "table" /** The header first, and no row of dashes. Worked out when first read. */;
        readonly rows: Span[][];
      }
    | { kind: "page"; number: number }
  );

const BLOCK_TYPES = new Set(["heading_open", "fence", "table", "page"]);
const LONGEST_UNDERLINED = 200;
const LONGEST_TITLE = 2000;

const BRACED_ID = / \{:? ?#([^\s{}]{1,200}) ?\}$/;

/** The id that the heading at this offset gives itself, as `{#id}` or `<a name="id">`. */
export function statedIdAt(markdown: string, offset: number): string | undefined {
  const [line = ""] = markdown.slice(offset, offset + LONGEST_TITLE).split("\n", 1);
  return (BRACED_ID.exec(line.trimEnd()) ?? /<a (?:name|id)="([^"]{1,200})"/.exec(line))?.[1];
}

function headingOf(source: string, { markup, start, lines }: LineRun, within: readonly string[]): Block | undefined {
  const [line = "", underline = ""] = source.split("\n", 2);
  const isHashed = markup.startsWith("#");
  // A quoted heading is someone else's. Dashes under a paragraph are meant as a rule, or end front matter.
  if (within.includes("blockquote_open") || within.includes("indented_open")) return undefined;
  if (!isHashed && (lines > 2 || within.length > 0 || line.length > LONGEST_UNDERLINED || underline.trim().length < 3))
    return undefined;
  const from = isHashed ? line.indexOf(markup) + markup.length : 0;
  const rest = line.slice(from).trimEnd();
  const written = (isHashed && rest.endsWith("#") ? rest.replace(/\s#+$/, "") : rest).trimEnd();
  const text = {
    start: start + from + written.length - written.trimStart().length,
    end: start + from + written.length,
  };
  const title = plainText(written.slice(0, LONGEST_TITLE).replace(BRACED_ID, "")).replace(/\s+/g, " ").trim();
  const level = isHashed ? markup.length : markup === "=" ? 1 : 2;
  return { kind: "heading", start, end: start + source.length, level, title, text };
}

function codeOf(source: string, { markup: fence, info, start }: LineRun): Block {
  const end = start + source.length;
  const [firstBreak, lastBreak] = [source.indexOf("\n"), source.lastIndexOf("\n")];
  const last = source.slice(lastBreak + 1).replace(/^[\s>]+/, "");
  const isClosed = lastBreak > 0 && last.startsWith(fence) && last === fence.charAt(0).repeat(last.length);
  const from = firstBreak < 0 ? end : start + firstBreak + 1;
  const body = { start: from, end: isClosed ? Math.max(from, start + lastBreak) : end };
  return { kind: "code", start, end, fence, language: info.trim().split(/\s/, 1)[0] ?? "", body, isClosed };
}

function tableOf(markdown: string, span: Span): Block {
  let rows: Span[][] | undefined;
  return {
    kind: "table",
    ...span,
    get rows() {
      rows ??= rowsOf(markdown, span);
      return rows;
    },
  };
}

/** Adds each run of lines that no empty line breaks. */
function addProse(markdown: string, from: number, to: number, blocks: Block[]): void {
  let open: Block | undefined;
  for (let start = from; start < to; ) {
    const lineBreak = markdown.indexOf("\n", start);
    const next = lineBreak < 0 ? to : lineBreak;
    const end = start + markdown.slice(start, next).trimEnd().length;
    if (end === start) open = undefined;
    else if (open) open.end = end;
    else {
      open = { kind: "prose", start, end };
      blocks.push(open);
    }
    start = next + 1;
  }
}

/** The blocks of a document, in order. Only white space lies between them. A list without empty lines is one block of prose. */
export function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let at = 0;
  passOver(withPlainStretchesJoined(markdown), BLOCK_TYPES, (found, within) => {
    const { type, start } = found;
    const source = markdown.slice(start, found.end).trimEnd();
    const span = { start, end: start + source.length };
    const block: Block | undefined =
      type === "fence"
        ? codeOf(source, found)
        : type === "table"
          ? tableOf(markdown, span)
          : type === "page"
            ? { kind: "page", ...span, number: Number(PAGE_MARKER.exec(source)?.[1]) }
            : headingOf(source, found, within);
    if (!block) return;
    addProse(markdown, at, start, blocks);
    blocks.push(block);
    at = found.end + 1;
  });
  addProse(markdown, at, markdown.length, blocks);
  return blocks;
}

/** The span holds all that belongs to the item: further paragraphs, code and inner lists. */
export interface ListItem extends Span {
  /** 0 in an outermost list. */
  depth: number;
  /** Where its text starts, after the bullet or number. */
  textStart: number;
}

const ITEM_MARK = /[\s>]*(?:[-*+]|\d{1,9}[.)])[ \t]*/y;

/** Where the text starts after the bullet or number at this place. */
function afterItemMark(markdown: string, at: number): number {
  ITEM_MARK.lastIndex = at;
  return ITEM_MARK.test(markdown) ? ITEM_MARK.lastIndex : at;
}

/** The items of every list, in order: an item comes before those inside it. */
export function listItemsOf(markdown: string): ListItem[] {
  const items: ListItem[] = [];
  passOver(markdown, new Set(["list_item_open"]), ({ start, end }, within) => {
    const depth = within.filter((type) => type === "list_item_open").length;
    items.push({ start, end: start + markdown.slice(start, end).trimEnd().length, depth, textStart: start });
  });
  items.sort((a, b) => a.start - b.start || a.depth - b.depth);
  for (const [index, item] of items.entries()) {
    const outer = items[index - 1];
    item.textStart = afterItemMark(markdown, outer?.start === item.start ? outer.textStart : item.start);
  }
  return items;
}

/** The stretches that are indented as code. `blocksOf` reads what they hold, since they are mostly prose. */
export function indentedOf(markdown: string): Span[] {
  const spans: Span[] = [];
  passOver(markdown, new Set(["indented_open"]), ({ start, end }, within) => {
    if (!within.includes("indented_open")) spans.push({ start, end });
  });
  return spans;
}
