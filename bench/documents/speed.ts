import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { body, startFake } from "../../shared/test/fakes/server.ts";
import { CORPUS } from "../corpus.ts";
import { type Figure, isMissed, lineOf, memory } from "../speed/figure.ts";
import {
  type Bench,
  type Env,
  LAUNCHER,
  median,
  newUser,
  PROBE,
  readUsage,
  runOnce,
  type Usage,
} from "../speed/measure.ts";

const PROBED = ["--require", PROBE, LAUNCHER];

const filesIn = (folder: string): string[] =>
  readdirSync(resolve(CORPUS, folder)).map((name) => resolve(CORPUS, folder, name));
const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** What a run and its converter used between them, if it was started with the probe. */
async function usageOf(bench: Bench, run: (env: Env) => Promise<unknown>): Promise<Usage> {
  const user = newUser(bench);
  const report = join(user.HOME, "usage.json");
  await run({ ...user, SPEED_REPORT: report });
  return readUsage(report);
}

/** The ratio to pdftotext depends on the machine, so an earlier release can be run beside this one. */
async function baselineFigure(bench: Bench, folder: string): Promise<Figure> {
  const msOf = async (launcher: string, file: string): Promise<number> => {
    const args = [launcher, "extract", "--file", file];
    return (await runOnce({ args, env: () => newUser(bench), prints: ['"page_count":'] })).wallMs;
  };
  const [files, earlier] = [filesIn("evidence/filings/pdfs"), resolve(folder, "run.mjs")];
  for (const file of files.slice(0, 2)) await msOf(earlier, file);
  let [now, before] = [0, 0];
  for (const file of files) {
    before += await msOf(earlier, file);
    now += await msOf(LAUNCHER, file);
  }
  const detail = `${(now / 1000).toFixed(1)} s against ${(before / 1000).toFixed(1)} s`;
  return { name: `${files.length} filings / the baseline`, value: now / before, unit: "x", target: 1, detail };
}

async function filingFigures(bench: Bench): Promise<Figure[]> {
  const extract = (file: string, env: Env): ReturnType<typeof runOnce> =>
    runOnce({ args: [...PROBED, "extract", "--file", file], env: () => env, prints: ['"page_count":'] });
  const files = filesIn("evidence/filings/pdfs");
  const runs: { ours: number; poppler: number; peakMb: number }[] = [];
  // The first runs build the bundles and their code caches.
  for (const file of files.slice(0, 2)) await usageOf(bench, (user) => extract(file, user));
  for (const file of files) {
    const env = () => ({ PATH: process.env.PATH ?? "" });
    const poppler = (await runOnce({ program: "pdftotext", args: ["-q", file, "-"], env, prints: [] })).wallMs;
    let ours = Number.NaN;
    const { peakMb } = await usageOf(bench, async (user) => {
      ours = (await extract(file, user)).wallMs;
    });
    runs.push({ ours, poppler, peakMb });
  }
  const [ours, poppler] = [total(runs.map((run) => run.ours)), total(runs.map((run) => run.poppler))];
  const ratios = runs.map((run) => run.ours / run.poppler);
  const detail = `${(ours / 1000).toFixed(1)} s against ${(poppler / 1000).toFixed(1)} s; the median file ${median(ratios).toFixed(1)} x`;
  return [
    { name: `${files.length} filings / pdftotext`, value: ours / poppler, unit: "x", target: 3.8, detail },
    memory("the largest, with its converter", { peakMb: Math.max(...runs.map(({ peakMb }) => peakMb)) }, 400),
  ];
}

/** A server that reads every page, less one that reads only the first. */
async function serverFigure(bench: Bench): Promise<Figure> {
  const files = filesIn("pdf/pdfs");
  const routes = files.map((file, index) => [`GET /${index}.pdf`, body(readFileSync(file), "application/pdf")]);
  const site = await startFake(Object.fromEntries(routes));
  const cpuOf = async (count: number): Promise<number> => {
    const usage = await usageOf(bench, async (env) => {
      const client = new Client({ name: "benchmark", version: "1" });
      await client.connect(new StdioClientTransport({ command: process.execPath, args: [...PROBED, "mcp"], env }));
      let read = 0;
      for (let index = 0; index < count; index++) {
        // A few pages are pictures, and tesseract's time is not the reader's.
        const asked = { url: `${site.url}/${index}.pdf`, ocr: "off" };
        const { isError } = await client.callTool({ name: "fetch", arguments: asked });
        if (!isError) read++;
      }
      await client.close();
      assert(read > count * 0.9, "The server reads the pages");
    });
    return usage.cpuMs;
  };
  await cpuOf(1);
  const value = ((await cpuOf(files.length)) - (await cpuOf(1))) / (files.length - 1);
  await site.close();
  return { name: "CPU of a one-page PDF in the MCP server, after the first", value, unit: "ms", target: 100 };
}

export async function measureSpeed(baseline?: string): Promise<void> {
  const bench = { runs: 1, longRuns: 1, scratch: mkdtempSync(join(tmpdir(), "search-skills-documents-")) };
  try {
    const figures = [await serverFigure(bench), ...(await filingFigures(bench))];
    if (baseline) figures.push(await baselineFigure(bench, baseline));
    console.log(figures.map(lineOf).join("\n"));
    if (figures.some(isMissed)) process.exitCode = 1;
  } finally {
    rmSync(bench.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
