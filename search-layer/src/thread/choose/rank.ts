import { queryWords } from "../../../../shared/text/terms.ts";
import type { Comment } from "../../../../shared/thread.ts";
import { endorsementOf, type Noise, noiseOf, type Remedy, remedyIn } from "./cues.ts";

export interface Rated {
  comment: Comment;
  index: number;
  noise?: Noise;
  remedy?: Remedy;
  /** How well it matches the query, from 0 to 1. */
  match: number;
  worth: number;
}

/** A comment of at least this worth has a reason of its own to be shown; the others only fill spare room. */
export const KEY_WORTH = 10;
const ENDING = 3;

interface Merit {
  weight: number;
  /** Above zero for the comments that have this merit; the strongest get most of its weight. */
  strength(rated: Rated, all: readonly Rated[]): number;
}

const backing = ({ comment }: Rated): number =>
  1 + Math.log1p(Math.max(0, endorsementOf(comment))) + (comment.role === "maintainer" ? 2 : 0);
/** Breaks ties towards later comments, which know more. */
const lateness = ({ index }: Rated, all: readonly Rated[]): number => index / ((all.at(-1)?.index ?? 0) + 1) / 10;
const hasDetail = ({ comment }: Rated): boolean => /`|:\/\/|#\d|\d\.\d/.test(comment.body);

const MERITS: readonly Merit[] = [
  { weight: 1000, strength: ({ comment }) => Number(comment.linked ?? false) },
  { weight: 200, strength: ({ comment }) => Number(comment.accepted ?? false) },
  { weight: 150, strength: (rated) => rated.match * (1 + backing(rated) / 100) },
  {
    weight: 70,
    strength: (rated, all) => (rated.remedy ? backing(rated) + Number(hasDetail(rated)) + lateness(rated, all) : 0),
  },
  { weight: 45, strength: ({ comment }) => endorsementOf(comment) - (comment.score === undefined ? 0 : 1) },
  {
    weight: 40,
    strength: (rated, all) => (rated.comment.role === "maintainer" ? backing(rated) + lateness(rated, all) : 0),
  },
  { weight: 30, strength: ({ comment }) => (comment.kind === "answer" ? Math.max(1, comment.score ?? 0) : 0) },
  { weight: 24, strength: ({ index }, all) => (index >= (all.at(-ENDING)?.index ?? 0) ? index + 1 : 0) },
  { weight: 8, strength: (rated, all) => (rated.comment.role === "author" ? 1 + lateness(rated, all) : 0) },
];

/** Orders the comments with no merit: those with substance, near the top of the tree, and early. */
function plainWorth(rated: Rated): number {
  const { body, depth = 0 } = rated.comment;
  return Math.min(body.length, 400) / 400 + Number(hasDetail(rated)) + 2 / (1 + depth) + 2 / (1 + rated.index / 20);
}

/**
 * Every comment with its worth, best first. Each further comment with the same merit gains less by it,
 * so that two hundred by maintainers cannot crowd out the one workaround.
 */
export function rateComments(comments: readonly Comment[], match: readonly number[] = []): Rated[] {
  const all = comments.map((comment, index): Rated => {
    const noise = noiseOf(comment);
    const remedy = noise && noise !== "bots" ? undefined : remedyIn(comment.body);
    // A release bot's "fixed in version 2.1" is the news that the reader came for.
    const news = noise === "bots" && remedy?.kind === "fix" && /\d\.\d/.test(comment.body);
    return {
      comment,
      index,
      noise: news || match[index] === 1 ? undefined : noise,
      remedy,
      match: match[index] ?? 0,
      worth: 0,
    };
  });
  const voices = all.filter(({ noise }) => !noise);
  for (const rated of voices) rated.worth = plainWorth(rated);
  for (const { weight, strength } of MERITS) {
    const holders = voices.map((rated) => ({ rated, by: strength(rated, voices) })).filter(({ by }) => by > 0);
    holders.sort((a, b) => b.by - a.by);
    for (const [place, { rated }] of holders.entries()) rated.worth += weight / (1 + place * 0.6);
  }
  return all.sort((a, b) => b.worth - a.worth || a.index - b.index);
}

/** Where the part of a text that earned its place starts. */
export function keyOffset(text: string, query: string | undefined): number {
  const lower = text.toLowerCase();
  if (query && lower.includes(query.toLowerCase())) return lower.indexOf(query.toLowerCase());
  const words = query ? queryWords(query).map(({ word }) => word) : [];
  const [longest] = words.filter((word) => lower.includes(word)).sort((a, b) => b.length - a.length);
  return longest ? lower.indexOf(longest) : (remedyIn(text)?.offset ?? 0);
}
