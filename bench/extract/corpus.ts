import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getDomainWithoutSuffix } from "tldts";
import * as z from "zod/mini";
import { CORPUS, mean, readCorpus } from "../corpus.ts";
import { METRIC_NAMES, type MetricName, scorePages } from "./score.ts";

export const SET_NAMES = ["articles", "wcxb", "zh", "mixed"];

const Truth = z.object({ id: z.string(), url: z.string(), type: z.string(), text: z.string() });
const PageSet = z.object({ metric: z.enum(METRIC_NAMES) });

export interface CorpusPage extends z.infer<typeof Truth> {
  set: string;
  metric: MetricName;
  /** The registered name without its suffix, so that amazon.com and amazon.de count as one site. */
  site: string;
  html: string;
}

export type Outputs = ReadonlyMap<CorpusPage, string>;

/** The pages under `--data`. They are stored as UTF-8, whatever their markup says. */
export function loadCorpus(): CorpusPage[] {
  return SET_NAMES.flatMap((set) =>
    readCorpus(`extract/${set}/set.json`, PageSet).flatMap(({ metric }) =>
      readCorpus(`extract/${set}/truth.jsonl`, Truth).map((row) => {
        const html = gunzipSync(readFileSync(join(CORPUS, "extract", set, "pages", `${row.id}.html.gz`))).toString();
        return { ...row, set, metric, site: getDomainWithoutSuffix(row.url) ?? row.id, html };
      }),
    ),
  );
}

/** Of pages from one set. A page without output counts as empty. */
export function f1Of(pages: CorpusPage[], outputs: Outputs): number {
  const pairs = pages.map((page) => ({ truth: page.text, markdown: outputs.get(page) ?? "" }));
  return scorePages(pages[0]?.metric ?? "words", pairs);
}

/** Over pages of any sets, each scored by its own set's metric. */
export function meanF1(pages: CorpusPage[], outputs: Outputs): number {
  return mean(pages.map((page) => f1Of([page], outputs)));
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
