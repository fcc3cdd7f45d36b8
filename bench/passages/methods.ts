import { type Slice, selectPassages } from "../../shared/passages/select.ts";
import { RERANK_ENV } from "../reranker.ts";
import { selectByBm25 } from "./bm25.ts";
import type { Command } from "./command.ts";

export type Select = (markdown: string, query: string, budget: number) => Slice[];

/** One column of the tables. */
export interface Method {
  name: string;
  /** A baseline, or the library's function, which is timed and has the floor of XQuAD. */
  select?: Select;
  /** The settings under which `extract` is run. A baseline has none. */
  settings?: Record<string, string | undefined>;
  /** The least figure for a row, by the row's name. */
  targets?: Record<string, number>;
  /** The greatest. */
  limits?: Record<string, number>;
  /** The parts of the benchmark that it is too slow for, or that say nothing of it. */
  skips?: string[];
}

export const METHODS: Method[] = [
  { name: "BM25", select: selectByBm25, skips: ["settings"] },
  {
    name: "no model",
    select: (markdown, query, budget) => selectPassages(markdown, query, { budget }),
    settings: {},
    targets: {
      "blind, mean": 0.78,
      "blind, with two guesses": 0.86,
      cross: 0.88,
      "manuals, answer and owner": 0.76,
      "settings, answered": 0.97,
      "invented names, warned of": 0.95,
      "real names, not warned of": 0.95,
      "XQuAD en, 2000": 0.97,
      "XQuAD zh, 2000": 0.97,
    },
    limits: { "settings, median characters of Markdown": 2500, "settings, median characters of JSON": 2500 },
  },
];

if (RERANK_ENV) {
  METHODS.push({
    name: "reranker",
    settings: RERANK_ENV,
    targets: { "blind, mean": 0.78, "manuals, answer and owner": 0.85 },
    skips: ["cross", "settings", "xquad", "time"],
  });
}

/** A method's figures, by the row's name. */
export type Figures = Record<string, number>;

export interface Run {
  data: string;
  /** Only every Nth question is asked. */
  every: number;
  method: Method;
  command: Command;
}
