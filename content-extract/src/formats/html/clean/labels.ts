import { collapseSpace, type Element, isText, type Node, wordSet } from "../tree.ts";
import { isHidden, parseStyle, stripInvisible } from "./hidden.ts";

const UNSHOWN = wordSet("head title script style svg template noscript iframe noframes select");
export const ICON_FONT = /material-(?:icons|symbols)|mw-editsection/;
const MAX_LABEL_CHARS = 100;

export function isShown(node: Element): boolean {
  const { style, class: classes = "" } = node.attrs;
  return !UNSHOWN.has(node.tag) && !ICON_FONT.test(classes) && !isHidden(node, style ? parseStyle(style) : undefined);
}

export function shownText(node: Node): string {
  if (isText(node)) return node.text;
  if (node.tag === "br") return "\n";
  return isShown(node) ? node.children.map(shownText).join("") : "";
}

/** A few words that name something else, such as a tab or a callout. Empty if there are too many for that. */
export function asLabel(text: string): string {
  const label = collapseSpace(text);
  return label.length > MAX_LABEL_CHARS ? "" : stripInvisible(label).text.trim();
}

export function shownLabel(node: Node): string {
  return asLabel(shownText(node));
}
