// npm run bench:docs -- [answers] [versions] [speed] [--folder DIR] [--part NAME] [--misses]
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod/mini";
import { table } from "../../shared/markdown/write.ts";
import { type Bench, type Command, LAUNCHER, measure, newUser, runOnce } from "../speed/measure.ts";
import { installAll, installNpm, installPypi, readmeOf } from "./project.ts";

const BUDGET = ["--format", "markdown", "--budget", "6000"];

const Question = z.object({
  package: z.string(),
  part: z.string(),
  question: z.string(),
  answers: z.array(z.string()),
});
type Question = z.infer<typeof Question>;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { folder: { type: "string" }, part: { type: "string" }, misses: { type: "boolean" } },
});
const bench: Bench = { runs: 7, longRuns: 1, scratch: mkdtempSync(join(tmpdir(), "bench-docs-")) };
const folder = values.folder ?? join(tmpdir(), "search-skills-bench-docs");
const project = installAll(join(folder, "project"));
const user = newUser(bench);

const command = (args: string[], prints: string[] = []): Command => ({
  args: [LAUNCHER, ...args, ...BUDGET],
  env: () => user,
  prints,
});
const docs = (spec: string, question: string, where = project): Command =>
  command(["docs", spec, "--query", question, "--project", where]);
const readme = (spec: string, question: string): Command =>
  command(["extract", "--file", readmeOf(project, spec), "--query", question]);

/** A name that is also an English word counts only where it is written as code or as a title. A file's name never does. */
function isNamed(output: string, name: string): boolean {
  const evidence = output.replace(/^(?:Source|Note|More|Nowhere|No match).*/gm, "");
  const asCode = new RegExp(`(?:[.\`]|› |under ")${name}(?![\\w-])|\\b${name}(?:[(=\`]|\\??: )`);
  return (/^[A-Z]?[a-z]+$/.test(name) ? asCode : new RegExp(`\\b${name}\\b`)).test(evidence);
}

async function answers(): Promise<string> {
  const lines = readFileSync(join(import.meta.dirname, "questions.jsonl"), "utf8")
    .trim()
    .split("\n");
  const questions = lines
    .map((line) => Question.parse(JSON.parse(line)))
    .filter(({ part }) => part === (values.part ?? part));
  const outcomes: (Question & { byDocs: boolean; byPassage: boolean; byReadme: boolean })[] = [];
  for (const one of questions) {
    const printed = async (ask: typeof readme): Promise<string> =>
      (await runOnce(ask(one.package, one.question))).stdout;
    const names = (output = ""): boolean => one.answers.some((name) => isNamed(output, name));
    const [ours, theirs] = await Promise.all([printed(docs), values.misses ? "" : printed(readme)]);
    const byDocs = names(ours);
    if (values.misses && !byDocs) console.error(`${one.package}: ${one.question} → ${one.answers.join(", ")}`);
    outcomes.push({ ...one, byDocs, byPassage: names(ours.split("\nOther names")[0]), byReadme: names(theirs) });
  }
  const rowOf = (label: string): string[] => {
    const some = outcomes.filter((one) => ["all", one.part, one.package].includes(label));
    const share = (by: "byDocs" | "byPassage" | "byReadme"): string =>
      (some.filter((one) => one[by]).length / some.length).toFixed(2);
    return [label, `${some.length}`, share("byDocs"), share("byPassage"), values.misses ? "" : share("byReadme")];
  };
  const labels = new Set([...questions.map((one) => one.package), ...questions.map(({ part }) => part), "all"]);
  return table([["Questions", "Number", "docs", "In a passage", "README through extract"], ...[...labels].map(rowOf)]);
}

/** Each version must name its own answer, and the older must not know the newer's. */
async function versions(): Promise<string> {
  const rows = [["Package", "Question", "Version", "Names"]];
  const older = installPypi(installNpm(join(folder, "older"), { "date-fns": "1.30.1" }), ["pydantic==1.10.22"]);
  for (const [spec, question, before, now] of [
    ["pypi:pydantic", "convert a model to a dictionary", "dict", "model_dump"],
    ["pypi:pydantic", "copy a model and change some fields", "copy", "model_copy"],
    ["npm:date-fns", "distance between a date and now in words", "distanceInWordsToNow", "formatDistanceToNow"],
  ] as const) {
    for (const where of [older, project]) {
      const { stdout } = await runOnce(docs(spec, question, where));
      rows.push([
        spec,
        question,
        stdout.split(" ")[1] ?? "",
        [before, now].filter((name) => isNamed(stdout, name)).join(", "),
      ]);
    }
  }
  return table(rows);
}

async function speed(): Promise<string> {
  const plain = readme("npm:axios", "stop following redirects");
  const rows = [["Package", "First, s", "First, MB", "Repeated, ms", "extract, ms", "Ratio", "Ratio of CPU time"]];
  for (const [spec, question, name] of [
    ["pypi:pandas", "skip lines with too many fields", "on_bad_lines"],
    ["npm:date-fns", "check whether two date ranges overlap", "areIntervalsOverlapping"],
  ] as const) {
    const again = { ...docs(spec, question), prints: [name] };
    const first = { ...again, env: () => newUser(bench) };
    const cold = (await measure(bench, [first], bench.longRuns))(first);
    const costOf = await measure(bench, [again, plain]);
    const [ours, theirs] = [costOf(again), costOf(plain)];
    const times = [cold.peakMb, ours.wallMs, theirs.wallMs].map((figure) => figure.toFixed(0));
    const ratios = [ours.wallMs / theirs.wallMs, ours.cpuMs / theirs.cpuMs].map((ratio) => ratio.toFixed(2));
    rows.push([spec, (cold.wallMs / 1000).toFixed(1), ...times, ...ratios]);
  }
  return table(rows);
}

try {
  for (const [name, part] of Object.entries({ answers, versions, speed }))
    if (positionals.length === 0 || positionals.includes(name)) console.log(`${await part()}\n`);
} finally {
  rmSync(bench.scratch, { recursive: true, force: true });
}
