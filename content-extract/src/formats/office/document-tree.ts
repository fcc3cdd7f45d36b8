// anydoc's model of a document as a tree of elements, so that the writer of web pages gives it their lists and tables.
import type * as Anydoc from "@firecrawl/anydoc";
import { describing } from "../embedded-pictures.ts";
import { type Grid, gridOf } from "../grid.ts";
import { markerOf } from "../html/markdown/list-markers.ts";
import { renderAnchored } from "../html/markdown/render.ts";
import { type Element, element, type Node, textNode } from "../html/tree.ts";
import type { Additions } from "./additions.ts";
import { plainNumber } from "./sheet-cells.ts";

export type OfficeBlock = Anydoc.Block;

/** The mark of an embedded picture, if it is one that may hold words. */
export type MarkPicture = (assetId: number, alt: string | undefined) => string | undefined;

interface Walk {
  markPicture: MarkPicture;
  /** Marks that wait for the end of their outermost block, since a picture's words need paragraphs of their own. */
  marks: string[];
  /** The notes referred to so far, in order. */
  noteIds: string[];
  isInCell?: boolean;
}

/** A chart keeps 4.4 as 4.4000000000000004. */
const BINARY_NOISE = /^(?=.{17})-?\d+\.\d*?(?:0{8}|9{8})\d{1,8}$/;
const STYLE_TAGS = [
  ["code", "code"],
  ["strike", "s"],
  ["italic", "i"],
  ["bold", "b"],
] as const;
const LIST_TYPES: Readonly<Record<string, string>> = {
  lowerAlpha: "a",
  upperAlpha: "A",
  lowerRoman: "i",
  upperRoman: "I",
};

function inlineOf(inline: Anydoc.Inline, walk: Walk): Node[] {
  const kind: string = inline.kind;
  const { text = "", style, content = [], target, source, alt, noteId = "" } = inline;
  if (kind === "text")
    return [
      STYLE_TAGS.reduce<Node>(
        (node, [name, tag]) => (style?.[name] ? element(tag, {}, [node]) : node),
        textNode(BINARY_NOISE.test(text) ? plainNumber(text) : text),
      ),
    ];
  if (kind === "lineBreak") return [element("br")];
  if (kind === "link") {
    const href = String(target?.kind) === "anchor" ? undefined : target?.value;
    return [
      element(
        "a",
        { href },
        content.flatMap((inner) => inlineOf(inner, walk)),
      ),
    ];
  }
  if (kind === "noteRef") {
    if (!walk.noteIds.includes(noteId)) walk.noteIds.push(noteId);
    return [element("#footnote-reference", { label: `${walk.noteIds.indexOf(noteId) + 1}` })];
  }
  if (kind !== "image") return [];
  if (source?.url) return [element("img", { src: source.url, alt })];
  const mark = source?.assetId === undefined ? undefined : walk.markPicture(source.assetId, alt);
  if (mark) walk.marks.push(mark);
  return mark || !describing(alt) ? [] : [textNode(` ${describing(alt)} `)];
}

/** A label such as "第三条" or "(b)" opens its item's text, since other clauses cite it. */
function listOf({ marker, start, items }: Anydoc.List, walk: Walk): Element {
  const isOrdered = String(marker) !== "bullet";
  // Markdown numbers only in digits, and a cell is written as lines of text, which have no markers.
  const isNumbered = String(marker) === "decimal" && !walk.isInCell && !items.some(({ markerLabel }) => markerLabel);
  const children = items.map(({ blocks, checked, markerLabel }, index) => {
    const nodes = nodesOf(blocks, walk);
    const box = checked === undefined ? [] : [element("input", { checked: checked ? "" : undefined })];
    const own = isOrdered ? markerOf(start + index, LIST_TYPES[marker], true) : "";
    const label = isNumbered ? [] : [textNode(markerLabel ? `${markerLabel} ` : own)];
    const item = element("li", {}, nodes);
    (nodes[0]?.tag === "p" ? nodes[0] : item).children.unshift(...box, ...label);
    return item;
  });
  return isNumbered ? element("ol", { start: `${start}` }, children) : element("ul", {}, children);
}

const cellsIn = (row: readonly Anydoc.CellSlot[]): Anydoc.Cell[] => row.flatMap(({ cell }) => cell ?? []);

