import { clip } from "../text/weight.ts";
import { rarity } from "./bm25.ts";
import { findCandidates } from "./candidates.ts";
import type { Match } from "./match.ts";
import { holds, type Matcher, type Sought, type Tally } from "./matcher.ts";
import { matcherFor, type Scored, scoreCandidates } from "./score.ts";

const BEST_FEW = 3;
const SL = 2;
const SP = 1;
const SM = 1;
const SU = 0.5;
const STRONG_SHARE = 0.42;
const MOST_MISSING = 8;
const LONGEST_TERM = 40;

/** How surely the term is there, from 0 to 1. */
function presence(term: Sought, { counts }: Tally): number {
  if (holds(term, counts)) return 1;
  let best = 0;
  for (const number of counts.keys()) best = Math.max(best, term.others.get(number) ?? 0);
  return best;
}

/** The share of one wording that the best candidates hold. A word counts by its rarity, so a missing one counts most. */
export function shareHeld(scored: readonly Scored[], terms: readonly Sought[]): number {
  const best = scored.toSorted((a, b) => b.score - a.score).slice(0, BEST_FEW);
  let [held, total] = [0, 0];
  for (const term of terms) {
    const holders = scored.filter(({ tally }) => presence(term, tally) >= 0.5).length;
    const worth = term.share ** SL * rarity(holders, scored.length) ** SP * (holders === 0 ? SM : 1);
    const each = best.map(({ tally }) => presence(term, tally));
    held += worth * ((1 - SU) * (each[0] ?? 0) + SU * Math.max(0, ...each));
    total += worth;
  }
  return held / total || 0;
}

/** Whether scored candidates are likely to answer. One wording that matches well is enough. */
export function judgeMatch(scored: readonly Scored[], { wordings }: Matcher): Match {
  const missing = wordings.flat().filter((term) => {
    const occurs = ({ tally }: Scored): boolean =>
      term.isTranslated ? presence(term, tally) > 0 : holds(term, tally.counts);
    return term.share === 1 && !scored.some(occurs);
  });
  const missing_terms = [...new Set(missing.map(({ typed }) => clip(typed, LONGEST_TERM)))].slice(0, MOST_MISSING);
  if (!scored.some(({ score }) => score > 0)) return { strength: "none", missing_terms };
  const isStrong = wordings.some((terms) => shareHeld(scored, terms) >= STRONG_SHARE);
  return { strength: isStrong ? "strong" : "weak", missing_terms };
}

/** The same judgement of texts that are shown in another way, such as a thread's comments. */
export function matchOf(texts: readonly string[], queries: readonly string[]): Match {
  const candidates = findCandidates([{ markdown: texts.join("\n\n") }], Number.POSITIVE_INFINITY);
  const matcher = matcherFor(candidates, queries);
  return judgeMatch(scoreCandidates(candidates, matcher), matcher);
}
