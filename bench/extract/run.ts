import { parseArgs } from "node:util";
import { parseDocument } from "htmlparser2";
import { askArticleExtractor } from "../../content-extract/src/formats/html/article-extractor.ts";
import type { HtmlPage } from "../../content-extract/src/formats/html/engine.ts";
import { extractHtml } from "../../content-extract/src/formats/html/page.ts";
import { DATA_OPTION } from "../corpus.ts";
import { readAsCommand, withUnseenModels } from "./command.ts";
import { type CorpusPage, f1Of, loadCorpus, meanF1, type Outputs, SET_NAMES } from "./corpus.ts";
import { crossValidate } from "./cross-validate.ts";
import { measureGrowth } from "./growth.ts";
import { type Extractor, PEERS } from "./peers.ts";
import { keptStructure, type Structure, structureOf } from "./structure.ts";

const TIMED_EVERY = 6;
const UNSURE_BELOW = [0.4, 0.5, 0.6];

function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string => (typeof value === "number" ? value.toFixed(3) : value);
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}

async function extractAll(pages: CorpusPage[], extract: Extractor): Promise<Outputs> {
  const outputs = new Map<CorpusPage, string>();
  for (const page of pages) {
    try {
      outputs.set(page, await extract(page));
    } catch (error) {
      console.error(`Counted as empty: ${page.set}/${page.id} (${String(error).slice(0, 80)})`);
    }
  }
  return outputs;
}

function printScores(corpus: CorpusPage[], runs: Map<string, Outputs>): void {
  const types = [...new Set(corpus.filter((page) => page.set === "wcxb").map((page) => page.type))].sort();
  const rows = [...runs].map(([name, outputs]) => {
    const bySet = SET_NAMES.map((set) => corpus.filter((page) => page.set === set));
    const byType = types.map((type) => corpus.filter((page) => page.set === "wcxb" && page.type === type));
    return [name, ...[...bySet, ...byType].map((pages) => f1Of(pages, outputs))];
  });
  printTable("F1 by set, and by type within wcxb", ["extractor", ...SET_NAMES, ...types], rows);
}

function printStructure(corpus: CorpusPage[], runs: Map<string, Outputs>): void {
  const pages = corpus.filter((page) => page.type === "documentation");
  const wanted = new Map(pages.map((page) => [page, structureOf(page)]));
  const rows = [...runs].map(([name, outputs]) => {
    const kept = [...wanted].map(([page, structure]) => keptStructure(structure, outputs.get(page) ?? ""));
    const tally = (part: keyof Structure): string =>
      [kept, [...wanted.values()]].map((all) => all.flatMap((structure) => structure[part]).length).join(" of ");
    return [name, tally("codeBlocks"), tally("bareCodeBlocks"), tally("tableRows"), tally("asciiTableRows")];
  });
  const header = ["extractor", "code blocks, as in the source", "without gutters, in ASCII", "tables", "in ASCII"];
  printTable("Kept whole on documentation pages", header, rows);
}

async function printSecondOpinion(
  corpus: CorpusPage[],
  results: Map<CorpusPage, HtmlPage>,
  own: Outputs,
): Promise<void> {
  const unsure = (limit: number): CorpusPage[] => corpus.filter((p) => (results.get(p)?.confidence ?? 0) < limit);
  const second = await extractAll(unsure(Math.max(...UNSURE_BELOW)), ({ html, url }) =>
    askArticleExtractor(html, { url }),
  );
  const rows = UNSURE_BELOW.map((limit) => {
    const pages = unsure(limit).filter((page) => second.get(page));
    return [`${limit}`, `${pages.length}`, ...[own, second].map((outputs) => meanF1(pages, outputs))];
  });
  const header = ["confidence below", "pages", "ours", "article-extractor"];
  printTable("Mean F1 where we are unsure and article-extractor has an answer", header, rows);
}

async function cpuMsPerPage(pages: CorpusPage[], extract: Extractor): Promise<number> {
  const start = process.cpuUsage();
  await extractAll(pages, extract);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / pages.length;
}

async function printSpeed(corpus: CorpusPage[], peers: Record<string, Extractor>): Promise<void> {
  const pages = corpus.filter((_, at) => at % TIMED_EVERY === 0);
  const timed: Record<string, Extractor> = {
    "bare parsing (htmlparser2)": ({ html }) => parseDocument(html).type,
    ours: async ({ html, url }) => (await extractHtml(html, { url })).markdown,
    ...peers,
  };
  const rows: string[][] = [];
  let floor: number[] | undefined;
  for (const [name, extract] of Object.entries(timed)) {
    // The first pass includes the time that V8 takes to compile the extractor.
    const passes = [await cpuMsPerPage(pages, extract), await cpuMsPerPage(pages, extract)];
    floor ??= passes;
    rows.push([name, ...passes.flatMap((ms, at) => [ms.toFixed(1), (ms / (floor?.[at] ?? ms)).toFixed(1)])]);
  }
  const header = ["extractor", "first pass, ms a page", "times bare parsing", "second pass", "times bare parsing"];
  printTable(`CPU time on ${pages.length} pages`, header, rows);
}

const { values } = parseArgs({
  options: {
    ...DATA_OPTION,
    "skip-peers": { type: "boolean" },
    "speed-only": { type: "boolean" },
    models: { type: "string" },
  },
});
const peers = values["skip-peers"] ? {} : PEERS;
const corpus = loadCorpus();
await printSpeed(corpus, peers);
if (!values["speed-only"]) {
  const results = crossValidate(corpus, values.models);
  const own: Outputs = new Map([...results].map(([page, { markdown }]) => [page, markdown]));
  const command = await readAsCommand(corpus);
  console.log(`\nThe command refuses ${corpus.length - command.size} of ${corpus.length} pages.`);
  const runs = new Map([
    ["extract, cross-validated", await withUnseenModels(command, own)],
    ["its engine alone, cross-validated", own],
    ["extract, whose model has seen the pages", command],
  ]);
  for (const [name, extract] of Object.entries(peers)) {
    console.error(`Running ${name}`);
    runs.set(name, await extractAll(corpus, extract));
  }
  printScores(corpus, runs);
  printStructure(corpus, runs);
  await printSecondOpinion(corpus, results, own);
}
printTable("CPU ms on awkward pages", ["shape", "250 KB", "1 MB", "ratio"], await measureGrowth());
