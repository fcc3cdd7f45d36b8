import { parseHtml } from "../parse.ts";
import {
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  findAll,
  isText,
  textNode,
  textOf,
} from "../tree.ts";
import { markCallout } from "./callouts.ts";
import { labelCell, labelItem } from "./icons.ts";
import { shownText } from "./labels.ts";
import { markTabs, panelFinder } from "./tabs.ts";

const TABLE_TAGS = new Map(
  Object.entries({ rowgroup: "tbody", row: "tr", columnheader: "th", rowheader: "th", cell: "td", gridcell: "td" }),
);
const STRUCK_CLASS = /(?:^|\s)(?:(?:text-decoration-|text-|a-text-)?(?:line-through|strike(?:-?through)?))(?:\s|$)/;
const STRUCK_STYLE = /text-decoration(?:-line)?\s*:[^;]{0,60}line-through/i;
const LIST_STYLE = /list-style(?:-type)?\s*:([^;]{0,80})/i;
const NUMBERING = /(lower|upper)-?(alpha|latin|roman)|cjk-ideographic|chinese-informal/i;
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

/** The declarations of the page's own rules for a single class, where they strike text out or letter a list. */
function readClassRules(root: Element): Map<string, string> {
  const rules = new Map<string, string>();
  for (const sheet of findAll(root, ({ tag }) => tag === "style").map(textOf)) {
    for (const { index } of sheet.matchAll(/line-through|(?:lower|upper)-(?:alpha|latin|roman)/g)) {
      const rule = sheet.slice(Math.max(0, index - 500), index + 20);
      const start = rule.lastIndexOf("{", Math.min(index, 500));
      const selectors = rule.slice(rule.lastIndexOf("}", start) + 1, Math.max(0, start));
      for (const selector of selectors.split(",")) {
        const name = /^\s*\w*\.([\w-]+)\s*$/.exec(selector)?.[1];
        if (name) rules.set(name, rule.slice(start + 1));
      }
    }
  }
  return rules;
}

function applyStyles({ tag, attrs }: Element, rules: ReadonlyMap<string, string>): void {
  const { class: classes = "", style: own = "" } = attrs;
  const isList = tag === "ol" || tag === "ul" || tag === "li";
  const ruled = rules.size > 0 && classes ? classes.split(/\s+/).map((name) => rules.get(name)?.split("}")[0]) : [];
  const style = ruled.length > 0 ? [own, ...ruled].join(";") : own;
  if (STRUCK_STYLE.test(style) || STRUCK_CLASS.test(classes) || attrs["data-a-strike"] === "true") attrs.isStruck = "";
  if (!isList) return;
  const [named, letterCase, kind] = NUMBERING.exec(`${LIST_STYLE.exec(style)?.[1]} ${classes}`.toLowerCase()) ?? [];
  const first = kind === "roman" ? "i" : kind ? "a" : "一";
  if (named) attrs.type = letterCase === "upper" ? first.toUpperCase() : first;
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
    classMatches(node, /(?:^|\s)mermaid(?:\s|$)/) &&
    !find(node, (inner) => inner.tag === "svg" || inner.tag === "img")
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
  const [rules, panelOf] = [readClassRules(root), panelFinder(root)];
  const path: Element[] = [];
  const visit = (node: Element, inCode: boolean): void => {
    if (node.tag === "svg" || node.tag === "head") return;
    path.push(node);
    if (!inCode || node.attrs["data-cfemail"]) reshapeElement(node, path.length);
    if (!inCode) markTabs(node, path, panelOf);
    if (!inCode && (node.attrs.class ?? node.attrs.style) !== undefined) applyStyles(node, rules);
    for (const child of node.children) if (!isText(child)) visit(child, inCode || node.tag === "pre");
    path.pop();
  };
  visit(root, false);
}
