import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { against, CORPUS } from "../corpus.ts";
import { extractFile } from "./readers.ts";

const SETS = ["tables", "formulas", "icdar"];
const Figures = z.record(z.string(), z.number());
/** Of the pages whose tables are read well. */
const MOST_DOUBTED = 0.35;

/** Papers' tables and formulas, and ICDAR's reports, by the scorer that comes with them. It needs Python and pylatexenc. */
export async function scoreHardPages(targets: Record<string, number>): Promise<void> {
  const folder = resolve(CORPUS, "pdf-hard");
  const lines: string[] = [];
  for (const set of SETS) {
    for (const name of readdirSync(join(folder, set)).filter((one) => one.endsWith(".pdf"))) {
      const { markdown, doubts = [] } = await extractFile(join(folder, set, name));
      const id = `${set}/${name.slice(0, -".pdf".length)}`;
      lines.push(JSON.stringify({ id, markdown: markdown ?? "", doubted: doubts.length > 0 }));
    }
  }
  const scratch = mkdtempSync(join(tmpdir(), "search-skills-hard-pages-"));
  try {
    const predictions = join(scratch, "predictions.jsonl");
    writeFileSync(predictions, lines.join("\n"));
    const printed = execFileSync("python3", [join(folder, "score.py"), folder, predictions], { encoding: "utf8" });
    const figures = Figures.parse(JSON.parse(printed));
    console.table(figures);
    const report = (measure: string, target: number, sign: number): void => {
      const { met } = against(sign * (figures[measure] ?? Number.NaN), sign * target);
      console.log(`  ${measure} ${figures[measure]}: ${met ? "met" : "MISSED"} (${target})`);
    };
    for (const [measure, target] of Object.entries(targets)) report(measure, target, 1);
    report("good and doubted", MOST_DOUBTED, -1);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
