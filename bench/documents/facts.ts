import { decodeHTML } from "entities";
import * as z from "zod/mini";

/** Something that a file's Markdown should keep. With `whole`, a cell or a heading has those words and no others. */
export const Fact = z.object({
  id: z.string(),
  kind: z.enum(["text", "heading", "item", "code", "row"]),
  text: z.optional(z.string()),
  cells: z.optional(z.array(z.string())),
  whole: z.optional(z.boolean()),
});
export type Fact = z.infer<typeof Fact>;

/** For each kind, the places where a fact may be. A row has several cells, and the others one. */
type Places = Record<Fact["kind"], string[][]>;

/** Without link targets, anchors, note marks, tick boxes, tags, escapes and emphasis marks. */
function visible(markdown: string): string {
  const bare = markdown
    .replace(/\]\([^)\s]*(?: "[^"]*")?\)/g, "]")
    .replace(/\{#[^}\n]*\}|\[\^[\w-]+\]|\[[ x]\] /g, "")
    .replace(/<\/?(?:a|b|i|u|s|em|strong|sub|sup|span|code|mark|del|ins)(?: [^<>\n]*)?>/gi, "")
    .replace(/<\/?(?:br|p|div|ul|ol|li)(?:[ /][^<>\n]*)?>|<!--.*?-->/gi, " ")
    .replace(/\\(?=[!-/:-@[-`{-~])|[*~`]|(?<![\p{L}\p{N}\\])_+|_+(?![\p{L}\p{N}])/gu, "");
  return decodeHTML(bare);
}

/** The words in lower case, a space on both sides of each. A Han character is a word. */
function words(text: string): string {
  const word = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}]|(?<=\d)[.,](?=\d))+/gu;
  const found = text.normalize("NFKC").toLowerCase().match(word);
  return found ? ` ${found.join(" ")} ` : "";
}

function placesIn(markdown: string): Places {
  const seen = (text: string): string => words(visible(text));
  const places: Places = { text: [[seen(markdown)]], heading: [], item: [], code: [], row: [] };
  let [inCode, inTable] = [false, false];
  const lines = markdown.split(/\r?\n/);
  for (const [at, line] of lines.entries()) {
    inTable = line.includes("|") && (inTable || /^\s*\|[-:| ]*-[-:| ]*$/.test(lines[at + 1] ?? ""));
    if (/^\s*(?:```|~~~)/.test(line)) inCode = !inCode;
    else if (inCode) places.code.push([words(line)]);
    else if (inTable)
      places.row.push(
        line
          .trim()
          .replace(/^\||\|$/g, "")
          .split(/(?<!\\)\|/)
          .map(seen),
      );
    else if (/^#{1,6} /.test(line)) places.heading.push([seen(line)]);
    else if (/^\s*(?:[-*+]|\d+[.)]) /.test(line)) places.item.push([seen(line)]);
  }
  for (const [row] of markdown.matchAll(/<tr\b.*?<\/tr>/gis))
    places.row.push(Array.from(row.matchAll(/<t[dh]\b[^>]*>(.*?)<\/t[dh]>/gis), ([, cell = ""]) => seen(cell)));
  return places;
}

/** Tells which facts a text keeps. A row's cells must come in order, though others may stand between them. */
export function keptBy(markdown: string): (fact: Fact) => boolean {
  const places = placesIn(markdown);
  return ({ kind, text = "", cells = [text], whole }) => {
    const wanted = cells.map(words);
    const has = (seen: string, one: string | undefined): boolean =>
      one !== undefined && (whole ? seen.replaceAll(" ", "") === one.replaceAll(" ", "") : seen.includes(one));
    const matched = (place: string[]): number =>
      place.reduce((count, cell) => count + Number(has(cell, wanted[count])), 0);
    return places[kind].some((place) => matched(place) === wanted.length);
  };
}
