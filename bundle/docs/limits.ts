import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { SOURCES } from "../../search-layer/src/index.ts";
import { SERVICE_IDS, SERVICES } from "../../shared/config/services.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import type { Operation } from "../../shared/operation.ts";
import { isRecord } from "../../shared/text/saved-json.ts";

export const LIMITS_TEMPLATE = "bundle/docs/limits.template.md";

/** `{{FILE#CONSTANT.field}}` or `{{COMMAND#flag.keyword}}`, after `size`, `span` or `percent` if it is no plain number. */
export const FIGURE = /\{\{(?:(size|span|percent) )?([\w/-]+)#([\w.]+)\}\}/g;

const SIZES = { GB: 1e9, MB: 1e6, MiB: 2 ** 20, kB: 1e3, KiB: 2 ** 10, bytes: 1 };
const SPANS = { days: 86_400_000, hours: 3_600_000, min: 60_000, s: 1000, ms: 1 };

/** Exactly, in the largest unit that needs two decimals at most, and none but for megabytes. */
function inUnits(value: number, units: Record<string, number>): string {
  const fits = ([name, size]: [string, number]): boolean =>
    value >= size && value % (name === "MB" ? size / 100 : size) === 0;
  const [name, size] = Object.entries(units).find(fits) ?? ["", 1];
  return `${value / size} ${value === size ? name.replace(/(day|hour)s/, "$1") : name}`;
}

function written(value: number, kind: string | undefined): string {
  if (kind === "percent") return `${Math.round(value * 100)}%`;
  return kind ? inUnits(value, kind === "size" ? SIZES : SPANS) : value.toLocaleString("en-US");
}

/** A field's JSON Schema keywords, with those of its items and alternatives. */
function keywordsOf(schema: unknown): Record<string, unknown> {
  if (!isRecord(schema)) return {};
  return Object.assign({}, ...[schema.items, schema.anyOf].flat().map(keywordsOf), schema);
}

async function namesIn(owner: string, commands: readonly Operation[]): Promise<unknown> {
  const command = commands.find(({ name }) => name === owner);
  if (!command) return { ...(await import(pathToFileURL(join(INSTALL_ROOT, `${owner}.ts`)).href)) };
  const { properties = {} } = z.toJSONSchema(command.input, { io: "input" });
  return Object.fromEntries(Object.entries(properties).map(([field, schema]) => [field, keywordsOf(schema)]));
}

function rates(): string {
  return SERVICE_IDS.flatMap((id) => {
    const { label, rate } = SERVICES[id];
    return rate ? `${label} ${rate.requests} in ${written(rate.perMs, "span")}` : [];
  }).join("; ");
}

async function queryLengths(): Promise<string> {
  const rows = SOURCES.map(async ({ id, load }) => {
    const { characters, words, countsWidth } = (await load()).longestQuery ?? {};
    const more = words ? ` and ${words} words` : countsWidth ? ", where a Chinese one counts two" : "";
    return characters && `\`${id}\` ${characters}${more}`;
  });
  return (await Promise.all(rows)).filter(Boolean).join("; ");
}

/** The template, with each figure read from the constant or the flag that enforces it. */
export async function limitsPage(commands: readonly Operation[]): Promise<string> {
  let page = readFileSync(join(INSTALL_ROOT, LIMITS_TEMPLATE), "utf8").replaceAll("\r\n", "\n");
  for (const [figure, kind, owner = "", path = ""] of [...page.matchAll(FIGURE)]) {
    const names = await namesIn(owner, commands);
    const value = path.split(".").reduce((holder, name) => (isRecord(holder) ? holder[name] : undefined), names);
    if (typeof value !== "number") throw new Error(`${LIMITS_TEMPLATE}: ${figure} names no exported number`);
    page = page.replace(figure, written(value, kind));
  }
  return page.replace("{{rates}}", rates()).replace("{{query lengths}}", await queryLengths());
}
