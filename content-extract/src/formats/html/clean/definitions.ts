import { isSignature } from "../markdown/entries.ts";
import {
  childElements,
  classMatches,
  collapseSpace,
  type Element,
  element,
  HEADINGS,
  hasText,
  isElement,
  isText,
  type Node,
  textOf,
} from "../tree.ts";

/** mandoc and the Linux kernel's manual set the rest of a definition after its list, indented. */
const INDENTED = /(?:^|\s)(?:Bd-indent|kernelindent)(?:\s|$)/;
/** Its older editions only label it. */
const KERNEL_LABEL = /^(?:Parameters|Definition|Constants|Syntax|Description)$/;
const MARKER = /^(?:[•·∙*o+–—-]|\(?(\d{1,3})[.)])$/;
const MAX_TERM_CHARS = 150;

/** Whether a line can name what is indented under it. One that ends as a sentence does leads up to an example. */
export const isTermLike = (text: string): boolean =>
  text !== "" && text.length <= MAX_TERM_CHARS && !/(?<!\.\.)[.:;]$/.test(text.trimEnd());

/** A list of terms that is known to hold a manual's entries. */
export const entryList = (term: Element, definition: Element): Element =>
  element("dl", { class: "Bl-tag" }, [{ ...term, tag: "dt" }, definition]);

function startsEntry(node: Node | undefined): boolean {
  return node !== undefined && !isText(node) && node.tag === "dl" && childElements(node).some(isSignature);
}

function lastDefinition(node: Node | undefined): Element | undefined {
  const last = node && !isText(node) && node.tag === "dl" ? node.children.findLast(isElement) : undefined;
  return last?.tag === "dd" ? last : undefined;
}

/** The definitions that a list starts with before any term, which it then loses. */
function takeUntermed(list: Element): Node[] {
  const first = list.children.findIndex((item) => item.tag === "dt" && hasText(item));
  return list.children
    .splice(0, first < 0 ? list.children.length : first)
    .flatMap((item) => (isText(item) || item.tag !== "dd" ? [] : element("div", item.attrs, item.children)));
}

/** Moves into each definition the text that only its indentation gives to it. */
export function joinDefinitions(parent: Element): void {
  if (!parent.children.some((child) => !isText(child) && (child.tag === "dl" || classMatches(child, INDENTED)))) return;
  const children: Node[] = [];
  let previous = -1;
  let entry: Element | undefined;
  for (const child of parent.children) {
    const before = children[previous];
    const definition = lastDefinition(before);
    if (definition && child.tag === "p" && KERNEL_LABEL.test(textOf(child)) && startsEntry(before)) entry = definition;
    if (child.tag === "section" || HEADINGS.has(child.tag) || startsEntry(child)) entry = undefined;
    // An empty element is the anchor of whatever comes next.
    if (entry && !isText(child) && !hasText(child) && (child.attrs.id ?? child.attrs.name) !== undefined)
      children.push(child);
    else entry?.children.push(child);
    if (entry) continue;
    if (!isText(child) && classMatches(child, INDENTED)) {
      const isTerm =
        before?.tag === "p" && !isText(before) && /^(?:b|i|code)$/.test(before.children.find(hasText)?.tag ?? "");
      if (definition) definition.children.push(child);
      else if (isTerm && isTermLike(collapseSpace(textOf(before))))
        children[previous] = entryList(before, element("dd", {}, [child]));
      if (definition || children[previous] !== before) continue;
    }
    if (definition && !isText(child) && child.tag === "dl")
      for (const node of takeUntermed(child)) definition.children.push(node);
    if (hasText(child)) previous = children.length;
    children.push(child);
  }
  parent.children = children;
}

/** Man pages write a list as terms that are bullets or numbers. */
export function tagMarkedList(list: Element): void {
  const items = childElements(list);
  const markers = items
    .filter((item) => item.tag === "dt" && hasText(item))
    .map((term) => MARKER.exec(textOf(term).trim()));
  if (markers.length === 0 || markers.includes(null)) return;
  const entries: Element[] = [];
  for (const item of items) {
    if (item.tag === "dt" && hasText(item)) entries.push(element("li", { value: markers[entries.length]?.[1] }));
    else if (entries.length === 0 && hasText(item)) return;
    else entries.at(-1)?.children.push(element("div", item.attrs, item.children));
  }
  Object.assign(list, element(markers[0]?.[1] ? "ol" : "ul", list.attrs, entries));
}
