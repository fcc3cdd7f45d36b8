import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { extractDocument } from "../../content-extract/src/index.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { pageStarts } from "../../shared/markdown/pages.ts";
import type { Passage } from "../../shared/passages/select.ts";
import { digest } from "../../shared/state/digest.ts";
import { weigh } from "../../shared/text/weight.ts";
import { mean, readCorpus } from "../corpus.ts";
import type { Figures, Method } from "./methods.ts";

/** The sets whose questions were asked without seeing the answer. */
export const BLIND_SETS = ["papers", "policies", "filings", "zh"];
export const BUDGETS = [2000, 6000];
/** This share of one evidence passage must be returned. */
const LEAST_COVERAGE = 0.8;
/** Less than this from a page is a scrap, and does not count as finding the page. */
const LEAST_OF_PAGE = 200;
/** Text counts as returned when it lies in a shared run of this many letters and digits. */
const RUN = { cjk: 8, other: 20 };

const Document = z.object({ id: z.string(), markdown: z.optional(z.string()), pdf: z.optional(z.string()) });
const Question = z.object({
  document: z.string(),
  query: z.string(),
  evidence: z.array(z.string()),
  pages: z.optional(z.array(z.number())),
});
type Case = z.infer<typeof Question> & { markdown: string };

/** Converting takes most of a run, so the Markdown is kept until the PDF reader's source changes. */
async function convertPdf(path: string): Promise<string> {
  const reader = join(INSTALL_ROOT, "content-extract/src/formats/pdf");
  const sources = readdirSync(reader, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const version = digest(sources.map((name) => readFileSync(join(reader, name), "utf8")).join(""));
  const folder = join(INSTALL_ROOT, "node_modules/.cache/bench-passages", version);
  const file = join(folder, `${digest(path)}.md`);
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, (await extractDocument({ bytes: readFileSync(path), url: path })).markdown);
  }
  return readFileSync(file, "utf8");
}

export async function readCases(data: string, set: string): Promise<Case[]> {
  const folder = join(data, "evidence", set);
  const texts = new Map<string, string>();
  for (const { id, markdown, pdf = "" } of readCorpus(join(folder, "documents.jsonl.gz"), Document)) {
    texts.set(id, markdown ?? (await convertPdf(join(folder, pdf))));
  }
  const questions = readCorpus(join(folder, "questions.jsonl"), Question);
  return questions.map((question) => ({ ...question, markdown: texts.get(question.document) ?? "" }));
}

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
export function isHit({ markdown, evidence, pages = [] }: Case, passages: readonly Passage[], budget: number): boolean {
  if (weigh(passages.map(({ text }) => text).join("")) > budget) return false;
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

export async function scoreEvidence(data: string, sets: readonly string[], { select }: Method): Promise<Figures> {
  const figures: Figures = {};
  for (const set of sets) {
    const cases = await readCases(data, set);
    for (const budget of BUDGETS) {
      const hits: number[] = [];
      for (const one of cases) hits.push(Number(isHit(one, await select(one.markdown, one.query, budget), budget)));
      figures[`${set}, ${budget}`] = mean(hits);
    }
  }
  for (const budget of BUDGETS) {
    const parts = BLIND_SETS.flatMap((set) => figures[`${set}, ${budget}`] ?? []);
    if (parts.length === BLIND_SETS.length) figures[`evidence, mean, ${budget}`] = mean(parts);
  }
  return figures;
}
