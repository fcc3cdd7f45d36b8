import { type Element, findAll, textOf } from "./tree.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for malformed JSON, which pages often carry and which only costs us that one hint. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** The things that a page describes in JSON-LD. */
export function readLinkedData(parsed: Element): JsonObject[] {
  return findAll(parsed, (node) => node.tag === "script" && node.attrs.type === "application/ld+json")
    .flatMap((script) => listOf(parseJson(textOf(script).replace(/[\n\r\t]/g, " "))))
    .filter(isObject)
    .flatMap((thing) => [thing, ...listOf(thing["@graph"]), thing.mainEntity])
    .filter(isObject);
}

export function typeOf(thing: JsonObject): string {
  return listOf(thing["@type"])
    .filter((type) => typeof type === "string")
    .join(" ");
}
