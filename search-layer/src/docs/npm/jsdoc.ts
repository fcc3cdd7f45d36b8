import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { fenced } from "../../../../shared/markdown/write.ts";
import { paragraphs } from "../../../../shared/output/markdown.ts";
import { type ApiOption, type Described, dedented } from "../api/entry.ts";

export interface Jsdoc extends Described {
  isPrivate: boolean;
  /** The type that `@typedef` or `@callback` declares. */
  typedef?: string | undefined;
}

const AS_TEXT = /^(?:description|desc|summary|remarks|classdesc|)$/;
const LABELLED = /^(?:returns?|throws|default(?:Value)?|since|see|experimental|beta|alpha|note|warning|alias|type)$/;

/** Splits `{a: {b: 1}} rest` after the brace that closes the first. */
function afterType(text: string): [type: string | undefined, rest: string] {
  let depth = 0;
  for (let at = 0; text.startsWith("{") && at < text.length; at++) {
    depth += text[at] === "{" ? 1 : text[at] === "}" ? -1 : 0;
    if (depth === 0) return [text.slice(1, at), text.slice(at + 1).trim()];
  }
  return [undefined, text];
}

function optionOf(tag: string): ApiOption {
  const [type, rest] = afterType(tag);
  const [, optional, fallback, plain = "", text = ""] =
    /^(?:\[([^\s=\]]+)(?:=((?:\[\]|[^\]])*))?\]|(\S+))\s*(?:- )?([\s\S]*)/.exec(rest) ?? [];
  return {
    name: optional ?? plain,
    type: [type, fallback && `default ${fallback}`].filter(Boolean).join(", "),
    text: text.replace(/\n[ \t]+/g, "\n"),
  };
}

/** `comment` is what stands between the comment's marks. */
export function readJsdoc(comment: string): Jsdoc {
  const lines = comment.split("\n").map((line) => line.replace(/^\s*\*+ ?/, ""));
  const whole = [lines[0] ?? "", ...dedented(lines.slice(1))]
    .join("\n")
    .replace(
      /\{@link(?:code|plain)? +([^\s|}]{1,300})[ |]?([^}]{0,300})\}/g,
      (_, target, label) => label.trim() || target,
    );
  // A decorator in an example is no tag.
  const code = whole.includes("\n@") ? blocksOf(whole).filter(({ kind }) => kind === "code") : [];
  const starts = [...whole.matchAll(/^ *@[a-z]\w*(?=\s|$)|(?<= )@(?:deprecated|default)\b/gm)]
    .map(({ index }) => index)
    .filter((at) => !code.some(({ start, end }) => at > start && at < end));
  const doc: Jsdoc = { text: "", options: [], isPrivate: false };
  const parts: string[] = [];
  for (const [index, start] of [0, ...starts].entries()) {
    const piece = whole.slice(start, starts[index] ?? whole.length);
    const [, tag = "", raw = piece] = (index > 0 && /^ *@(\w+) ?([\s\S]*)/.exec(piece)) || [];
    const body = raw.trim();
    if (AS_TEXT.test(tag)) parts.push(body);
    else if (LABELLED.test(tag)) parts.push(`${tag.charAt(0).toUpperCase()}${tag.slice(1)}: ${body}`);
    else if (tag === "deprecated") doc.deprecation = body;
    else if (/^(?:param|arg|argument|prop|property)$/.test(tag)) doc.options.push(optionOf(body));
    else if (tag === "typedef" || tag === "callback") doc.typedef = /^[\w$.]+/.exec(afterType(body)[1])?.[0];
    else if (tag === "example" && body)
      parts.push(blocksOf(body).some(({ kind }) => kind === "code") ? body : fenced(body, "js"));
    else if (/^(?:private|internal|ignore|hidden)$/.test(tag) || (tag === "api" && body === "private"))
      doc.isPrivate = true;
  }
  // A plain parameter is told of with its function. Only the fields of an options object are entries.
  const isOwnEntry = ({ name }: ApiOption): boolean => doc.typedef !== undefined || name.includes(".");
  const plain = doc.options.filter((option) => !isOwnEntry(option) && (option.text || option.type));
  const listed = plain.map(
    ({ name, type, text }) => `- ${name}${type ? ` (${type})` : ""}: ${text.replace(/\s+/g, " ")}`,
  );
  const [first, ...rest] = parts.filter(Boolean);
  return { ...doc, text: paragraphs(first, listed.join("\n"), ...rest), options: doc.options.filter(isOwnEntry) };
}
