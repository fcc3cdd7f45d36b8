import { type Element, findAll, isText, type Node } from "./tree.ts";

/** React's comment at the end of a placeholder. The parser keeps it as an empty `<template>` with this id. */
export const PLACEHOLDER_END = "/$";
const MAX_DEPTH = 200;

/**
 * React sends the slow parts of a page last, each in a hidden `<div id="S:1">`, and a script moves it to
 * `<template id="B:1">` or `"P:1"`. This does the same, or a manual's code would come after its footer.
 */
export function placeStreamedParts(root: Element): void {
  const holders = findAll(root, ({ tag, attrs }) => tag === "div" && (attrs.id?.startsWith("S:") ?? false));
  const parts = new Map(holders.map((holder) => [holder.attrs.id?.slice(2), holder]));

  const filled = (nodes: Node[], depth: number, result: Node[] = []): Node[] => {
    let placeholderStart: number | undefined;
    for (const node of nodes) {
      const id = !isText(node) && node.tag === "template" ? (node.attrs.id ?? "") : "";
      const part = /^[BP]:/.test(id) && depth < MAX_DEPTH ? parts.get(id.slice(2)) : undefined;
      if (part) {
        parts.delete(id.slice(2));
        filled(part.children.splice(0), depth + 1, result);
        if (id.startsWith("B")) placeholderStart = result.length;
      } else if (id === PLACEHOLDER_END) {
        result.length = placeholderStart ?? result.length;
        placeholderStart = undefined;
      } else {
        if (!isText(node)) node.children = filled(node.children.splice(0), depth + 1);
        result.push(node);
      }
    }
    return result;
  };
  root.children = filled(root.children, 0);
}
