import {
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  isText,
  type Node,
  type TextNode,
  textNode,
  textOf,
} from "../tree.ts";
import { mathmlToLatex } from "./mathml.ts";

const WRAPPER =
  /(?:^|\s)(?:katex|katex-display|mwe-math-element|MathJax(?:_Display|_SVG|_SVG_Display|_CHTML)?)(?:\s|$)/;
const DISPLAY = /katex-display|_Display|math-display|math display|math-block/;
const FORMULA_IMAGE = /(?:^|\s)(?:latex|tex|math|ql-img-\w+-equation)(?:\s|$)/;
// Each form stops at the next delimiter of its kind, so a page full of unclosed ones is still read in linear time.
const DELIMITED =
  /\$\$([^$]{1,4000})\$\$|\\\[((?:[^\\]|\\\\|\\[^[\]\\]){1,4000})\\\]|\\\(((?:[^\\]|\\[^()]){1,4000})\\\)|\$(?![\s\d]\w*\s)([^$\n]{0,200}[^$\s])\$(?!\w)/g;
/** MathJax draws these with no delimiters around them. */
const ENVIRONMENT = String.raw`\\begin\{(?<name>(?:equation|align|alignat|aligned|flalign|gather|multline|eqnarray|displaymath|split|cases|array|[pbBvV]?matrix)\*?)\}(?:(?!\\begin\{\k<name>\})[^]){1,4000}?\\end\{\k<name>\}`;
const FORMULA = new RegExp(`${DELIMITED.source}|${ENVIRONMENT}`, "g");

function formula(latex: string, isDisplay: boolean): Element {
  // On one line, a comment would swallow the rest.
  const source = collapseSpace(latex.replace(/(?<![\\\d])%[^\n%]*\n/g, " "));
  const bare = /^\{\\(?:display|text)style (.*)\}$/.exec(source)?.[1] ?? source;
  return element("#math", isDisplay ? { display: "block" } : {}, [textNode(bare.trim())]);
}

function latexOf(math: Element): string {
  const source = find(math, (node) => node.tag === "annotation" && /tex/i.test(node.attrs.encoding ?? ""));
  return source ? textOf(source) : (math.attrs.alttext ?? math.attrs["data-latex"] ?? mathmlToLatex(math));
}

export function isMathScript(node: Element): boolean {
  return node.tag === "script" && (node.attrs.type?.startsWith("math/tex") ?? false);
}

/** MathJax 2 draws a formula beside the script that holds its source. */
export function isMathJaxDrawing(node: Element): boolean {
  return classMatches(node, /MathJax|mjx-chtml/);
}

/** A `#math` element with the LaTeX of a KaTeX, MathJax or MathML formula, or nothing for any other element. */
export function asFormula(node: Element): Element | undefined {
  const { tag, attrs } = node;
  if (tag === "script") {
    return isMathScript(node) ? formula(textOf(node), attrs.type?.includes("display") ?? false) : undefined;
  }
  if (tag === "img") {
    const isFormula = attrs.eeimg !== undefined || classMatches(node, FORMULA_IMAGE);
    return isFormula && attrs.alt ? formula(attrs.alt, false) : undefined;
  }
  const stated = attrs["data-tex"] ?? attrs["data-latex"] ?? attrs["data-formula"] ?? attrs["data-math"];
  if (!stated && tag !== "math" && tag !== "mjx-container" && !classMatches(node, WRAPPER)) return undefined;
  const math = tag === "math" ? node : find(node, (inner) => inner.tag === "math");
  const latex = stated ?? (math && latexOf(math));
  const isDisplay = attrs.display === "true" || math?.attrs.display === "block" || classMatches(node, DISPLAY);
  return latex?.trim() ? formula(latex, isDisplay) : undefined;
}

/** Blogs put a `<br>` after each line of an environment, which MathJax reads through. */
export function joinFormulaLines(parent: Element): void {
  if (!parent.children.some((child) => isText(child) && child.text.includes("\\begin{"))) return;
  const children: Node[] = [];
  let open = 0;
  for (const child of parent.children) {
    const last = children.at(-1);
    const text = isText(child) ? child.text : child.tag === "br" ? "\n" : undefined;
    if (open > 0 && last && isText(last) && text !== undefined)
      children[children.length - 1] = textNode(last.text + text);
    else children.push(child);
    open = text === undefined ? 0 : Math.max(0, open + text.split("\\begin{").length - text.split("\\end{").length);
  }
  parent.children = children;
}

/** Splits out the LaTeX that a page leaves in its text for a script to draw, so that it is not escaped as prose. */
export function splitFormulas(node: TextNode): Node[] {
  const { text } = node;
  if (!text.includes("$") && !text.includes("\\")) return [node];
  const nodes: Node[] = [];
  let end = 0;
  for (const match of text.matchAll(FORMULA)) {
    const [whole, dollars, brackets, parentheses, single, environment] = match;
    // Prices are written with dollar signs too.
    if (single !== undefined && !/[\\_^]/.test(single)) continue;
    if (dollars !== undefined && !/[\\_^=+]/.test(dollars)) continue;
    // A sentence about LaTeX may name both ends of an environment.
    if (environment && !/[\\_^=+&<>]/.test(whole.slice(1, whole.lastIndexOf("\\")))) continue;
    const display = environment ? whole : (dollars ?? brackets);
    nodes.push(textNode(text.slice(end, match.index)), formula(display ?? parentheses ?? single ?? "", !!display));
    end = match.index + whole.length;
  }
  nodes.push(textNode(text.slice(end)));
  return nodes;
}
