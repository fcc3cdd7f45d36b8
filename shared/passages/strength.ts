import { clip } from "../text/weight.ts";
import { rarity } from "./bm25.ts";
import { findCandidates } from "./candidates.ts";
import type { Match } from "./match.ts";
import { holds, type Matcher, type Sought, type Tally } from "./matcher.ts";
import { PHRASE_SHARE, SYNONYM } from "./query.ts";
import { matcherFor, type Scored, scoreCandidates } from "./score.ts";

/** A subject that a document treats fills several of its blocks; a chance meeting of words, one. */
const BEST_FEW = 5;
/** The share of a query that the best blocks must hold for a strong match. */
const STRONG_SHARE = 0.42;
/** A stand-in that is this sure counts as the word itself. */
const SURE = 0.65;
const MOST_MISSING = 8;
const LONGEST_TERM = 40;

/** How surely the term is there, from 0 to 1. */
function presence(term: Sought, { counts }: Tally): number {
  if (holds(term, counts)) return 1;
  let best = 0;
  for (const number of counts.keys()) best = Math.max(best, term.others.get(number) ?? 0);
  return best;
}

/** The share of one wording that the best candidates hold on average. A rare word counts more, a missing one most. */
function shareHeld(scored: readonly Scored[], terms: readonly Sought[]): number {
  // Filler words alone, as in "what does $? mean", say nothing of the subject.
  if (terms.every(({ share }) => share < PHRASE_SHARE)) return 0;
  const best = scored.toSorted((a, b) => b.score - a.score).slice(0, BEST_FEW);
  let [held, total] = [0, 0];
  for (const term of terms) {
    const holders = scored.filter(({ tally }) => presence(term, tally) >= SYNONYM).length;
    const worth = term.share ** 2 * Math.sqrt(rarity(holders, scored.length));
    for (const { tally, score } of best) {
      held += worth * score * Math.min(1, presence(term, tally) / SURE);
      total += worth * score;
    }
  }
  return held / total || 0;
}

/** 1 or more is a strong match. One wording that matches well is enough. */
export function confidence(scored: readonly Scored[], { wordings }: Matcher): number {
  return Math.max(0, ...wordings.map((terms) => shareHeld(scored, terms))) / STRONG_SHARE;
}

/** Whether scored candidates are likely to answer. */
export function judgeMatch(scored: readonly Scored[], matcher: Matcher): Match {
  const missing = matcher.wordings.flat().filter((term) => {
    const occurs = ({ tally }: Scored): boolean => presence(term, tally) > SYNONYM;
    return term.share === 1 && !scored.some(occurs);
  });
  const missing_terms = [...new Set(missing.map(({ typed }) => clip(typed, LONGEST_TERM)))].slice(0, MOST_MISSING);
  if (!scored.some(({ score }) => score > 0)) return { strength: "none", missing_terms };
  return { strength: confidence(scored, matcher) >= 1 ? "strong" : "weak", missing_terms };
}

/** The same judgement of texts that are shown in another way, such as a thread's comments. */
export function matchOf(texts: readonly string[], queries: readonly string[]): Match {
  const candidates = findCandidates([{ markdown: texts.join("\n\n") }], Number.POSITIVE_INFINITY);
  const matcher = matcherFor(candidates, queries);
  return judgeMatch(scoreCandidates(candidates, matcher), matcher);
}
