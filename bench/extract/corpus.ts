import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { getDomainWithoutSuffix } from "tldts";

const FOLDER = resolve(import.meta.dirname, "../../../shared/corpus/extract");
export const SET_NAMES = ["articles", "wcxb", "zh", "mixed"];

export interface Truth {
  id: string;
  url: string;
  type: string;
  text: string;
}

interface PageSet {
  metric: string;
  truth: Truth[];
  html(id: string): string;
}

export interface Scores {
  overall: { f1: number };
  byType: Record<string, { f1: number }>;
  pages: { id: string; precision: number; recall: number; f1: number }[];
}

/** The corpus's own scorer. */
interface Scorer {
  loadSet(folder: string): PageSet;
  scoreSet(set: Omit<PageSet, "html">, predictions: { id: string; markdown: string }[]): Scores;
  tokenize(text: string): string[];
  markdownToText(markdown: string): string;
}

export interface CorpusPage extends Truth {
  set: string;
  /** The registered name without its suffix, so that amazon.com and amazon.de count as one site. */
  site: string;
  html: string;
}

export interface Corpus {
  pages: CorpusPage[];
  tokenize: Scorer["tokenize"];
  markdownToText: Scorer["markdownToText"];
  score(set: string, outputs: ReadonlyMap<CorpusPage, string>): Scores;
  /** Over pages of any sets, each scored by its own set's metric. */
  meanF1(pages: CorpusPage[], outputs: ReadonlyMap<CorpusPage, string>): number;
}

export async function loadCorpus(): Promise<Corpus> {
  if (!existsSync(FOLDER)) throw new Error(`No corpus at ${FOLDER}. docs/extraction.md says what belongs there.`);
  const scorer: Scorer = await import(pathToFileURL(resolve(FOLDER, "score.mjs")).href);
  const load = (name: string): PageSet => scorer.loadSet(resolve(FOLDER, name));
  const pages = SET_NAMES.flatMap((set) => {
    const { truth, html } = load(set);
    return truth.map((row) => ({ ...row, set, site: getDomainWithoutSuffix(row.url) ?? row.id, html: html(row.id) }));
  });
  const metrics = new Map(SET_NAMES.map((set) => [set, load(set).metric]));
  const scorePages = (set: string, truth: CorpusPage[], outputs: ReadonlyMap<CorpusPage, string>): Scores =>
    scorer.scoreSet(
      { metric: metrics.get(set) ?? "", truth },
      truth.map((page) => ({ id: page.id, markdown: outputs.get(page) ?? "" })),
    );
  return {
    pages,
    tokenize: scorer.tokenize,
    markdownToText: scorer.markdownToText,
    score: (set, outputs) =>
      scorePages(
        set,
        pages.filter((page) => page.set === set),
        outputs,
      ),
    meanF1: (some, outputs) =>
      some.reduce((sum, page) => sum + (scorePages(page.set, [page], outputs).pages[0]?.f1 ?? 0), 0) / some.length,
  };
}

/** Deals whole sites into folds of about equal size, so that no site is on both sides of a split. */
export function foldsBySite<Page extends { site: string }>(pages: Page[], count: number): Page[][] {
  const sites = new Map<string, Page[]>();
  for (const page of pages) sites.set(page.site, [...(sites.get(page.site) ?? []), page]);
  const folds = Array.from({ length: count }, (): Page[] => []);
  for (const group of [...sites.values()].sort((a, b) => b.length - a.length)) {
    folds.reduce((smallest, fold) => (fold.length < smallest.length ? fold : smallest)).push(...group);
  }
  return folds;
}
