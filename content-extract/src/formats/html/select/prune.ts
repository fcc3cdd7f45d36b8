import {
  BLOCK_TAGS,
  classMatches,
  type Element,
  element,
  find,
  hasText,
  isElement,
  isText,
  type Node,
  textNode,
} from "../tree.ts";
import { between } from "./features.ts";
import { type ElementBox, FIGURE_TAGS, type Illustration } from "./layout.ts";
import { type PageSurvey, runningTotals } from "./survey.ts";

const ORNAMENT = /avatar|icon|logo|badge|spinner/i;
const MAX_ICON_PIXELS = 48;
const PARAGRAPH_GAP = element("div");
const WORD_GAP = textNode(" ");

function isOrnament(node: Node): boolean {
  if (isText(node) || node.tag !== "img") return false;
  return classMatches(node, ORNAMENT) || Number(node.attrs.width || Number.NaN) <= MAX_ICON_PIXELS;
}

/** A figure stays if it stands next to kept text, in an element whose text is mostly kept. */
function isFigureKept({ box, next }: Illustration, kept: boolean[], keptBefore: Float64Array): boolean {
  if (kept[next - 1] && kept[next]) return true;
  let around: ElementBox = box;
  // An element with a single block is the figure with its caption.
  while (around.counts.blocks < Math.min(2, kept.length) && around.parent) around = around.parent;
  const keptChars = between(keptBefore, around.first, around.end);
  const isChrome = ["body", "html", "#root"].includes(around.node.tag) && around !== box && around !== box.parent;
  return !isChrome && between(keptBefore, next - 2, next + 2) > 0 && keptChars > 0.6 * around.counts.chars;
}

function withoutIds({ tag, attrs, children }: Element): Element {
  return element(
    tag,
    { ...attrs, id: undefined, name: undefined },
    children.map((child) => (isText(child) ? child : withoutIds(child))),
  );
}

/** Undefined if something was dropped and nothing is left, which spares the renderer the shells of whole menus. */
function without(
  parent: Element,
  dropped: ReadonlySet<Node>,
  notes: ReadonlySet<string | undefined>,
): Element | undefined {
  const children: Node[] = [];
  let hasLost = false;
  let hasContent = false;
  for (const child of parent.children) {
    const isWhole = isText(child) || (child.tag === "#footnote" && notes.has(child.attrs.label));
    const rest = dropped.has(child) ? undefined : isWhole ? child : without(child, dropped, notes);
    children.push(rest ?? (BLOCK_TAGS.has(child.tag) ? PARAGRAPH_GAP : WORD_GAP));
    if (rest) hasContent ||= !isText(rest) || rest.text.trim() !== "";
    else hasLost = true;
  }
  if (!hasLost) return element(parent.tag, parent.attrs, children);
  const rest = element(parent.tag, parent.attrs, children);
  if (!hasContent || hasText(rest)) return hasContent ? rest : undefined;
  // The ids of a dropped menu must not pass to the text after it.
  return find(rest, ({ tag }) => FIGURE_TAGS.has(tag)) && withoutIds(rest);
}

/** The page's tree with only the kept blocks, the figures among them and the footnotes that they refer to. */
export function prune(page: PageSurvey, kept: boolean[]): Element {
  const keptBefore = runningTotals(page.blocks, (block) => (kept[block.index] ? block.counts.chars : 0));
  const dropped = new Set<Node>();
  const notes = new Set<string | undefined>();
  for (const { index, nodes, counts, container } of page.blocks) {
    const isLabel = counts.proseChars === 0 && container.node.tag !== "table";
    for (const node of nodes) {
      if (!kept[index] || (isLabel && isOrnament(node))) dropped.add(node);
      else if (isElement(node) && node.tag === "#footnote-reference") notes.add(node.attrs.label);
    }
  }
  for (const figure of page.figures) {
    const isKept = kept.length === 0 || isFigureKept(figure, kept, keptBefore);
    for (const node of figure.nodes) if (!isKept || isOrnament(node)) dropped.add(node);
  }
  return without(page.root.node, dropped, notes) ?? PARAGRAPH_GAP;
}
