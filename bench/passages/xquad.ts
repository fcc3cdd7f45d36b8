import { join } from "node:path";
import * as z from "zod/mini";
import { weigh } from "../../shared/text/weight.ts";
import { mean, readCorpus } from "../corpus.ts";
import type { Figures, Select } from "./methods.ts";

const BUDGET = 2000;
const SIZES = [100_000, 1_000_000];

const PassageSet = z.object({
  lang: z.string(),
  markdown: z.string(),
  questions: z.array(z.object({ query: z.string(), evidence: z.string() })),
});

const readSets = (data: string): z.infer<typeof PassageSet>[] =>
  ["en", "zh"].flatMap((lang) => readCorpus(join(data, `passages/${lang}.json.gz`), PassageSet));

const squeeze = (text: string): string => text.replace(/\s/g, "");

/** Questions that were written while looking at their answer: a floor that no change may lower. */
export function scoreXquad(data: string, select: Select): Figures {
  const figures: Figures = {};
  for (const { lang, markdown, questions } of readSets(data)) {
    const hits: number[] = [];
    for (const { query, evidence } of questions) {
      const text = select(markdown, query, BUDGET)
        .map((passage) => passage.text)
        .join("");
      hits.push(Number(weigh(text) <= BUDGET && squeeze(text).includes(squeeze(evidence))));
    }
    figures[`XQuAD ${lang}, ${BUDGET}`] = mean(hits);
  }
  return figures;
}

/** Each figure is the least of five runs, which is the one least disturbed by other work. */
export function timeMethod(data: string, select: Select): Figures {
  const figures: Figures = {};
  const sets = readSets(data);
  for (const { lang, markdown } of sets) {
    for (const { lang: asked, questions } of sets) {
      for (const size of SIZES) {
        const text = markdown.repeat(Math.ceil(size / markdown.length)).slice(0, size);
        const times: number[] = [];
        for (const { query } of questions.slice(0, 5)) {
          const before = process.cpuUsage();
          select(text, query, BUDGET);
          const { user, system } = process.cpuUsage(before);
          times.push((user + system) / 1e6);
        }
        figures[`CPU seconds, ${asked} over ${size} characters of ${lang}`] = Math.min(...times);
      }
    }
  }
  return figures;
}
