import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod/mini";
import { extract } from "../../content-extract/src/index.ts";
import { runCli } from "../../shared/cli/run-cli.ts";
import { mean, readCorpus } from "../corpus.ts";
import type { Figures, Method } from "./methods.ts";

const BUDGET = 3000;

const Question = z.object({
  page: z.string(),
  query: z.string(),
  rewordings: z.array(z.string()),
  evidence: z.array(z.string()),
  owner: z.nullable(z.string()),
});
type Question = z.infer<typeof Question>;
const Whole = z.object({ document_id: z.string(), markdown: z.string() });

const LINK_TARGET = /\]\((?:\\.|[^()\\\n]|\((?:\\.|[^()\\\n])*\))*\)/g;
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const withoutMarkup = (text: string): string => text.replace(/[\\`*]/g, "").replace(/\s+/g, " ");

/** An owner keeps its punctuation, and its case if it has a capital: otherwise any "l" would pass for `-L`. */
export function judge({ evidence, owner }: Question, output: string): { hit: boolean; owned: boolean } {
  const text = output.replace(LINK_TARGET, "]");
  const hit = evidence.some((words) => lettersOf(text).includes(lettersOf(words)));
  const plain = withoutMarkup(owner === owner?.toLowerCase() ? text.toLowerCase() : text);
  return { hit, owned: hit && plain.includes(withoutMarkup(owner ?? "")) };
}

/** Asks each question through the command, whose status lines and labels spend the budget too. */
export async function scoreManuals(data: string, { select, command }: Method): Promise<Figures> {
  const home = mkdtempSync(join(tmpdir(), "bench-manuals-"));
  const env = { HOME: home, SEARCH_SKILLS_HOME: home, SEARCH_SKILLS_OFFLINE: "1", ...command?.env };
  const run = async (...argv: string[]): Promise<string> => {
    const printed: string[] = [];
    const stdout = { write: (text: string) => printed.push(text) };
    await runCli(extract, { argv, env, cwd: home, stdout, stderr: process.stderr });
    return printed.join("");
  };
  const questions = readCorpus(join(data, "manuals/questions.jsonl"), Question);
  const rows = [];
  try {
    for (const page of new Set(questions.map(({ page }) => page))) {
      const file = join(home, `${page}.html`);
      writeFileSync(file, gunzipSync(readFileSync(join(data, `manuals/pages/${page}.html.gz`))));
      const { document_id, markdown } = Whole.parse(JSON.parse(await run("--file", file, "--max-chars", "0")));
      const ask = async (queries: string[]): Promise<string> => {
        if (!command) return (await select(markdown, queries.join(" "), BUDGET)).map(({ text }) => text).join("\n");
        const flags = [...queries.map((query) => `--query=${query}`), ...command.flags];
        return run("--document-id", document_id, "--budget", `${BUDGET}`, "--format", "markdown", ...flags);
      };
      for (const question of questions.filter((question) => question.page === page)) {
        const output = await ask([question.query]);
        const isAnswerable = question.evidence.length > 0;
        const reworded = isAnswerable && judge(question, await ask([question.query, ...question.rewordings])).owned;
        rows.push({ ...judge(question, output), isAnswerable, reworded, strong: !/^(?:Weak|No) match/.test(output) });
      }
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
  const answerable = rows.filter(({ isAnswerable }) => isAnswerable);
  return {
    "manuals, answer and owner": mean(answerable.map(({ owned }) => Number(owned))),
    "manuals, with two rewordings": mean(answerable.map(({ reworded }) => Number(reworded))),
    ...(command && {
      "manuals, unanswerable and not strong": mean(
        rows.flatMap((row) => (row.isAnswerable ? [] : Number(!row.strong))),
      ),
      "manuals, hits that are strong": mean(rows.flatMap(({ hit, strong }) => (hit ? Number(strong) : []))),
    }),
  };
}
