import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer } from "htmlparser2";
import { Failure } from "../../../../shared/failure.ts";
import { PLACEHOLDER_END, placeStreamedParts } from "./streamed.ts";
import { BLOCK_TAGS, type Element, element, HEADINGS, isText, type Node, textNode, wordSet } from "./tree.ts";

// htmlparser2's tree builder shifts and searches its whole stack for every tag, which is quadratic on deeply
// nested pages. This one, like a browser, puts elements past a depth limit side by side.
export const MAX_DEPTH = 200;
/** More would pass the cap on memory, and take seconds to get there. */
export const MAX_ELEMENTS = 1_500_000;
/** Plain wrappers stop nesting earlier, which leaves room for the lists and tables inside them. */
const MAX_WRAPPER_DEPTH = 150;
const WRAPPERS = wordSet("div span section font center b i em strong u blockquote");

const VOID = wordSet("area base basefont br col embed frame hr img input keygen link meta param source track wbr");
const HEAD_CONTENT = wordSet("base link meta noscript script style template title");
const RAW_TEXT = wordSet("script style xmp iframe noembed noframes");
/** A browser reads on after `<script/>` in HTML, but no author means the rest of the page to be lost. */
const SELF_CLOSING = wordSet("svg math title textarea script style xmp iframe noembed noframes");
const XHTML = /^\s*<\?xml|<html\s[^<>]{0,500}www\.w3\.org\/1999\/xhtml/;
const TABLE_PARTS = wordSet("table caption thead tbody tfoot tr td th");

/** An opening tag ends the nearest open element in `ends`, unless one in `within` is nearer. */
interface ImpliedEnd {
  ends: ReadonlySet<string>;
  within: ReadonlySet<string>;
}

const IMPLIED_ENDS = new Map<string, ImpliedEnd>(
  [
    ["li", "li", "ul ol menu table blockquote section article"],
    ["dd dt", "dd dt", "dl table"],
    ["td th", "td th caption", "table"],
    ["tr", "tr caption", "table"],
    ["thead tbody tfoot", "thead tbody tfoot caption", "table"],
    ["option", "option", "select"],
    ["rb rt rp", "rb rt rp", "ruby"],
    ["a", "a", [...BLOCK_TAGS].join(" ")],
    ["button", "button", "table"],
  ].flatMap(([tags = "", ends = "", within = ""]) =>
    tags.split(" ").map((tag): [string, ImpliedEnd] => [tag, { ends: wordSet(ends), within: wordSet(within) }]),
  ),
);
const PARAGRAPH_END: ImpliedEnd = { ends: wordSet("p"), within: wordSet("table button object template noscript") };

/** The elements that are open, outermost first, and how many there are of each tag. */
interface OpenElements {
  stack: Element[];
  counts: Map<string, number>;
  /** Any element may close itself. */
  isXhtml: boolean;
  /** How many have been opened in all. */
  total: number;
}

function isOpen(open: OpenElements, tag: string): boolean {
  return (open.counts.get(tag) ?? 0) > 0;
}

function closeFrom(open: OpenElements, depth: number): void {
  while (open.stack.length > depth) {
    const tag = open.stack.pop()?.tag ?? "";
    open.counts.set(tag, (open.counts.get(tag) ?? 1) - 1);
  }
}

function closeImplied(open: OpenElements, { ends, within }: ImpliedEnd): void {
  for (let depth = open.stack.length - 1; depth > 0; depth--) {
    const tag = open.stack[depth]?.tag ?? "";
    if (ends.has(tag)) closeFrom(open, depth);
    if (ends.has(tag) || within.has(tag)) return;
  }
}

function isPlainWrapper(node: Element | undefined): boolean {
  return node !== undefined && WRAPPERS.has(node.tag) && (node.attrs.hidden ?? node.attrs.style) === undefined;
}

/** Most elements have one child, and the first `push` reserves room for 17. */
function append({ stack }: OpenElements, child: Node): void {
  const parent = stack.at(-1);
  if (parent?.children.length === 0) parent.children = [child];
  else parent?.children.push(child);
}

function openElement(open: OpenElements, node: Element, selfClosing: boolean): void {
  if (++open.total > MAX_ELEMENTS) {
    const hint = "Split it, then pass the parts.";
    throw new Failure("too_large", `The page has over ${MAX_ELEMENTS / 1e6} million elements`, { hint });
  }
  const { tag } = node;
  const parentTag = open.stack.at(-1)?.tag ?? "";
  if ((tag === "html" || tag === "body" || tag === "head") && isOpen(open, "body")) return;
  if (parentTag === "head" && !HEAD_CONTENT.has(tag)) closeElement(open, "head");
  if (HEADINGS.has(tag) && HEADINGS.has(parentTag)) closeElement(open, parentTag);
  if (BLOCK_TAGS.has(tag)) {
    if (isOpen(open, "svg") && !isOpen(open, "foreignobject")) closeElement(open, "svg");
    if (isOpen(open, "p")) closeImplied(open, PARAGRAPH_END);
  }
  const implied = IMPLIED_ENDS.get(tag);
  if (implied) closeImplied(open, implied);

  const isEmpty = VOID.has(tag) || (selfClosing && (open.isXhtml || SELF_CLOSING.has(tag) || isForeign(open)));
  if (WRAPPERS.has(tag) && open.stack.length > MAX_WRAPPER_DEPTH && isPlainWrapper(open.stack.at(-1))) {
    closeFrom(open, open.stack.length - 1);
  }
  if (!isEmpty) closeFrom(open, MAX_DEPTH);
  append(open, node);
  if (isEmpty) return;
  open.stack.push(node);
  open.counts.set(tag, (open.counts.get(tag) ?? 0) + 1);
}

