import { CONTINUED } from "../../content.ts";
import {
  BLOCK_TAGS,
  childElements,
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  HEADINGS,
  hasText,
  isText,
  type Node,
  textNode,
  textOf,
  wordSet,
} from "../tree.ts";
import { asRecords, isDataTable, isManyLined } from "./table.ts";
import { itemsOf } from "./terms.ts";

// An entry is what a manual says of one function, option or term. It becomes a heading below its section, so that
// outlines, sections and the paths of passages know who owns each sentence.

const DEEPEST = 6;
const MAX_TERM_CHARS = 150;
const MAX_SIGNATURE_CHARS = 1000;
/** With less than this for each term, and few sentences, a list holds facts, such as a product's size, and not definitions. */
const MIN_DEFINITION_CHARS = 60;

/** Sphinx and Texinfo. */
const SIGNATURE_TERM = /(?:^|\s)(?:sig|deffn|deftypefn|defvr|def-line)(?:\s|$)/;
const SIGNATURE_NAME = /(?:^|\s)(?:descname|sig-name|def-name)(?:\s|$)/;
/** rustdoc and ExDoc. */
const SIGNATURE_HEADING = /(?:^|\s)(?:code-header|signature)(?:\s|$)/;
/** RDoc, pdoc and Haddock, whose entries are no lists. */
const SIGNATURE_LINE = /^(?:method-heading|attr (?:function|class|variable)|src)$/;
const SOURCE_LINK = /viewcode|view-source|source-link|method-click-advice|^(?:self)?link$/;
/** DocBook, AsciiDoc, docutils and mandoc. */
const REFERENCE_LIST = /variablelist|hdlist1|glossary|glosslist|option-list|Bl-tag/;
/** "Parameters:", "Returns:" and their like, inside an entry. */
const FIELD_LIST = /field-list|(?:^|\s)(?:notes|section|params|footnote|citation|toc)(?:\s|$)/;
/** `--force`, `max_age`, `memory.high`. */
const IDENTIFIER = /^\s*(?:--?\w|[a-z][a-z\d]+(?:[_.][a-z\d]+)+\s*$)/i;
const SENTENCE = /\S+\s+\S+\s+\S*[.!]$|.{6}。$/;
const CODE = wordSet("code tt samp kbd");
const EMPHASIS = wordSet("b strong i em");
const CLOSED = wordSet("ul ol pre #footnote");
const CONTAINERS = wordSet("div section article main body html details dl dd form center table tbody tr td #root");

export function isSignature(node: Element): boolean {
  if (HEADINGS.has(node.tag)) return classMatches(node, SIGNATURE_HEADING);
  if (node.tag !== "dt") return (node.tag === "div" || node.tag === "p") && classMatches(node, SIGNATURE_LINE);
  return classMatches(node, SIGNATURE_TERM) || find(node, (inner) => classMatches(inner, SIGNATURE_NAME)) !== undefined;
}

/** A heading that text may stand under. */
interface Owner {
  level: number;
  name: string;
}

interface Outline {
  owner: Owner;
  /** The entry whose definition is being read. No heading inside it may outrank it. */
  floor: number;
  /** A list of entries has ended, and what follows is no longer about the last of them. */
  hasEnded: boolean;
  /** The latest heading, while no text has followed it. */
  fresh?: Element | undefined;
}

function codeOf(node: Node): string {
  if (isText(node)) return node.text;
  if (classMatches(node, SOURCE_LINK)) return "";
  return node.tag === "br" ? " " : node.children.map(codeOf).join("") + (BLOCK_TAGS.has(node.tag) ? " " : "");
}

/** A term's words on one line, without emphasis, which a heading has anyway. */
function plain(nodes: Node[]): Node[] {
  const first = nodes.findIndex(hasText);
  return nodes.flatMap((node, at): Node[] => {
    if (isText(node)) return [node];
    if (node.tag === "br") return [textNode(at < first ? " " : ", ")];
    const copy = element(EMPHASIS.has(node.tag) ? "span" : node.tag, node.attrs, plain(node.children));
    // Sphinx leaves the colon before a parameter's type to its style sheet.
    return node.attrs.class === "classifier" ? [textNode(": "), copy] : [copy];
  });
}

