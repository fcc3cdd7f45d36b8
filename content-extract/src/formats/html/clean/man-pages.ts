// groff's HTML and preformatted man pages mark an option and its description by indentation alone.
import {
  childElements,
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  hasText,
  isText,
  type Node,
  textNode,
  textOf,
} from "../tree.ts";
import { entryList, isTermLike } from "./definitions.ts";
import { isShown, shownText } from "./labels.ts";

interface Paragraph {
  indent: number;
  node: Element;
  /** What is indented further, right after it, is its definition. */
  isTerm?: boolean;
}

const DEEPEST = 4;
/** A longer term starts in bold or italics. */
const MAX_PLAIN_TERM_CHARS = 40;
/** The columns by which nroff indents a section's text, and a definition after that. */
const STEP = 7;

function nested(paragraphs: readonly Paragraph[]): Node[] {
  const top: Node[] = [];
  const open: { indent: number; definition: Element }[] = [];
  for (const [at, { indent, node, isTerm }] of paragraphs.entries()) {
    while (indent <= (open.at(-1)?.indent ?? -1)) open.pop();
    const into = open.at(-1)?.definition.children ?? top;
    if (isTerm && open.length < DEEPEST && (paragraphs[at + 1]?.indent ?? 0) > indent) {
      const definition = element("dd");
      into.push(entryList(node, definition));
      open.push({ indent, definition });
    } else into.push(node);
  }
  return top;
}

/** groff sets a short term beside its definition, in a table whose widths are the indents. */
function paragraphsOfTable(table: Element): Paragraph[] {
  return findAll(table, ({ tag }) => tag === "tr")
    .filter(isShown)
    .flatMap((row) => {
      let indent = 0;
      const cells = childElements(row).flatMap((cell) => {
        const own = { indent, node: element("div", cell.attrs, cell.children) };
        indent += Number.parseInt(cell.attrs.width ?? "", 10) || 0;
        return hasText(cell) ? own : [];
      });
      return cells.map((cell, at) => ({ ...cell, isTerm: at === 0 && cells.length === 2 }));
    });
}

const marginOf = (node: Node): number =>
  isText(node) ? 0 : Number(/^margin-left:(\d+)%/.exec(node.attrs.style ?? "")?.[1] ?? 0);

function paragraphsOfGroff(node: Node): Paragraph[] {
  if (isText(node)) return hasText(node) ? [{ indent: 0, node: element("p", {}, [node]) }] : [];
  const isLayout = node.tag === "table" && node.attrs.rules === "none" && node.attrs.frame === "void" && isShown(node);
  const rows = isLayout ? findAll(node, ({ tag }) => tag === "tr") : [];
  if (isLayout && rows.every((row) => row.children.filter(hasText).length <= 2)) return paragraphsOfTable(node);
  const indent = marginOf(node);
  if (node.tag !== "p") return [{ indent, node }];
  // A term may follow the text before it, after a line break.
  const lastBreak = node.children.findLastIndex(
    (child) => !isText(child) && (child.tag === "br" || child.children[0]?.tag === "br"),
  );
  const [before, last] = [node.children.slice(0, Math.max(0, lastBreak)), node.children.slice(Math.max(0, lastBreak))];
  const isTerm = (nodes: Node[]): boolean => {
    const text = collapseSpace(nodes.map(textOf).join(""));
    return isTermLike(text) && (text.length <= MAX_PLAIN_TERM_CHARS || /^[bi]$/.test(nodes.find(hasText)?.tag ?? ""));
  };
  if (!before.some(hasText) || isTerm(before) || !isTerm(last))
    return [{ indent, node, isTerm: indent > 0 && isTerm(node.children) }];
  return [
    { indent, node: element("p", node.attrs, before) },
    { indent, node: element("p", node.attrs, last), isTerm: true },
  ];
}

const indentOf = (line: string): number => line.search(/\S/);
const prose = (lines: readonly string[]): Element => element("p", {}, [textNode(lines.join(" ").replace(/‐ +/g, ""))]);

