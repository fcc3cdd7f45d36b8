import { languageOf } from "../text/language.ts";
import { queryWords, stem } from "../text/terms.ts";
import { fold } from "../text/words.ts";
import { englishFor, isEnglish } from "./glosses.ts";
import { type Token, tokensOf } from "./names.ts";
import { compoundsOf, MOST_TRANSLATED, segmentsOf } from "./query.ts";
import { shareOf } from "./vocabulary.ts";

/** What a question was put to. */
export interface Searched {
  texts: readonly string[];
  /** Titles and addresses. They name the product, which its own manual may never do. */
  labels?: readonly string[];
  /** Whether a larger whole, of which the texts are a part, holds a word. */
  holds?: ((word: string) => boolean) | undefined;
}

const SHORTEST_RARE_WORD = 5;
const LONG_STEM = 8;
/** A text may write such a word as two. */
const SHORTEST_COMPOUND = 7;
/** `rustc` is Rust's, and `Postgres` is PostgreSQL. */
const OWN_NAME = { shared: 4, more: 3 };
const SAMPLED_CHARS = 5000;
const QUOTED = /[《「“"]([\u4e00-\u9fff]{2,20})[》」”"]/g;

/** Between a name's parts, Markdown may have put an escape or emphasis. */
const MARKUP = "[\\\\*`]{0,3}";

function patternOf({ text, kind }: Token): string {
  const name = fold(text);
  if (kind === "number") {
    const digits = name.replaceAll(",", "").replace(/\B(?=(?:\d{3})+(?:\.|$))/g, "[,.\\s]?");
    return `(?<!\\d)${name.includes(".") ? digits.replace(/\.(?!\\s)/g, "[.,]") : digits}(?!\\d)`;
  }
  if (kind === "word") {
    // A stem is the start of its words, but for the i that stands for a last y. A long one may end otherwise.
    const start = stem(name).replace(/(?<=...)i$/, "");
    const letters = [...(start.length < LONG_STEM ? start : start.slice(0, -2))];
    return `(?<![a-z])${letters.join(name.length < SHORTEST_COMPOUND ? "" : "[- ]?")}`;
  }
  // FY2022 is the year 2022, however the text writes the rest.
  const [, year] = /^[a-z]{2}-?((?:19|20)\d\d)$/.exec(name) ?? [];
  if (year) return year;
  const spelled = name
    .replace(/(?<=[a-z]{3})s$/, "s?")
    .replace(/(?<=[^-])-|[_.]|::|(?<=[a-z])(?=\d)/g, (mark) =>
      mark === "-" || mark === "" ? "[-/\\s\\u2010-\\u2013]?" : `${MARKUP}${mark === "." ? "\\." : mark}${MARKUP}`,
    );
  const joiner = name.startsWith("-") ? "|-[a-z]" : name.includes("_") ? "|\\\\?_[a-z]" : "";
  return `(?<![a-z\\d])${spelled}(?![a-z\\d]${joiner})`;
}

/** Whether titles or addresses have this name, or one that differs only by a short ending. */
export function isOwnName(name: string, labels: readonly string[]): boolean {
  const bare = name.replace(/\W/g, "");
  if (bare === "") return false;
  return labels
    .flatMap((label) => [
      ...fold(label).split(/[^a-z\d]+/),
      ...fold(label)
        .replaceAll(".", "")
        .split(/[^a-z\d]+/),
    ])
    .some((word) => {
      const [short, long] = word.length < bare.length ? [word, bare] : [bare, word];
      const isNear = short.length >= OWN_NAME.shared && long.length - short.length <= OWN_NAME.more;
      return word === bare || (isNear && /^[a-z]+$/.test(long) && long.startsWith(short));
    });
}

/** Chinese has no capitals. A name is what stands in quotes, or a run of characters that make no word. */
function chineseNames(question: string): string[] {
  const quoted = Array.from(question.matchAll(QUOTED), ([, name = ""]) => name);
  const runs = queryWords(question)
    .filter(({ spacing }) => spacing === "ideographic")
    .flatMap(({ word }) =>
      compoundsOf(segmentsOf(word).slice(0, MOST_TRANSLATED))
        .map((segment) => (segment.length === 1 && shareOf(segment) === 1 ? segment : " "))
        .join("")
        .split(" "),
    );
  return [...quoted, ...runs.filter((run) => run.length > 1 && !quoted.some((name) => name.includes(run)))];
}

function missingInChinese(question: string, has: (pattern: string) => boolean): string[] {
  return chineseNames(question).filter((name) => {
    if (has(name)) return false;
    if (new RegExp(`[《「“"]${name}`).test(question)) return true;
    const pairs = [...name].slice(1).map((character, at) => `${name[at]}${character}`);
    const isStrange = name.length > 2 || [...name].some((character) => !has(character));
    return isStrange && !pairs.some((pair) => has(pair) || englishFor(pair).length > 0);
  });
}

/** The names, codes, numbers and other rare words of a question that occur nowhere. A common word is never one. */
export function missingNames(question: string, { texts, labels = [], holds }: Searched): Token[] {
  let folded: string[] | undefined;
  const has = (pattern: string): boolean => {
    const expression = new RegExp(pattern, "i");
    if ([...labels, ...texts].some((text) => expression.test(text))) return true;
    folded ??= texts.filter((text) => /[^\t-~]/.test(text)).map(fold);
    return folded.some((text) => expression.test(text));
  };
  const occurs = (token: Token): boolean => {
    if (has(patternOf(token)) || holds?.(token.text)) return true;
    // A manual lists `swappiness` under `vm`, and `readFile` under `fs`.
    const last = token.kind === "code" && /(?<=[.:])[A-Za-z_]\w+$/.exec(token.text)?.[0];
    if (!last) return isOwnName(fold(token.text), labels);
    const [own] = tokensOf(last);
    const pattern = patternOf({ ...token, text: last });
    return has(own?.kind === "code" ? pattern : `(?:^|[\\n\`]|# )${pattern}(?:[\\n\`(:])`);
  };
  const languages = new Set(texts.map((text) => languageOf(text.slice(0, SAMPLED_CHARS))));
  const tokens = tokensOf(question);
  const words = tokens.filter(({ kind, text }) => kind === "word" && shareOf(fold(text)) === 1);
  // We know the common words of English alone.
  const isInEnglish = (): boolean => 2 * words.filter(({ text }) => !isEnglish(fold(text))).length <= words.length + 1;
  const isRare = ({ text, isProper }: Token): boolean =>
    (isProper && languages.has("latin")) || (!isEnglish(fold(text)) && (isProper || isInEnglish()));
  const missing = tokens.filter((token) => {
    const { kind, text, isProper } = token;
    if (kind !== "word") return text.length > 1 && !occurs(token);
    return (
      words.includes(token) && text.length >= (isProper ? 3 : SHORTEST_RARE_WORD) && !occurs(token) && isRare(token)
    );
  });
  const chinese = languages.has("zh") && languageOf(question) === "zh" ? missingInChinese(question, has) : [];
  const all = [...missing, ...chinese.map((text): Token => ({ text, kind: "word", isProper: true }))];
  return [...new Map(all.map((token) => [token.text, token])).values()];
}
