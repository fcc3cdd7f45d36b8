import type { Spot } from "../../../content-extract/src/index.ts";
import { wordsOfLine } from "../../../shared/markdown/inline.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Piece } from "../../../shared/passages/candidates.ts";
import type { Scored } from "../../../shared/passages/score.ts";
import { clip } from "../../../shared/text/weight.ts";
import { isSpelledAsCode, namesMentioned, ownName } from "./api/names.ts";

const MOST_NAMES = 30;
const GIST_WEIGHT = 64;
/** How much of a line is kept before the name that it mentions. */
const RUN_UP = 20;
/** A place that scores under this share of the best holds only a chance word. */
const LEAST_SHARE = 0.15;
/** What a match gives to a name in its own sentence, to one elsewhere in its section, and to the function above it. */
const VOTE = { sentence: 0.8, section: 0.6, parent: 0.6 };
/** A plain word in backticks is often a value. */
const PLAIN_NAME = 0.7;
/** What each further section that speaks for a name adds, of the one before. */
const FURTHER_VOTES = 0.2;

interface Vote {
  worth: number;
  from: Scored;
  piece: Piece;
}

/** The name in a title such as `pandas.read_csv` or `reply.header(key, value)`. None in a title of words. */
function nameIn(title = ""): string | undefined {
  const bare = title.replace(/ ?\(.*|^\S+: /g, "");
  return /^[\w$.-]+$/.test(bare) && !/^[A-Z][a-z]+$/.test(title) ? ownName(bare) : undefined;
}

function gistOf(name: string, { from, piece }: Vote): string {
  const text = inline(wordsOfLine(piece.words));
  const at = from.path.some(({ title }) => nameIn(title) === name) ? 0 : text.indexOf(name);
  const start = at + name.length < GIST_WEIGHT ? 0 : at - RUN_UP + text.slice(at - RUN_UP, at).search(/ |$/);
  return clip(start > 0 ? `…${text.slice(start).trim()}` : text, Math.max(GIST_WEIGHT, name.length + RUN_UP + 2));
}

/** Each match speaks for the entry that it stands under, and for the names near it. */
function votesOf(scored: readonly Scored[]): Map<string, Map<number, Vote>> {
  const bests = new Map<number, number>();
  for (const { section, score } of scored) bests.set(section, Math.max(score, bests.get(section) ?? 0));
  const least = [...bests.values()].reduce((a, b) => Math.max(a, b), 0) * LEAST_SHARE;
  const votes = new Map<string, Map<number, Vote>>();
  const cast = (name: string | undefined, vote: Vote): void => {
    if (!name) return;
    const own = votes.get(name) ?? new Map<number, Vote>();
    if (vote.worth > (own.get(vote.from.section)?.worth ?? 0)) votes.set(name, own.set(vote.from.section, vote));
  };
  for (const from of scored) {
    const best = bests.get(from.section) ?? 0;
    if (best <= least || from.isPointer) continue;
    const [own, parent] = [-1, -2].map((at) => nameIn(from.path.at(at)?.title));
    for (const [at, piece] of from.pieces.entries()) {
      if (from.whole.kind === "code" && piece.start < from.whole.body.start) continue;
      const worth = from.score * (from.shares[at] ?? 0);
      cast(own, { worth, from, piece });
      cast(parent, { worth: worth * VOTE.parent, from, piece });
      const near = Math.max(worth * VOTE.sentence, best * VOTE.section);
      for (const name of namesMentioned(piece.words))
        cast(name, { worth: near * (isSpelledAsCode(name) ? 1 : PLAIN_NAME), from, piece });
    }
  }
  return votes;
}

/** One lead for each of the likeliest names that the passages do not show. */
export function nameLeads(scored: readonly Scored[], isShown: (from: Scored, piece: Piece) => boolean): Spot[] {
  const told = new Set<string | undefined>();
  const tell = ({ path }: Scored, text: string): void => {
    for (const name of [...path.map(({ title }) => nameIn(title)), ...namesMentioned(text)]) told.add(name);
  };
  for (const from of scored) for (const piece of from.pieces) if (isShown(from, piece)) tell(from, piece.words);
  const ranked = [...votesOf(scored)].map(([name, bySection]) => {
    const votes = [...bySection.values()].sort((a, b) => b.worth - a.worth);
    return { name, best: votes[0], worth: votes.reduce((sum, { worth }, at) => sum + worth * FURTHER_VOTES ** at, 0) };
  });
  const spots: Spot[] = [];
  for (const { name, best } of ranked.sort((a, b) => b.worth - a.worth)) {
    if (spots.length === MOST_NAMES) break;
    if (!best || told.has(name)) continue;
    const text = gistOf(name, best);
    tell(best.from, text);
    spots.push({ from: best.from, offset: best.piece.start, text });
  }
  return spots;
}
