import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import type { Element } from "./tree.ts";

// Most of a page is scripts and quoted values, which this leaps over with the runtime's own searches.
// htmlparser2's tokenizer steps through them, and parsing with it takes about 1.5 times as long.

export interface TokenSink {
  /** Returns whether the tag is one of HTML's own, since only then can its content be raw text. */
  open(tag: string, attrs: Element["attrs"], selfClosing: boolean): boolean;
  close(tag: string): void;
  text(text: string): void;
  comment(text: string): void;
}

const RAW_TEXT_ENDS = new Map(
  ["script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes"].map((tag) => [
    tag,
    new RegExp(`</${tag}[\\t\\n\\f\\r />]`, "gi"),
  ]),
);
const COMMENT_END = /--!?>/g;
const [SLASH, EQUALS, CLOSING] = [0x2f, 0x3d, 0x3e];

function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c;
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function skipSpace(html: string, from: number): number {
  let at = from;
  while (at < html.length && isSpace(html.charCodeAt(at))) at++;
  return at;
}

/** Where a name or a bare value ends: at a space, at ">", or at one of two more characters. */
function wordEnd(html: string, from: number, stop: number, otherStop: number): number {
  let at = from;
  for (; at < html.length; at++) {
    const code = html.charCodeAt(at);
    if (code <= CLOSING && (code === CLOSING || code === stop || code === otherStop || isSpace(code))) break;
  }
  return at;
}

function indexOrEnd(html: string, mark: string, from: number): number {
  const at = html.indexOf(mark, from);
  return at < 0 ? html.length : at;
}

function searchOrEnd(html: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(html)?.index ?? html.length;
}

function decoded(text: string): string {
  return text.includes("&") ? decodeHTML(text) : text;
}

/** Each of these readers returns the position after what it has read. */
function readAttribute(html: string, from: number, attrs: Element["attrs"]): number {
  const nameEnd = wordEnd(html, from + 1, SLASH, EQUALS);
  let value = "";
  let at = skipSpace(html, nameEnd);
  if (html[at] === "=") {
    const start = skipSpace(html, at + 1);
    const first = html.charAt(start);
    const quotes = Number(first === '"' || first === "'");
    const end = quotes ? indexOrEnd(html, first, start + 1) : wordEnd(html, start, CLOSING, CLOSING);
    value = html.slice(start + quotes, end);
    at = end + quotes;
  }
  attrs[html.slice(from, nameEnd).toLowerCase()] ??= value.includes("&") ? decodeHTMLAttribute(value) : value;
  return at;
}

function readRawText(html: string, from: number, tag: string, sink: TokenSink): number {
  const ending = RAW_TEXT_ENDS.get(tag);
  if (!ending) return from;
  const end = searchOrEnd(html, ending, from);
  const text = html.slice(from, end);
  if (text) sink.text(tag === "title" || tag === "textarea" ? decoded(text) : text);
  return end;
}

function readStartTag(html: string, from: number, sink: TokenSink): number {
  let at = wordEnd(html, from, SLASH, SLASH);
  const tag = html.slice(from, at).toLowerCase();
  // Without a prototype, an attribute named "constructor" is like any other.
  const attrs: Element["attrs"] = Object.create(null);
  let selfClosing = false;
  while (at < html.length) {
    const code = html.charCodeAt(at);
    if (code === CLOSING) return sink.open(tag, attrs, selfClosing) ? readRawText(html, at + 1, tag, sink) : at + 1;
    if (!isSpace(code)) selfClosing = code === SLASH;
    at = code === SLASH || isSpace(code) ? at + 1 : readAttribute(html, at, attrs);
  }
  return at;
}

function readComment(html: string, from: number, sink: TokenSink): number {
  // The dashes that open a comment may also end it, as in "<!-->".
  const end = searchOrEnd(html, COMMENT_END, from - 2);
  sink.comment(html.slice(from, end));
  return indexOrEnd(html, ">", end) + 1;
}

function readMarkup(html: string, at: number, sink: TokenSink): number {
  const next = html.charAt(at + 1);
  if (isLetter(html.charCodeAt(at + 1))) return readStartTag(html, at + 1, sink);
  if (next === "!" && html.startsWith("--", at + 2)) return readComment(html, at + 4, sink);
  if (next !== "/" && next !== "!" && next !== "?") {
    sink.text("<");
    return at + 1;
  }
  if (next === "/" && isLetter(html.charCodeAt(at + 2))) {
    sink.close(html.slice(at + 2, wordEnd(html, at + 2, SLASH, SLASH)).toLowerCase());
  }
  return indexOrEnd(html, ">", at) + 1;
}

/** Reads HTML as a browser's tokenizer does, in one pass. A tag that the page breaks off in is dropped. */
export function tokenize(html: string, sink: TokenSink): void {
  for (let at = 0; at < html.length; ) {
    const markup = indexOrEnd(html, "<", at);
    if (markup > at) sink.text(decoded(html.slice(at, markup)));
    at = markup < html.length ? readMarkup(html, markup, sink) : markup;
  }
}
