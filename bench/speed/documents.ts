import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as z from "zod/mini";
import { longReport, REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { body, html, startFake } from "../../shared/test/fakes/server.ts";
import { pageOf } from "../world/pages.ts";
import { GUIDES } from "../world/stories.ts";
import { type Figure, memory, ratio } from "./figure.ts";
import { BARE_NODE, type Bench, type Command, LAUNCHER, measure, newUser, runOnce } from "./measure.ts";

const PARAGRAPHS = GUIDES.flatMap(({ paragraphs }) => paragraphs);
const READINGS = [
  { label: "whole", flags: ["--max-chars", "0"], prints: ['"status":"ok"', '"next_offset":null'] },
  { label: "with --query", flags: ["--query", REPORT_FACT.question], prints: ['"status":"ok"', '"passages":[{'] },
];
const Continued = z.object({ next: z.array(z.string()) });

/** A news site's page of 130 kB around an article of this many paragraphs. The last one is the fact to find. */
export function articleOf(count: number): string {
  const paragraphs = Array.from({ length: count }, (_, n) => `Note ${n + 1}. ${PARAGRAPHS[n % PARAGRAPHS.length]}`);
  const title = "Field notes on Widget";
  return pageOf({ site: "docs", path: "/", title, daysAgo: 1, paragraphs: [...paragraphs, REPORT_FACT.answer] });
}

function extract(bench: Bench, ...args: string[]): Command {
  return { args: [LAUNCHER, "extract", ...args], env: () => newUser(bench), prints: ["87 months"] };
}

export async function pageFigures(bench: Bench): Promise<Figure[]> {
  const site = await startFake({ "GET /typical": html(articleOf(40)), "GET /long": html(articleOf(1000)) });
  const typical = extract(bench, `${site.url}/typical`);
  const reader = newUser(bench);
  const opening = { ...extract(bench, `${site.url}/long`, "--budget", "16000"), env: () => reader, prints: ["Note 1"] };
  const { next } = Continued.parse(JSON.parse((await runOnce(opening)).stdout));
  const continued = { args: [LAUNCHER, ...next], env: () => reader, prints: ["Note 200"] };
  const cost = await measure(bench, [BARE_NODE, typical, continued]);
  await site.close();
  return [
    ratio("extract of a typical page / node -e 0", cost(typical), cost(BARE_NODE), 7),
    ratio("continuing a snapshot / node -e 0", cost(continued), cost(BARE_NODE), 3.5),
  ];
}

export async function pdfFigures(bench: Bench): Promise<Figure[]> {
  const file = join(bench.scratch, "report.pdf");
  writeFileSync(file, longReport(200));
  const ours = extract(bench, "--file", file, "--query", REPORT_FACT.question);
  const program = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "pdftotext"), join(folder, "pdftotext.exe")])
    .find(existsSync);
  const poppler = program && { program, args: [file, "-"], env: () => ({}), prints: ours.prints };
  if (!poppler) console.log("  Poppler's pdftotext is not on the PATH, so that comparison is left out.");
  const cost = await measure(bench, poppler ? [ours, poppler] : [ours], bench.longRuns);
  return [
    ...(poppler ? [ratio("200-page PDF with --query / pdftotext", cost(ours), cost(poppler))] : []),
    memory("200-page PDF", cost(ours), 400),
  ];
}

export async function growthFigures(bench: Bench): Promise<Figure[]> {
  const site = await startFake({
    "GET /PDF/1": body(longReport(50), "application/pdf"),
    "GET /PDF/10": body(longReport(500), "application/pdf"),
    "GET /HTML/1": html(articleOf(2000)),
    "GET /HTML/10": html(articleOf(20_000)),
  });
  const figures: Figure[] = [];
  for (const format of ["PDF", "HTML"]) {
    for (const { label, flags, prints } of READINGS) {
      const small = { ...extract(bench, `${site.url}/${format}/1`, ...flags), prints };
      const large = { ...extract(bench, `${site.url}/${format}/10`, ...flags), prints };
      const cost = await measure(bench, [small, large], Math.ceil(bench.longRuns / 2));
      const name = `ten times the ${format}, ${label}, CPU`;
      figures.push(ratio(name, cost(large), cost(small), 12, "cpuMs"));
    }
  }
  await site.close();
  return figures;
}