function anchorsIn(node: Element): Element[] {
  const inner = childElements(node).flatMap(anchorsIn);
  const { id, name } = node.attrs;
  return (id ?? name) === undefined ? inner : [element("a", { id, name }), ...inner];
}

function titleOf(term: Element): Element {
  const code = collapseSpace(codeOf(term));
  if (!isSignature(term) && !/^--?[\w<]|^<[\w-]+>/.test(code)) return element("span", term.attrs, plain(term.children));
  return element("span", {}, [...anchorsIn(term), element("code", {}, [textNode(code)])]);
}

/** Terms that share a definition, such as `-m` and `--merge`, share a heading. */
function headingOf(terms: Element[], level: number): Element {
  const titles = terms.flatMap((term, at) => (at === 0 ? [titleOf(term)] : [textNode(", "), titleOf(term)]));
  return element(level > DEEPEST ? "p" : `h${level}`, {}, titles);
}

function nameOf(heading: Element): string {
  return collapseSpace(textOf(heading))
    .replace(/(?<=\w)\(.*/, "")
    .slice(0, MAX_TERM_CHARS);
}

function holdsEntries(list: Element): boolean {
  const items = childElements(element("dl", {}, itemsOf(list)));
  const terms = items.filter((item) => item.tag === "dt" && hasText(item));
  const definitions = items.filter((item) => item.tag === "dd");
  const lengthOf = (node: Element): number => collapseSpace(textOf(node)).length;
  if (terms.some(isSignature)) return terms.every((term) => lengthOf(term) <= MAX_SIGNATURE_CHARS);
  if (terms.length === 0 || definitions.length === 0) return false;
  if (terms.some((term) => find(term, ({ tag }) => HEADINGS.has(tag) || tag === "img"))) return false;
  // numpydoc's parameters are entries of their own, under "Parameters".
  if (classMatches(list, FIELD_LIST)) {
    return classMatches(list, /field-list/) && definitions.some((item) => childElements(item)[0]?.tag === "dl");
  }
  const isNamed = (term: Element): boolean =>
    classMatches(term, REFERENCE_LIST) || IDENTIFIER.test(textOf(term)) || !!find(term, ({ tag }) => CODE.has(tag));
  if (classMatches(list, REFERENCE_LIST) || terms.filter(isNamed).length > terms.length / 2) {
    return terms.every((term) => lengthOf(term) <= MAX_SIGNATURE_CHARS);
  }
  if (terms.length < 2 && !find(list, ({ tag }) => tag === "p")) return false;
  // In a book's index few terms have anything under them, and the others are not their synonyms.
  if (terms.length > 2 * definitions.length) return false;
  const chars = definitions.reduce((sum, definition) => sum + lengthOf(definition), 0);
  const sentences = definitions.filter((definition) => SENTENCE.test(collapseSpace(textOf(definition)).slice(-80)));
  const isDefining = chars >= MIN_DEFINITION_CHARS * definitions.length || sentences.length > definitions.length / 2;
  return isDefining && terms.every((term) => lengthOf(term) <= MAX_TERM_CHARS);
}

function headList(list: Element, outline: Outline): Element {
  const { owner, floor } = outline;
  const level = floor === 0 ? Math.min(owner.level + 1, DEEPEST) : owner.level + 1;
  const nodes: Node[] = [];
  let terms: Element[] = [];
  let entry = owner;
  const endTerms = (): void => {
    if (terms.length === 0) return;
    const heading = headingOf(terms, level);
    const { fresh } = outline;
    [entry, terms, outline.fresh] = [{ level, name: nameOf(heading) }, [], undefined];
    if (fresh && entry.name === owner.name) {
      // "filter()" and then "filter(*args)" are one entry.
      fresh.children = [
        ...fresh.children.flatMap((node) => (isText(node) ? [] : anchorsIn(node))),
        ...heading.children,
      ];
      entry = owner;
    } else nodes.push(heading);
  };
  let isDefined = false;
  for (const item of itemsOf(list)) {
    if (!isText(item) && item.tag === "dt" && hasText(item)) terms.push(item);
    else if (hasText(item) || item.tag === "dd") {
      endTerms();
      isDefined = hasText(item);
      nodes.push(...headChildren([item], { owner: entry, floor: entry.level, hasEnded: false }));
    } else nodes.push(item);
  }
  endTerms();
  // Django's manual leaves each definition empty, and writes it after the list.
  outline.hasEnded = isDefined && entry !== owner && level <= DEEPEST;
  return element("div", list.attrs, nodes);
}

const isExample = (node: Element): boolean => node.tag === "div" && classMatches(node, /^example$/);

/** As a heading, the title of a boxed example would own all the text after the box. */
function withTitleAsLabel(box: Element): Element {
  const title = isExample(box) ? box.children.find(hasText) : undefined;
  if (!title || isText(title) || !/^h[3-6]$/.test(title.tag)) return box;
  const label = element("p", title.attrs, [element("b", {}, title.children)]);
  return { ...box, children: box.children.map((child) => (child === title ? label : child)) };
}

function headChildren(children: Node[], outline: Outline): Node[] {
  const nodes: Node[] = [];
  for (const child of children) {
    const node = isText(child) ? child : (asRecords(child) ?? withTitleAsLabel(child));
    if (!hasText(node) || isText(node) || !(HEADINGS.has(node.tag) || isSignature(node) || isOpen(node))) {
      if (outline.hasEnded && hasText(node)) {
        // Markdown cannot close a heading, so a sibling of the entries leads back to their section.
        nodes.push(element(`h${Math.min(outline.owner.level + 1, DEEPEST)}`, {}, [textNode(CONTINUED)]));
        outline.hasEnded = false;
      }
      if (hasText(node)) outline.fresh = undefined;
      nodes.push(node);
    } else if (HEADINGS.has(node.tag) || isSignature(node)) {
      // ExDoc makes every signature an <h1>.
      const isRanked = HEADINGS.has(node.tag) && !(node.tag === "h1" && isSignature(node));
      const level = Math.min(
        Math.max(isRanked ? Number(node.tag[1]) : outline.owner.level + 1, outline.floor + 1),
        DEEPEST,
      );
      const heading = isSignature(node) ? headingOf([node], level) : { ...node, tag: `h${level}` };
      if (isRanked) outline.owner = { level, name: nameOf(heading) };
      [outline.hasEnded, outline.fresh] = [false, isRanked ? heading : undefined];
      nodes.push(heading);
    } else if (node.tag === "dl" && holdsEntries(node)) nodes.push(headList(node, outline));
    else
      nodes.push(
        element(node.tag === "blockquote" ? "div" : node.tag, node.attrs, headChildren(node.children, outline)),
      );
  }
  return nodes;
}

/** Whether a heading inside the element would start its line. One in a list, a quotation or a cell would not. */
function isOpen(node: Element): boolean {
  if (node.attrs.calloutLabel !== undefined) return false;
  if (node.tag === "table") return !isDataTable(node);
  // Sphinx quotes whatever its source indents.
  if (node.tag === "blockquote")
    return find(node, (inner) => isSignature(inner) || (inner.tag === "dl" && holdsEntries(inner))) !== undefined;
  if (CONTAINERS.has(node.tag)) return true;
  return !CLOSED.has(node.tag) && find(node, ({ tag }) => tag === "dl" || HEADINGS.has(tag)) !== undefined;
}

/** A copy of a cleaned tree in which each entry has a heading. */
export function headEntries(root: Element): Element {
  if (
    !find(
      root,
      (node) =>
        node.tag === "dl" ||
        isSignature(node) ||
        isExample(node) ||
        (node.tag === "table" && !!find(node, isManyLined)),
    )
  )
    return root;
  return {
    ...root,
    children: headChildren(root.children, { owner: { level: 1, name: "" }, floor: 0, hasEnded: false }),
  };
}
