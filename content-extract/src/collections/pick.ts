import { tokensOf } from "../../../shared/passages/names.ts";
import { readWording } from "../../../shared/passages/query.ts";
import type { Database } from "../../../shared/sqlite.ts";
import { type FiledCard, SECTIONS_AN_ITEM } from "./catalogue.ts";
import { ftsTokens } from "./sections.ts";

export const MOST_SECTIONS = 200;
const MOST_DOCUMENTS = 60;
/** Of the sections, those that are found by synonyms and translations too. */
const STAND_IN_SHARE = 0.3;
/** Of the characters, the most that one document counts for, so that a long changelog does not shut out the rest. */
const LARGEST_SHARE = 0.08;
/** A list of links leads to answers, and is not one. */
const WEIGHTS = { title: 2, body: 1, links: 0.1 };
/** Each costs a pass over its sections. */
const MOST_PHRASES = 120;

/** How much the index hands the ranker. `chars` is for the whole documents, which are parsed for any of their sections. */
export interface PickLimits {
  sections: number;
  chars: number;
}

/** The numbers of the picked sections by the card's id, the best document first. */
export type Picks = Map<number, number[]>;

/** Within its quotation marks, nothing of a question can be read as FTS5's syntax. */
const phraseOf = (text: string): string =>
  `"${ftsTokens(text)
    .replace(/[\0-/:-@[-`{-\x7f]+/g, " ")
    .trim()}"`;

const distinct = (phrases: readonly string[]): string[] =>
  [...new Set(phrases)].filter((phrase) => phrase !== '""').slice(0, MOST_PHRASES);

/** A question's codes and numbers, as typed and as a text may divide them: 4200 as 4,200, and Http3 as HTTP/3. */
function spellingsOf(query: string): string[] {
  return tokensOf(query).flatMap(({ text, kind }) => {
    if (kind === "number") return [text, text.replaceAll(",", ""), text.replace(/\B(?=(?:\d{3})+\b)/g, " ")];
    return kind === "code" ? [text, text.replace(/(?<=[a-z])(?=\d)/gi, " ")] : [];
  });
}

function* rowsOf(db: Database, phrases: readonly string[], order = ""): Generator<[id: number, section: number]> {
  if (phrases.length === 0) return;
  const select = db.prepare(`SELECT rowid FROM sections WHERE sections MATCH ? ${order}`);
  try {
    for (const { rowid } of select.iterate(phrases.join(" OR ")))
      yield [Math.floor(Number(rowid) / SECTIONS_AN_ITEM), Number(rowid) % SECTIONS_AN_ITEM];
  } finally {
    select.finalize();
  }
}

/**
 * The sections of these documents that are worth ranking. Every word and name of the queries that any of the
 * documents holds is in one of them, so what the ranker finds missing is missing from all.
 */
export function pickSections(
  db: Database,
  cards: readonly FiledCard[],
  queries: readonly string[],
  { sections: most, chars }: PickLimits = { sections: MOST_SECTIONS, chars: Number.POSITIVE_INFINITY },
): Picks {
  const asked = new Map(cards.map(({ id, document }) => [id, document?.total_chars ?? 0]));
  const languages = new Set(cards.map(({ language }) => language));
  const wordings = queries.map((query) => readWording(query, languages));
  const terms = wordings.flatMap((wording) => wording.terms);
  const words = distinct(terms.map(({ word }) => phraseOf(word)));
  const pairs = wordings.flatMap(({ runs }) =>
    runs.filter(({ spacing }) => spacing !== "spaced").flatMap(({ word }) => ftsTokens(word).split(" ").map(phraseOf)),
  );
  const names = distinct(queries.flatMap(spellingsOf).map(phraseOf));
  const own = distinct([...names, ...pairs, ...words]);
  const standIns = terms.flatMap((term) => [...term.standIns]).sort((a, b) => b[1] - a[1]);

  const picks: Picks = new Map();
  const isPicked = (id: number, section: number): boolean => picks.get(id)?.includes(section) ?? false;
  const pick = (id: number, section: number): unknown => picks.set(id, [...(picks.get(id) ?? []), section]);
  let [count, parsed] = [0, 0];
  const pickBest = (phrases: readonly string[], upTo: number): void => {
    const mostDocuments = (MOST_DOCUMENTS * upTo) / most;
    for (const [id, section] of rowsOf(db, phrases, `ORDER BY bm25(sections, ${Object.values(WEIGHTS)})`)) {
      if (!asked.has(id) || isPicked(id, section)) continue;
      if (!picks.has(id)) parsed += Math.min(asked.get(id) ?? 0, chars * LARGEST_SHARE);
      pick(id, section);
      if (++count >= upTo || picks.size >= mostDocuments || parsed >= (chars * upTo) / most) return;
    }
  };
  pickBest(own, most * (1 - STAND_IN_SHARE));
  if (standIns.length > 0) pickBest(distinct([...own, ...standIns.map(([word]) => phraseOf(word))]), most);

  for (const phrase of own) {
    let first: [number, number] | undefined;
    let isHeld = false;
    for (const [id, section] of rowsOf(db, [`{body links}: ${phrase}`])) {
      if (asked.has(id)) first ??= [id, section];
      isHeld = isPicked(id, section);
      if (isHeld) break;
    }
    if (first && !isHeld) pick(...first);
  }
  return picks;
}
