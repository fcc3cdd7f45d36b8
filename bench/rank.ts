import * as z from "zod/mini";
import { classifyIntent } from "../search-layer/src/query/intent.ts";
import type { Result } from "../search-layer/src/rank/hit.ts";
import { mergeResults, rankLists } from "../search-layer/src/rank/merge.ts";
import { rerankResults } from "../search-layer/src/search/rerank.ts";
import { against, mean, readCorpus, rounded } from "./corpus.ts";
import { loadReranker, RERANK_ENV } from "./reranker.ts";

const NDCG_TARGETS = { dl: 0.665, session: 0.135, fedweb: 0.425, dureader: 0.855 };
const SETS_WITH_TEXT = ["dl", "session", "dureader"];
const RERANKED_DL_TARGET = 0.72;
const INTENT_TARGET = 0.9;
const DEPTH = 10;

const Topic = z.object({
  query: z.string(),
  sources: z.record(z.string(), z.array(z.object({ url: z.string(), title: z.string(), snippet: z.string() }))),
  judgments: z.record(z.string(), z.number()),
});
const LabelledQuery = z.object({ query: z.string(), intents: z.array(z.string()) });

/** The judgments' own idea of one page. Using our canonical URL here would let the ranker mark its own work. */
function pageKey(url: string): string {
  if (!URL.canParse(url)) return url;
  const { host, pathname, search } = new URL(url);
  return host.replace(/^www\./, "") + pathname.replace(/\/+$/, "") + search;
}

function dcg(gains: readonly number[]): number {
  return gains.slice(0, DEPTH).reduce((sum, gain, index) => sum + gain / Math.log2(index + 2), 0);
}

type Topic = z.infer<typeof Topic>;

function ndcg({ judgments }: Topic, results: readonly Result[]): number {
  const grades = new Map<string, number>();
  for (const [url, grade] of Object.entries(judgments)) {
    grades.set(pageKey(url), Math.max(grade, grades.get(pageKey(url)) ?? 0));
  }
  const ideal = dcg([...grades.values()].sort((a, b) => b - a));
  const keys = results.map(({ url }) => pageKey(url));
  const gains = keys.map((key, index) => (keys.indexOf(key) === index ? (grades.get(key) ?? 0) : 0));
  return ideal > 0 ? dcg(gains) / ideal : 0;
}

console.log("nDCG@10 of mergeResults");
console.table(
  Object.entries(NDCG_TARGETS).map(([set, target]) => {
    const topics = readCorpus(`rank/${set}.jsonl.gz`, Topic);
    const fusion = mean(topics.map((topic) => ndcg(topic, mergeResults(topic.query, topic.sources))));
    const classic = mean(
      topics.map((topic) => ndcg(topic, mergeResults(topic.query, topic.sources, { ranker: "classic" }))),
    );
    return {
      set,
      queries: topics.length,
      fusion: rounded(fusion),
      classic: rounded(classic),
      ...against(fusion, target),
    };
  }),
);

if (RERANK_ENV) {
  const { ctx, reranker } = await loadReranker();
  const rows = [];
  for (const set of SETS_WITH_TEXT) {
    const [figures, ours]: [number[], number[]] = [[], []];
    for (const topic of readCorpus(`rank/${set}.jsonl.gz`, Topic)) {
      const lists = Object.entries(topic.sources).map(([source, hits]) => ({ source, queryIndex: 0, hits }));
      const { results } = rankLists([topic.query], lists);
      const reranked = await rerankResults(ctx, reranker, [topic.query], results);
      ours.push(ndcg(topic, results));
      figures.push(ndcg(topic, rankLists([topic.query], lists, { reranked }).results));
    }
    rows.push({
      set,
      reranked: rounded(mean(figures)),
      ...against(mean(figures), set === "dl" ? RERANKED_DL_TARGET : rounded(mean(ours))),
    });
  }
  console.log("nDCG@10 with the reranker");
  console.table(rows);
  await ctx.network.close();
}

const labelled = readCorpus("intent/queries.jsonl", LabelledQuery);
const missed = labelled.filter(({ query, intents }) => !intents.includes(classifyIntent(query).intent));
const accuracy = 1 - missed.length / labelled.length;
console.log("Accuracy of classifyIntent");
console.table([{ queries: labelled.length, accuracy: rounded(accuracy), ...against(accuracy, INTENT_TARGET) }]);
for (const { query, intents } of missed) console.log(`${query}: ${classifyIntent(query).intent}, not ${intents[0]}`);
