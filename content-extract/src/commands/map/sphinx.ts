import * as z from "zod/mini";
import { isRecord } from "../../../../shared/text/saved-json.ts";
import { stem } from "../../../../shared/text/terms.ts";
import type { IndexedPage, IndexReading } from "./index-formats.ts";
import { scanHtml } from "./scan.ts";

/** Checked as it is used, since it may have millions of numbers. */
const Table = z.custom<Record<string, unknown>>(isRecord);

/** Sphinx keeps no text: only which pages hold each stem, and their headings and defined names. */
export const Sphinx = z.object({
  docnames: z.array(z.string()),
  titles: z.array(z.string()),
  terms: Table,
  titleterms: Table,
  alltitles: z.optional(Table),
  indexentries: z.optional(Table),
});
type Sphinx = z.infer<typeof Sphinx>;

const SHORTEST_STEM = 3;
const IDEOGRAPHS = /^[^\0-\u2e7f]/;

/** A page's number, a list of them, or a list of places that each start with one. */
const pagesOf = (holders: unknown): number[] =>
  (Array.isArray(holders) ? holders : [holders]).map((one) => Number(Array.isArray(one) ? one[0] : one));

/** Whatever the language, its stemmer cuts endings off. So a word's stem is the longest start of it that the index has. */
function stemsOf(word: string, { terms, titleterms }: Sphinx): string[] {
  const isKnown = (key: string): boolean => Object.hasOwn(terms, key) || Object.hasOwn(titleterms, key);
  const least = Math.max(SHORTEST_STEM, word.length * 0.4);
  const spelt = word.replace(/y$/, "i");
  let end = spelt.length;
  while (end >= least && !isKnown(spelt.slice(0, end))) end--;
  return [word, stem(word), `${stem(word)}e`, ...(end >= least ? [spelt.slice(0, end)] : [])];
}

export function sphinxPages(index: Sphinx, { words, isLinked }: IndexReading): IndexedPage[] {
  const { docnames, titles, terms, titleterms, alltitles = {}, indexentries = {} } = index;
  const asFolder = (name: string): string => `${name}/`.replace(/(?<=^|\/)index\/$/, "");
  const named = docnames.filter((name) => !/(?:^|\/)index$/.test(name));
  const hasFolders =
    named.filter((name) => isLinked(asFolder(name))).length > named.filter((name) => isLinked(`${name}.html`)).length;
  const pages = docnames.map((name, at) => ({
    address: `./${(hasFolders ? asFolder(name) : `${name}.html`).split("/").map(encodeURIComponent).join("/")}`,
    title: scanHtml(titles[at] ?? "").prose,
    headings: [] as string[],
    prose: "",
    length: 0,
  }));
  if (words.length === 0) return pages;

  const wordOf = new Map(words.flatMap((word) => stemsOf(word, index).map((key): [string, string] => [key, word])));
  const unspaced = words.filter((word) => IDEOGRAPHS.test(word));
  for (const table of [terms, titleterms]) {
    for (const key in table) {
      const found = IDEOGRAPHS.test(key)
        ? unspaced.filter((word) => key.includes(word))
        : key
            .toLowerCase()
            .split("_")
            .flatMap((part) => wordOf.get(part) ?? []);
      const text = found.join(" ");
      for (const page of pagesOf(table[key]).flatMap((number) => pages[number] ?? [])) {
        page.length++;
        if (text) page.prose += `${text} `;
        // A name made of several of the question's words tells as much as a heading.
        if (text && (table === titleterms || found.length > 1)) page.headings.push(text);
      }
    }
  }
  const starts = [...wordOf.keys()];
  for (const table of [alltitles, indexentries]) {
    for (const title in table) {
      const lower = title.toLowerCase();
      if (starts.some((start) => lower.includes(start)))
        for (const number of pagesOf(table[title])) pages[number]?.headings.push(title);
    }
  }
  return pages;
}
