import type { Context } from "../../../../shared/context.ts";
import { breathe, inTime } from "../../../../shared/deadline.ts";
import { blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { cellsOf, cellText, isDelimiterRow } from "../../../../shared/markdown/cells.ts";
import { plainText } from "../../../../shared/markdown/inline.ts";
import { maskLinks } from "../../../../shared/markdown/mask.ts";
import { splitPieces } from "../../../../shared/markdown/pieces.ts";
import { tableRow } from "../../../../shared/markdown/write.ts";
import type { Place } from "../../../../shared/passages/passage.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { isForeignProse, type Language, languageOf } from "../../../../shared/text/language.ts";
import { outlineOf, pathFinder } from "../../../../shared/text/outline.ts";
import { termSet } from "../../../../shared/text/terms.ts";
import { doubtWarner } from "../../reading/quote/doubts.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { mantissaOf } from "./agreement.ts";
import { type FigureMention, mentionsIn, mentionsInRow } from "./mentions.ts";
import { englishSeparatorsFor } from "./separators.ts";
import { statedScales } from "./units.ts";

/** A sentence or heading of a source, or a row of its tables. */
export interface Statement extends Span {
  source: IndexedSource;
  /** Without markup. */
  text: string;
  /** Of its numbers in digits: a quick way to pass over most statements. */
  mantissas: number[];
  /** What it is read under: the title, its headings, and the sentences before it or before its table. */
  setting: string;
  isHeading: boolean;
  cells?: string[];
  /** The first row of its table. */
  header?: Statement;
}

/** A document, split and indexed once for all the claims that cite it. */
export interface IndexedSource {
  snapshot: Snapshot;
  statements: Statement[];
  language?: Language;
  /** It is prose in Latin letters, and not English. */
  isForeign?: boolean;
  holding(term: string): Statement[];
  figuresOf(statement: Statement): readonly FigureMention[];
  locate(statement: Statement): Place;
}

const HEAVIEST_STATEMENT = 1200;
/** So many statements are worked through before other calls get their turn. */
export const STEP = 32;
const LEAD_UP = 2;
/** About a page: "in millions" is said once, at its top. */
const SCALE_REACH = 6000;
const SAMPLES = 40;
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

/** Without bare addresses and marks of notes, whose digits are no figures. */
const tidy = (plain: string): string =>
  plain
    .replace(/(?<![\d.,])10<sup>(?=[-−]?\d)/g, "10^")
    .replace(/https?:\/\/[!-~]+|\[\^?\d{1,3}\]|<\/?su[bp]>/g, " ")
    .replace(/\s+/g, " ")
    .trim();

export const statementsIn = ({ statements }: IndexedSource, span: Span): Statement[] =>
  statements.filter(({ start, end }) => end > span.start && start < span.end);

export async function indexSource(ctx: Context, snapshot: Snapshot): Promise<IndexedSource> {
  const { markdown, title = "" } = snapshot;
  const blocks = inTime(ctx, () => blocksOf(markdown));
  const [masked, inEnglishWay] = [maskLinks(markdown, blocks), englishSeparatorsFor(markdown)];
  const [placeAt, pathAt, warningAt] = [
    locator(snapshot),
    pathFinder(outlineOf(snapshot, blocks)),
    doubtWarner(snapshot),
  ];
  const statements: Statement[] = [];
  const holding = remembering((_term: string): Statement[] => []);
  const locate: IndexedSource["locate"] = ({ start, end }) => ({
    ...placeAt(start, pathAt(start)),
    warning: warningAt(start, end),
  });
  const scalesAbove = remembering(({ start, end }: Statement) =>
    statedScales(markdown.slice(Math.max(0, start - SCALE_REACH), end)),
  );
  const figuresOf = remembering(({ text, cells, header }: Statement) => {
    const row = cells?.map((cell) => inEnglishWay(`${cell} `));
    return row
      ? mentionsInRow(row, header?.cells ?? [], header && scalesAbove(header))
      : mentionsIn(inEnglishWay(text));
  });
  const source: IndexedSource = { snapshot, statements, holding, figuresOf, locate };
  // A long source repeats its words, so each is stemmed once.
  const listsOf = remembering((word: string) => [...termSet(word)].map(holding));
  let leadUp: string[] = [];
  for (const block of blocks) {
    const [isTable, isHeading] = [block.kind === "table", block.kind === "heading"];
    const above = [title, ...pathAt(block.start).map((heading) => heading.title)].join("\n");
    let header: Statement | undefined;
    // A row is never cut, or its cells would lose their columns.
    for (const span of isHeading ? [block] : splitPieces(masked, block, isTable ? Infinity : HEAVIEST_STATEMENT)) {
      if (statements.length % STEP === 0) await breathe(ctx);
      const { start, end } = span;
      const written = markdown.slice(start, end);
      if (isTable && isDelimiterRow(written)) continue;
      const cells = isTable ? cellsOf(written).map((cell) => tidy(cellText(written, cell))) : undefined;
      const words = block.kind === "heading" ? block.title : block.kind === "code" ? written : plainText(written);
      const text = cells ? tableRow(cells) : tidy(words);
      const mantissas = inEnglishWay(text).match(NUMBER)?.map(mantissaOf) ?? [];
      const setting = header?.setting ?? `${above}\n${leadUp[0] ?? ""}\n${leadUp[1] ?? ""}`;
      const statement = { source, start, end, text, mantissas, setting, isHeading, cells, header };
      statements.push(statement);
      header ??= cells && statement;
      leadUp = isTable || isHeading ? [] : [...leadUp, text].slice(-LEAD_UP);
      for (const word of text.split(" ")) {
        for (const holders of listsOf(word)) if (holders.at(-1) !== statement) holders.push(statement);
      }
    }
  }
  const step = Math.ceil(statements.length / SAMPLES);
  const sample = statements.flatMap(({ text }, at) => (at % step === 0 ? text : [])).join(" ");
  return Object.assign(source, { language: languageOf(sample), isForeign: isForeignProse(sample) });
}
