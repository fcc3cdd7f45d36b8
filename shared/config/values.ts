import { Failure } from "../failure.ts";
import type { SettingValue } from "./layers.ts";

const PLACEHOLDER =
  /^(?:<.*>|\$\{.*\}|\{\{.*\}\}|(?:[a-z]+[-_])?(?:x{3,}|\.{3}|\*{3,})|(?:[a-z]+[-_])?your[-_].*|your(?:api)?(?:key|token)|.*[-_]here|change-?me|replace[-_]?me|placeholder|todo|none|null|undefined)$/i;

function unquote(text: string): string {
  return text.replace(/^[\s"'`“”‘’\u200b-\u200d]+|[\s"'`“”‘’\u200b-\u200d]{1,16}$/g, "");
}

/** The items of a JSON array, or of a list parted by commas or lines. */
export function listOf(value: string): string[] {
  const items = value.replace(/^\[(.*)\]$/s, "$1").split(/[,，;\n]/);
  return items.map((item) => unquote(item.replace(/\\[rn"]/g, ""))).filter(Boolean);
}

/** The usable keys in a setting, as people paste them. What is no key is reported without being shown. */
export function keysOf({ value, origin }: SettingValue, warnings: string[]): string[] {
  if (/^(?:true|false)$/.test(value)) return [];
  const pasted = listOf(value).map((key) => unquote(key.replace(/^bearer\s+/i, "")));
  return pasted.filter((key) => {
    if (PLACEHOLDER.test(key)) warnings.push(`${origin} is a placeholder, not a key; it is ignored`);
    else if (!/^[!-z|~]+$/.test(key))
      warnings.push(`${origin} holds spaces or characters that no key has; it is ignored`);
    else return true;
    return false;
  });
}

export function booleanOf({ value, origin }: SettingValue): boolean {
  if (/^(?:1|true|yes|on)$/i.test(value)) return true;
  if (/^(?:0|false|no|off)$/i.test(value)) return false;
  throw new Failure("config", `${origin} must be true or false`);
}

export function positiveNumberOf({ value, origin }: SettingValue): number {
  const number = Number(value);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new Failure("config", `${origin} must be a number above zero`);
}

/** A base URL with no trailing slash. */
export function baseUrlOf({ value, origin }: SettingValue): string {
  const text = unquote(value);
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).href.replace(/\/$/, "");
  throw new Failure("config", `${origin} must be a URL that starts with https:// or http://`);
}
