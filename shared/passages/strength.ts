import { clip } from "../text/weight.ts";
import { rarity } from "./bm25.ts";
import { findCandidates } from "./candidates.ts";
import type { Match } from "./match.ts";
import { holds, type Matcher, type Sought, type Tally } from "./matcher.ts";
import { missingNames } from "./missing.ts";
import { PHRASE_SHARE, SYNONYM } from "./query.ts";
import { matcherFor, type Scored, scoreCandidates } from "./score.ts";

/** A subject that a document treats fills several of its blocks; a chance meeting of words, one. */
const BEST_FEW = 5;
/** The share of a query that the best blocks must hold for a strong match. */
const STRONG_SHARE = 0.42;
/** A stand-in that is this sure counts as the word itself. */
const SURE = 0.65;
const MOST_MISSING = 8;
const LONGEST_TERM = 60;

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

/** How well scored candidates match. `lacking` are the question's rare words that occur nowhere. */
export function judgeMatch(scored: readonly Scored[], { wordings }: Matcher, lacking: readonly string[] = []): Match {
  const absent = (wordings[0] ?? []).filter((term) => {
    const occurs = ({ tally }: Scored): boolean => presence(term, tally) > SYNONYM;
    return term.share === 1 && !lacking.some((name) => name.includes(term.typed)) && !scored.some(occurs);
  });
  const listed = (words: readonly string[]): string[] =>
    [...new Set(words.map((word) => clip(word, LONGEST_TERM)))].slice(0, MOST_MISSING);
  const missing = {
    missing_terms: listed([...lacking, ...absent.map(({ typed }) => typed)]),
    ...(lacking.length > 0 && { missing_names: listed(lacking) }),
  };
  if (!scored.some(({ score }) => score > 0)) return { strength: "none", ...missing };
  // One wording that matches well is enough.
  const isStrong = wordings.some(
    (terms, at) => (at > 0 || lacking.length === 0) && shareHeld(scored, terms) >= STRONG_SHARE,
  );
  return { strength: isStrong ? "strong" : "weak", ...missing };
}

/** The same judgement of texts that are shown in another way, such as a thread's comments. */
export function matchOf(texts: readonly string[], queries: readonly string[]): Match {
  const candidates = findCandidates([{ markdown: texts.join("\n\n") }], Number.POSITIVE_INFINITY);
  const matcher = matcherFor(candidates, queries);
  const lacking = missingNames(queries[0] ?? "", { texts }).map(({ text }) => text);
  return judgeMatch(scoreCandidates(candidates, matcher), matcher, lacking);
}
