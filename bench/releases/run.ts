// npm run bench:releases -- [--folder DIR] [--part tuning] [--budget 8000] [--launcher OTHER/run.mjs] [--misses]
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod/mini";
import { table } from "../../shared/markdown/write.ts";
import { github } from "../../shared/test/fakes/github.ts";
import { startFake } from "../../shared/test/fakes/server.ts";
import { LAUNCHER, newUser, runOnce } from "../speed/measure.ts";
import { fileOfPackage } from "./changelogs.ts";

const TARGET = 0.95;

const Upgrade = z.object({
  package: z.string(),
  part: z.string(),
  file: z.string(),
  from: z.string(),
  /** Of each breaking change, some words that tell it from the rest. */
  breaks: z.array(z.string()),
});

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { folder: text, part: text, budget: text, launcher: text, misses: { type: "boolean" } },
});

/** Marks, links' addresses and line breaks may be written otherwise in the answer. */
const lettersOf = (markdown: string): string =>
  markdown
    .replace(/\]\([^)]*\)|:\w+:(?=`)/g, "")
    .replace(/[^\p{L}\d]/gu, "")
    .toLowerCase();

async function measure(scratch: string): Promise<boolean> {
  const upgrades = readFileSync(join(import.meta.dirname, "breaks.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line, index) => ({ ...Upgrade.parse(JSON.parse(line)), repo: `bench/project${index}` }))
    .filter(({ part }) => part === (values.part ?? part));
  const folder = values.folder ?? join(tmpdir(), "search-skills-bench-releases");
  const repositories = upgrades.map(({ package: spec, file, repo, breaks }) => {
    const changelog = fileOfPackage(spec, file, folder);
    const letters = lettersOf(changelog);
    const stray = breaks.find((one) => !letters.includes(lettersOf(one)));
    if (stray) throw new Error(`The changelog of ${spec} does not say: ${stray}`);
    return { repo, files: { [file]: changelog } };
  });
  const server = await startFake(github({ issues: [], repositories }));
  const user = newUser({ runs: 1, longRuns: 1, scratch }, { GITHUB_API_URL: server.url });
  const outcomes: { labels: string[]; breaks: number; shown: number; isCut: boolean }[] = [];
  try {
    for (const { package: spec, part, repo, from, breaks } of upgrades) {
      const flags = ["--from", from, "--format", "markdown", ...(values.budget ? ["--budget", values.budget] : [])];
      const args = [values.launcher ?? LAUNCHER, "releases", repo, ...flags];
      const { stdout } = await runOnce({ args, env: () => user, prints: [] });
      const missed = breaks.filter((one) => !lettersOf(stdout).includes(lettersOf(one)));
      if (values.misses) for (const one of missed) console.error(`${spec}: ${one}`);
      const isCut = /^Next: /m.test(stdout);
      outcomes.push({
        labels: [spec, part, "all"],
        breaks: breaks.length,
        shown: breaks.length - missed.length,
        isCut,
      });
    }
  } finally {
    await server.close();
  }
  const labels = new Set([0, 1, 2].flatMap((level) => outcomes.flatMap(({ labels }) => labels[level] ?? [])));
  const totals = [...labels].map((label) => {
    const some = outcomes.filter(({ labels }) => labels.includes(label));
    const sum = (field: "breaks" | "shown" | "isCut"): number => some.reduce((all, one) => all + Number(one[field]), 0);
    return { label, breaks: sum("breaks"), shown: sum("shown"), cut: sum("isCut") };
  });
  const rows = totals.map(({ label, breaks, shown, cut }) =>
    [label, breaks, shown, (shown / breaks).toFixed(3), cut].map(String),
  );
  console.log(table([["Changelog", "Breaks", "In the first answer", "Share", "Answers that go on"], ...rows]));
  return totals.every(({ label, breaks, shown }) => label.includes(":") || shown / breaks >= TARGET);
}

const scratch = mkdtempSync(join(tmpdir(), "bench-releases-"));
try {
  const isMet = await measure(scratch);
  if (!isMet && !values.budget) {
    console.log(`\nBelow the target of ${TARGET}.`);
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
