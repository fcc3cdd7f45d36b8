export interface TextNode {
  tag: "#text";
  text: string;
}

export interface Element {
  tag: string;
  /** The page's own names are in lower case, so it cannot forge those in camel case, which cleaning adds. */
  attrs: Record<string, string | undefined>;
  children: Node[];
}

/** The parser bounds the depth of a tree, so walking one by recursion is safe. */
export type Node = TextNode | Element;

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const HEADINGS = wordSet("h1 h2 h3 h4 h5 h6");

/** Elements that start a new line of text. */
export const BLOCK_TAGS = wordSet(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre section summary table tbody td
  tfoot th thead tr ul #footnote`);

export function isText(node: Node): node is TextNode {
  return node.tag === "#text";
}

export function isElement(node: Node): node is Element {
  return node.tag !== "#text";
}

export function textNode(text: string): TextNode {
  return { tag: "#text", text };
}

export function element(tag: string, attrs: Element["attrs"] = {}, children: Node[] = []): Element {
  return { tag, attrs, children };
}

export function childElements(parent: Element): Element[] {
  return parent.children.filter(isElement);
}

export function textOf(node: Node): string {
  if (isText(node)) return node.text;
  let text = "";
  for (const child of node.children) text += textOf(child);
  return text;
}

export function hasText(node: Node): boolean {
  return isText(node) ? node.text.trim() !== "" : node.children.some(hasText);
}

export function countNodes(node: Node): number {
  return isText(node) ? 1 : node.children.reduce((count, child) => count + countNodes(child), 1);
}

/** Each run of white space as one space. Single spaces are not matched, since replacing them is slow. */
export function singleSpaced(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}

export function collapseSpace(text: string): string {
  return singleSpaced(text).trim();
}

/** The first descendant that passes the test, in document order. */
export function find(root: Element, test: (candidate: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    if (isText(child)) continue;
    const found = test(child) ? child : find(child, test);
    if (found) return found;
  }
  return undefined;
}

/** The descendants that pass the test, without looking inside those that do. */
export function findAll(root: Element, test: (candidate: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (isText(child)) continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

export function classMatches(node: Element, pattern: RegExp): boolean {
  return node.attrs.class !== undefined && pattern.test(node.attrs.class);
}
