import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import type { Operation } from "../../shared/operation.ts";
import { isRecord } from "../../shared/text/saved-json.ts";

export const LIMITS_TEMPLATE = "bundle/docs/limits.template.md";

/** `{{FILE#CONSTANT.field}}` or `{{COMMAND#flag.keyword}}`, after `size` or `span` if it is no plain number. */
export const FIGURE = /\{\{(?:(size|span) )?([\w/-]+)#([\w.]+)\}\}/g;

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

/** The template, with each figure read from the constant or the flag that enforces it. */
export async function limitsPage(commands: readonly Operation[]): Promise<string> {
  let page = readFileSync(join(INSTALL_ROOT, LIMITS_TEMPLATE), "utf8").replaceAll("\r\n", "\n");
  for (const [figure, kind, owner = "", path = ""] of [...page.matchAll(FIGURE)]) {
    const names = await namesIn(owner, commands);
    const value = path.split(".").reduce((holder, name) => (isRecord(holder) ? holder[name] : undefined), names);
    if (typeof value !== "number") throw new Error(`${LIMITS_TEMPLATE}: ${figure} names no exported number`);
    page = page.replace(figure, written(value, kind));
  }
  return page;
}
