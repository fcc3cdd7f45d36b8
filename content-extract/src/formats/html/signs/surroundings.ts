import { isShown } from "../clean/labels.ts";
import { type Element, isText, wordSet } from "../tree.ts";

const FURNITURE = wordSet("nav header footer aside");
const FURNITURE_NAME =
  /(?:^|\s)(?:(?:site-|main-)?(?:footer|header|nav|navbar|navigation)(?:\s|$)|(?:banner|contentinfo|complementary)$)/;

export function namesOf({ attrs }: Element): string {
  return `${attrs.id ?? ""} ${attrs.class ?? ""} ${attrs.role ?? ""}`;
}

/** What stands around every page of a site. */
export function isFurniture(node: Element): boolean {
  return FURNITURE.has(node.tag) || FURNITURE_NAME.test(namesOf(node));
}

/** Calls `visit` with each element and its ancestors, outermost first. It returns whether to look inside. */
export function walk(
  parent: Element,
  visit: (node: Element, path: readonly Element[]) => boolean,
  path = [parent],
): void {
  for (const node of parent.children) {
    if (isText(node) || !visit(node, path)) continue;
    path.push(node);
    walk(node, visit, path);
    path.pop();
  }
}

/** What an element shows in its own words: without furniture, links, buttons, and whatever `skips` names. */
export function ownText(parent: Element, skips: (node: Element) => boolean = () => false): string {
  const isOwn = (node: Element): boolean =>
    node.attrs.href === undefined && node.tag !== "button" && !isFurniture(node) && isShown(node) && !skips(node);
  return parent.children.map((node) => (isText(node) ? node.text : isOwn(node) ? ownText(node, skips) : "")).join(" ");
}
