import { STOP_WORDS } from "../text/stop-words.ts";
import { fold } from "../text/words.ts";

/** A word of a question, in Latin letters or digits. A name with dots, dashes or underscores is one token. */
export interface Token {
  text: string;
  /** `code` is known by its spelling, as `KeepAlive`, `--force`, `vm.swappiness` and `E0716` are. */
  kind: "code" | "number" | "word";
  /** It has a capital that the start of a sentence does not explain. */
  isProper: boolean;
}

const TOKEN =
  /(?:(?<![\p{sc=Latin}\d-])--?(?=[A-Za-z]))?[\p{sc=Latin}\d_]+(?:(?:::|[.-]|,(?=\d{3}(?!\d)))[\p{sc=Latin}\d_]+)*/gu;
const CODE =
  /^-|_|::|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^[A-Za-z][A-Za-z-]*\d|[A-Za-z]{2}\.[A-Za-z]{2}|^\d+[A-Za-z].{3,}\d|-[A-Z][a-z]+-/;
/** Beside one of these, a word with a dash is a name and not just two words. */
export const KIND_OF_NAME =
  /^(?:option|setting|parameter|flag|directive|header|property|attribute|key|field|variable|rule)s?$/i;
const LONGEST_QUESTION = 1000;
const LONGEST_TOKEN = 100;

export const isCode = (text: string): boolean => CODE.test(text);

export function tokensOf(typed: string): Token[] {
  const question = typed.slice(0, LONGEST_QUESTION).normalize("NFKC");
  const found = [...question.matchAll(TOKEN)].filter(([text]) => text.length <= LONGEST_TOKEN);
  const isTitleCase = found.length > 3 && found.every(([text]) => !/^[a-z]{4}/.test(text));
  return found.flatMap(({ 0: text, index }, at): Token[] => {
    const [before, after] = [question.slice(0, index), question.slice(index + text.length)];
    const parts = text.split("-");
    const isDashedName =
      parts.length > 1 &&
      /^[a-z]/i.test(text) &&
      (parts.filter((part) => !STOP_WORDS.has(part) && !/^(?:over|per|out|up|off)$/.test(part)).length > 2 ||
        [found[at - 1], found[at + 1]].some((beside) => KIND_OF_NAME.test(beside?.[0] ?? "")));
    const isMarked = after.startsWith("()") || (before.endsWith("`") && after.startsWith("`"));
    if (isCode(text) || isDashedName || isMarked) return [{ text, kind: "code", isProper: true }];
    const opensSentence = /(?:^|[.!?:。？]\s*)\W*$/.test(before) && !/\p{L}$/u.test(before.trimEnd());
    return parts.flatMap((part, place): Token[] => {
      const [number] = /^\d(?:[\d,.]*\d)?/.exec(part) ?? [];
      if (number) return [{ text: number, kind: "number", isProper: false }];
      const hasCapital = /^\p{Lu}/u.test(part) && !isTitleCase && !(opensSentence && place === 0);
      const isProper = hasCapital || /^[A-Z]{3,}s?$/.test(part);
      return STOP_WORDS.has(fold(part)) ? [] : [{ text: part, kind: "word", isProper }];
    });
  });
}
