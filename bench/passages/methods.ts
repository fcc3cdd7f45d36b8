import { quote } from "../../content-extract/src/index.ts";
import { type Passage, selectPassages } from "../../shared/passages/select.ts";
import { loadReranker, RERANK_ENV } from "../reranker.ts";
import { selectByBm25 } from "./bm25.ts";

/** One column of the tables. */
export interface Method {
  name: string;
  select(markdown: string, query: string, budget: number): Passage[] | Promise<Passage[]>;
  /** The settings and flags under which `extract` uses it. A baseline has no command. */
  command?: { env: Record<string, string | undefined>; flags: string[] };
  /** The least figure for a row, by the row's name. */
  targets?: Record<string, number>;
  /** The parts of the benchmark that it is too slow for. */
  skips?: string[];
}

export const METHODS: Method[] = [
  { name: "BM25", select: selectByBm25 },
  {
    name: "no model",
    select: (markdown, query, budget) => selectPassages(markdown, query, { budget }),
    command: { env: {}, flags: [] },
    targets: {
      "evidence, mean, 2000": 0.51,
      "evidence, mean, 6000": 0.72,
      "cross, 2000": 0.88,
      "manuals, answer and owner": 0.76,
      "manuals, unanswerable and not strong": 0.7,
      "manuals, hits that are strong": 0.8,
      "XQuAD en, 2000": 0.97,
      "XQuAD zh, 2000": 0.97,
    },
  },
];

if (RERANK_ENV) {
  const { ctx, reranker } = await loadReranker();
  METHODS.push({
    name: "reranker",
    async select(markdown, query, budget) {
      return (await quote(ctx, [{ markdown, withAddresses: true }], [query], { budget, reranker })).passages.flat();
    },
    command: { env: RERANK_ENV, flags: [] },
    targets: { "evidence, mean, 2000": 0.58, "evidence, mean, 6000": 0.78, "manuals, answer and owner": 0.85 },
    skips: ["cross", "xquad", "time"],
  });
}

/** A method's figures, by the row's name. */
export type Figures = Record<string, number>;
