import { type Heading, namesOf, shortTitle } from "../text/outline.ts";
import { abbreviationsIn, withAbbreviations } from "./abbreviations.ts";
import { createBm25, discountOverlaps } from "./bm25.ts";
import { type Candidate, weightOf } from "./candidates.ts";
import { createMatcher, type Matcher, sumTallies, type Tally } from "./matcher.ts";
import { readWording } from "./query.ts";

export interface Scored extends Candidate {
  /** 0 where neither it nor its headings hold a term of the query. Only the ratios between scores matter. */
  score: number;
  /** The share of that score that each piece has. */
  shares: number[];
  /** What it and its headings hold of the query. */
  tally: Tally;
}

// A sentence scores what its block does, plus these shares of other scores.
const OWN_SHARE = 0.6;
/** The sentence beside a match often holds the answer itself. */
const NEXT_SENTENCE_SHARE = 0.2;
/** A document stays on a subject for a while. */
const NEARBY_SHARE = 0.15;
const SECTION_SHARE = 0.5;
/** Text under a heading that the query names is about it, whatever its own words. */
const HEADING_SHARE = 0.5;
/** A heading counts this much less for each level that lies between it and the text. */
const HEADING_FADE = 0.6;

/** Text under a function or option whose very name is in the query counts this much more. */
const NAMED_ENTRY = 1.4;

/** The weight of text over which a match, or a section's opening, fades. */
const REACH = 600;
/** A section opens by saying what the thing is, and a block's first sentence says what the rest is about. */
const SECTION_OPENING_BONUS = 0.15;
const BLOCK_OPENING_BONUS = 0.05;
/** An example or a signature repeats the words of the prose that explains it; a table says much in few words. */
const KIND_SHARE = { prose: 1, code: 0.85, heading: 0.85, table: 1.2 };
/** So little that it is quoted only where nothing else matches well. */
const POINTER_SHARE = 0.1;
/** A question that repeats the query does not answer it. */
const QUESTION_SHARE = 0.6;
/** A section's second block is likelier to repeat its best than another section's best is. */
const CROWDING = 0.1;
/** BM25 favours short texts, but one of this weight says only half a thing. */
const SCRAP_WEIGHT = 20;
/** Of two pieces that score about alike, the lighter one leaves room for another. */
const BREVITY = 0.1;

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** Finds the queries' terms in these candidates, in whatever language each document is. */
export function matcherFor(candidates: readonly Candidate[], queries: readonly string[]): Matcher {
  const languages = new Set(candidates.map(({ language }) => language));
  const defined = abbreviationsIn(candidates);
  return createMatcher(queries.map((query) => withAbbreviations(readWording(query, languages), defined)));
}

/** A candidate with what it holds of the query. */
interface Counted {
  candidate: Candidate;
  pieces: Tally[];
  own: Tally;
  /** Its headings, and the header of its table. */
  context: Tally[];
  whole: Tally;
}

function count(candidates: readonly Candidate[], matcher: Matcher, titles: Map<Heading, Tally>): Counted[] {
  const counted: Counted[] = [];
  for (const candidate of candidates) {
    const { topics, start, kind, block } = candidate;
    for (const heading of topics)
      if (!titles.has(heading)) titles.set(heading, matcher.tally(shortTitle(heading.title)));
    const pieces = candidate.pieces.map(({ words }) => matcher.tally(words));
    const own = sumTallies(pieces);
    const header = kind === "table" ? (counted[block]?.pieces.slice(0, 1) ?? []) : [];
    const context = topics
      .map((heading) => (heading.offset === start ? undefined : titles.get(heading)))
      .filter((tally) => tally !== undefined)
      .concat(header);
    counted.push({ candidate, pieces, own, context, whole: sumTallies([own, ...context]) });
  }
  return counted;
}

/** What each candidate gets from the best match before it in its section, fading with the text between. */
function carried(candidates: readonly Candidate[], scores: readonly number[]): number[] {
  let carry = 0;
  return candidates.map(({ section, pieces }, index) => {
    const got = section === candidates[index - 1]?.section ? carry : 0;
    carry = Math.max(scores[index] ?? 0, got * Math.exp(-weightOf(pieces) / REACH));
    return got;
  });
}

