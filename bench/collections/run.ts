// npm run bench:collections -- [folders] [sites] [likeliest] [speed] [--misses] [--every N] [--files N] [--data FOLDER]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { against, DATA_OPTION, mean, rounded } from "../corpus.ts";
import { isMissed, lineOf } from "../speed/figure.ts";
import type { Bench } from "../speed/measure.ts";
import { type QuestionSet, questionSets } from "./data.ts";
import { asFolder, asSite, bareFts5, type Method } from "./quality.ts";
import { speedFigures } from "./speed.ts";

const { values, positionals } = parseArgs({
  options: {
    ...DATA_OPTION,
    misses: { type: "boolean" },
    every: { type: "string", default: "1" },
    files: { type: "string", default: "10000" },
  },
  allowPositionals: true,
});
const isAsked = (part: string): boolean => positionals.length === 0 || positionals.includes(part);

/** Where the first right document stands for each question, from 1. */
async function ranksOf(bench: Bench, { folder, questions }: QuestionSet, method: Method): Promise<number[]> {
  const sample = questions.filter((_, at) => at % Number(values.every) === 0);
  const ranks: number[] = [];
  for (const collection of new Set(sample.map((question) => question.collection))) {
    const own = sample.filter((question) => question.collection === collection);
    const answers = await method(bench, join(folder, collection), own);
    for (const [at, { query, documents }] of own.entries()) {
      const names = answers[at] ?? [];
      const rank = names.findIndex((name) => documents.includes(name)) + 1 || Number.POSITIVE_INFINITY;
      if (values.misses && rank > 3) console.log(`  ${query} (${documents}, rank ${rank}): ${names.slice(0, 3)}`);
      ranks.push(rank);
    }
  }
  return ranks;
}

function report(name: string, ranks: readonly number[], target?: number): void {
  const within = (most: number): number => rounded(mean(ranks.map((rank) => Number(rank <= most))));
  const figures = { questions: ranks.length, first: within(1), first_three: within(3) };
  console.log(name.padEnd(36), JSON.stringify({ ...figures, ...(target && against(figures.first_three, target)) }));
}

async function main(bench: Bench): Promise<void> {
  const sets = questionSets(bench.scratch);
  const ways = [["FTS5 alone", bareFts5, undefined] as const, ["extract --file", asFolder, 0.9] as const];
  for (const [label, method, target] of isAsked("folders") ? ways : []) {
    const all: number[] = [];
    for (const set of sets) {
      const ranks = await ranksOf(bench, set, method);
      report(`${set.name}, ${label}`, ranks);
      all.push(...ranks);
    }
    report(`all, ${label}`, all, target);
  }
  for (const set of sets.filter(({ name }) => name === "aws")) {
    if (isAsked("sites")) report("aws as a site, map --whole", await ranksOf(bench, set, asSite(true)), 0.85);
    if (isAsked("likeliest")) report("aws as a site, map", await ranksOf(bench, set, asSite(false)));
  }
  for (const figure of isAsked("speed") ? await speedFigures(bench, sets, Number(values.files)) : []) {
    console.log(lineOf(figure));
    if (isMissed(figure)) process.exitCode = 1;
  }
}

const scratch = mkdtempSync(join(tmpdir(), "search-skills-bench-"));
main({ runs: 3, longRuns: 1, scratch }).finally(() => rmSync(scratch, { recursive: true, force: true }));
