import { BLOCK_TAGS, type Element, element, find, hasText, isText, type Node, textNode, textOf } from "../tree.ts";

/** A list's terms and definitions, which may stand in a `<div>` for each pair. */
export function itemsOf(list: Element): Node[] {
  return list.children.flatMap((child) => (!isText(child) && child.tag === "div" ? child.children : [child]));
}

const startsLine = (node: Node): boolean =>
  !isText(node) && (BLOCK_TAGS.has(node.tag) || find(node, ({ tag }) => BLOCK_TAGS.has(tag)) !== undefined);

/** The words that some nodes open with, out of their paragraph, and all that follows them. */
function opening(nodes: Node[]): [words: Node[], rest: Node[]] {
  const at = nodes.findIndex(startsLine);
  const block = nodes[at];
  if (!block || isText(block)) return [nodes, []];
  const [before, after] = [nodes.slice(0, at), nodes.slice(at + 1)];
  const isPlain =
    /^(?:p|div|dd|dt)$/.test(block.tag) &&
    (block.attrs.calloutLabel ?? block.attrs.tabLabel ?? block.attrs.isStruck) === undefined;
  if (before.some(hasText) || !isPlain) return [before, [block, ...after]];
  const [words, rest] = opening(block.children);
  return [
    [...before, element("a", { id: block.attrs.id }), ...words],
    [element("div", {}, rest), ...after],
  ];
}

/** Sets each term in one block with the start of its definition, "Width: 60 cm", so that neither is quoted alone. */
export function withTermsBound(list: Element): Node[] {
  const items = itemsOf(list).filter((item) => !isText(item) || hasText(item));
  const nodes: Node[] = [];
  for (let at = 0; at < items.length; at++) {
    const [term, definition] = [items[at], items[at + 1]];
    if (!term) break;
    const [name, afterName] = term.tag === "dt" && definition?.tag === "dd" ? opening([term]) : [[], []];
    const [words, rest] =
      definition && name.some(hasText) && !afterName.some(hasText) ? opening([definition]) : [[], []];
    if (!words.some(hasText)) {
      nodes.push(term);
      continue;
    }
    at++;
    // Several brief definitions, such as a method's parameters, get a line each.
    const lines = [words];
    for (let next = items[at + 1]; next?.tag === "dd" && !rest.some(hasText); next = items[++at + 1]) {
      const [more, after] = opening([next]);
      lines.push(more);
      rest.push(element("div", {}, after));
    }
    const colon = textNode(/[:：?？.。]\s*$/.test(textOf(term)) ? " " : ": ");
    const text = lines.length > 1 ? lines.flatMap((line) => [element("br"), ...line]) : words;
    nodes.push(element("p", {}, [...trimmedEnd(name), colon, ...text]), element("div", {}, rest));
  }
  return nodes;
}

function trimmedEnd(nodes: Node[]): Node[] {
  const at = nodes.findLastIndex(hasText);
  const last = nodes[at];
  if (!last) return nodes;
  const trimmed = isText(last) ? textNode(last.text.trimEnd()) : { ...last, children: trimmedEnd(last.children) };
  return [...nodes.slice(0, at), trimmed, ...nodes.slice(at + 1).filter((node) => !isText(node))];
}
