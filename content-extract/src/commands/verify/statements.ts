import { type Block, blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { splitPieces } from "../../../../shared/markdown/pieces.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { type Language, languageOf } from "../../../../shared/text/language.ts";
import { countUpTo, headingsOf, pathFinder } from "../../../../shared/text/outline.ts";
import { matchable, termsOf } from "../../../../shared/text/terms.ts";
import { mantissaOf } from "./agreement.ts";
import { type Clause, clausesIn, isDate } from "./clauses.ts";
import { type Figure, figuresIn } from "./figures.ts";
import { englishSeparatorsFor } from "./separators.ts";
import { statedScales, statedUnit, type Unit } from "./units.ts";

/** A sentence of a source, or a row of its tables. */
export interface Statement extends Span {
  index: number;
  block: Block;
  /** Without markup. */
  text: string;
}

/** A figure where a source states it. */
export interface Stated {
  figure: Figure;
  statement: Statement;
  /** In a table, the names above its cell. */
  column: string;
}

/** A source, split and indexed once for all the claims that cite it. */
export interface Statements {
  markdown: string;
  all: readonly Statement[];
  at(offset: number): Statement | undefined;
  /** A statement's text, with that of the next ones up to an offset. */
  wordsOf(place: { statement: Statement | undefined; until?: number }): string;
  /** The title, date and opening, which say what all the rest is about. */
  front: string;
  language: Language | undefined;
  holding(term: string): readonly Statement[];
  /** Those with a number whose mantissa passes. */
  stating(passes: (mantissa: number) => boolean): Statement[];
  /** With each pair of neighbours. */
  termsOf(text: string): ReadonlySet<string>;
  figuresOf(statement: Statement): readonly Stated[];
  /** In a table, its row and column. */
  clauseOf(stated: Stated): Clause;
  /** From the top. */
  headingsOf(statement: Statement): readonly string[];
  /** The words that introduce a table or list. */
  captionOf(block: Block): string;
  /** What a statement is read under: its headings, its table's caption, and the sentences just before it. */
  settingOf(statement: Statement): string;
  /** The text before its paragraph, where a name may be said once for what follows. */
  leadUpOf(statement: Statement): string;
  /** The scales that a caption gives its bare figures. */
  scalesOf(block: Block): readonly number[];
  unitOf(statement: Statement): Unit | undefined;
}

const HEAVIEST_STATEMENT = 2400;
const FRONT_CHARS = 1200;
const CAPTION_CHARS = 300;
/** About a page: "in millions" is said once, at its top. */
const SCALE_REACH = 6000;
const MOST_HEADER_ROWS = 4;
/** A line this short, such as "(In millions)", may stand between a table and the sentence that introduces it. */
const NOTE_CHARS = 100;
const MOST_NOTES = 3;
const INTRODUCES = /[:：]\s*$/;
const FIELD = /^[^:：。]{1,30}(?:: |：).{1,60}$/;
const MOST_FIELDS = 8;
/** So many statements tell the language. */
const SAMPLES = 40;

export const pairOf = (first: string, second: string): string => `${first} ${second}`;

function withoutMarkup(markdown: string): string {
  return markdown
    .replace(/(?<![\d.,])10<sup>(?=[-−]?\d)/g, "10^")
    .replace(/\]\((?:[^()\s]|\([^()\s]*\)){0,2000}\)|https?:\/\/[!-~]+|<!--.*?-->|\\?\[\^\w+\]|[*`\\[\]]|~~/g, "")
    .replace(/(?:<br>|<\/?su[bp]>|\s){2,}|<br>|<\/?su[bp]>|[^\S ]/g, " ");
}

export function statementsOf({ markdown, about }: { markdown: string; about: string }): Statements {
  const blocks = blocksOf(markdown).filter(({ kind }) => kind !== "page");
  const inEnglishWay = englishSeparatorsFor(markdown);
  const all: Statement[] = [];
  const holding = remembering((_term: string): Statement[] => []);
  // A long source repeats its words, so each is stemmed once.
  const listsOf = remembering((word: string) => [...matchable(termsOf(word))].map(holding));
  const firstOf = new Map<Block, number>();
  for (const block of blocks) {
    firstOf.set(block, all.length);
    for (const { start, end } of splitPieces(markdown, block, HEAVIEST_STATEMENT)) {
      const text = inEnglishWay(withoutMarkup(markdown.slice(start, end)));
      const statement = { start, end, index: all.length, block, text };
      all.push(statement);
      for (const word of text.split(" ")) {
        for (const holders of listsOf(word)) if (holders.at(-1) !== statement) holders.push(statement);
      }
    }
  }

  const columnsOf = remembering((block: Block): string[] => {
    const first = firstOf.get(block) ?? 0;
    const rows = all.slice(first, first + MOST_HEADER_ROWS).filter((row) => row.block === block);
    const isData = ({ text }: Statement): boolean =>
      figuresIn(text).some(
        ({ kind, isIncidental, unit }) => kind === "measure" && !isIncidental && unit?.dimension !== "time",
      );
    const firstData = rows.findIndex((row, place) => place > 0 && isData(row));
    const header = rows.slice(0, firstData < 0 ? 1 : firstData).map(({ text }) => text.split("|"));
    return (header[0] ?? []).map((_, column) =>
      header.map((cells) => cells[column]?.replace(/-{3,}/, "") ?? "").join(" "),
    );
  });

  const figuresOf = remembering((statement: Statement): Stated[] => {
    const columns = statement.block.kind === "table" ? columnsOf(statement.block) : [];
    return figuresIn(statement.text).map((figure) => ({
      figure,
      statement,
      column: columns[statement.text.slice(0, figure.start).split("|").length - 1] ?? "",
    }));
  });
  const clausesOf = remembering((statement: Statement) =>
    clausesIn(
      statement.text,
      figuresOf(statement).map(({ figure }) => figure),
    ),
  );
  const numbers = all.flatMap((statement) =>
    (statement.text.match(/\d+(?:,\d{3})*(?:\.\d+)?/g) ?? []).map((digits) => ({
      statement,
      mantissa: mantissaOf(digits),
    })),
  );
  const starts = all.map(({ start }) => start);
  const at = (offset: number): Statement | undefined => all[Math.max(0, countUpTo(starts, offset) - 1)];
  // A short line, such as "Price: 80", is about the last line above it that is not of that form.
  const linesAbove = (index: number): Statement[] => {
    const isField = (line?: Statement): boolean => !!line && FIELD.test(line.text);
    if (!isField(all[index])) return [];
    const name = all.slice(Math.max(0, index - MOST_FIELDS), index).findLast((line) => !isField(line));
    return name && name.text.length <= CAPTION_CHARS ? [name] : [];
  };
  const captionOf = remembering((block: Block): string => {
    const first = firstOf.get(block) ?? 0;
    const above = all.slice(Math.max(0, first - MOST_NOTES - 1), first);
    const last = above.at(-1);
    if (!last || last.block.kind === "table" || (block.kind === "prose" && !INTRODUCES.test(last.text))) return "";
    const opening = above.findLast(
      ({ text, block: { kind } }) => kind !== "prose" || text.length > NOTE_CHARS || INTRODUCES.test(text),
    );
    const isIntroduced = block.kind === "table" && opening && INTRODUCES.test(opening.text);
    const lines = isIntroduced ? above.slice(above.indexOf(opening)) : [last];
    return lines.map(({ text }) => text.slice(-CAPTION_CHARS)).join("\n");
  });
  const pathAt = pathFinder(headingsOf(markdown, blocks));
  return {
    markdown,
    all,
    at,
    wordsOf: ({ statement, until }) =>
      statement ? withoutMarkup(markdown.slice(statement.start, (until ? at(until - 1) : statement)?.end)) : "",
    front: `${about} ${withoutMarkup(markdown.slice(0, FRONT_CHARS))}`,
    holding,
    language: languageOf(
      all
        .filter((_, index) => index % Math.ceil(all.length / SAMPLES) === 0)
        .map(({ text }) => text)
        .join(" "),
    ),
    stating: (passes) => [
      ...new Set(numbers.filter(({ mantissa }) => passes(mantissa)).map(({ statement }) => statement)),
    ],
    termsOf: remembering((text: string) => {
      const terms = termsOf(text);
      return new Set([
        ...matchable(terms),
        ...terms.slice(1).map((second, index) => pairOf(terms[index] ?? "", second)),
      ]);
    }),
    unitOf: remembering(({ index, block }: Statement) =>
      statedUnit(
        all
          .slice(Math.max(firstOf.get(block) ?? 0, index - 3), index + 1)
          .map(({ text }) => text)
          .join(" "),
      ),
    ),
    figuresOf,
    captionOf,
    clauseOf: remembering(({ statement, figure, column }: Stated) => {
      if (statement.block.kind !== "table") return clausesOf(statement)(figure);
      const figures = figuresOf(statement).map((stated) => stated.figure);
      const dates = figuresIn(column).filter(isDate);
      // A header of several years, such as "2031 against 2030", dates nothing.
      const isOne = new Set(dates.filter(({ kind }) => kind === "year").map(({ digits }) => digits)).size === 1;
      const own = figures.filter((other) => isDate(other) && other.kind !== figure.kind);
      return { words: `${statement.text} ${column}`, dates: isOne ? dates : own, isBaseline: false };
    }),
    settingOf: remembering(({ block, index }: Statement) => {
      const first = firstOf.get(block) ?? 0;
      const before =
        block.kind === "table" ? [] : [...linesAbove(index), ...all.slice(Math.max(first, index - 2), index)];
      const corner = block.kind === "table" ? (columnsOf(block)[1] ?? "") : "";
      return [
        ...pathAt(block.start).map(({ title }) => title),
        captionOf(block),
        corner,
        ...before.map(({ text }) => text),
      ].join("\n");
    }),
    headingsOf: remembering(({ block }: Statement) => pathAt(block.start).map(({ title }) => title)),
    leadUpOf: ({ block }) =>
      block.kind === "prose" ? markdown.slice(Math.max(0, block.start - CAPTION_CHARS), block.start) : "",
    scalesOf: remembering(({ start, end }: Block) =>
      statedScales(markdown.slice(Math.max(0, start - SCALE_REACH), Math.min(end, start + SCALE_REACH))),
    ),
  };
}
