import type { Database } from "../../../shared/sqlite.ts";
import { type Language, languageOf } from "../../../shared/text/language.ts";
import type { Snapshot } from "../reading/snapshots.ts";
import type { ItemOutcome } from "./collection.ts";
import { indexedText, sectionsOf, withoutAddresses } from "./sections.ts";

/** `sections` keeps no text: a row's number says which section of which item it is. */
export const TABLES = `
  CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, card TEXT);
  CREATE VIRTUAL TABLE sections USING fts5(title, body, links, content = '', contentless_delete = 1,
    tokenize = 'porter ascii');`;

/** More than the longest document has. */
export const SECTIONS_AN_ITEM = 2 ** 16;

/** An item as it was last read. */
export interface Card extends ItemOutcome {
  key: string;
  stamp: string;
  expires: number;
  language?: Language | undefined;
}

export type FiledCard = Card & { id: number };

/** A card with its terms, which are found before the turn at the index begins. */
export interface Filing {
  card: Card;
  title: string;
  sections: { terms: string; onlyLeads: boolean }[];
}

export function filingOf(card: Card, snapshot?: Snapshot): Filing {
  const { markdown = "", title = "", source_url: source = "" } = snapshot ?? {};
  const middle = markdown.length / 2;
  const name = /([^\\/]*?)(?:\.\w+)?\/?$/.exec(source.slice(-200))?.[1];
  return {
    card: { ...card, language: languageOf(markdown.slice(0, 200) + markdown.slice(middle, middle + 400)) },
    title: indexedText(`${title} ${name}`),
    sections: sectionsOf(markdown).map(({ start, end }) => {
      const { text, onlyLeads } = withoutAddresses(markdown.slice(start, end));
      return { terms: indexedText(text), onlyLeads };
    }),
  };
}

export function cardsIn(db: Database): FiledCard[] {
  // One text crosses from WebAssembly far faster than its rows would.
  const row = db.get("SELECT json_group_array(json_set(card, '$.id', id)) AS cards FROM items");
  return JSON.parse(String(row?.cards));
}

export function removeCards(db: Database, keys: readonly string[]): void {
  for (const key of keys) {
    const id = db.get("DELETE FROM items WHERE key = ? RETURNING id", key)?.id;
    if (id === undefined) continue;
    const first = Number(id) * SECTIONS_AN_ITEM;
    db.run("DELETE FROM sections WHERE rowid BETWEEN ? AND ?", [BigInt(first), BigInt(first + SECTIONS_AN_ITEM - 1)]);
  }
}

/** A deleted row's words stay in the file until its segments are merged. */
export function purge(db: Database): void {
  db.run("INSERT INTO sections (sections) VALUES ('optimize')");
}

export function fileCards(db: Database, filings: readonly Filing[]): void {
  // Another process may have read the same items meanwhile.
  removeCards(
    db,
    filings.map(({ card }) => card.key),
  );
  // A write to another table between two sections would make FTS5 flush.
  const ids = filings.map(({ card }) =>
    Number(db.run("INSERT INTO items (key, card) VALUES (?, ?)", [card.key, JSON.stringify(card)]).lastInsertRowid),
  );
  const insert = db.prepare("INSERT INTO sections (rowid, title, body, links) VALUES (?, ?, ?, ?)");
  try {
    for (const [index, { title, sections }] of filings.entries()) {
      const first = (ids[index] ?? 0) * SECTIONS_AN_ITEM;
      // Bytes cross into WebAssembly several times faster than a string.
      for (const [at, { terms, onlyLeads }] of sections.entries())
        insert.run([
          BigInt(first + at),
          title,
          ...(onlyLeads ? [null, Buffer.from(terms)] : [Buffer.from(terms), null]),
        ]);
    }
  } finally {
    insert.finalize();
  }
}
