import { type InlineLink, type Run, type Style, writeRuns } from "../../../../../shared/markdown/runs.ts";
import {
  blockquote,
  codeBlock,
  codeSpan,
  escapedInline,
  escapedLineStarts,
  footnote,
  footnoteMark,
  formulaBlock,
  heading,
  listItem,
} from "../../../../../shared/markdown/write.ts";
import type { Anchor } from "../../content.ts";
import { repeatNotes } from "../../grid.ts";
import type { RenderOptions } from "../modes.ts";
import {
  BLOCK_TAGS,
  collapseSpace,
  type Element,
  element,
  find,
  HEADINGS,
  hasText,
  isText,
  type Node,
  textNode,
  textOf,
} from "../tree.ts";
import { addTarget, placeTargets, type Targets, takeAnchors } from "./anchors.ts";
import { headEntries } from "./entries.ts";
import { type Linking, linkingOf, linkOf, writeImage, writeMedia } from "./links.ts";
import { markerOf } from "./list-markers.ts";
import { asRecords, isDataTable, isManyLined, outsideCells, writeTable } from "./table.ts";
import { withTermsBound } from "./terms.ts";

/** Lists and quotations nested deeper than this are not indented further, which keeps the output linear in size. */
const MAX_NESTING = 10;

const STYLE_OF_TAG = new Map<string, Style>([
  ["b", { strong: true }],
  ["strong", { strong: true }],
  ["i", { emphasis: true }],
  ["em", { emphasis: true }],
  ["s", { struck: true }],
  ["del", { struck: true }],
  ["strike", { struck: true }],
]);

interface RenderState extends Linking {
  /** A link around several paragraphs, such as a card, is written once. */
  writtenLinks: Set<InlineLink>;
  targets: Targets;
  /** How many targets came before the latest text. A later one belongs to the next block. */
  reached: number;
  /** Of each table, the merged figures that are written more than once. */
  repeats: string[][];
}

/** The finished blocks of one container, and the paragraph in progress. */
interface Writer {
  page: RenderState;
  nesting: number;
  /** In a heading or a table cell, where Markdown allows no block structure. */
  isFlat: boolean;
  blocks: string[];
  runs: Run[];
}

function endParagraph(writer: Writer): void {
  if (writer.runs.length === 0) return;
  const { runs, page } = writer;
  writer.runs = [];
  if (runs.every((run) => !run.text.trim())) return;
  const text = writeRuns(runs);
  for (const { kind, text, style } of runs) {
    if (style.link && kind !== "markdown" && text.trim()) page.writtenLinks.add(style.link);
  }
  writer.blocks.push(placeTargets(writer.isFlat ? text : escapedLineStarts(text), page.targets, page.reached));
}

function addBlock(writer: Writer, block: string): void {
  endParagraph(writer);
  if (block) writer.blocks.push(block);
}

function addRun(writer: Writer, kind: Run["kind"], text: string, style: Style): void {
  if (text.trim()) writer.page.reached = writer.page.targets.ids.length;
  const isRepeat = style.link && writer.page.writtenLinks.has(style.link);
  writer.runs.push({ kind, text, style: isRepeat ? { ...style, link: undefined } : style });
}

function writeBlocks(nodes: Node[], outer: Writer, style: Style, isFlat = outer.isFlat): string[] {
  const writer: Writer = { page: outer.page, nesting: outer.nesting + 1, isFlat, blocks: [], runs: [] };
  for (const node of nodes) write(node, writer, style);
  endParagraph(writer);
  return writer.blocks;
}

function writeList(list: Element, writer: Writer, style: Style): string {
  const items: { marker: string; nodes: Node[] }[] = [];
  const step = list.attrs.reversed === undefined ? 1 : -1;
  let next = Number.parseInt(
    list.attrs.start ?? `${step > 0 ? 1 : list.children.filter((child) => BLOCK_TAGS.has(child.tag)).length}`,
    10,
  );
  for (const child of list.children) {
    if (isText(child) && !child.text.trim() && items.length === 0) continue;
    const last = items.at(-1);
    // Pages often put a nested list beside its item, not inside it.
    if (last && child.tag !== "li" && (child.tag === "ul" || child.tag === "ol" || !BLOCK_TAGS.has(child.tag))) {
      last.nodes.push(child);
      continue;
    }
    const stated = isText(child) ? Number.NaN : Number.parseInt(child.attrs.value ?? "", 10);
    const value = [stated, next].find((number) => number >= 0 && number < 1e9) ?? 1;
    const type = (isText(child) ? undefined : child.attrs.type) ?? list.attrs.type;
    items.push({ marker: markerOf(value, type, list.tag === "ol"), nodes: [child] });
    next = value + step;
  }
  return items
    .flatMap(({ marker, nodes }) => {
      const blocks = writeBlocks(nodes, writer, style);
      return blocks.length > 0 ? [listItem(marker, blocks)] : [];
    })
    .join("\n")
    .trimEnd();
}

