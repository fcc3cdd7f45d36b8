import { readFileSync, type Stats, statSync } from "node:fs";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { decode } from "../text/decode.ts";
import { isRecord, parseSavedJson } from "../text/saved-json.ts";
import { closest } from "../text/suggest.ts";
import { SERVICE_IDS } from "./services.ts";
import { SETTINGS } from "./settings.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** What a JSON settings file holds. */
export type Settings = Record<string, unknown>;

/** A setting's value, and where it came from, for messages and for doctor. */
export interface SettingValue {
  value: string;
  origin: string;
}

/** One setting, by its environment variables and by its places in search.json. */
export interface Lookup {
  env: readonly string[];
  paths: readonly (readonly string[])[];
}

/** One place that settings come from. It returns every value that it holds for a setting, the preferred first. */
export type Layer = (lookup: Lookup) => SettingValue[];

/** The `version` of search.json that this release writes. A file with none is version 1. */
export const CREDENTIALS_VERSION = 1;
export const MAX_FILE_BYTES = 1_000_000;

/** `apiKey`, `api_key` and `API-KEY` are one name. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

export function envLayer(env: Env, file?: string): Layer {
  return (lookup) =>
    lookup.env.flatMap((name) => {
      const value = env[name]?.trim();
      return value ? [{ value, origin: file ? `${name} in ${file}` : name }] : [];
    });
}

/** Undefined also for a file that may not be looked at; reading it reports why. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The file's text, or undefined if there is no such file. */
export function readSettingsFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.size > MAX_FILE_BYTES) throw new Error("it is larger than 1 MB");
    const bytes = readFileSync(path);
    // Version 1 of search.json may be UTF-16 with no byte order mark. It starts with an ASCII character.
    return decode(bytes, "", bytes[0] === 0 ? "utf-16be" : bytes[1] === 0 ? "utf-16le" : undefined).text;
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw new Failure("config", `Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** search.json, or a host's settings. Blank text is an empty object. */
export async function parseSettings(text: string, path: string): Promise<Settings> {
  const settings = text.trim() ? await parseSavedJson(text, path, "config") : {};
  if (isRecord(settings)) return settings;
  throw new Failure("config", `${path} must hold one object, in { and }`);
}

export async function envFileLayer(path: string): Promise<Layer | undefined> {
  const text = readSettingsFile(path);
  if (text === undefined) return undefined;
  const { parse } = await import("dotenv");
  return envLayer(parse(text), path);
}

export async function credentialsLayer(path: string, warnings: string[]): Promise<Layer | undefined> {
  const text = readSettingsFile(path);
  if (!text?.trim()) return undefined;
  const file = await parseSettings(text, path);
  if (typeof file.version === "number" && file.version > CREDENTIALS_VERSION) {
    warnings.push(`${path} has version ${file.version}, from a newer release; settings unknown here are ignored`);
  }
  warnOfMisspellings(file, path, warnings);
  // People also paste environment variables into the file.
  return ({ env, paths }) =>
    [...paths, ...env.map((name) => [name])].flatMap((names) => valuesAt(file, names, path, []));
}

function valuesAt(node: unknown, names: readonly string[], file: string, trail: string[]): SettingValue[] {
  const [name, ...rest] = names;
  if (name !== undefined) {
    if (!isRecord(node)) return [];
    const spellings = Object.keys(node).filter((key) => foldName(key) === foldName(name));
    return spellings.flatMap((key) => valuesAt(node[key], rest, file, [...trail, key]));
  }
  if (node === null || isRecord(node)) return [];
  const value = Array.isArray(node) ? JSON.stringify(node) : String(node).trim();
  return value && value !== "[]" ? [{ value, origin: `${trail.join(".")} in ${file}` }] : [];
}

/** Other tools share the file, so an unknown name is only worth a word when it is nearly one of ours. */
function warnOfMisspellings(file: Record<string, unknown>, path: string, warnings: string[]): void {
  const known = [...SERVICE_IDS, ...Object.keys(SETTINGS)];
  const folded = new Set(known.map(foldName));
  for (const [name, entry] of Object.entries(file)) {
    const isKnown = folded.has(foldName(name));
    const meant = isKnown ? undefined : closest(name, known);
    if (meant) warnings.push(`"${name}" in ${path} is not a setting; did you mean "${meant}"?`);
    if (!isKnown || !isRecord(entry)) continue;
    for (const field of Object.keys(entry)) {
      const near = closest(foldName(field), ["apiKey", "apiKeys", "apiUrl", "enabled", "model"]);
      if (near && foldName(near) !== foldName(field)) {
        warnings.push(`"${name}.${field}" in ${path} is not a setting; did you mean "${near}"?`);
      }
    }
  }
}
