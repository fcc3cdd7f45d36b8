import { weigh } from "../text/weight.ts";
import type { Match } from "./match.ts";
import { type Reranker, type RerankJob, worthOfPlaces } from "./reranker/rerank.ts";
import type { Scored } from "./score.ts";

/** How much the reranker reads: of one document, and of each when a call reads several. Its time goes by this. */
export const RERANK_POOL = { alone: 18_000, oneOfMany: 6000, texts: 20, comments: 200 };
const MODEL_SHARE = 0.5;
/** A text loses this much of its worth, as an exponent, for each standard deviation below the model's best. */
const FALL = 0.5;
/** A text that both put first scores 1. */
const FIRST_CHOICE_SCORE = 0.85;

interface Question extends Pick<RerankJob, "isPrivate"> {
  queries: readonly string[];
  isOneOfMany?: boolean;
  /** How many texts it may read. A fix in a thread seldom has the words of the query, so more comments are read. */
  most?: number;
}

/** The nearest headings say what a text is about, as they do to a reader. */
const textOf = ({ path, text }: Scored): string => [...path.slice(-2).map(({ title }) => title), text].join("\n");

/** Our best first. Text that shares no word with the query comes last, so a short document is read whole. */
function poolOf(scored: readonly Scored[], room: number, most: number): Scored[] {
  let left = room;
  return scored
    .toSorted((a, b) => b.score - a.score)
    .slice(0, most)
    .filter((candidate) => {
      left -= weigh(textOf(candidate));
      return left >= 0;
    });
}

const logit = (chance: number): number => Math.log((chance + 1e-6) / (1 - chance + 1e-6));

/**
 * From 1 for the model's best towards 0. Scales differ, so only the gaps count, against the scores' own spread.
 * Most services give chances, which crowd at 0 and 1 until they are turned back into logits.
 */
function worthOfScores(scores: readonly number[]): number[] {
  const logits = scores.every((score) => score >= 0 && score <= 1) ? scores.map(logit) : scores;
  const meanOf = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b) / numbers.length;
  const [mean, best] = [meanOf(logits), Math.max(...logits)];
  const deviation = Math.sqrt(meanOf(logits.map((value) => (value - mean) ** 2)));
  const isIndifferent = logits.every((value) => value === best);
  return logits.map((value) => (isIndifferent ? 0 : Math.exp((FALL * (value - best)) / deviation)));
}

/** The candidates in the same order, with the reranker's opinion fused into their scores. Undefined if it gave none. */
export async function rerankCandidates(
  reranker: Reranker,
  scored: readonly Scored[],
  { queries: [query = ""], isPrivate, isOneOfMany, most = RERANK_POOL.texts }: Question,
): Promise<Scored[] | undefined> {
  const pool = poolOf(scored, RERANK_POOL[isOneOfMany ? "oneOfMany" : "alone"], most);
  // Later wordings are guesses at the document's words, which the model has no need of.
  const scores = await reranker.score({ query, texts: pool.map(textOf), isPrivate });
  if (!scores) return undefined;
  const theirs = new Map(worthOfScores(scores).map((worth, index) => [pool[index], worth]));
  const firstChoice = pool[worthOfPlaces(scores).indexOf(1)];
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  return scored.map((candidate) => {
    const own = candidate.score / best || 0;
    const model = theirs.get(candidate) ?? 0;
    // The model's first choice is always near the top: it may be the answer in other words.
    const least = candidate === firstChoice ? FIRST_CHOICE_SCORE : 0;
    // Models learn from prose, so a table keeps our score unless it is their first choice.
    const opinion = candidate.kind === "table" ? own : model;
    return { ...candidate, score: Math.max(least, (1 - MODEL_SHARE) * own + MODEL_SHARE * opinion) };
  });
}

/** A model's scores have no scale to judge a match by, but it may find what shares no word with the query. */
export function besideReranker(match: Match, reranked: unknown): Match {
  return reranked && match.strength === "none" ? { ...match, strength: "weak" } : match;
}
