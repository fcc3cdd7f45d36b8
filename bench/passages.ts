import * as z from "zod/mini";
import { selectPassages } from "../shared/passages/select.ts";
import { weigh } from "../shared/text/weight.ts";
import { against, mean, readCorpus, rounded } from "./corpus.ts";

const BUDGET = 2000;
const HIT_RATE_TARGET = 0.975;
const COPIES = [2, 20];

const PassageSet = z.object({
  lang: z.string(),
  markdown: z.string(),
  questions: z.array(z.object({ query: z.string(), evidence: z.string() })),
});

const squeeze = (text: string): string => text.replace(/\s/g, "");

function isHit(markdown: string, query: string, evidence: string): boolean {
  const text = selectPassages(markdown, query, { budget: BUDGET })
    .map((passage) => passage.text)
    .join("");
  return weigh(text) <= BUDGET && squeeze(text).includes(squeeze(evidence));
}

/** The least of five runs, which is the one least disturbed by other work. */
function cpuMs(markdown: string, query: string): number {
  const runs = Array.from({ length: 5 }, () => {
    const before = process.cpuUsage();
    selectPassages(markdown, query, { budget: BUDGET });
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...runs);
}

const sets = ["en", "zh"].flatMap((lang) => readCorpus(`passages/${lang}.json.gz`, PassageSet));

console.log(`Hit rate of selectPassages at weight ${BUDGET}`);
console.table(
  sets.map(({ lang, markdown, questions }) => {
    const rate = mean(questions.map(({ query, evidence }) => Number(isHit(markdown, query, evidence))));
    return { lang, questions: questions.length, "hit rate": rounded(rate), ...against(rate, HIT_RATE_TARGET) };
  }),
);

console.log(`CPU time on ${COPIES.join(" and ")} copies of the document`);
console.table(
  sets.map(({ lang, markdown, questions }) => {
    const [small = 0, large = 0] = COPIES.map((copies) =>
      cpuMs(`${markdown}\n\n`.repeat(copies), questions[0]?.query ?? ""),
    );
    return { lang, "small, ms": Math.round(small), "large, ms": Math.round(large), ratio: rounded(large / small) };
  }),
);
