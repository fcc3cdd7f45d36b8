import { type Heading, namesOf } from "../text/outline.ts";
import { fold } from "../text/words.ts";
import { type Piece, weightOf } from "./candidates.ts";
import { isEnglish } from "./glosses.ts";
import { type KeyedUnit, keyedUnits } from "./keyed.ts";
import { holds, type Sought } from "./matcher.ts";
import { isOwnName } from "./missing.ts";
import { isCode, KIND_OF_NAME, type Token, tokensOf } from "./names.ts";
import { SYNONYM } from "./query.ts";
import { matcherFor, type Scored, scoreCandidates } from "./score.ts";

/** The answer to a question that names an entry of a reference: a setting, a function, an error. */
export interface Ownership {
  headings: Heading[];
  /** Their text, scored by what else the question says. */
  scored: Scored[];
  /** Nothing in the question calls for more than a short answer. */
  isPlain: boolean;
}

/** A section of this weight is given whole, and a plain question gets no more of a longer one. */
export const SHORT_ANSWER = 1400;
/** What opens an entry says what it is: its signature, default and first sentences. */
const OPENING = 600;
/** Overloads share a name, and a question may compare a few entries. With more, no one owns the answer. */
const MOST_OWNERS = 4;
/** This many sibling headings that are spelled as code make a reference, in which a plain word is a name too. */
const FEWEST_ENTRIES = 3;
const MOST_PLAIN_TERMS = 2;
/** Beside guesses, the owner must score this share of the best. */
const LEAST_SHARE = 0.7;
const WORTH = { opening: 0.9, besideKeyed: 0.8, any: 0.2 };
/** A word in this share of a document's blocks, as its product's name is, leads to no other place. */
const EVERYWHERE = 0.1;

/** No prose spells a word so. `BiLSTM` and `iPhone` are code only among other entries. */
const SURELY_CODE = /^-|_|::|[a-z]{2}\.[a-z]{2}/i;
/** The same, or `maxRetries`. */
const SETTING = /^-|_|::|[A-Za-z]{2}\.[A-Za-z]{2}|^[a-z]{2,}[A-Z]/;

