// The parser's own writer drops comments beside an entry that it removes, so the text is spliced at the places that it reports.

import { isDeepStrictEqual } from "node:util";
import {
  JsonArrayNode,
  type JsonNode,
  JsonObjectNode,
  JsonParser,
  JsonTokenNode,
  type JsonValueNode,
} from "@croct/json5-parser";
import { withFencesBlanked } from "../shared/markdown/pasted.ts";
import { isRecord } from "../shared/text/saved-json.ts";

type Container = JsonObjectNode | JsonArrayNode;

/** JSON or JSON5 text that now holds `value`. What did not change keeps its comments, spelling and layout. */
export function rewritten(text: string, value: unknown): string {
  const edited = nextEdit(text, JsonParser.parse(withFencesBlanked(text)), value);
  return edited === undefined ? text : rewritten(edited, value);
}

/** The text one entry nearer to `value`, or undefined if the node holds it already. */
function nextEdit(text: string, node: JsonValueNode, value: unknown): string | undefined {
  if (isDeepStrictEqual(node.toJSON(), value)) return undefined;
  // An empty one has no layout to keep.
  const isEmpty = /^.\s*.$/.test(text.slice(startOf(node), endOf(node)));
  if (node instanceof JsonObjectNode && isRecord(value) && !isEmpty) {
    const added = Object.keys(value).find((name) => !node.has(name));
    if (added !== undefined) return appending(text, node, `${JSON.stringify(added)}: `, value[added]);
    const gone = node.properties.find(({ key }) => !Object.hasOwn(value, key.toJSON()));
    if (gone) return removing(text, node, gone);
    // Of a name that stands twice, the last counts.
    const entries = new Map(node.properties.map((entry) => [entry.key.toJSON(), entry.value]));
    return [...entries].map(([name, child]) => nextEdit(text, child, value[name])).find(Boolean);
  }
  if (node instanceof JsonArrayNode && Array.isArray(value) && !isEmpty) {
    const { elements } = node;
    const misplaced = elements.find((item, index) => !isDeepStrictEqual(item.toJSON(), value[index]));
    return misplaced ? removing(text, node, misplaced) : appending(text, node, "", value[elements.length]);
  }
  return splice(text, startOf(node), endOf(node), spelled(text, value, indentAt(text, startOf(node))));
}

function appending(text: string, container: Container, label: string, value: unknown): string {
  const { members, commas } = partsOf(container);
  const last = members.at(-1);
  const close = endOf(container) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const indent = last ? indentAt(text, startOf(last)) : indentAt(text, close) + indentUnit(text);
  // A line of its own, or a comment at the end of the last line would swallow it.
  const newline = /\r\n?|\n/.exec(text.slice(end, close))?.[0];
  const entry = newline ? newline + indent + label + spelled(text, value, indent) : ` ${label}${JSON.stringify(value)}`;
  if (!last) return splice(text, end, end, entry);
  if (commas.length === members.length) return splice(text, end, end, `${entry},`);
  return splice(splice(text, end, end, entry), endOf(last), endOf(last), ",");
}

function removing(text: string, container: Container, member: JsonNode): string {
  const { members, commas } = partsOf(container);
  const index = members.indexOf(member);
  const before = text.slice(0, startOf(member));
  const endsLine = /^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(endOf(member)));
  const start = (endsLine ? before.trimEnd() : before.replace(/(?<=\S)[ \t]+$/, "")).length;
  const comma = commas[index] ?? commas[index - 1];
  const cuts = [[start, endOf(member)], ...(comma ? [[startOf(comma), endOf(comma)]] : [])];
  return cuts.sort(([a = 0], [b = 0]) => b - a).reduce((rest, [from = 0, to = 0]) => splice(rest, from, to, ""), text);
}

function partsOf(container: Container): { members: readonly JsonNode[]; commas: JsonNode[] } {
  return {
    members: container instanceof JsonObjectNode ? container.properties : container.elements,
    commas: container.children.filter((child) => child instanceof JsonTokenNode && child.value === ","),
  };
}

/** A value in the file's own indentation and line ends. */
function spelled(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", (/\r\n/.test(text) ? "\r\n" : "\n") + indent);
}

const startOf = (node: JsonNode): number => node.location.start.index;
const endOf = (node: JsonNode): number => node.location.end.index;
const splice = (text: string, start: number, end: number, put: string): string =>
  text.slice(0, start) + put + text.slice(end);
const indentUnit = (text: string): string => /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0] ?? "";
