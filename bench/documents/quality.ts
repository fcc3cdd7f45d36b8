import { resolve } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../shared/failure.ts";
import { against, CORPUS, mean, readCorpus, rounded } from "../corpus.ts";
import { Fact, keptBy } from "./facts.ts";
import { meanOfKnown, type PageScore, scorePage } from "./page-score.ts";
import { OURS, type Reader } from "./readers.ts";

type Figures = Record<string, number>;
type Read = (path: string) => Promise<string>;

/** The least that ours must reach. A measure of faults has the most that is allowed. */
type Targets = Record<string, number>;

const Truth = z.object({ id: z.string(), markdown: z.string() });
const MEASURES: (keyof PageScore)[] = ["overall", "order", "tables", "headings", "falseTables", "falseHeadings"];

async function compare(
  readers: Record<string, Reader>,
  targets: Targets,
  score: (read: Read) => Promise<Figures>,
): Promise<void> {
  const table: Record<string, Figures> = {};
  for (const [name, reader] of Object.entries(readers)) {
    const failures: string[] = [];
    const read: Read = (path) =>
      reader(path).catch((error: unknown) => {
        failures.push(messageOf(error));
        return "";
      });
    const figures = Object.entries(await score(read)).map(([measure, figure]) => [measure, rounded(figure)]);
    table[name] = { ...Object.fromEntries(figures), refused: failures.length };
    if (failures.length > 0) console.log(`  ${name} refused ${failures.length}, the first with: ${failures[0]}`);
  }
  console.table(table);
  for (const [measure, target] of Object.entries(targets)) {
    const figure = table[OURS]?.[measure] ?? Number.NaN;
    const { met } = measure.startsWith("false") ? against(-figure, -target) : against(figure, target);
    console.log(`  ${measure} ${figure}: ${met ? "met" : "MISSED"} (${target})`);
  }
}

/** Single pages against the Markdown that people wrote for them. */
export function scorePages(readers: Record<string, Reader>, targets: Targets): Promise<void> {
  const pages = readCorpus("pdf/truth.jsonl", Truth);
  return compare(readers, targets, async (read) => {
    const scores: PageScore[] = [];
    for (const { id, markdown } of pages)
      scores.push(scorePage(markdown, await read(resolve(CORPUS, "pdf/pdfs", `${id}.pdf`))));
    return Object.fromEntries(MEASURES.map((measure) => [measure, meanOfKnown(scores.map((score) => score[measure]))]));
  });
}

/** Whole files, by the facts that are kept: `overall` is the mean over files, and each kind the share of its facts. */
export function scoreFacts(set: string, readers: Record<string, Reader>, targets: Targets): Promise<void> {
  const facts = readCorpus(`${set}/facts.jsonl`, Fact);
  const [ids, kinds] = [[...new Set(facts.map(({ id }) => id))], [...new Set(facts.map(({ kind }) => kind))].sort()];
  return compare(readers, targets, async (read) => {
    const kept = new Set<Fact>();
    for (const id of ids) {
      const isKept = keptBy(await read(resolve(CORPUS, set, "files", id)));
      for (const fact of facts) if (fact.id === id && isKept(fact)) kept.add(fact);
    }
    const shareOf = (counts: (fact: Fact) => boolean): number =>
      mean(facts.filter(counts).map((fact) => Number(kept.has(fact))));
    const byKind = kinds.map((kind) => [kind, shareOf((fact) => fact.kind === kind)]);
    return { overall: mean(ids.map((id) => shareOf((fact) => fact.id === id))), ...Object.fromEntries(byKind) };
  });
}