/** The words of a title that may be names: without its numbering, a remark in brackets and punctuation. */
const wordsOf = (title: string): string[] =>
  title
    .replace(/^\d[\d.]* |^the | [([=].*/gi, "")
    .split(/[\s,|]+/)
    .map((word) => word.replace(/^[<"'“]+|[>"'”:.]+$/g, ""))
    .filter(Boolean);

interface Entry {
  heading: Heading;
  names: string[];
  /** The words that its siblings share, as "Directive". */
  labels: string[];
}

function entriesAmong(siblings: readonly Heading[]): Entry[] {
  const titles = siblings.map(({ title }) => wordsOf(title));
  const uses = new Map<string, number>();
  for (const word of titles.flat()) uses.set(word, (uses.get(word) ?? 0) + 1);
  const entries = siblings.map((heading, at) => {
    const words = titles[at] ?? [];
    const labels = words.filter((word) => words.length > 1 && !isCode(word) && (uses.get(word) ?? 0) >= FEWEST_ENTRIES);
    const rest = words.filter((word) => !labels.includes(word));
    const coded = rest.filter(isCode);
    const names = rest.length === 1 ? rest : rest.length - coded.length <= 1 ? coded : [];
    const called = namesOf(heading.title);
    return { heading, labels, names: called.length > 0 ? called : names, isCalled: called.length > 0 };
  });
  const coded = entries.filter(({ names, isCalled }) => isCalled || names.some(isCode)).length;
  const isReference = coded >= Math.max(FEWEST_ENTRIES, siblings.length / 3);
  return entries.filter(
    ({ names, isCalled }) => isReference || isCalled || names.some((name) => SURELY_CODE.test(name)),
  );
}

function entriesOf(scored: readonly Scored[]): Entry[] {
  const families = new Map<Heading | number, Set<Heading>>();
  let last: readonly Heading[] | undefined;
  for (const { path, document } of scored) {
    if (path === last) continue;
    last = path;
    for (const [at, heading] of path.entries()) {
      const parent = path[at - 1] ?? document;
      // A caption has no level.
      if (heading.level > 0) families.set(parent, (families.get(parent) ?? new Set()).add(heading));
    }
  }
  return [...families.values()].flatMap((family) => entriesAmong([...family]));
}

const lastPartOf = (name: string): string => name.replace(/.*[.:](?=.)/, "");

/** The entries that a token names: by their whole name if any, or else with or without what qualifies it. */
function namedBy(token: Token, tokens: readonly Token[], entries: readonly Entry[]): Entry[] {
  const { text } = token;
  // The case tells one flag from another.
  const plain = text.startsWith("-") ? (name: string): string => name : fold;
  const tests = [
    (name: string) => plain(name) === plain(text),
    (name: string) => plain(name).endsWith(`.${plain(text)}`) || plain(name).endsWith(`::${plain(text)}`),
    (name: string) => plain(name) === plain(lastPartOf(text)),
  ];
  const named = tests.map((test) => entries.filter(({ names }) => names.some(test))).find(({ length }) => length > 0);
  if (!named || token.kind === "code") return named ?? [];
  // An everyday word names an entry only when it is put as a name.
  const at = tokens.indexOf(token);
  const beside = [tokens[at - 1], tokens[at + 1]].map((other) => fold(other?.text ?? ""));
  return named.filter(
    ({ names, labels }) =>
      tokens.length === 1 ||
      (/^\p{Lu}/u.test(text) &&
        (token.isProper || (tokens.length <= 3 && names.some((name) => /^\p{Lu}/u.test(name))))) ||
      labels.some((label) => beside.includes(fold(label))) ||
      !isEnglish(fold(text)),
  );
}

const isHeld = (term: Sought, { tally: { counts } }: Scored): boolean =>
  holds(term, counts) || [...term.others].some(([number, sureness]) => sureness > SYNONYM && counts.has(number));

const bestOf = (some: readonly Scored[]): number => some.reduce((best, { score }) => Math.max(best, score), 0);

/** The rows and items that these words name, unless they are too many to own anything. */
function unitsNamed(scored: readonly Scored[], words: readonly string[]): KeyedUnit[] {
  const wanted = new Set(words.map(fold));
  const isNamed = (key: string): boolean => {
    const names = wordsOf(key);
    return (names.length === 1 || names.every(isCode)) && names.some((name) => wanted.has(fold(name)));
  };
  const units = wanted.size > 0 ? keyedUnits(scored, isNamed) : [];
  return units.length > MOST_OWNERS ? [] : units;
}

/** The sections that own what the question names, if it asks nothing that they leave to other places. */
export function findOwners(
  scored: readonly Scored[],
  [question = "", ...guesses]: readonly string[],
  terms: readonly Sought[],
  labels: readonly string[],
  mayOwn: (token: Token) => boolean = () => true,
): Ownership | undefined {
  const tokens = tokensOf(question);
  const naming = tokens.filter(mayOwn);
  const entries = naming.length > 0 ? entriesOf(scored) : [];
  const named = naming.map((token) => ({ token, entries: namedBy(token, tokens, entries) }));
  const titled = named.flatMap((one) => one.entries.map(({ heading }) => heading));
  // A setting with no heading of its own may have a row or an item.
  const codes = naming.flatMap(({ text }) => (titled.length === 0 && SETTING.test(text) ? text : []));
  const listed = unitsNamed(scored, codes);
  const headings = [...new Set([...titled, ...listed.flatMap(({ from }) => from.topics.at(-1) ?? [])])];
  const members = scored.filter(({ topics }) => topics.some((heading) => headings.includes(heading)));
  if (members.length === 0 || headings.length > MOST_OWNERS) return undefined;
  if (guesses.length + listed.length > 0 && bestOf(members) < LEAST_SHARE * bestOf(scored)) return undefined;

  // What the titles already say asks for nothing within the section.
  const titles = [...labels, ...members.slice(0, 1).flatMap(({ path }) => path.map(({ title }) => title))];
  const names = [...codes, ...named.flatMap((one) => (one.entries.length > 0 ? one.token.text : []))];
  const said = new Set([...titles, ...names].flatMap((text) => fold(text).split(/[^\p{L}\p{N}]+/u)));
  const isMet = (term: Sought): boolean => members.some((member) => isHeld(term, member));
  const holders = (term: Sought): number => scored.filter((candidate) => isHeld(term, candidate)).length;
  // Nor does a word that only says what kind of thing it is, or whose.
  const isBackground = (term: Sought): boolean =>
    KIND_OF_NAME.test(term.word) ||
    term.word === "value" ||
    (term.spacing === "spaced" && isOwnName(term.word, titles)) ||
    (!isMet(term) && holders(term) > EVERYWHERE * scored.length);
  const rest = terms.filter((term) => term.share === 1 && !said.has(term.word) && !isBackground(term));
  const unmet = rest.filter((term) => !isMet(term));
  const elsewhere = unmet.filter((term) => holders(term) > 0);
  if (elsewhere.length > 1 && 2 * elsewhere.length >= rest.length) return undefined;

  const isPlain = rest.length <= MOST_PLAIN_TERMS && unmet.length <= (rest.length > 1 ? 0 : 1) && guesses.length === 0;
  // A row may be only a summary, so a longer question looks everywhere.
  if (listed.length > 0 && !isPlain) return undefined;
  const asked = rest.map(({ typed }) => typed);
  const keyed = new Set((listed.length > 0 ? listed : unitsNamed(members, asked)).flatMap(({ pieces }) => pieces));
  const wordings = [(listed.length > 0 ? codes : asked).join(" "), ...guesses];
  const isFound = keyed.size > 0 || unmet.length < rest.length;
  return { headings, isPlain, scored: rescored(members, headings, { wordings, keyed, isMet: isPlain && isFound }) };
}

interface Asked {
  wordings: string[];
  /** The rows and items that the question names. */
  keyed: ReadonlySet<Piece>;
  /** The section holds what is asked, so of a long one only that and its opening are worth showing. */
  isMet: boolean;
}

function rescored(members: Scored[], headings: readonly Heading[], { wordings, keyed, isMet }: Asked): Scored[] {
  const firsts = new Map<number, number>();
  for (const [at, { block }] of members.entries()) if (!firsts.has(block)) firsts.set(block, at);
  const own = members.map((member) => ({ ...member, block: firsts.get(member.block) ?? 0 }));
  const fresh = scoreCandidates(own, matcherFor(own, wordings));
  const best = bestOf(fresh);
  const isShort = weightOf(members.flatMap(({ pieces }) => pieces)) <= SHORT_ANSWER * headings.length;
  const depths = new Map<Heading | undefined, number>();
  return members.map((member, at) => {
    const owner = member.topics.findLast((heading) => headings.includes(heading));
    let depth = depths.get(owner) ?? 0;
    const { score = 0, shares = [] } = fresh[at] ?? {};
    // Other rows match by the header that they share with the one that was asked for.
    const share = keyed.size === 0 ? 1 : isMet && member.kind === "table" ? 0 : WORTH.besideKeyed;
    const worths = member.pieces.map((piece, place) => {
      // Of equals, the earlier comes first.
      const floor = depth < OPENING ? WORTH.opening : isMet && !isShort ? 0 : WORTH.any;
      depth += piece.weight;
      const matched = (score * (shares[place] ?? 0)) / best || 0;
      return keyed.has(piece) ? 1 : Math.max(floor, matched * share);
    });
    depths.set(owner, depth);
    const most = Math.max(...worths);
    return { ...member, score: most, shares: worths.map((worth) => worth / most || 0) };
  });
}
