import { isDataTable } from "../markdown/table.ts";
import { BLOCK_TAGS, collapseSpace, type Element, HEADINGS, isText, type Node, textOf } from "../tree.ts";
import { addCounts, countText, noCounts, type TextCounts } from "./counts.ts";

/** An element with totals for the text inside it. */
export interface ElementBox {
  node: Element;
  parent: ElementBox | undefined;
  /** The box's place in `Layout.boxes`, where parents come before their children. */
  index: number;
  depth: number;
  counts: TextCounts;
  /** The blocks that lie wholly inside are `first` up to, but not including, `end`. */
  first: number;
  end: number;
  images: number;
}

/** A paragraph, heading, list item, code block or data table: the unit that is kept or dropped. */
export interface TextBlock {
  index: number;
  /** The innermost element around all of the text, which may be an inline one. */
  box: ElementBox;
  /** The innermost element that starts a line. */
  container: ElementBox;
  nodes: Node[];
  text: string;
  counts: TextCounts;
  /** The address of the first link. */
  href: string | undefined;
}

/** An image, rule or formula on a line of its own. It has no words to judge, so it follows its surroundings. */
export interface Illustration {
  box: ElementBox;
  nodes: Node[];
  /** The index of the block after it. */
  next: number;
}

export interface BlockLayout {
  root: ElementBox;
  boxes: ElementBox[];
  blocks: TextBlock[];
  figures: Illustration[];
}

export const FIGURE_TAGS = new Set(["img", "hr", "input", "#math", "#media", "#footnote-reference"]);

const DATE =
  /\d{4}[-/.年]\d|\d[/.]\d\d?[/.]\d\d|[a-z]{3}\.? \d\d?,? \d{4}|\d [a-z]{3,9},? \d{4}|\d:\d\d| ago\b|[天时钟]前/i;
const PROFILE = /[/?&](?:u|users?|members?|profile|people|author|space)\b|uid|\/@/;
const MAX_LABEL_CHARS = 100;
/** Past any index, and a small integer, which V8 stores in place where it would box Infinity. */
const NO_BLOCK = 2 ** 29;

interface Line {
  nodes: Node[];
  text: string;
  counts: TextCounts;
  box: ElementBox | undefined;
  href: string | undefined;
  endsWithBreak: boolean;
}

interface Walk extends BlockLayout {
  line: Line;
}

interface Setting {
  container: ElementBox;
  href: string | undefined;
  isStrong: boolean;
  isEmphasis: boolean;
  /** Inside a code block or a data table, which is never split. */
  isWhole: boolean;
}

function emptyLine(): Line {
  return { nodes: [], text: "", counts: noCounts(), box: undefined, href: undefined, endsWithBreak: false };
}

export function commonAncestor(first: ElementBox, second: ElementBox): ElementBox {
  let a = first;
  let b = second;
  while (a !== b) {
    if (a.depth > b.depth) a = a.parent ?? b;
    else b = b.parent ?? a;
  }
  return a;
}

export function contains(box: ElementBox, block: TextBlock): boolean {
  return block.index >= box.first && block.index < box.end;
}

function endLine(walk: Walk, container: ElementBox): void {
  const { nodes, text: rawText, counts, box, href } = walk.line;
  if (nodes.length === 0) return;
  const index = walk.blocks.length;
  walk.line = emptyLine();
  if (!box) {
    walk.figures.push({ box: container, nodes, next: index });
    return;
  }
  counts.blocks = 1;
  counts.proseChars = counts.chars >= 80 && counts.stops + counts.commas > 0 ? counts.chars - counts.linkChars : 0;
  const text = collapseSpace(rawText);
  if (text.length < MAX_LABEL_CHARS) {
    counts.datelines = Number(counts.digits > 0 && DATE.test(text));
    counts.profileLinks = Number(href !== undefined && PROFILE.test(href));
  }
  counts.linkedHeadings = Number(HEADINGS.has(container.node.tag) && counts.linkChars > counts.chars / 2);
  walk.blocks.push({ index, box, container, nodes, text, counts, href });
  addCounts(box.counts, counts);
  box.first = Math.min(box.first, index);
  box.end = index + 1;
}

function addText(walk: Walk, text: string, box: ElementBox, setting: Setting): void {
  const { line } = walk;
  line.text += text;
  const chars = countText(text, line.counts);
  if (chars === 0) return;
  line.box = line.box ? commonAncestor(line.box, box) : box;
  line.endsWithBreak = false;
  line.href ??= setting.href;
  if (setting.href !== undefined) line.counts.linkChars += chars;
  if (setting.isStrong) line.counts.strongChars += chars;
  if (setting.isEmphasis) line.counts.emphasisChars += chars;
}

function newBox(node: Element, parent: ElementBox | undefined, index: number): ElementBox {
  const depth = parent ? parent.depth + 1 : 0;
  return { node, parent, index, depth, counts: noCounts(), first: NO_BLOCK, end: 0, images: 0 };
}

function visitElement(walk: Walk, node: Element, parent: ElementBox, outer: Setting): void {
  const { tag } = node;
  const box = newBox(node, parent, walk.boxes.length);
  walk.boxes.push(box);
  const splits = BLOCK_TAGS.has(tag) && !outer.isWhole;
  if (splits) endLine(walk, outer.container);
  else if (BLOCK_TAGS.has(tag)) walk.line.text += " ";
  const href = tag === "a" ? node.attrs.href : undefined;
  if (href !== undefined) walk.line.counts.links++;
  const setting: Setting = {
    container: splits ? box : outer.container,
    href: href ?? outer.href,
    isStrong: outer.isStrong || tag === "b" || tag === "strong",
    isEmphasis: outer.isEmphasis || tag === "i" || tag === "em",
    isWhole: outer.isWhole || tag === "pre" || (tag === "table" && isDataTable(node)),
  };
  visitChildren(walk, box, setting);
  if (splits) endLine(walk, box);
}

function visitChildren(walk: Walk, box: ElementBox, setting: Setting): void {
  for (const node of box.node.children) {
    if (isText(node)) {
      if (walk.line.nodes.length === 0 && !node.text.trim()) continue;
      walk.line.nodes.push(node);
      addText(walk, node.text, box, setting);
    } else if (node.tag === "br") {
      // Two line breaks in a row end a paragraph.
      if (walk.line.endsWithBreak && !setting.isWhole) endLine(walk, setting.container);
      walk.line.text += " ";
      walk.line.endsWithBreak = walk.line.box !== undefined;
    } else if (FIGURE_TAGS.has(node.tag)) {
      if (node.tag === "hr" && !setting.isWhole) endLine(walk, setting.container);
      if (node.tag === "img") box.images++;
      walk.line.nodes.push(node);
      walk.line.text += textOf(node);
    } else {
      visitElement(walk, node, box, setting);
    }
  }
}

/** Splits a cleaned tree into blocks of text. */
export function layOut(tree: Element): BlockLayout {
  const root = newBox(tree, undefined, 0);
  const walk: Walk = { root, boxes: [root], blocks: [], figures: [], line: emptyLine() };
  visitChildren(walk, root, { container: root, href: undefined, isStrong: false, isEmphasis: false, isWhole: false });
  endLine(walk, root);
  for (const { parent, counts, first, end, images } of walk.boxes.toReversed()) {
    if (!parent) continue;
    addCounts(parent.counts, counts);
    parent.first = Math.min(parent.first, first);
    parent.end = Math.max(parent.end, end);
    parent.images += images;
  }
  return { root, boxes: walk.boxes, blocks: walk.blocks, figures: walk.figures };
}
