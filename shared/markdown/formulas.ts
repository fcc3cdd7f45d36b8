/** LaTeX between dollar signs. A price has no script or command, and no sign that closes it. */
const FORMULA =
  /(?<![\\$])\$\$?(?=[^\s$])(?=(?:\\\$|[^$\n]){0,2000}?[_^\\])(?:\\.|[^$\n\\]){1,2000}(?<=\S)\$\$?(?!\d)/g;
/** What only arranges a formula. The names of functions and letters are words of it. */
const ARRANGING =
  /\\(?:(?:begin|end)\{\w+\}|(?:[dt]?frac|binom|sqrt|overline|hat|bar|tilde|d?dot|check|vec|left|right|text|math[a-z]+)(?![a-z]))|(?<!\\)\$/g;
/** A short name with a script, which a reader types as one word: "F1", "CO2", "H2O". */
const SCRIPTED_IN_LATEX =
  /(?<![\p{L}\p{N}\\])\p{L}{1,4}(?:[_^](?:\{[\p{L}\p{N}]{1,12}\}\p{L}{0,3}|[\p{L}\p{N}]\p{L}?))+/gu;
const SCRIPTED_IN_TAGS = /(?<![\p{L}\p{N}])[\p{L}\p{N}]{1,20}(?:<sub>[\p{L}\p{N}.]{1,20}<\/sub>[\p{L}\p{N}]{0,20})+/gu;
const SCRIPT_MARK = /[_^{}]|<\/?sub>/g;

const blanked = (mark: string): string => " ".repeat(mark.length);
const closedUp = (word: string): string => word.replace(SCRIPT_MARK, "");

/** The text as it reads with its formulas as plain words: once with each script a word, and once with each on its base. Offsets hold. */
export function plainReadings(markdown: string): string[] {
  const readings = [
    (formula: string): string => formula,
    (formula: string): string => formula.replace(SCRIPTED_IN_LATEX, (word) => closedUp(word).padEnd(word.length)),
  ].map((read) => markdown.replace(FORMULA, (formula) => read(formula).replace(ARRANGING, blanked)));
  return [...new Set(readings)].filter((reading) => reading !== markdown);
}

/** The text with each name that has a script spelt both ways, as one word and as its parts. Offsets do not hold. */
export function withScriptsSpelt(markdown: string): string {
  const both = (word: string): string => `${closedUp(word)} ${word.replace(SCRIPT_MARK, " ")}`;
  const text = markdown.includes("<sub>") ? markdown.replace(SCRIPTED_IN_TAGS, both) : markdown;
  return text.includes("$") ? text.replace(FORMULA, (formula) => formula.replace(SCRIPTED_IN_LATEX, both)) : text;
}