function closeElement(open: OpenElements, tag: string): void {
  // Browsers keep whatever follows </body> inside the body.
  if (tag === "body" || tag === "html") return;
  const innermost = open.stack.at(-1)?.tag ?? "";
  if (tag === innermost || (HEADINGS.has(tag) && HEADINGS.has(innermost))) {
    closeFrom(open, Math.max(1, open.stack.length - 1));
  } else if (isOpen(open, tag)) {
    for (let depth = open.stack.length - 1; depth > 0; depth--) {
      const other = open.stack[depth]?.tag ?? "";
      if (other === tag) closeFrom(open, depth);
      // A stray end tag inside a cell does not end the table around it.
      if (other === tag || (other === "table" && tag !== "template") || (other === "td" && !TABLE_PARTS.has(tag)))
        return;
    }
  } else if (tag === "br" || tag === "p") {
    open.stack.at(-1)?.children.push(element(tag));
  }
}

function isForeign(open: OpenElements): boolean {
  return isOpen(open, "svg") || isOpen(open, "math");
}

function appendText(open: OpenElements, source: string): void {
  if (open.stack.at(-1)?.tag === "head" && source.trim()) closeElement(open, "head");
  const { tag = "", children = [] } = open.stack.at(-1) ?? {};
  const text = RAW_TEXT.has(tag) || !source.includes("&") ? source : decodeHTML(source);
  const last = children.at(-1);
  if (last && isText(last)) last.text += text;
  else append(open, textNode(text));
}

/** With no Object behind it, an attribute named "constructor" is like any other. A null prototype takes 4 times the memory. */
const NO_ATTRIBUTES: object = Object.create(null);

function ignore(): void {}
// biome-ignore format: the tokenizer wants every callback
const UNUSED = { onattribentity: ignore, ontextentity: ignore, ondeclaration: ignore, onprocessinginstruction: ignore, onend: ignore };

/** Parses a page or a fragment, however malformed, in time linear in its size. */
export function parseHtml(html: string): Element {
  const isStreamed = html.includes(' id="S:');
  const root = element("#root");
  const open: OpenElements = { stack: [root], counts: new Map(), total: 0, isXhtml: XHTML.test(html.slice(0, 2000)) };
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  let [node, attribute, value] = [root, "", ""];
  // The tokenizer leaps over text and values only if it leaves their entities to us.
  const tokenizer = new Tokenizer(
    { decodeEntities: false, recognizeSelfClosing: true },
    {
      onopentagname: (start, end) => (node = element(nameAt(start, end), Object.create(NO_ATTRIBUTES))),
      onattribname(start, end) {
        attribute = nameAt(start, end);
        value = "";
      },
      onattribdata: (start, end) => (value += html.slice(start, end)),
      onattribend: () => (node.attrs[attribute] ??= value.includes("&") ? decodeHTMLAttribute(value) : value),
      onopentagend: () => openElement(open, node, false),
      onselfclosingtag: () => openElement(open, node, true),
      onclosetag: (start, end) => closeElement(open, nameAt(start, end)),
      // A page that breaks off at the end of a tag reports text at -1.
      ontext: (start, end) => start >= 0 && appendText(open, html.slice(start, end)),
      oncdata: (start, end, brackets) => open.stack.at(-1)?.children.push(textNode(html.slice(start, end - brackets))),
      oncomment(start, end, dashes) {
        if (!isStreamed || html.slice(start, end - dashes) !== PLACEHOLDER_END) return;
        open.stack.at(-1)?.children.push(element("template", { id: PLACEHOLDER_END }));
      },
      // An unclosed <iframe> would swallow the page, where a browser stops at </noscript>.
      isInForeignContext: () => isForeign(open) || isOpen(open, "noscript"),
      ...UNUSED,
    },
  );
  // Outside XML a CDATA mark is a comment that ends at the next ">". The tokenizer would read on to "]]>".
  const hasCdata = open.isXhtml && html.trimStart().startsWith("<?xml");
  tokenizer.write(hasCdata ? html : html.replaceAll("<![CDATA[", "<!?CDATA["));
  tokenizer.end();
  if (isStreamed) placeStreamedParts(root);
  return root;
}
