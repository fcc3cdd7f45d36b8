import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import type * as z from "zod/mini";

/** Every benchmark takes `--data FOLDER`. The data has licences of its own, so it lives outside the checkout. */
export const DATA_OPTION = { data: { type: "string", default: "../shared/corpus" } } as const;
export const CORPUS = resolve(`${parseArgs({ options: DATA_OPTION, strict: false }).values.data}`);

/** The records of a JSON or JSON Lines file of the corpus, gzipped or not. */
export function readCorpus<Schema extends z.ZodMiniType>(name: string, schema: Schema): z.output<Schema>[] {
  const path = resolve(CORPUS, name);
  if (!existsSync(path)) throw new Error(`${path} is missing. bench/README.md describes the data that belongs there.`);
  const bytes = readFileSync(path);
  const text = (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString("utf8");
  const records = name.includes(".jsonl") ? text.split("\n").filter((line) => line.trim() !== "") : [text];
  return records.map((record) => schema.parse(JSON.parse(record)));
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** A figure beside its target. A miss makes the benchmark exit 1. */
export function against(figure: number, target: number): { target: number; met: boolean } {
  const met = figure >= target;
  if (!met) process.exitCode = 1;
  return { target, met };
}

export const rounded = (figure: number): number => Number(figure.toFixed(3));
