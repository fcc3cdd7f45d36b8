// npm run bench:passages -- [--data FOLDER] [--apache FOLDER] [--only papers,manuals] [--method "no model"] [--every N] [--keep FOLDER]
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { against, DATA_OPTION, rounded } from "../corpus.ts";
import { commandIn } from "./command.ts";
import { BLIND_SETS, scoreEvidence } from "./evidence.ts";
import { scoreManuals } from "./manuals.ts";
import { METHODS, type Method } from "./methods.ts";
import { scoreSettings } from "./settings.ts";
import { scoreXquad, timeMethod } from "./xquad.ts";

const EVIDENCE_SETS = [...BLIND_SETS, "cross"];

const { values } = parseArgs({
  options: {
    ...DATA_OPTION,
    /** The `mod` folder of Apache's English manual, where Debian's apache2-doc puts it. */
    apache: { type: "string", default: "/usr/share/doc/apache2-doc/manual/en/mod" },
    only: { type: "string", default: [...EVIDENCE_SETS, "manuals", "settings", "xquad", "time"].join(",") },
    method: { type: "string" },
    /** Asks only every Nth question. */
    every: { type: "string", default: "1" },
    /** Keeps the snapshots there, so that a later run converts nothing. */
    keep: { type: "string" },
  },
});
const [data, every] = [resolve(values.data), Number(values.every)];
if (values.only.includes("settings") && !existsSync(values.apache))
  throw new Error(`${values.apache} is missing. Install apache2-doc, or name its mod folder with --apache.`);
const home = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "bench-passages-"));
mkdirSync(home, { recursive: true });

function verdictOn(row: string, figure: number, { targets = {}, limits = {} }: Method): number | string {
  const [least, most] = [targets[row], limits[row]];
  if (least === undefined && most === undefined) return rounded(figure);
  const { met } = least === undefined ? against(-figure, -(most ?? 0)) : against(figure, least);
  return `${rounded(figure)} (${met ? "meets" : "MISSES"} ${least ?? most})`;
}

const table: Record<string, Record<string, number | string>> = {};
try {
  for (const method of METHODS.filter(({ name }) => name === (values.method ?? name))) {
    const parts = values.only.split(",").filter((part) => !method.skips?.includes(part));
    const sets = EVIDENCE_SETS.filter((set) => parts.includes(set));
    const run = { data, every, method, command: commandIn(home, method.settings) };
    const { select } = method;
    const figures = {
      ...(await scoreEvidence(run, sets)),
      ...(parts.includes("manuals") && (await scoreManuals(run))),
      ...(parts.includes("settings") && (await scoreSettings(values.apache, run.command, every))),
      ...(parts.includes("xquad") && select && scoreXquad(data, select)),
      ...(parts.includes("time") && select && timeMethod(data, select)),
    };
    for (const [row, figure] of Object.entries(figures))
      table[row] = { ...table[row], [method.name]: verdictOn(row, figure, method) };
  }
} finally {
  if (!values.keep) rmSync(home, { recursive: true, force: true });
}
console.table(table);