function hasOwnText({ children }: Element): boolean {
  return children.some((child) => isText(child) && hasText(child));
}

function opensWithHeading(node: Node): boolean {
  if (isText(node)) return false;
  const first = node.children.find(hasText);
  return HEADINGS.has(node.tag) || (first !== undefined && opensWithHeading(first));
}

/** Javadoc keeps its members in lists. After a bullet, their headings would be in no outline. */
function holdsSections({ tag, children }: Element): boolean {
  return tag === "ul" && children.some(hasText) && children.filter(hasText).every(opensWithHeading);
}

function opensWithTitle(node: Element, title: string): boolean {
  return collapseSpace(textOf(find(node, hasOwnText) ?? node)) === title;
}

function labelLine(label: string): Element {
  return element("p", {}, [element("b", {}, [textNode(label)])]);
}

/** Most cells of a long table hold only words, and need no writer of their own. */
function bareText({ attrs, children }: Element, targets: Targets): string | undefined {
  const [only] = children;
  const isBare = (attrs.id ?? attrs.isStruck) === undefined && targets.placed === targets.ids.length;
  return isBare && only && isText(only) && children.length === 1 ? escapedInline(collapseSpace(only.text)) : undefined;
}

/** A heading or a cell has room for lines, but for no block: code is a span for each line, and a row is one line. */
function flatStructureOf(node: Element, writer: Writer, style: Style): string | undefined {
  if (node.tag === "tr") return writeBlocks(node.children, writer, style).join(" · ");
  if (!isManyLined(node)) return undefined;
  const lines = textOf(node)
    .split("\n")
    .filter((line) => line.trim() !== "");
  return placeTargets(lines.map((line) => codeSpan(line.trimEnd())).join("\n"), writer.page.targets);
}

/** The Markdown of an element that has a block syntax of its own, or nothing for any other. */
function structureOf(node: Element, writer: Writer, style: Style): string | undefined {
  const { tag, children } = node;
  const { calloutLabel } = node.attrs;
  if (HEADINGS.has(tag)) {
    if (find(node, (inner) => inner.tag === "p" || inner.tag === "pre") && textOf(node).length > 300) return undefined;
    const text = collapseSpace(writeBlocks(children, writer, { link: style.link }, true).join(" "));
    return text && placeTargets(heading(Number(tag[1]), text), writer.page.targets);
  }
  switch (calloutLabel === undefined ? tag : "blockquote") {
    case "pre": {
      const code = textOf(node).trimEnd();
      return code && placeTargets(codeBlock(code, node.attrs.language), writer.page.targets);
    }
    case "hr":
      return writer.blocks.length === 0 || writer.blocks.at(-1) === "---" ? "" : "---";
    case "table": {
      if (!isDataTable(node)) return undefined;
      const records = asRecords(node);
      if (records) return writeBlocks([records], writer, style).join("\n\n");
      const flatten = (cell: Element): string =>
        bareText(cell, writer.page.targets) ?? writeBlocks([cell], writer, {}, true).join("\n");
      return [...writeBlocks(outsideCells(node), writer, style), writeTable(node, flatten, writer.page.repeats)]
        .join("\n\n")
        .trimEnd();
    }
    case "ul":
    case "ol":
      return writer.nesting < MAX_NESTING && !holdsSections(node) ? writeList(node, writer, style) : undefined;
    case "blockquote": {
      if (writer.nesting >= MAX_NESTING) return undefined;
      const label = calloutLabel && hasText(node) ? [labelLine(calloutLabel)] : [];
      const text = writeBlocks([...label, ...children], writer, style).join("\n\n");
      return text && blockquote(text);
    }
    case "#footnote": {
      const text = writeBlocks(children, writer, style).join("\n\n");
      return text && footnote(node.attrs.label ?? "", text);
    }
    default:
      return undefined;
  }
}