/** `margin` is the indent of the text before, past which a paragraph without a term is an example. */
function paragraphsOfLines(lines: string[], margin: number): Paragraph[] {
  const [first = "", second = ""] = lines;
  const indent = indentOf(first);
  const deeper = lines.findIndex((line) => indentOf(line) > indent);
  const isFilled = (from: number): boolean =>
    lines.slice(from).every((line) => indentOf(line) === indentOf(lines[from] ?? ""));
  const hanging = /^ *\S+ +/.exec(first)?.[0] ?? "";
  const isHanging =
    lines.length === 1
      ? hanging.endsWith("  ") && hanging.length <= indent + STEP
      : hanging.length === indentOf(second);
  if (indent > 0 && indent < STEP && (!second || indentOf(second) >= STEP))
    return [
      { indent: 0, node: element("h3", {}, [textNode(first)]) },
      ...(second ? paragraphsOfLines(lines.slice(1), STEP) : []),
    ];
  if (indent <= margin && isHanging && isFilled(1)) {
    const text = prose([first.slice(hanging.length), ...lines.slice(1)]);
    return [
      { indent, node: prose([hanging]), isTerm: true },
      { indent: hanging.length, node: text },
    ];
  }
  const term = lines.slice(0, deeper).map((line) => line.trim());
  if (indent <= margin && deeper > 0 && isFilled(deeper) && term.every(isTermLike)) {
    const text = prose(lines.slice(deeper));
    return [
      { indent, node: prose([term.join(", ")]), isTerm: true },
      { indent: indentOf(lines[deeper] ?? ""), node: text },
    ];
  }
  if (indent <= margin && isFilled(0) && !lines.some((line) => /\S {4}|[│─]/.test(line)))
    return [{ indent, node: prose(lines) }];
  return [{ indent: Math.min(indent, margin), node: element("pre", {}, [textNode(lines.join("\n"))]) }];
}

function sectionOfText(text: string): Node[] {
  const paragraphs: Paragraph[] = [];
  for (const part of text.split(/\n *\n/)) {
    const lines = part.split("\n").filter((line) => line.trim() !== "");
    if (lines.length === 0) continue;
    const last = paragraphs.at(-1);
    const [next, ...others] = paragraphsOfLines(lines, Math.max(STEP, last?.indent ?? 0));
    // An example goes on past its empty lines, with the indentation that it had.
    if (next?.node.tag === "pre" && last?.node.tag === "pre" && next.indent === last.indent)
      last.node.children.push(textNode(`\n\n${lines.join("\n")}`));
    else if (next) paragraphs.push(next, ...others);
  }
  for (const { node } of paragraphs) {
    if (node.tag !== "pre") continue;
    const lines = textOf(node).split("\n");
    const least = lines.reduce((most, line) => (line ? Math.min(most, indentOf(line)) : most), text.length);
    node.children = [textNode(lines.map((line) => line.slice(least)).join("\n"))];
  }
  return nested(paragraphs);
}

/** man7.org gives each section a heading with a link to the top, and nroff's text in a `<pre>`. */
function reshapePreformatted(parent: Element): void {
  const parts = childElements(parent);
  for (const [at, title] of parts.entries()) {
    const text = parts[at + 1];
    const link =
      HEADINGS.has(title.tag) && text?.tag === "pre" && find(title, (node) => classMatches(node, /^top-link$/));
    if (!link || !text) continue;
    link.children = [];
    if (!/SYNOPSIS/.test(textOf(title)))
      Object.assign(text, element("div", text.attrs, sectionOfText(shownText(text))));
  }
}

export function reshapeManPage(body: Element): void {
  reshapePreformatted(body);
  const isGroff =
    body.children.some((child) => marginOf(child) > 0) &&
    body.children.some((child) => HEADINGS.has(child.tag) && /^\s*NAME\s*$/.test(textOf(child)));
  if (isGroff) body.children = nested(body.children.flatMap(paragraphsOfGroff));
}
