// npm run bench:passages -- [--data FOLDER] [--only papers,manuals] [--method "no model"]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { against, rounded } from "../corpus.ts";
import { BLIND_SETS, scoreEvidence } from "./evidence.ts";
import { scoreManuals } from "./manuals.ts";
import { METHODS } from "./methods.ts";
import { scoreXquad, timeMethod } from "./xquad.ts";

const EVIDENCE_SETS = [...BLIND_SETS, "cross"];

const { values } = parseArgs({
  options: {
    data: { type: "string", default: "../shared/corpus" },
    only: { type: "string", default: [...EVIDENCE_SETS, "manuals", "xquad", "time"].join(",") },
    method: { type: "string" },
  },
});
const data = resolve(values.data);

const table: Record<string, Record<string, number | string>> = {};
for (const method of METHODS.filter(({ name }) => name === (values.method ?? name))) {
  const parts = values.only.split(",").filter((part) => !method.skips?.includes(part));
  const sets = EVIDENCE_SETS.filter((set) => parts.includes(set));
  const figures = {
    ...(await scoreEvidence(data, sets, method)),
    ...(parts.includes("manuals") && (await scoreManuals(data, method))),
    ...(parts.includes("xquad") && (await scoreXquad(data, method))),
    ...(parts.includes("time") && (await timeMethod(data, method))),
  };
  for (const [row, figure] of Object.entries(figures)) {
    const target = method.targets?.[row];
    const verdict = target && `${rounded(figure)} (${against(figure, target).met ? "meets" : "MISSES"} ${target})`;
    table[row] = { ...table[row], [method.name]: verdict || rounded(figure) };
  }
}
console.table(table);