function tableOf({ grid, kind }: Anydoc.Table, walk: Walk): Element {
  if (walk.isInCell) {
    const lineOf = (row: Anydoc.CellSlot[]): Node[] =>
      cellsIn(row).flatMap(({ blocks }, at) => [
        textNode(at > 0 ? " / " : ""),
        ...nodesOf(blocks, walk).flatMap((node) => (node.tag === "p" ? [...node.children, textNode(" ")] : node)),
      ]);
    return element(
      "div",
      {},
      grid.map((row) => element("p", {}, lineOf(row))),
    );
  }
  // One row or one column only frames what it holds.
  const isInCell = String(kind) !== "layout" && grid.length > 1 && grid.some((row) => cellsIn(row).length > 1);
  const cellOf = ({ blocks, colSpan, rowSpan }: Anydoc.Cell, row: number): Element =>
    element(
      row === 0 ? "th" : "td",
      { colspan: `${colSpan}`, rowspan: `${rowSpan}` },
      nodesOf(blocks, { ...walk, isInCell }),
    );
  const rows = grid.map((row, index) =>
    element(
      "tr",
      {},
      cellsIn(row).map((cell) => cellOf(cell, index)),
    ),
  );
  return element("table", { role: String(kind) === "layout" ? "presentation" : undefined }, rows);
}

function nodesOf(blocks: readonly OfficeBlock[], walk: Walk): Element[] {
  return blocks.map((block) => {
    const kind: string = block.kind;
    const inlines = (block.content ?? []).flatMap((inline) => inlineOf(inline, walk));
    if (block.list) return listOf(block.list, walk);
    if (block.table) return tableOf(block.table, walk);
    if (kind === "blockQuote") return element("blockquote", {}, nodesOf(block.blocks ?? [], walk));
    if (kind === "codeBlock") return element("pre", { language: block.lang }, [textNode(block.text ?? "")]);
    return element(
      kind === "heading" ? `h${Math.min(6, block.level ?? 1)}` : kind === "rule" ? "hr" : "p",
      {},
      inlines,
    );
  });
}

/** The words of each paragraph in a block. */
export function wordsOf(block: OfficeBlock): string[] {
  const textOf = ({ kind, text, content }: Anydoc.Inline): string =>
    text ?? content?.map(textOf).join("") ?? (String(kind) === "lineBreak" ? "\n" : "");
  const inner = [
    ...(block.blocks ?? []),
    ...(block.list?.items.flatMap(({ blocks }) => blocks) ?? []),
    ...(block.table?.grid.flatMap((row) => cellsIn(row).flatMap(({ blocks }) => blocks)) ?? []),
  ];
  return block.content ? [block.content.map(textOf).join("")] : inner.flatMap(wordsOf);
}

export interface OfficeWriter {
  write(blocks: readonly OfficeBlock[]): string;
  /** A sheet's cells. */
  gridOf(table: Anydoc.Table): Grid;
  /** The footnotes and endnotes, those that were referred to first. */
  writeNotes(): string;
}

export function writerOf(
  { notes }: Anydoc.Document,
  markPicture: MarkPicture,
  additions: Pick<Additions, "token" | "notes">,
): OfficeWriter {
  const walk: Walk = { markPicture, marks: [], noteIds: [] };
  const withMarks = (blocks: readonly OfficeBlock[]): Element[] =>
    blocks.flatMap((block) => [
      ...nodesOf([block], walk),
      ...walk.marks.splice(0).map((mark) => element("p", {}, [textNode(additions.token(mark))])),
    ]);
  const render = (nodes: Element[]): string => {
    const rendering = renderAnchored(element("body", {}, nodes), { url: "" });
    additions.notes.push(...rendering.notes);
    return rendering.markdown;
  };
  const write = (blocks: readonly OfficeBlock[]): string => render(withMarks(blocks));
  return {
    write,
    gridOf: ({ grid }) =>
      gridOf(
        grid.map((row) =>
          cellsIn(row).map(({ blocks, colSpan, rowSpan }) => ({
            text: render(nodesOf(blocks, walk)).replace(/^\\(?=[-+#>=|])/, ""),
            width: colSpan,
            height: rowSpan,
          })),
        ),
      ),
    writeNotes() {
      const bodies = new Map(notes.map(({ id, blocks }) => [id, blocks]));
      const ids = [...new Set([...walk.noteIds, ...bodies.keys()])];
      return render(
        ids.map((id, index) => element("#footnote", { label: `${index + 1}` }, nodesOf(bodies.get(id) ?? [], walk))),
      );
    },
  };
}
