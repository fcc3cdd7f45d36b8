import { isObject, type JsonObject, parseJson } from "./linked-data.ts";
import { parseHtml } from "./parse.ts";
import { type Element, element, findAll, textNode, textOf } from "./tree.ts";

const BODY_KEY = /^(?:article_?body|body(?:_?html)?|content(?:_?html)?|html|rendered|cooked|text)$/i;
const MIN_BODY_CHARS = 400;
const MAX_DEPTH = 14;

function longestBody(value: unknown, key: string, depth: number): string {
  if (typeof value === "string") return BODY_KEY.test(key) ? value : "";
  if (depth === MAX_DEPTH) return "";
  const entries = isObject(value) || Array.isArray(value) ? Object.entries(value) : [];
  return entries
    .map(([name, inner]) => longestBody(inner, name, depth + 1))
    .reduce((longest, body) => (body.length > longest.length ? body : longest), "");
}

/** The article that a page's scripts would draw, from its JSON-LD or its embedded state, such as Next.js's. */
export function embeddedArticle(parsed: Element, things: JsonObject[]): Element | undefined {
  const states = findAll(parsed, (node) => node.tag === "script" && node.attrs.type === "application/json");
  const body = longestBody([things, states.map((script) => parseJson(textOf(script)))], "", 0);
  if (body.length < MIN_BODY_CHARS) return undefined;
  if (/<\/p>|<br\b/i.test(body)) return parseHtml(body);
  // Serialised data and style sheets go by the same keys.
  if (/^\s*[[{<]/.test(body) || !/[.!?]\s|[。！？]/.test(body)) return undefined;
  const paragraphs = body.split("\n").map((line) => element("p", {}, [textNode(line)]));
  return element("article", {}, paragraphs);
}
