import type { Span } from "../../../../shared/markdown/blocks.ts";
import { plainReadings } from "../../../../shared/markdown/formulas.ts";
import { IMAGE_START, ITEM_NUMBER, UNSEEN } from "../../../../shared/markdown/unseen.ts";
import { remembering } from "../../../../shared/remembering.ts";

const ELLIPSIS = /[[(]?(?:[…⋯]+|\.(?: ?\.){2,})[\])]?/;
/** An ellipsis stands for at most this many characters: words from far apart are not one quote. */
export const LONGEST_ELISION = 1500;

/**
 * What a quotation must get right: words, numbers with their points and signs, and symbols.
 * Link targets, page markers, a transcript's times and line breaks in cells are matched first so as to be passed over.
 */
const TOKENS = new RegExp(
  String.raw`(${UNSEEN}|^\[[\d:]{4,9}\](?= ))|[\u3040-\u9fff]|(?:(?<![\p{L}\p{N}])[-−](?=\d))?(?![\u3040-\u9fff*])(?:(?![\u3040-\u9fff])[\p{L}\p{N}\p{M}]|(?<=\d)[.,](?=\d)|(?<=\d)[\u00a0\u202f\u2009](?=\d{3})|<sub>|(?:<\/sub>|\*\*)(?=[a-z])){1,200}|[%％<=≤≥≠±+\p{Sc}]|(?<!^|>)>`,
  "gmu",
);

/** Markup within a word, and the separators of thousands. */
const INSIDE_WORD = /<\/?sub>|\*\*|[, ](?=\d{3}(?!\d))/g;
/** What a reader skips in quoting: marks of notes, images, and the numbers of a list. */
const SKIPPED = new RegExp(
  String.raw`\[\^?\d{1,3}\\?\]|(?<!\d)<sup>[^<]{1,12}<\/sup>|${IMAGE_START}|${ITEM_NUMBER}`,
  "gm",
);

interface Token extends Span {
  word: string;
}

function* tokensOf(text: string): Generator<Token> {
  for (const { 0: token, 1: passedOver, index } of text.matchAll(TOKENS)) {
    const word = token.normalize("NFKC").toLowerCase().replace("−", "-").replace(INSIDE_WORD, "");
    if (!passedOver) yield { word, start: index, end: index + token.length };
  }
}

/** For each prefix of the words, the length of its longest proper prefix that is also its suffix. */
function fallbacksOf(words: readonly string[]): number[] {
  const fallbacks = [0];
  for (let index = 1, matched = 0; index < words.length; index++) {
    while (matched > 0 && words[index] !== words[matched]) matched = fallbacks[matched - 1] ?? 0;
    if (words[index] === words[matched]) matched++;
    fallbacks.push(matched);
  }
  return fallbacks;
}

/**
 * Every place that holds the quote's words in order, whatever its case, spacing, punctuation and markup.
 * Whole words only: "safe" is not in "unsafe", nor "5" in "3.5". Knuth-Morris-Pratt keeps it linear.
 */
function findWords(text: string, quote: string, tokens: Iterable<Token> = tokensOf(text)): Span[] {
  const words = Array.from(tokensOf(quote), ({ word }) => word);
  if (words.length === 0) return [];
  const fallbacks = fallbacksOf(words);
  const spans: Span[] = [];
  const starts: number[] = [];
  let [matched, seen] = [0, 0];
  for (const { word, start, end } of tokens) {
    starts[seen++ % words.length] = start;
    while (matched > 0 && word !== words[matched]) matched = fallbacks[matched - 1] ?? 0;
    if (word === words[matched]) matched++;
    if (matched < words.length) continue;
    spans.push({ start: starts[seen % words.length] ?? start, end });
    matched = 0;
  }
  return spans;
}

/** Each of the later spans that follows closely on an earlier one, from the start of the nearest. */
function joined(earlier: readonly Span[], later: readonly Span[]): Span[] {
  const spans: Span[] = [];
  let index = -1;
  for (const { start, end } of later) {
    while ((earlier[index + 1]?.end ?? Number.POSITIVE_INFINITY) <= start) index++;
    const before = earlier[index];
    if (before && start - before.end <= LONGEST_ELISION) spans.push({ start: before.start, end });
  }
  return spans;
}

/** The parts around an ellipsis must come in order, and near each other. */
function findParts(text: string, quote: string): Span[] {
  const [first = "", ...rest] = quote.split(ELLIPSIS).filter((part) => !tokensOf(part).next().done);
  if (rest.length === 0) return findWords(text, quote);
  // The text is read once. Of the words that the quote lacks, it is enough to keep each that ends a run of its own.
  const words = new Set(Array.from(tokensOf(quote), ({ word }) => word));
  const tokens: Token[] = [];
  for (const token of tokensOf(text))
    if (words.has(token.word) || words.has(tokens.at(-1)?.word ?? "")) tokens.push(token);
  const placesOf = remembering((part: string) => findWords(text, part, tokens));
  const spans = rest.reduce(
    (found, part) => (found.length > 0 ? joined(found, placesOf(part.trim())) : found),
    placesOf(first),
  );
  return spans.filter(({ start }, index) => start !== spans[index - 1]?.start);
}

/** In a quote with no words, such as `$?`, every character counts. Markdown may have escaped some. */
function findSymbols(text: string, symbols: string): Span[] {
  const spellings = new Set([symbols, symbols.replace(/[\\`*_[\]<|~]/g, "\\$&")]);
  const spans: Span[] = [];
  for (const spelling of symbols ? spellings : []) {
    for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length))
      if (text[start - 1] !== "\\") spans.push({ start, end: start + spelling.length });
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** Every place that holds the quote. */
export function findQuote(text: string, quote: string): Span[] {
  if (!/[\p{L}\p{N}]/u.test(quote)) return findSymbols(text, quote.trim());
  const spans = findParts(text, quote);
  if (spans.length > 0) return spans;
  const read = text.replace(SKIPPED, (mark) => " ".repeat(mark.length));
  const [plainQuote = quote] = plainReadings(quote);
  for (const reading of [...(read === text ? [] : [read]), ...plainReadings(read)]) {
    const found = findParts(reading, reading === read ? quote : plainQuote);
    if (found.length > 0) return found;
  }
  return [];
}
