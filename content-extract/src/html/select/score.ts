import { CONSENSUS_FEATURES, sumUp } from "./consensus.ts";
import { BLOCK_FEATURES, type Feature, PAGE_FEATURES, type Subject, subjectOf } from "./features.ts";
import { type Forest, predictor } from "./forest.ts";
import { type Path, placeAt, type Survey } from "./survey.ts";
import { scoreWording, type Vocabulary, WORDING_FEATURES } from "./wording.ts";

export interface Model {
  vocabulary: Vocabulary;
  /** Judges each block by itself and its markup. */
  firstRound: Forest;
  /** Judges it again, knowing the first round's opinion of the rest of the page. */
  secondRound: Forest;
}

export const FEATURE_NAMES = [PAGE_FEATURES, BLOCK_FEATURES, WORDING_FEATURES, CONSENSUS_FEATURES].flatMap((features) =>
  features.map(([name]) => name),
);
const WORDING_COLUMN = PAGE_FEATURES.length + BLOCK_FEATURES.length;
export const CONSENSUS_COLUMN = WORDING_COLUMN + WORDING_FEATURES.length;

/** On a huge page, only this many blocks of one template are judged, and the others follow the last of those. */
const MAX_JUDGED_PER_PATH = 1000;

/** Below this the first round's word is final, which spares the second most of a page's menus. */
const SETTLED = 0.015;
/** The two rounds err differently, so a blend is steadier than the second alone. */
const FIRST_ROUND_SAY = 0.25;

/** A page's features, a row for each block that is judged. The rounds fill in their columns as they go. */
export interface Sheet {
  page: Survey;
  rows: { subject: Subject; values: Float32Array }[];
}

function fill<Input>(values: Float32Array, firstColumn: number, features: Feature<Input>[], input: Input): void {
  let column = firstColumn;
  for (const feature of features) values[column++] = Number(feature[1](input));
}

export function measure(page: Survey): Sheet {
  const seen = new Map<Path, number>();
  const judged = page.blocks.filter((block) => {
    const { path } = placeAt(page, block.box);
    const count = (seen.get(path) ?? 0) + 1;
    seen.set(path, count);
    return count <= MAX_JUDGED_PER_PATH;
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
  return { page, rows };
}

export function addWording({ page, rows }: Sheet, vocabulary: Vocabulary): void {
  const wording = scoreWording(page, vocabulary);
  for (const { subject, values } of rows) fill(values, WORDING_COLUMN, WORDING_FEATURES, { subject, wording });
}

/** Returns the first round's scores. */
export function addConsensus(sheet: Sheet, firstRound: Forest): number[] {
  const predict = predictor(firstRound);
  const scores = judge(sheet, ({ values }) => predict(values));
  const consensus = sumUp(sheet.page, scores);
  for (const { subject, values } of sheet.rows) {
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

/** For each block of the page, the probability that it is main content. */
export function scoreBlocks(page: Survey, model: Model): number[] {
  const sheet = measure(page);
  addWording(sheet, model.vocabulary);
  const firstScores = addConsensus(sheet, model.firstRound);
  const predict = predictor(model.secondRound);
  return judge(sheet, ({ subject, values }) => {
    const first = firstScores[subject.block.index] ?? 0;
    return first < SETTLED ? first : (1 - FIRST_ROUND_SAY) * predict(values) + FIRST_ROUND_SAY * first;
  });
}
