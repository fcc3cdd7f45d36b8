import { CONSENSUS_FEATURES, sumUp } from "./consensus.ts";
import { BLOCK_FEATURES, type BlockInPage, type Feature, PAGE_FEATURES, subjectOf } from "./features.ts";
import { type Forest, predictor } from "./forest.ts";
import { HINTS } from "./hints.ts";
import type { TextBlock } from "./layout.ts";
import { type Clues, cluesOf, guessKind, KIND_FEATURES, PAGE_KINDS, type PageKind } from "./page-kind.ts";
import { type PageSurvey, type Path, placeAt } from "./survey.ts";
import { scoreWording, type Vocabulary, WORDING_FEATURES } from "./wording.ts";

export interface ContentModel {
  vocabulary: Vocabulary;
  /** Judges each block by itself and its markup. */
  firstRound: Forest;
  /** Judges it again, knowing the first round's opinion of the rest of the page. */
  secondRound: Forest;
}

export const FEATURE_NAMES = [
  PAGE_FEATURES,
  BLOCK_FEATURES,
  KIND_FEATURES,
  WORDING_FEATURES,
  CONSENSUS_FEATURES,
].flatMap((features) => features.map(([name]) => name));
const KIND_COLUMN = PAGE_FEATURES.length + BLOCK_FEATURES.length;
const WORDING_COLUMN = KIND_COLUMN + KIND_FEATURES.length;
export const CONSENSUS_COLUMN = WORDING_COLUMN + WORDING_FEATURES.length;

/** On a huge page, only this many blocks of one template are judged, and the others follow the last of those. */
const MAX_JUDGED_PER_PATH = 1000;
/** Menus hold about half of a page's blocks, and their entries all go the same way. */
const MAX_JUDGED_PER_MENU = 2;
const MENU_HINTS = [HINTS.indexOf("navigation"), HINTS.indexOf("footer"), HINTS.indexOf("header")];

/** Below this the first round's word is final, which spares the second most of a page's menus. */
const SETTLED = 0.015;
/** The two rounds err differently, so a blend is steadier than the second alone. */
const FIRST_ROUND_SAY = 0.25;

/** A page's features, a row for each block that is judged. The rounds fill in their columns as they go. */
export interface Sheet {
  page: PageSurvey;
  clues: Clues;
  rows: { subject: BlockInPage; values: Float32Array }[];
}

function fill<Input>(values: Float32Array, firstColumn: number, features: Feature<Input>[], input: Input): void {
  let column = firstColumn;
  for (const feature of features) values[column++] = Number(feature[1](input));
}

function isMenuEntry(page: PageSurvey, { box, counts }: TextBlock): boolean {
  const { hinted, path } = placeAt(page, box);
  const isShortLink = counts.chars < 40 && path.counts.linkChars > 0.9 * path.counts.chars;
  return isShortLink && MENU_HINTS.some((hint) => hinted[hint]);
}

export function measure(page: PageSurvey): Sheet {
  const seen = new Map<Path, number>();
  const judged = page.blocks.filter((block) => {
    const { path } = placeAt(page, block.box);
    const count = (seen.get(path) ?? 0) + 1;
    seen.set(path, count);
    return count <= (isMenuEntry(page, block) ? MAX_JUDGED_PER_MENU : MAX_JUDGED_PER_PATH);
  });
  const width = FEATURE_NAMES.length;
  const table = new Float32Array(judged.length * width);
  const pageValues = new Float32Array(PAGE_FEATURES.length);
  fill(pageValues, 0, PAGE_FEATURES, page);
  const rows = judged.map((block, at) => {
    const subject = subjectOf(block, page);
    const values = table.subarray(at * width, (at + 1) * width);
    values.set(pageValues);
    fill(values, PAGE_FEATURES.length, BLOCK_FEATURES, subject);
    return { subject, values };
  });
  return { page, clues: cluesOf(page, pageValues), rows };
}

/** Returns the probability of each kind of page. */
export function addWording({ page, clues, rows }: Sheet, vocabulary: Vocabulary): number[] {
  const wording = scoreWording(page, vocabulary);
  const kindValues = new Float32Array(KIND_FEATURES.length);
  const kinds = guessKind(clues, vocabulary.kinds);
  fill(kindValues, 0, KIND_FEATURES, kinds);
  for (const { subject, values } of rows) {
    values.set(kindValues, KIND_COLUMN);
    fill(values, WORDING_COLUMN, WORDING_FEATURES, { subject, wording });
  }
  return kinds;
}

/** Returns the first round's scores. Rows that score below `settled` are left blank. */
export function addConsensus(sheet: Sheet, firstRound: Forest, settled = 0): number[] {
  const predict = predictor(firstRound);
  const scores = judge(sheet, ({ values }) => predict(values));
  const consensus = sumUp(sheet.page, scores);
  for (const { subject, values } of sheet.rows) {
    if ((scores[subject.block.index] ?? 0) < settled) continue;
    fill(values, CONSENSUS_COLUMN, CONSENSUS_FEATURES, { subject, consensus });
  }
  return scores;
}

function judge({ page, rows }: Sheet, scoreOf: (row: Sheet["rows"][number]) => number): number[] {
  const latest = new Map<Path, number>();
  let next = 0;
  return page.blocks.map((block) => {
    const { path } = placeAt(page, block.box);
    const row = rows[next];
    if (row?.subject.block === block) {
      latest.set(path, scoreOf(row));
      next++;
    }
    return latest.get(path) ?? 0;
  });
}

export interface Opinion {
  /** By block index: the probability of being main content. */
  scores: number[];
  /** The kind that is likelier than all the others together. */
  kind: PageKind | undefined;
}

export function scoreBlocks(page: PageSurvey, model: ContentModel): Opinion {
  const sheet = measure(page);
  const kinds = addWording(sheet, model.vocabulary);
  const firstScores = addConsensus(sheet, model.firstRound, SETTLED);
  const predict = predictor(model.secondRound);
  const scores = judge(sheet, ({ subject, values }) => {
    const first = firstScores[subject.block.index] ?? 0;
    return first < SETTLED ? first : (1 - FIRST_ROUND_SAY) * predict(values) + FIRST_ROUND_SAY * first;
  });
  return { scores, kind: PAGE_KINDS.find((_, at) => (kinds[at] ?? 0) > 0.5) };
}
