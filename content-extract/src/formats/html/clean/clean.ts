import { imageSource } from "../markdown/addresses.ts";
import { isSignature } from "../markdown/entries.ts";
import {
  BLOCK_TAGS,
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  isElement,
  isText,
  type Node,
  textNode,
  textOf,
  wordSet,
} from "../tree.ts";
import { asCodeBlock, codeText, languageOf } from "./code.ts";
import { linkFootnotes } from "./footnotes.ts";
import { isHidden, isRevealable, looksLikeWholePage, parseStyle, setsTinyFont, stripInvisible } from "./hidden.ts";
import { ICON_FONT } from "./labels.ts";
import { asFormula, isMathJaxDrawing, isMathScript, splitFormulas } from "./math.ts";
import { asMedia } from "./media.ts";
import { reshape } from "./reshape.ts";

const NOT_TEXT = wordSet(`
  head title meta link base script style svg iframe frame embed canvas audio video select datalist textarea noembed
  noframes map rp rt rtc source track`);
const PROSE = wordSet("p code b strong i em h1 h2 h3 h4 h5 h6");
const LABELS = wordSet("a span time button label small");
const PERMALINK = /^[\s#¶§🔗⚓◆\u200B\uE000-\uF8FF]*$/u;
const TO_TOP = /^(?:(?:back|go) to )?top$/i;
const PERMALINK_CLASS = /(?:^|\s)(?:headerlink|hash-link|anchorjs-link|copiable-link|id_link)(?:\s|$)/;
/** rustdoc's "Expand description", its "source", and its "Run", whose address repeats the whole sample. */
const CONTROL_CLASS = /^(?:hideme|test-arrow|srclink(?: rightside)?|src rightside)$/;
/** A `<noscript>` with less text than this asks for JavaScript. One with more is the page itself, as in Discourse. */
const MIN_NOSCRIPT_CHARS = 300;
const MIN_VISIBLE_CHARS = 40;

export interface CleanTree {
  root: Element;
  hiddenChars: number;
  /** Words that a person sees on buttons, in lists of choices and in drawings, and that the tree leaves out. */
  labels: string[];
}

interface Pass {
  controlledIds: ReadonlySet<string>;
  revealsWholePage: boolean;
  hiddenChars: number;
  visibleChars: number;
  labels: string[];
}

/** What an element inherits. */
interface Setting {
  isTiny: boolean;
  inProse: boolean;
  inCode: boolean;
  /** Nearest first, as far up as a highlighter puts the name of the language. */
  ancestors: [Element, Element?, Element?];
}

function countText(node: Node): number {
  if (isText(node)) return collapseSpace(node.text).length;
  return NOT_TEXT.has(node.tag) ? 0 : node.children.reduce((sum, child) => sum + countText(child), 0);
}

function visibleText(text: string, pass: Pass): string {
  const visible = stripInvisible(text);
  pass.hiddenChars += visible.hiddenChars;
  pass.visibleChars += visible.text.trim().length;
  return visible.text;
}

function dropIfHidden(node: Element, parent: Element, pass: Pass, style = styleOf(node)): boolean {
  if (!isHidden(node, style) || isRevealable(node, parent, pass.controlledIds)) return false;
  if (pass.revealsWholePage && looksLikeWholePage(node)) return false;
  pass.hiddenChars += countText(node);
  return true;
}

function styleOf({ attrs }: Element): ReturnType<typeof parseStyle> | undefined {
  return attrs.style ? parseStyle(attrs.style) : undefined;
}

function cleanCode(block: Element, setting: Setting, pass: Pass): Element {
  const code = codeText(block, (node, parent) => NOT_TEXT.has(node.tag) || dropIfHidden(node, parent, pass));
  const labelled = [find(block, (node) => node.tag === "code"), block, ...setting.ancestors];
  const language = labelled.map((node) => node && languageOf(node)).find(Boolean);
  const { class: classes, id, tabLabel } = block.attrs;
  return element("pre", { class: classes, id, tabLabel, language }, [textNode(visibleText(code, pass))]);
}

function cleanImage(image: Element, pass: Pass): Node {
  const { text: alt, hiddenChars } = stripInvisible(image.attrs.alt ?? "");
  pass.hiddenChars += hiddenChars;
  if (classMatches(image, /emoji|smilie|smiley/)) return textNode(alt);
  return alt ? element("img", { ...image.attrs, alt }) : image;
}

/** The picture in a `<noscript>` is wanted only where the image before it is a placeholder. */
function fallbackImage(noscript: Element, siblings: Node[]): Element | undefined {
  const previous = siblings.slice(-2).findLast(isElement);
  const shown = previous?.tag === "img" ? previous : previous && find(previous, (node) => node.tag === "img");
  return shown && !imageSource(shown) ? find(noscript, (node) => node.tag === "img") : undefined;
}

function isDecoration(node: Element, parent: Element): boolean {
  if (node.tag === "input") return node.attrs.type !== "checkbox" || !classMatches(parent, /task-list/);
  if (node.tag === "template") return (node.attrs.shadowrootmode ?? node.attrs.shadowroot) === undefined;
  if ((classMatches(node, /avatar/i) && isInitials(node)) || classMatches(node, CONTROL_CLASS)) return true;
  return NOT_TEXT.has(node.tag) || (node.tag !== "div" && classMatches(node, ICON_FONT));
}

function labelsOf(control: Element): string[] {
  const { tag, attrs } = control;
  if (tag === "input") return /^(?:submit|button|reset)$/i.test(attrs.type ?? "") ? [attrs.value ?? ""] : [];
  if (tag !== "select" && tag !== "svg") return [];
  return findAll(control, (node) => node.tag === "option" || node.tag === "text")
    .filter((node) => !isHidden(node, styleOf(node)))
    .map(textOf);
}

/** The pilcrow or hash beside a heading, a term or a caption, or the arrow to the top of the page. */
function isPermalink(node: Element, parent: Element): boolean {
  if (node.tag !== "a" || !(HEADINGS.has(parent.tag) || node.attrs.href?.includes("#"))) return false;
  const text = textOf(node);
  // Some themes spell the link out, for screen readers.
  if (classMatches(node, PERMALINK_CLASS) && /^\s*(?:perma)?link\b/i.test(text)) return true;
  return PERMALINK.test(text) && !find(node, (inner) => isImage(inner) && !TO_TOP.test(inner.attrs.alt ?? ""));
}

/** Forums draw the first letter of a name for a user without a picture. */
function isInitials({ children: [only, ...others] }: Element): boolean {
  return only !== undefined && others.length === 0 && isText(only) && /^\s*\S[A-Z]?\s*$/u.test(only.text.slice(0, 200));
}

function isImage(node: Element): boolean {
  return node.tag === "img";
}

function isBracket({ children: [only] }: Element): boolean {
  return only !== undefined && isText(only) && /^(?:[()[\]<>]|[:,] )$/.test(only.text);
}

/** Style sheets set labels such as an author and a date apart; without them the two would run into one word. */
function needsSpace(previous: Node | undefined, next: Node): boolean {
  if (!previous || isText(previous) || isText(next) || !LABELS.has(previous.tag) || !LABELS.has(next.tag)) return false;
  // A highlighted declaration has a span for each bracket.
  if (isBracket(previous) || isBracket(next)) return false;
  return next.tag !== "span" || previous.tag !== "span" || previous.attrs.class !== next.attrs.class;
}

function cleanElement(node: Element, siblings: Node[], setting: Setting, pass: Pass): Node | undefined {
  const [parent, grandparent] = setting.ancestors;
  const formula = asFormula(node);
  const media = asMedia(node);
  if (!formula && !media && isDecoration(node, parent)) {
    const label = collapseSpace(stripInvisible(labelsOf(node).join(" · ")).text);
    if (label && !isHidden(node, styleOf(node))) pass.labels.push(label);
    return undefined;
  }
  if (isPermalink(node, parent)) return element("a", { id: node.attrs.id, name: node.attrs.name, isPermalink: "" });
  const style = styleOf(node);
  if (dropIfHidden(node, parent, pass, style)) return undefined;
  if (media) return media;
  if (formula) return element(formula.tag, formula.attrs, [textNode(visibleText(textOf(formula), pass))]);
  if (node.tag === "img") return cleanImage(node, pass);
  if (node.tag === "noscript" && countText(node) < MIN_NOSCRIPT_CHARS) {
    const image = fallbackImage(node, siblings);
    return image && cleanImage(image, pass);
  }
  const code = asCodeBlock(node);
  if (code) return cleanCode(code, setting, pass);
  const inner: Setting = {
    isTiny: setsTinyFont(style) ?? (setting.isTiny && node.attrs.class === undefined),
    inProse: PROSE.has(node.tag) || isSignature(node) || (setting.inProse && !BLOCK_TAGS.has(node.tag)),
    inCode: setting.inCode || node.tag === "code",
    ancestors: [node, parent, grandparent],
  };
  return element(node.tag, node.attrs, cleanChildren(node, inner, pass));
}

function cleanChildren(parent: Element, setting: Setting, pass: Pass): Node[] {
  const cleaned: Node[] = [];
  const hasMathSource = parent.children.some((child) => isElement(child) && isMathScript(child));
  for (const child of parent.children) {
    if (isElement(child)) {
      if (hasMathSource && isMathJaxDrawing(child)) continue;
      const node = cleanElement(child, cleaned, setting, pass);
      if (node && !setting.inProse && needsSpace(cleaned.at(-1), node)) cleaned.push(textNode(" "));
      if (node) cleaned.push(node);
    } else if (!child.text.trim()) {
      cleaned.push(child);
    } else if (setting.isTiny) {
      pass.hiddenChars += countText(child);
    } else {
      const text = visibleText(child.text, pass);
      const visible = text === child.text ? child : textNode(text);
      for (const node of setting.inCode ? [visible] : splitFormulas(visible)) cleaned.push(node);
    }
  }
  // `push` reserves room for 17 children, which would be a third of a long table's memory.
  return cleaned.slice();
}

/**
 * A copy of the tree with only what a person can see, in the few shapes that selection and rendering know:
 * `<pre>` holds plain text, and formulas and footnotes have elements of their own.
 */
export function cleanTree(parsed: Element): CleanTree {
  reshape(parsed);
  const controls = findAll(parsed, (node) => node.attrs["aria-controls"] !== undefined);
  const controlledIds = new Set(controls.flatMap((node) => node.attrs["aria-controls"]?.match(/\S+/g) ?? []));
  const run = (revealsWholePage: boolean): CleanTree & Pass => {
    const pass: Pass = { controlledIds, revealsWholePage, hiddenChars: 0, visibleChars: 0, labels: [] };
    const children = cleanChildren(parsed, { isTiny: false, inProse: false, inCode: false, ancestors: [parsed] }, pass);
    return { ...pass, root: element(parsed.tag, {}, children) };
  };
  const first = run(false);
  const isBlank = first.visibleChars < MIN_VISIBLE_CHARS && first.hiddenChars > 5 * MIN_VISIBLE_CHARS;
  const { root, hiddenChars, labels } = isBlank ? run(true) : first;
  linkFootnotes(root);
  return { root, hiddenChars, labels };
}
