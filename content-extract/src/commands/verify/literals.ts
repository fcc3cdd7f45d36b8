import type { Claim } from "./claims.ts";
import { type FigureMention, isCount, mentionsIn, mentionsInRow } from "./mentions.ts";
import { quotationsIn } from "./quotations.ts";
import { englishSeparatorsFor } from "./separators.ts";

/** What can be checked of a claim letter by letter. */
export interface Literals {
  quotations: string[];
  /** Those outside quotations. */
  figures: FigureMention[];
  /** What it is about: its words and its columns' names, without its measures. */
  topic: string;
}

/** The writer's pointer into the source, or own numbering, is not something that the source says. */
const POINTER =
  /\b(?:pp?\.|pages?|slides?|lines?)\s?\d+(?: ?[–-] ?\d+)?|第\s?\d+\s?页|\[\d+\]|(?<![\w$])[(（]\d[)）]|^[一二三四五六七八九十]+、|(?<=^|[:：;；] ?)\d[.)）、](?!\d)/gi;
/** A page seldom names itself. */
const ATTRIBUTION = /\baccording to [^,\d]{0,50}(?:,|\.?$)/i;
/** These seldom count anything. */
const TURN_OF_PHRASE = /^(?:one|zero|first|second|third|\w+th|twice|[一零][^半]?|十分?)$/i;
/** With no counter after it, a Chinese numeral is part of a word or name: 四川, 柳湾二店. */
const IN_WORD = /^[两二三四五六七八九](?![个种项名位家次条件座台辆只张本部款类人倍届所场大层])/;
/** Each figure of a sentence is weighed against all its others. */
export const MOST_FIGURES = 50;
const LONGEST_TERM = { words: 3, ideographs: 6 };

export const isTitle = (quotation: string): boolean =>
  /^\p{Lu}.*\s\p{Lu}/u.test(quotation) && !/(?:^|\s)\p{Ll}{4}/u.test(quotation);

/** Whether quoted words are a name or a term, not something that was said. */
export function isTerm(quotation: string): boolean {
  const ideographs = quotation.match(/[\u3040-\u9fff]/g)?.length ?? 0;
  if (ideographs > 0) return ideographs <= LONGEST_TERM.ideographs;
  return quotation.split(/\s+/).length <= LONGEST_TERM.words || isTitle(quotation);
}

/** A figure inside quotation marks is checked with the quotation. */
function withoutQuotations(text: string): string {
  const spans = quotationsIn(text);
  const kept = spans.map(({ start }, at) => text.slice(spans[at - 1]?.end, start));
  return [...kept, text.slice(spans.at(-1)?.end)].join("“”");
}

export function literalsOf({ text: written, row, credits = [] }: Claim): Literals {
  const text = [...new Set(credits)].reduce((rest, credit) => rest.replaceAll(credit, ""), written);
  const inEnglishWay = englishSeparatorsFor(text);
  const unquoted = (words: string): string =>
    inEnglishWay(withoutQuotations(words).replaceAll("`", " ")).replace(POINTER, " ");
  // A row's own number is no figure.
  const cells = row?.cells.map((cell, at) => (at === 0 && /^\d\d?$/.test(cell) ? "" : unquoted(cell)));
  const mentions = row && cells ? mentionsInRow(cells, row.columns) : mentionsIn(unquoted(text));
  const figures = mentions.filter(
    ({ isIncidental, written, neighbours: [, after = ""] }) =>
      !isIncidental || !(TURN_OF_PHRASE.test(written) || (written.length === 1 && IN_WORD.test(written + after))),
  );
  const measures = figures.filter(isCount);
  const words = measures
    .slice(0, MOST_FIGURES)
    .reduce(
      (rest, { written }) => rest.replace(written, " "),
      inEnglishWay(text).replace(POINTER, " ").replace(ATTRIBUTION, ""),
    );
  const columns = row?.columns.filter((_, at) => figures.some(({ column }) => column === at)) ?? [];
  return {
    quotations: quotationsIn(text).map(({ start, end }) => text.slice(start + 1, end - 1).trim()),
    figures,
    topic: [words, ...columns].join(" "),
  };
}

/** Whether it has something that could pass a sentence, or that ought to be cited. A name such as GPT-4 is not that. */
export const isCheckable = ({ quotations, figures }: Literals, { withVersions = true } = {}): boolean =>
  !quotations.every(isTerm) ||
  figures.some(({ kind, digits, isIncidental }) =>
    kind === "name" ? withVersions && digits.includes(".") : !isIncidental,
  );