/** What each piece is worth whatever the query, given the weight of the text above the candidate in its section. */
function priorsOf({ pieces, topics }: Candidate, top: number): number[] {
  let depth = top;
  return pieces.map(({ weight, words }, place) => {
    const opening = topics.length > 0 ? SECTION_OPENING_BONUS * Math.exp(-depth / REACH) : 0;
    const isQuestion = /[?？]$/.test(words.trimEnd().slice(-1));
    depth += weight;
    return (
      (1 + opening + (place === 0 ? BLOCK_OPENING_BONUS : 0)) *
      (weight + 50) ** -BREVITY *
      (isQuestion ? QUESTION_SHARE : 1)
    );
  });
}

function spreadOut(scored: Scored[]): Scored[] {
  const sections = [...groupBy(scored, ({ section }) => section).values()];
  for (const members of sections.length > 1 ? sections : []) {
    for (const [rank, member] of members.sort((a, b) => b.score - a.score).entries())
      member.score *= (1 + rank) ** -CROWDING;
  }
  return scored;
}

/** The candidates, in the same order, with how well each answers the query. */
export function scoreCandidates(candidates: readonly Candidate[], given: Matcher): Scored[] {
  const titles = new Map<Heading, Tally>();
  const counted = count(candidates, given, titles);
  const matcher = discountOverlaps(
    given,
    counted.map(({ own }) => own),
  );
  const scoresOf = <Key>(tallies: Map<Key, Tally>): Map<Key, number> => {
    const bm25 = createBm25([...tallies.values()], matcher);
    return new Map([...tallies].map(([key, tally]) => [key, bm25(tally)]));
  };
  const sections = [...groupBy(counted, ({ candidate }) => candidate.section)].map(
    ([section, members]): [number, Tally] => [
      section,
      sumTallies([...members.map(({ own }) => own), ...(members[0]?.context ?? [])]),
    ],
  );
  const [sectionScores, titleScores] = [scoresOf(new Map(sections)), scoresOf(titles)];
  const blockScores = [...scoresOf(new Map(counted.map(({ whole }, index) => [index, whole]))).values()];
  const fromBefore = carried(candidates, blockScores);
  const fromAfter = carried(candidates.toReversed(), blockScores.toReversed()).reverse();
  const scorePiece = createBm25(
    counted.flatMap(({ pieces }) => pieces),
    matcher,
  );

  const asked = new Set(matcher.wordings.flat().map(({ word }) => word));
  const isAsked = (name: string): boolean =>
    name
      .toLowerCase()
      .split(/[-_.:]+/)
      .every((part) => part === "" || asked.has(part));
  const named = new Set([...titles.keys()].filter(({ title }) => namesOf(title).some(isAsked)));

  let depth = 0;
  const scored = counted.map(({ candidate, pieces, own, whole: tally }, index) => {
    const { section, kind, topics } = candidate;
    if (section !== candidates[index - 1]?.section) depth = 0;
    const top = depth;
    const size = weightOf(candidate.pieces);
    depth += size;
    // Object.assign is several times faster here than a spread.
    if (!matcher.holdsTerm(tally)) return Object.assign({ tally, score: 0, shares: pieces.map(() => 1) }, candidate);
    const shared =
      (blockScores[index] ?? 0) +
      NEARBY_SHARE * ((fromBefore[index] ?? 0) + (fromAfter[index] ?? 0)) +
      SECTION_SHARE * (sectionScores.get(section) ?? 0) +
      HEADING_SHARE *
        topics.reduce((above, heading) => Math.max(above * HEADING_FADE, titleScores.get(heading) ?? 0), 0);
    const prior =
      (candidate.isPointer ? POINTER_SHARE : KIND_SHARE[kind]) *
      (size / (size + SCRAP_WEIGHT)) *
      (topics.some((heading) => named.has(heading)) ? NAMED_ENTRY : 1);
    const alone = pieces.map((piece) => scorePiece(piece, own));
    const scores = priorsOf(candidate, top).map((ownPrior, place) => {
      const beside = Math.max(alone[place - 1] ?? 0, alone[place + 1] ?? 0);
      return (shared + OWN_SHARE * (alone[place] ?? 0) + NEXT_SENTENCE_SHARE * beside) * prior * ownPrior;
    });
    const score = scores.reduce((a, b) => Math.max(a, b), 0);
    return Object.assign({ tally, score, shares: scores.map((part) => part / score || 0) }, candidate);
  });
  return spreadOut(scored);
}
