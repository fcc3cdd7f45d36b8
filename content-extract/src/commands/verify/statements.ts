import type { Context } from "../../../../shared/context.ts";
import { breathe, inTime } from "../../../../shared/deadline.ts";
import { type Block, blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { cellsOf, cellText, isDelimiterRow } from "../../../../shared/markdown/cells.ts";
import { plainText } from "../../../../shared/markdown/inline.ts";
import { maskLinks } from "../../../../shared/markdown/mask.ts";
import { splitPieces } from "../../../../shared/markdown/pieces.ts";
import { tableRow } from "../../../../shared/markdown/write.ts";
import type { Place } from "../../../../shared/passages/passage.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { isForeignProse, type Language, languageOf } from "../../../../shared/text/language.ts";
import { countUpTo, outlineOf, pathFinder } from "../../../../shared/text/outline.ts";
import { termSet } from "../../../../shared/text/terms.ts";
import { doubtWarner } from "../../reading/quote/doubts.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { mantissaOf } from "./agreement.ts";
import { type FigureMention, mentionsIn, mentionsInRow } from "./mentions.ts";
import { englishSeparatorsFor } from "./separators.ts";
import { statedScales } from "./units.ts";

/** A sentence of a source, or a row of its tables. */
export interface Statement extends Span {
  index: number;
  kind: Block["kind"];
  /** Without markup. */
  text: string;
  /** Of its numbers in digits: a quick way to pass over most statements. */
  mantissas: number[];
  cells?: string[];
  /** The first row of its table. */
  header?: Statement;
}

/** A source, split and indexed once for all the claims that cite it. */
export interface IndexedSource {
  snapshot: Snapshot;
  statements: readonly Statement[];
  language: Language | undefined;
  /** It is prose in Latin letters, and not English. */
  isForeign: boolean;
  locate(statement: Statement): Place;
  /** The statements that a stretch touches. */
  within(span: Span): readonly Statement[];
  mentionsOf(statement: Statement): readonly FigureMention[];
  holding(term: string): readonly Statement[];
  /** What a statement is read under: the title, its headings, and the sentences before it or before its table. */
  settingOf(statement: Statement): string;
  /** What "in millions" above a statement makes of its bare figures. */
  scalesOf(statement: Statement): readonly number[];
}

const HEAVIEST_STATEMENT = 1200;
/** So many statements are worked through before other calls get their turn. */
export const STEP = 32;
const LEAD_UP = 2;
/** About a page: "in millions" is said once, at its top. */
const SCALE_REACH = 6000;
const LANGUAGE_SAMPLES = 40;

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

/** Without bare addresses and marks of notes, whose digits are no figures. */
const tidy = (plain: string): string =>
  plain
    .replace(/(?<![\d.,])10<sup>(?=[-−]?\d)/g, "10^")
    .replace(/https?:\/\/[!-~]+|\[\^?\d{1,3}\]|<\/?su[bp]>/g, " ")
    .replace(/\s+/g, " ")
    .trim();

export async function indexSource(ctx: Context, snapshot: Snapshot): Promise<IndexedSource> {
  const { markdown, title = "" } = snapshot;
  const inEnglishWay = englishSeparatorsFor(markdown);
  const statements: Statement[] = [];
  const holding = remembering((_term: string): Statement[] => []);
  // A long source repeats its words, so each is stemmed once.
  const listsOf = remembering((word: string) => [...termSet(word)].map(holding));
  const blocks = inTime(ctx, () => blocksOf(markdown));
  const masked = maskLinks(markdown, blocks);
  for (const block of blocks) {
    const { kind } = block;
    // A row is never cut, or its cells would lose their columns.
    const pieces =
      kind === "heading"
        ? [block]
        : splitPieces(masked, block, kind === "table" ? Number.POSITIVE_INFINITY : HEAVIEST_STATEMENT);
    let header: Statement | undefined;
    for (const { start, end } of pieces) {
      if (statements.length % STEP === 0) await breathe(ctx);
      const written = markdown.slice(start, end);
      if (kind === "table" && isDelimiterRow(written)) continue;
      const cells = kind === "table" ? cellsOf(written).map((cell) => tidy(cellText(written, cell))) : undefined;
      const text = cells
        ? tableRow(cells)
        : tidy(block.kind === "heading" ? block.title : kind === "code" ? written : plainText(written));
      const mantissas = inEnglishWay(text).match(NUMBER)?.map(mantissaOf) ?? [];
      const statement = { start, end, index: statements.length, kind, text, mantissas, cells, header };
      if (cells) header ??= statement;
      statements.push(statement);
      for (const word of text.split(" ")) {
        for (const holders of listsOf(word)) if (holders.at(-1) !== statement) holders.push(statement);
      }
    }
  }
  const starts = statements.map(({ start }) => start);
  const [placeAt, pathAt, warningAt] = [
    locator(snapshot),
    pathFinder(outlineOf(snapshot, blocks)),
    doubtWarner(snapshot),
  ];
  const step = Math.ceil(statements.length / LANGUAGE_SAMPLES);
  const sample = statements.flatMap(({ index, text }) => (index % step === 0 ? text : [])).join(" ");
  const scalesAbove = remembering(({ start, end }: Statement) =>
    statedScales(markdown.slice(Math.max(0, start - SCALE_REACH), end)),
  );
  return {
    snapshot,
    statements,
    language: languageOf(sample),
    isForeign: isForeignProse(sample),
    locate: ({ start, end }) => ({ ...placeAt(start, pathAt(start)), warning: warningAt(start, end) }),
    holding,
    within: ({ start, end }) => statements.slice(Math.max(0, countUpTo(starts, start) - 1), countUpTo(starts, end - 1)),
    mentionsOf: remembering(({ text, cells, header }: Statement) =>
      cells
        ? mentionsInRow(
            cells.map((cell) => inEnglishWay(`${cell} `)),
            header?.cells ?? [],
          )
        : mentionsIn(inEnglishWay(text)),
    ),
    settingOf: remembering((statement: Statement) => {
      const { index, start } = statement.header ?? statement;
      const before = statements.slice(Math.max(0, index - LEAD_UP), index);
      const own = before.slice(before.findLastIndex(({ kind }) => kind === "heading" || kind === "table") + 1);
      return [title, ...pathAt(start).map((heading) => heading.title), ...own.map(({ text }) => text)].join("\n");
    }),
    scalesOf: ({ header }) => (header ? scalesAbove(header) : []),
  };
}
