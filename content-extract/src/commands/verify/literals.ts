import type { Span } from "../../../../shared/markdown/blocks.ts";
import type { Claim } from "./claims.ts";
import { type Figure, figuresIn } from "./figures.ts";
import { quotationsIn } from "./quotations.ts";
import { englishSeparatorsFor } from "./separators.ts";

/** What can be checked of a claim letter by letter. */
export interface Literals {
  /** The claim's text, without the marks of code. The figures' places are in this. */
  text: string;
  quotations: string[];
  /** Those outside quotations. */
  figures: Figure[];
  /** What it is about: its words and its columns' names, without its measures. */
  topic: string;
}

/** The writer's pointer into the source, or a row's own number, is not something that the source says. */
const POINTER = /(?:\b(?:pp?\.|pages?|slides?|lines?)\s?\d+(?: ?[–-] ?\d+)?|第\s?\d+\s?页|^\d{1,2}(?= \|)|\[\d+\])/gi;

/** These seldom count anything. */
const TURN_OF_PHRASE =
  /^(?:(?:one|zero|first|second|third|\w+th|twice)\b(?![- ](?:in|out|third|quarter|fifth))|[一零](?!半)|十分(?!之))/i;

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** Where the digits of (1), (2), (3) stand, with which a writer may count off points. */
function enumerationIn(text: string): number[] {
  const marks = [...text.matchAll(/(?<![\w$])[(（](\d)[)）](?= ?\p{L})/gu)];
  return marks.length > 1 && marks.every(([, digit], index) => Number(digit) === index + 1)
    ? marks.map(({ index }) => index + 1)
    : [];
}

export function literalsOf({ text: written, columns = [] }: Claim): Literals {
  const text = englishSeparatorsFor(written)(written.replaceAll("`", " "));
  const quoted = quotationsIn(written);
  const pointers = [...text.matchAll(POINTER)].map(({ 0: words, index }) => ({
    start: index,
    end: index + words.length,
  }));
  const passedOver = [...quoted, ...pointers];
  const enumeration = enumerationIn(text);
  const figures = figuresIn(text)
    .map((figure) => (enumeration.includes(figure.start) ? { ...figure, isIncidental: true } : figure))
    .filter(
      (figure) =>
        !(figure.isIncidental && TURN_OF_PHRASE.test(text.slice(figure.start, figure.end + 1))) &&
        !passedOver.some((span) => overlaps(span, figure)),
    );
  const words = figures
    .filter((figure) => figure.kind !== "year" && figure.kind !== "name")
    .reduceRight((rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end)}`, text);
  return {
    text,
    quotations: quoted.map(({ start, end }) => written.slice(start + 1, end - 1).trim()),
    // A day is checked with its month.
    figures: figures.filter(({ kind, digits }) => kind !== "month" || !figures.some(({ month }) => month === digits)),
    topic: [words, ...columns].join(" "),
  };
}

/** Whether a sentence ought to cite something. A version or a name such as GPT-4 does not make it so. */
export function needsCitation({ quotations, figures }: Literals): boolean {
  return (
    quotations.length > 0 ||
    figures.some(({ kind, isIncidental }) => (kind === "measure" && !isIncidental) || kind === "year")
  );
}
