// `npm run bench:speed -- [SECTION ...] [--runs N]` measures the real commands against fakes on loopback.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { growthFigures, pageFigures, pdfFigures } from "./documents.ts";
import { type Figure, isMissed, lineOf } from "./figure.ts";
import { heavyFigures } from "./heavy.ts";
import { soakFigures, warmCallFigures } from "./mcp.ts";
import type { Bench } from "./measure.ts";
import { draftFigures, pingFigures } from "./responsive.ts";
import { fanOutFigures, helpFigures, mergeFigures, searchFigures, slowExaFigures } from "./search.ts";
import { sitemapFigures } from "./sitemap.ts";
import { stateFigures } from "./state.ts";
import { tableFigures } from "./tables.ts";
import { threadFigures } from "./threads.ts";

const SECTIONS: Record<string, (bench: Bench) => Promise<Figure[]>> = {
  help: helpFigures,
  search: searchFigures,
  "fan-out": fanOutFigures,
  "slow-exa": slowExaFigures,
  merge: mergeFigures,
  page: pageFigures,
  pdf: pdfFigures,
  growth: growthFigures,
  heavy: heavyFigures,
  tables: tableFigures,
  thread: threadFigures,
  sitemap: sitemapFigures,
  state: stateFigures,
  mcp: warmCallFigures,
  ping: pingFigures,
  draft: draftFigures,
  soak: soakFigures,
};

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "21" } },
  allowPositionals: true,
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1 || positionals.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error(`Usage: npm run bench:speed -- [SECTION ...] [--runs N]\nSections: ${Object.keys(SECTIONS).join(" ")}`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "search-skills-speed-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
const bench: Bench = { runs, longRuns: Math.ceil(runs / 7), scratch };
const machine = `${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${machine}. Medians; --runs ${runs}.`);
for (const [name, figuresOf] of Object.entries(SECTIONS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n${name}`);
  const figures = await figuresOf(bench);
  console.log(figures.map(lineOf).join("\n"));
  if (figures.some(isMissed)) process.exitCode = 1;
}
