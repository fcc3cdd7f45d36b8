import { isSignature } from "../markdown/entries.ts";
import { parseHtml } from "../parse.ts";
import {
  childElements,
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  isText,
  textNode,
  textOf,
} from "../tree.ts";
import { markCallout } from "./callouts.ts";
import { labelCell, labelItem } from "./icons.ts";
import { shownText } from "./labels.ts";
import { applyStyles, readRules } from "./styles.ts";
import { markTabs, panelFinder } from "./tabs.ts";

const TABLE_TAGS = new Map(
  Object.entries({ rowgroup: "tbody", row: "tr", columnheader: "th", rowheader: "th", cell: "td", gridcell: "td" }),
);
/** Frames within frames must not deepen the tree without end. */
const MAX_INLINE_FRAME_DEPTH = 40;
/** Doxygen lays a declaration out as a table, and Javadoc as running text. */
const PROTOTYPE = /^(?:memproto|member-signature|memberSignature)$/;
const HIDDEN_ADDRESS = "/cdn-cgi/l/email-protection#";
const CODE_FIELD = /code|source|snippet|example/i;

/** Cloudflare hides whatever looks like an address, such as `pkg@2.1.0`. The first byte is the key to the others. */
function decodeEmail(hex: string): string {
  const bytes = Buffer.from(hex.slice(0, 2000), "hex");
  return Buffer.from(bytes.subarray(1).map((byte) => byte ^ (bytes[0] ?? 0))).toString();
}

/** Gives the rows and cells of an ARIA table their tags. */
function tagTableParts(parent: Element): void {
  for (const node of findAll(parent, ({ attrs }) =>
    /^(?:row|columnheader|cell|gridcell|table|grid)/.test(attrs.role ?? ""),
  )) {
    const tag = TABLE_TAGS.get(node.attrs.role ?? "");
    if (!tag) continue;
    const { "aria-colspan": colspan, "aria-rowspan": rowspan } = node.attrs;
    Object.assign(node, { tag, attrs: { colspan, rowspan, ...node.attrs } });
    if (tag === "tbody" || tag === "tr") tagTableParts(node);
  }
}

/** Javadoc leaves its tables to a style sheet's grid. The headers come first, and tell how many cells make a row. */
function tagGrid(grid: Element): void {
  const cells = childElements(grid);
  const width = cells.findIndex((cell) => !classMatches(cell, /\btable-header\b/));
  if (width < 2 || cells.length % width !== 0) return;
  const tagged = cells.map((cell, at) => ({ ...cell, tag: at < width ? "th" : "td" }));
  const rows = Array.from({ length: cells.length / width }, (_, row) => tagged.slice(row * width, (row + 1) * width));
  Object.assign(grid, { tag: "table", children: rows.map((row) => element("tr", {}, row)) });
}

/** rustdoc writes the version that brought an entry before its signature, where it would count for the entry above. */
function putSignatureFirst(section: Element): void {
  const signature = childElements(section).at(-1);
  if (!signature || !HEADINGS.has(signature.tag) || !isSignature(signature)) return;
  section.children = [signature, ...section.children.filter((child) => child !== signature)];
}

function prototypeOf(node: Element): string {
  for (const label of findAll(node, ({ attrs }) => /^mlabel\b/.test(attrs.class ?? "")))
    label.children.push(textNode(" "));
  return collapseSpace(shownText(node))
    .replace(/ ?\( ?/g, "(")
    .replace(/ ([),])/g, "$1");
}

function isCodeField(field: Element): boolean {
  const { readonly, id, class: classes, rows, name } = field.attrs;
  const text = textOf(field).trim();
  if (readonly !== undefined || CODE_FIELD.test(`${id} ${classes}`)) return text !== "";
  // Pages keep templates and the source of a post in fields that a style sheet hides.
  return /[\n=(){}<_$]| --?\w/.test(text) && (!/<\/\w/.test(text) || (rows !== undefined && name === undefined));
}

function reshapeElement(node: Element, depth: number): void {
  const { tag, attrs } = node;
  const address = attrs.href?.includes(HIDDEN_ADDRESS) && attrs.href.split(HIDDEN_ADDRESS)[1];
  if (address) attrs.href = `mailto:${decodeEmail(address)}`;
  if (address && /^\[email\sprotected]$/.test(textOf(node)) && node.children.every(isText))
    node.children = [textNode(decodeEmail(address))];
  if (tag === "section") putSignatureFirst(node);
  if (tag === "div" && classMatches(node, /^(?:summary|details)-table\b/)) tagGrid(node);
  if (tag === "div" && attrs.role === "heading") node.tag = `h${/^[1-6]$/.exec(attrs["aria-level"] ?? "") ?? 2}`;
  if (attrs["data-cfemail"]) Object.assign(node, element("#email", {}, [textNode(decodeEmail(attrs["data-cfemail"]))]));
  else if (tag === "td" || tag === "th") labelCell(node);
  else if (tag === "div" && classMatches(node, PROTOTYPE))
    Object.assign(node, element("pre", attrs, [textNode(prototypeOf(node))]));
  else if (tag === "li") labelItem(node);
  else if (tag === "iframe" && attrs.srcdoc && depth < MAX_INLINE_FRAME_DEPTH) {
    Object.assign(node, { tag: "div", children: parseHtml(attrs.srcdoc).children });
  } else if (tag === "textarea" && isCodeField(node)) node.tag = "pre";
  else if (
    tag !== "code" &&
    classMatches(node, /(?:^|\s)(?:language-)?mermaid(?:\s|$)/) &&
    !find(node, (inner) => /^(?:svg|img|pre)$/.test(inner.tag))
  ) {
    Object.assign(node, { tag: "pre", attrs: { ...attrs, language: "mermaid" } });
  } else if (
    tag !== "table" &&
    /^(?:table|grid|treegrid)$/.test(attrs.role ?? "") &&
    !find(node, (inner) => inner.tag === "table")
  ) {
    if (find(node, (inner) => inner.attrs.role === "row")) node.tag = "table";
    if (node.tag === "table") tagTableParts(node);
  } else markCallout(node);
}

/** Writes into the tree, in place, the meaning that a page leaves to its scripts, its styles and its ARIA roles. */
export function reshape(root: Element): void {
  const [rules, panelOf] = [readRules(root), panelFinder(root)];
  const path: Element[] = [];
  const visit = (node: Element, inCode: boolean): void => {
    if (node.tag === "svg" || node.tag === "head") return;
    path.push(node);
    if (!inCode || node.attrs["data-cfemail"]) reshapeElement(node, path.length);
    if (!inCode) markTabs(node, path, panelOf);
    if (!inCode) applyStyles(node, path, rules);
    for (const child of node.children) if (!isText(child)) visit(child, inCode || node.tag === "pre");
    path.pop();
  };
  visit(root, false);
}
