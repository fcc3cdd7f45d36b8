import type { Spot } from "../../../content-extract/src/index.ts";
import { wordsOfLine } from "../../../shared/markdown/inline.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Piece } from "../../../shared/passages/candidates.ts";
import type { Scored } from "../../../shared/passages/score.ts";
import { clip } from "../../../shared/text/weight.ts";
import { namesMentioned, ownName } from "./api/names.ts";

const MOST_NAMES = 30;
const GIST_WEIGHT = 64;
/** How much of a line is kept before the name that it mentions. */
const RUN_UP = 20;
/** A place that scores under this share of the best holds only a chance word. */
const LEAST_SHARE = 0.15;
/** What a match gives to a name in its own sentence, to one elsewhere in its section, to the function above it, and to a title of words. */
const VOTE = { sentence: 0.8, section: 0.6, parent: 0.6, topic: 0.7 };
/** A name that the package does not declare is often a value, or another library's. */
const UNDECLARED = 0.6;
/** What each further section that speaks for a name adds, of the one before. */
const FURTHER_VOTES = 0.2;
/** What each further name that one section mentions is worth, of the one before. */
const FURTHER_MENTIONS = 0.85;

interface Vote {
  worth: number;
  from: Scored;
  piece: Piece;
  /** The name is in the text, and not in a title above it. */
  isMention: boolean;
}

/** The name in a title such as `pandas.read_csv` or `reply.header(key, value)`. A title of words is its own name. */
function nameIn(title = ""): string {
  const bare = title.replace(/ ?\(.*|^\S+: /g, "");
  return /^[\w$.-]+$/.test(bare) ? ownName(bare) : title;
}

const wordsOf = ({ words }: Piece): string => inline(wordsOfLine(words));

/** A sentence that says what a thing does, unlike `Default: false` or `lines: bool, default False.` */
const explains = (piece: Piece): boolean => /^[^:]{0,30}\p{L} \p{L}+ \p{L}|^\S+: .*\. \p{Lu}/u.test(wordsOf(piece));

function mentionOf(name: string, piece: Piece): string {
  const text = wordsOf(piece);
  const at = Math.max(0, text.search(new RegExp(`\\b${name}\\b`)));
  const start = at <= RUN_UP ? 0 : at - RUN_UP + text.slice(at - RUN_UP, at).search(/ |$/);
  const written = piece.words.includes(`\`${name}\``) ? `\`${name}\`` : name;
  const line = text.slice(start, at).trimStart() + text.slice(at).replace(name, written);
  return clip(start > 0 ? `…${line}` : line, Math.max(GIST_WEIGHT, name.length + RUN_UP + 4));
}

/** The best sentence of a section, else the head of its code. */
function gistOf(section: readonly Scored[]): Spot | undefined {
  const pieces = section.flatMap((from) =>
    from.pieces.map((piece, at) => ({ from, piece, worth: from.score * (from.shares[at] ?? 0) })),
  );
  const prose = pieces.filter(({ from }) => from.kind === "prose").sort((a, b) => b.worth - a.worth);
  const { from, piece } =
    prose.find((one) => explains(one.piece)) ?? prose[0] ?? pieces.find((one) => isText(one.from, one.piece)) ?? {};
  return from && piece && { from, offset: piece.start, text: clip(wordsOf(piece), GIST_WEIGHT) };
}

const isText = ({ whole }: Scored, { start }: Piece): boolean =>
  whole.kind !== "code" || (start >= whole.body.start && start < whole.body.end);

/** Each match speaks for the entry that it stands under, and for the names near it. */
function votesIn(section: readonly Scored[], best: number, declared: ReadonlySet<string>): Map<string, Vote> {
  const [titles, mentions] = [new Map<string, Vote>(), new Map<string, Vote>()];
  const cast = (name: string | undefined, vote: Vote): void => {
    const votes = vote.isMention ? mentions : titles;
    if (name && vote.worth > (votes.get(name)?.worth ?? 0)) votes.set(name, vote);
  };
  for (const from of section.filter(({ isPointer }) => !isPointer)) {
    const [own, parent] = [-1, -2].map((at) => nameIn(from.path.at(at)?.title));
    const isTopic = /^[A-Z][a-z]+$|\W/.test(own ?? "") && !declared.has(own ?? "");
    for (const [at, piece] of from.pieces.entries()) {
      if (!isText(from, piece)) continue;
      const worth = from.score * (from.shares[at] ?? 0);
      cast(own, { worth: worth * (isTopic ? VOTE.topic : 1), from, piece, isMention: false });
      if (declared.has(parent ?? "")) cast(parent, { worth: worth * VOTE.parent, from, piece, isMention: false });
      const near = Math.max(worth * VOTE.sentence, best * VOTE.section);
      for (const name of namesMentioned(piece.words)) {
        // Code is full of its own variables and of types.
        if (from.kind === "code" && (!declared.has(name) || /^[A-Z]/.test(name))) continue;
        cast(name, { worth: near * (declared.has(name) ? 1 : UNDECLARED), from, piece, isMention: true });
      }
    }
  }
  const ranked = [...mentions].filter(([name]) => !titles.has(name)).sort(([, a], [, b]) => b.worth - a.worth);
  for (const [rank, [, vote]] of ranked.entries()) vote.worth *= FURTHER_MENTIONS ** rank;
  return new Map([...titles, ...ranked]);
}

/** The candidates of each entry or option, the best first, and in the order of the text within it. */
export function bySection(scored: readonly Scored[]): { members: Scored[]; best: number }[] {
  const sections = new Map<number, { members: Scored[]; best: number }>();
  for (const one of scored) {
    const section = sections.get(one.section) ?? { members: [], best: 0 };
    section.members.push(one);
    section.best = Math.max(section.best, one.score);
    sections.set(one.section, section);
  }
  return [...sections.values()].sort((a, b) => b.best - a.best);
}

/** One lead for each of the likeliest names that the passages do not show. */
export function nameLeads(
  scored: readonly Scored[],
  isShown: (from: Scored, piece: Piece) => boolean,
  declared: ReadonlySet<string>,
): Spot[] {
  const told = new Set<string>();
  const tell = ({ path }: Scored, text: string): void => {
    for (const name of [...path.map(({ title }) => nameIn(title)), ...namesMentioned(text)]) told.add(name);
  };
  for (const from of scored) for (const piece of from.pieces) if (isShown(from, piece)) tell(from, piece.words);
  const sections = bySection(scored);
  const least = (sections[0]?.best ?? 0) * LEAST_SHARE;
  const votes = new Map<string, (Vote & { members: Scored[] })[]>();
  for (const { members, best } of sections.filter((section) => section.best > least))
    for (const [name, vote] of votesIn(members, best, declared))
      votes.set(name, [...(votes.get(name) ?? []), { ...vote, members }]);
  const ranked = [...votes].map(([name, own]) => {
    own.sort((a, b) => b.worth - a.worth);
    const worth = own.reduce((sum, vote, at) => sum + vote.worth * FURTHER_VOTES ** at, 0);
    return { name, worth, place: own.find(({ isMention }) => !isMention) ?? own[0] };
  });
  const spots: Spot[] = [];
  for (const { name, place } of ranked.sort((a, b) => b.worth - a.worth)) {
    if (spots.length === MOST_NAMES) break;
    if (!place || told.has(name)) continue;
    const { from, piece, isMention, members } = place;
    const spot = isMention ? { from, offset: piece.start, text: mentionOf(name, piece) } : gistOf(members);
    if (!spot) continue;
    tell(from, spot.text);
    spots.push(spot);
  }
  return spots;
}
