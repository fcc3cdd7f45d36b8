import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod/mini";
import { mean, readCorpus } from "../corpus.ts";
import type { Figures, Run } from "./methods.ts";

const BUDGET = 3000;

const Question = z.object({
  page: z.string(),
  query: z.string(),
  rewordings: z.array(z.string()),
  evidence: z.array(z.string()),
  owner: z.nullable(z.string()),
});
type Question = z.infer<typeof Question>;

const LINK_TARGET = /\]\((?:\\.|[^()\\\n]|\((?:\\.|[^()\\\n])*\))*\)/g;
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const withoutMarkup = (text: string): string => text.replace(/[\\`*]/g, "").replace(/\s+/g, " ");

/** An owner keeps its punctuation, and its case if it has a capital: otherwise any "l" would pass for `-L`. */
function isOwned({ evidence, owner }: Question, output: string): boolean {
  const text = output.replace(LINK_TARGET, "]");
  const hit = evidence.some((words) => lettersOf(text).includes(lettersOf(words)));
  const plain = withoutMarkup(owner === owner?.toLowerCase() ? text.toLowerCase() : text);
  return hit && plain.includes(withoutMarkup(owner ?? ""));
}

/** Asks each question through the command, whose status lines and labels spend the budget too. */
export async function scoreManuals({ data, every, method, command }: Run): Promise<Figures> {
  const questions = readCorpus(join(data, "manuals/questions.jsonl"), Question)
    .filter(({ evidence }) => evidence.length > 0)
    .filter((_, at) => at % every === 0);
  const rows: { alone: number; reworded: number }[] = [];
  for (const page of new Set(questions.map(({ page }) => page))) {
    const html = gunzipSync(readFileSync(join(data, `manuals/pages/${page}.html.gz`)));
    const document = await command.read(`${page}.html`, html);
    for (const question of questions.filter((question) => question.page === page)) {
      const ask = async (...queries: string[]): Promise<number> => {
        const output = method.settings
          ? await command.markdown(document, queries, "--budget", `${BUDGET}`)
          : method
              .select?.(document.markdown, queries.join(" "), BUDGET)
              .map(({ text }) => text)
              .join("\n");
        return Number(isOwned(question, output ?? ""));
      };
      rows.push({ alone: await ask(question.query), reworded: await ask(question.query, ...question.rewordings) });
    }
  }
  return {
    "manuals, answer and owner": mean(rows.map(({ alone }) => alone)),
    "manuals, with two rewordings": mean(rows.map(({ reworded }) => reworded)),
  };
}