/** Writes an element that is one unit of a paragraph. Returns false for any other. */
function writeAtom(node: Element, writer: Writer, style: Style): boolean {
  switch (node.tag) {
    case "br":
      addRun(writer, "markdown", "\n", style);
      return true;
    case "img":
      addRun(writer, "markdown", writeImage(node, writer.page), { link: style.link });
      return true;
    case "pre":
    case "code":
    case "kbd":
    case "samp":
    case "tt":
      if (find(node, (inner) => inner.tag === "pre" || inner.tag === "a")) return false;
      addRun(writer, "code", textOf(node), style);
      return true;
    case "#math":
      if (node.attrs.display && !writer.isFlat) addBlock(writer, formulaBlock(textOf(node)));
      else addRun(writer, "markdown", `$${textOf(node)}$`, {});
      return true;
    case "#media":
      addRun(writer, "markdown", writeMedia(node, writer.page), {});
      return true;
    case "#footnote-reference":
      addRun(writer, "markdown", footnoteMark(node.attrs.label ?? ""), {});
      return true;
    case "input":
      addRun(writer, "markdown", node.attrs.checked === undefined ? "[ ] " : "[x] ", {});
      return true;
    default:
      return false;
  }
}

function noteTarget(node: Element, { page, blocks, runs }: Writer): void {
  addTarget(page.targets, node);
  // GitHub sets a heading's permalink after it.
  if (node.attrs.isPermalink !== undefined && runs.length === 0 && blocks.at(-1)?.startsWith("#")) {
    blocks.push(placeTargets(blocks.pop() ?? "", page.targets));
  }
}

function write(node: Node, writer: Writer, outer: Style): void {
  if (isText(node)) {
    if (writer.runs.length > 0 || node.text.trim()) addRun(writer, "text", node.text, outer);
    return;
  }
  const { tag } = node;
  const style = node.attrs.isStruck === undefined ? outer : { ...outer, struck: true };
  const isBlock = BLOCK_TAGS.has(tag);
  if (isBlock) endParagraph(writer);
  noteTarget(node, writer);
  const { tabLabel } = node.attrs;
  if (tabLabel && hasText(node) && !opensWithTitle(node, tabLabel)) write(labelLine(tabLabel), writer, {});
  const structure = isBlock ? (writer.isFlat ? flatStructureOf : structureOf)(node, writer, style) : undefined;
  if (structure !== undefined) {
    addBlock(writer, structure);
    return;
  }
  if (writeAtom(node, writer, style)) return;

  const added = tag === "a" ? { link: linkOf(node, writer.page) } : STYLE_OF_TAG.get(tag);
  const inner = added ? { ...style, ...added } : style;
  // Without their tags, 10<sup>6</sup> would read as 106.
  const isScript = (tag === "sup" || tag === "sub") && node.children.every(isText) && textOf(node).trim() !== "";
  if (isScript) addRun(writer, "markdown", `<${tag}>`, style);
  for (const child of tag === "dl" ? withTermsBound(node) : node.children) write(child, writer, inner);
  if (isScript) addRun(writer, "markdown", `</${tag}>`, style);
  if (isBlock) endParagraph(writer);
}

export interface Rendering {
  markdown: string;
  anchors: Anchor[];
  notes: string[];
}

/** Renders a cleaned tree. `baseHref` is the page's `<base>`, if it has one. */
export function renderAnchored(root: Element, options: RenderOptions, baseHref?: string): Rendering {
  const targets: Targets = { ids: [], placed: 0 };
  const page: RenderState = {
    ...linkingOf(options, baseHref),
    writtenLinks: new Set(),
    targets,
    reached: 0,
    repeats: [],
  };
  const blocks = writeBlocks([headEntries(root)], { page, nesting: -1, isFlat: false, blocks: [], runs: [] }, {});
  if (blocks.at(-1) === "---") blocks.pop();
  const notes = page.hasLostLinks
    ? ["The page's address is so long that its relative links are given as text alone."]
    : [];
  return { ...takeAnchors(blocks.join("\n\n"), targets), notes: [...notes, ...repeatNotes(page.repeats.flat())] };
}
