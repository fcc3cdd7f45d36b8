import { parseHtml } from "../parse.ts";
import { classMatches, type Element, element, find, findAll, isText, textNode, textOf } from "../tree.ts";
import { markCallout } from "./callouts.ts";
import { joinDefinitions, tagMarkedList } from "./definitions.ts";
import { reshapeGenerated } from "./generators.ts";
import { labelCell, labelItem } from "./icons.ts";
import { reshapeManPage } from "./man-pages.ts";
import { joinFormulaLines } from "./math.ts";
import { applyStyles, readRules } from "./styles.ts";
import { markTabs, panelFinder } from "./tabs.ts";

const TABLE_TAGS = new Map(
  Object.entries({ rowgroup: "tbody", row: "tr", columnheader: "th", rowheader: "th", cell: "td", gridcell: "td" }),
);
/** Frames within frames must not deepen the tree without end. */
const MAX_INLINE_FRAME_DEPTH = 40;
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

function isCodeField(field: Element): boolean {
  const { readonly, id, class: classes, rows, name } = field.attrs;
  const text = textOf(field).trim();
  if (readonly !== undefined || CODE_FIELD.test(`${id} ${classes}`)) return text !== "";
  // Pages keep templates and the source of a post in fields that a style sheet hides.
  return /[\n=(){}<_$]| --?\w/.test(text) && (!/<\/\w/.test(text) || (rows !== undefined && name === undefined));
}

function reshapeElement(node: Element, depth: number): void {
  if (node.tag === "body" || node.tag === "#root") reshapeManPage(node);
  reshapeGenerated(node);
  joinDefinitions(node);
  joinFormulaLines(node);
  if (node.tag === "dl") tagMarkedList(node);
  const { tag, attrs } = node;
  const address = attrs.href?.includes(HIDDEN_ADDRESS) && attrs.href.split(HIDDEN_ADDRESS)[1];
  if (address) attrs.href = `mailto:${decodeEmail(address)}`;
  if (address && /^\[email\sprotected]$/.test(textOf(node)) && node.children.every(isText))
    node.children = [textNode(decodeEmail(address))];
  if (tag === "div" && attrs.role === "heading") node.tag = `h${/^[1-6]$/.exec(attrs["aria-level"] ?? "") ?? 2}`;
  if (attrs["data-cfemail"]) Object.assign(node, element("#email", {}, [textNode(decodeEmail(attrs["data-cfemail"]))]));
  else if (tag === "td" || tag === "th") labelCell(node);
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
