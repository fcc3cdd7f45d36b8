import { isDeepStrictEqual } from "node:util";
import { Failure } from "../shared/failure.ts";
import { isRecord, parseSavedJson } from "../shared/text/saved-json.ts";

export type Settings = Record<string, unknown>;

export interface SettingsDocument {
  settings: Settings;
  /** The same text with only the changed entries rewritten. */
  rewrite(changed: Settings): Promise<string>;
}

/**
 * Reads JSON with comments, or the JSON5 that OpenClaw allows. Empty text reads as an empty object.
 * The JSON5 parser cannot serve for both: when it takes an item out of a list, it drops the comments on the others.
 */
export async function parseDocument(text: string, path: string): Promise<SettingsDocument> {
  if (!text.trim()) return { settings: {}, rewrite: async (changed) => `${JSON.stringify(changed, null, 2)}\n` };
  let settings: unknown;
  try {
    settings = await parseSavedJson(text, path, "config");
  } catch (fault) {
    // The JSON5 parser's errors may quote a key; the first fault names only the place.
    return parseJson5(text, path).catch(() => Promise.reject(fault));
  }
  const before = asSettings(settings, path);
  return { settings: before, rewrite: (changed) => rewriteJson(text, before, changed) };
}

function asSettings(value: unknown, path: string): Settings {
  if (isRecord(value)) return value;
  throw new Failure("config", `${path} must hold one JSON object`);
}

interface Difference {
  path: string[];
  before: unknown;
  after: unknown;
}

function differences(before: unknown, after: unknown, path: string[]): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) return [{ path, before, after }];
  const names = new Set([...Object.keys(after), ...Object.keys(before)]);
  return [...names].flatMap((name) => differences(before[name], after[name], [...path, name]));
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
}

/** Whether `after` is what is left of `before`, in its order, and then the new items. */
function keepsOrder(before: readonly string[], after: readonly string[]): boolean {
  const kept = before.filter((item) => after.includes(item));
  return isDeepStrictEqual(after, [...kept, ...after.filter((item) => !before.includes(item))]);
}

async function rewriteJson(text: string, before: Settings, after: Settings): Promise<string> {
  const [{ applyEdits, modify }, { editList }] = await Promise.all([
    import("jsonc-parser"),
    import("./settings-list.ts"),
  ]);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return differences(before, after, []).reduce(
    (edited, { path, before: old, after: value }) =>
      isTextList(old) && isTextList(value) && keepsOrder(old, value)
        ? editList(edited, path, old, value)
        : applyEdits(edited, modify(edited, path, value, { formattingOptions })),
    text,
  );
}

async function parseJson5(text: string, path: string): Promise<SettingsDocument> {
  const { JsonLexer, JsonParser } = await import("@croct/json5-parser");
  // When it removes an entry, the library indents the last brace and loses what follows, so that part is kept aside.
  const brace = JsonLexer.tokenize(text).findLast(({ value }) => value === "}")?.location.start.index ?? 0;
  const tail = text.slice(text.slice(0, brace).trimEnd().length);
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
  return {
    settings: asSettings(plain(JsonParser.parse(text).toJSON()), path),
    rewrite: async (changed) =>
      JsonParser.parse(`${text.slice(0, brace)}}`)
        .update(plain(changed))
        .toString()
        .slice(0, -1)
        .trimEnd() + tail,
  };
}
