import {
  BLOCK_TAGS,
  childElements,
  classMatches,
  type Element,
  element,
  find,
  findAll,
  hasText,
  isText,
  textOf,
  wordSet,
} from "../tree.ts";
import { changeOf, type DiffMark, withSigns } from "./diff.ts";

const GUTTER = /gutter|line-?_?(?:no|num)|numbering|(?:^|[\s_-])(?:ln|lnt|nums?|numbers?|gl)(?:\s|$)/i;
const CONTROLS = /(?:^|[\s_-])(?:copy|toolbar|clipboard|hljs-button)/i;
const LINE = /(?:^|\s)(?:line|code-line|token-line|cm-line|ec-line)(?:\s|$)/;
const CODE_CELL = /(?:^|[\s_-])code(?:$|[\s_-])/;
/** Editors and forums that show code without a `<pre>`. */
const CODE_CONTAINER = /(?:^|\s)(?:cm-content|CodeMirror-code|view-lines|blockcode|w3-code)(?:\s|$)/;
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode )([\w+#-]{1,20})/i;
const BARE_LANGUAGE_CLASS = /^(?:(?:hljs|highlight|code|syntaxhighlighter) +([a-z+#]{1,12})|([a-z+#]{1,12}) hljs)$/;
const NO_LANGUAGE = wordSet(
  "none default undefined plain plaintext nohighlight auto wrap wrapper container block code",
);

/** The programming language that an element's attributes name, by any common highlighter's convention. */
export function languageOf({ tag, attrs }: Element): string | undefined {
  const classes = attrs.class ?? "";
  const bare = BARE_LANGUAGE_CLASS.exec(classes);
  const name =
    attrs["data-language"] ??
    attrs["data-lang"] ??
    attrs["data-code-language"] ??
    (tag === "pre" ? (attrs.language ?? attrs.lang) : undefined) ??
    LANGUAGE_CLASS.exec(classes)?.[1] ??
    bare?.[1] ??
    bare?.[2];
  const language = name?.toLowerCase();
  return language && /^[\w+#.-]{1,20}$/.test(language) && !NO_LANGUAGE.has(language) ? language : undefined;
}

function isOnlyNumbers(node: Element): boolean {
  return !/[^\d\s.:|]/.test(textOf(node));
}

function isGutter(node: Element): boolean {
  // Highlighters call a numeric literal "number" too.
  if (classMatches(node, /^token number|hljs-number|cm-number|^(?:number|num)$/)) return false;
  const isMarked = classMatches(node, GUTTER) || /user-select: ?none/.test(node.attrs.style ?? "");
  return isMarked && node.tag !== "code" && isOnlyNumbers(node);
}

/** Line numbers that no class gives away: each row is a number, one above the last, and then a block of code. */
function countingCells(parent: Element): Element[] {
  const rows = childElements(parent).map(childElements);
  const numberOf = (cell: Element | undefined): number => {
    const [only, other] = cell?.children ?? [];
    return only && !other && isText(only) ? Number(only.text) : Number.NaN;
  };
  const first = numberOf(rows[0]?.[0]);
  const isCounting = rows.every(
    ([number, code, extra], at) => numberOf(number) === first + at && BLOCK_TAGS.has(code?.tag ?? "") && !extra,
  );
  return isCounting ? rows.flatMap((row) => row.slice(0, 1)) : [];
}

/** The cells of code in a table that sets line numbers beside them. */
function codeCells(table: Element): Element[] | undefined {
  const cells: Element[] = [];
  for (const row of findAll(table, (node) => node.tag === "tr")) {
    // A diff has two columns of numbers.
    const [code, numbers, older, extra] = childElements(row).reverse();
    if (numbers?.tag !== "td" || code?.tag !== "td" || extra || !isOnlyNumbers(numbers)) return undefined;
    if (older && !isGutter(older)) return undefined;
    const isPre = (node: Element): boolean => node.tag === "pre";
    if (!find(code, isPre) && !(classMatches(numbers, GUTTER) && classMatches(code, CODE_CELL))) return undefined;
    cells.push(element("div", row.attrs, [code]));
  }
  return cells.length > 0 ? cells : undefined;
}

/** A `<pre>` without line numbers for an element that is a block of code, or nothing for any other. */
export function asCodeBlock(node: Element): Element | undefined {
  if (node.tag === "pre" || node.tag === "xmp") return node;
  if (node.tag === "table") {
    const cells = codeCells(node);
    return cells && element("pre", node.attrs, cells);
  }
  if (node.tag === "div") return classMatches(node, CODE_CONTAINER) ? node : undefined;
  if (node.tag !== "code" || find(node, (inner) => inner.tag === "pre")) return undefined;
  const keepsLines = /white-space: ?pre|display: ?block/.test(node.attrs.style ?? "") || languageOf(node);
  const hasLines = find(node, (inner) => inner.tag === "br") || (keepsLines && textOf(node).trim().includes("\n"));
  return hasLines ? node : undefined;
}

/** The text of a code block as it looks on the screen. `isDropped` tells which elements are not shown. */
export function codeText(block: Element, isDropped: (node: Element, parent: Element) => boolean): string {
  const pieces: string[] = [];
  const changes: DiffMark[] = [];
  let change: DiffMark = "";
  // An element that is a line of its own ends with a line break, unless the page supplies one.
  let owesBreak = false;
  const add = (text: string): void => {
    pieces.push(owesBreak && !text.startsWith("\n") ? `\n${text}` : text);
    changes.push(change);
    owesBreak = false;
  };
  const isMidLine = (): boolean => pieces.length > 0 && !pieces.at(-1)?.endsWith("\n");
  const lineNumbers = new Set<Element>();
  const walk = (parent: Element): void => {
    if (parent.children.some((child) => child.tag === "div"))
      for (const cell of countingCells(parent)) lineNumbers.add(cell);
    const isLaidOut = parent.tag !== "pre" && parent.children.some((child) => BLOCK_TAGS.has(child.tag));
    // Node's manual sets two versions of a sample side by side, and WeChat gives each line a <code>.
    const isCodeList =
      parent.tag === "pre" &&
      parent.children.every((child) => child.tag === "code" || child.tag === "button" || !hasText(child));
    for (const node of parent.children) {
      if (isText(node)) {
        if (!isLaidOut || node.text.trim() || !node.text.includes("\n")) add(node.text.replace(/\r\n?/g, "\n"));
      } else if (node.tag === "br") {
        add("\n");
      } else if (
        node.tag !== "button" &&
        !lineNumbers.has(node) &&
        !isGutter(node) &&
        !isControl(node) &&
        !isDropped(node, parent)
      ) {
        const isLine = BLOCK_TAGS.has(node.tag) || classMatches(node, LINE) || isCodeList;
        if (isLine && isMidLine()) add("\n");
        const [before, outer] = [pieces.length, change];
        change ||= changeOf(node);
        walk(node);
        change = outer;
        if (isLine) owesBreak = isMidLine() || (pieces.length === before && before > 0);
      }
    }
  };
  walk(block);
  const code = (withSigns(pieces, changes) ?? pieces.join("")).replaceAll("\u00A0", " ").trimEnd();
  return code.slice(code.lastIndexOf("\n", code.length - code.trimStart().length) + 1);
}

function isControl(node: Element): boolean {
  return node.tag !== "code" && classMatches(node, CONTROLS) && textOf(node).trim().length < 24;
}
