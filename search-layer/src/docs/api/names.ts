/** What follows the title of an entry that is deprecated. */
export const DEPRECATED = " (deprecated)";

/** Spelled as no word of prose is, or set as code, or called as a method. */
const MENTION =
  /(?<![\w$])(?:[a-z][a-z\d]*[A-Z_]|[A-Z][a-z\d]+[A-Z]|[A-Z\d]+_)\w+|(?<=`)[a-z]\w*(?=`)|(?<=\.)[a-z]\w*(?=\()/g;

export const isSpelledAsCode = (name: string): boolean => /[a-z\d][A-Z]|\w_\w/.test(name);

/** The names that a text may mean as parts of an API. */
export const namesMentioned = (text: string): Set<string> => new Set(text.match(MENTION));

/** `read_csv` of `pandas.read_csv`. A constructor is known by its class. */
export const ownName = (title: string): string =>
  title
    .replace(DEPRECATED, "")
    .replace(/\.(?:__init__|__call__|constructor|call)$/, "")
    .replace(/.*[.: ]/, "");

/** No more are worth telling apart. */
const MOST_COUNTED = 500;

/** In how many of the texts each name is mentioned, for the names that are mentioned most. */
export function countMentions(names: ReadonlySet<string>, texts: readonly string[]): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (const text of texts)
    for (const name of namesMentioned(text)) if (names.has(name)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_COUNTED);
}
