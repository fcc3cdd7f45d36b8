import { join } from "node:path";
import * as z from "zod/mini";
import { pageStarts } from "../../shared/markdown/pages.ts";
import type { Slice } from "../../shared/passages/select.ts";
import { weigh } from "../../shared/text/weight.ts";
import { mean, readCorpus } from "../corpus.ts";
import type { Stored } from "./command.ts";
import type { Figures, Run } from "./methods.ts";

/** The sets whose questions were asked without seeing the answer. */
export const BLIND_SETS = ["papers", "policies", "filings", "zh"];
/** What the command's passages weigh at most by default. */
const BUDGET = 6000;
/** This share of one evidence passage must be returned. */
const LEAST_COVERAGE = 0.8;
/** Less than this from a page is a scrap, and does not count as finding the page. */
const LEAST_OF_PAGE = 200;
/** Text counts as returned when it lies in a shared run of this many letters and digits. */
const RUN = { cjk: 8, other: 20 };

const Document = z.object({ id: z.string(), markdown: z.optional(z.string()), pdf: z.optional(z.string()) });
const Question = z.object({
  id: z.optional(z.string()),
  document: z.string(),
  query: z.string(),
  evidence: z.array(z.string()),
  pages: z.optional(z.array(z.number())),
});
type Question = z.infer<typeof Question>;
const Guesses = z.object({ id: z.string(), guesses: z.array(z.string()) });

const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The share of the evidence's letters and digits that were returned. Each line of it is looked for apart. */
function coverage(evidence: string, returned: string): number {
  let [found, total] = [0, 0];
  for (const line of evidence.split("\n").map(lettersOf)) {
    const size = Math.min(line.length, weigh(line) > 2 * line.length ? RUN.cjk : RUN.other);
    let reached = 0;
    for (let start = 0; size > 0 && start + size <= line.length; start++) {
      if (!returned.includes(line.slice(start, start + size))) continue;
      found += start + size - Math.max(start, reached);
      reached = start + size;
    }
    total += line.length;
  }
  return total ? found / total : 0;
}

/** Whether the passages keep to the budget and hold the evidence, or for a PDF some of an evidence page. */
function isHit({ evidence, pages = [] }: Question, markdown: string, passages: readonly Slice[]): boolean {
  if (weigh(passages.map(({ text }) => text).join("")) > BUDGET) return false;
  const slices = passages.filter(({ text }) => markdown.includes(text));
  const returned = slices.map(({ text }) => lettersOf(text)).join("");
  if (evidence.some((text) => coverage(text, returned) >= LEAST_COVERAGE)) return true;
  const starts = pages.length > 0 ? pageStarts(markdown) : [];
  return pages.some((page) => {
    const [from = 0, to = markdown.length] = starts.slice(page - 1);
    const parts = slices.map(({ text, offset }) => text.slice(Math.max(0, from - offset), Math.max(0, to - offset)));
    return weigh(parts.join("")) >= LEAST_OF_PAGE;
  });
}

/** Asks through the command at its defaults, or a baseline for as much text. */
export async function scoreEvidence({ data, every, method, command }: Run, sets: readonly string[]): Promise<Figures> {
  const figures: Figures = {};
  const guessesOf = new Map(
    readCorpus(join(data, "evidence/guesses.jsonl"), Guesses).map((row) => [row.id, row.guesses]),
  );
  const guessed: { alone: number; helped: number }[] = [];
  const warned: number[] = [];
  const ask = async (question: Question, document: Stored, guesses: string[] = []): Promise<number> => {
    const queries = [question.query, ...guesses];
    const result = method.settings && (await command.json(document, queries));
    if (result && guesses.length === 0) warned.push(Number(result.match?.missing_names !== undefined));
    const passages = result ? result.passages : method.select?.(document.markdown, queries.join(" "), BUDGET);
    return Number(isHit(question, document.markdown, passages ?? []));
  };
  for (const set of sets) {
    const folder = join(data, "evidence", set);
    const questions = readCorpus(join(folder, "questions.jsonl"), Question).filter((_, at) => at % every === 0);
    const hits: number[] = [];
    for (const { id, markdown, pdf = "" } of readCorpus(join(folder, "documents.jsonl.gz"), Document)) {
      const own = questions.filter(({ document }) => document === id);
      if (own.length === 0) continue;
      const document = await (markdown ? command.read(`${set}-${id}.md`, markdown) : command.read(join(folder, pdf)));
      for (const question of own) {
        const [alone, guesses] = [await ask(question, document), guessesOf.get(question.id ?? "")];
        hits.push(alone);
        if (guesses) guessed.push({ alone, helped: await ask(question, document, guesses) });
      }
    }
    figures[set] = mean(hits);
  }
  const blind = BLIND_SETS.flatMap((set) => figures[set] ?? []);
  return {
    ...figures,
    ...(blind.length === BLIND_SETS.length && { "blind, mean": mean(blind) }),
    ...(guessed.length > 0 && {
      "blind, those with guesses, alone": mean(guessed.map(({ alone }) => alone)),
      "blind, with two guesses": mean(guessed.map(({ helped }) => helped)),
    }),
    ...(warned.length > 0 && { "answerable, and warned of a missing name": mean(warned) }),
  };
}
