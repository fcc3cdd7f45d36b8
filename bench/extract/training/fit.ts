import { between } from "../../../content-extract/src/formats/html/select/features.ts";
import {
  addConsensus,
  addWording,
  CONSENSUS_COLUMN,
  type ContentModel,
  FEATURE_NAMES,
} from "../../../content-extract/src/formats/html/select/score.ts";
import { runningTotals } from "../../../content-extract/src/formats/html/select/survey.ts";
import type { Vocabulary } from "../../../content-extract/src/formats/html/select/wording.ts";
import { foldsBySite } from "../corpus.ts";
import { type Boosting, type Example, fitForest } from "./boosting.ts";
import { fitKindWeights } from "./kind-weights.ts";
import type { Lesson } from "./lessons.ts";
import { seededRandom } from "./random.ts";
import { fitWordWeights, type WordExample } from "./word-weights.ts";

const TREES = { depth: 6, learningRate: 0.07, rowShare: 0.3, columnShare: 0.2, damping: 40, seed: 1 };
const FIRST_ROUND: Boosting = { ...TREES, trees: 160, columns: CONSENSUS_COLUMN };
const SECOND_ROUND: Boosting = { ...TREES, trees: 180, columns: FEATURE_NAMES.length };
const INNER_FOLDS = 3;
const LIGHTEST_BLOCK = 0.5;

function nameExamples({ site, sheet: { page }, labels, weights }: Lesson): WordExample[] {
  const weightBefore = runningTotals(weights, (weight) => weight);
  const wantedBefore = runningTotals(page.blocks, ({ index }) => (weights[index] ?? 0) * (labels[index] ?? 0));
  return page.places.flatMap((place) => {
    if (!place || place.box.counts.chars > 0.9 * page.root.counts.chars) return [];
    const weight = between(weightBefore, place.box.first, place.box.end);
    if (weight <= 0) return [];
    const label = between(wantedBefore, place.box.first, place.box.end) / weight;
    return [{ site, terms: place.naming.words, label, weight: Math.sqrt(weight / place.siblings.count) }];
  });
}

function textExamples({ site, sheet: { page }, labels, weights }: Lesson): WordExample[] {
  return page.terms
    .map((terms, at) => ({ site, terms, label: labels[at] ?? 0, weight: Math.sqrt(weights[at] ?? 0) }))
    .filter((example) => example.weight > 0);
}

function fitVocabulary(lessons: Lesson[]): Vocabulary {
  const pages = lessons.filter((lesson) => !lesson.isCopy);
  return {
    names: fitWordWeights(pages.flatMap(nameExamples)),
    text: fitWordWeights(pages.flatMap(textExamples)),
    kinds: fitKindWeights(pages.map(({ site, sheet: { clues }, kind }) => ({ site, clues, kind }))),
  };
}

/** Most blocks weigh next to nothing. A few of them stand in for the rest, which saves most of the time. */
function thinOut<Item extends { weight: number }>(items: Item[], lightest: number): Item[] {
  const random = seededRandom(1);
  return items
    .filter((item) => random() * lightest < item.weight)
    .map((item) => ({ ...item, weight: Math.max(item.weight, lightest) }));
}

function blockExamples(lessons: Lesson[]): Example[] {
  const examples = lessons.flatMap(({ sheet, labels, weights }) =>
    sheet.rows.map(({ values, subject: { block } }) => ({
      values,
      label: labels[block.index] ?? 0,
      weight: weights[block.index] ?? 0,
    })),
  );
  return thinOut(examples, LIGHTEST_BLOCK);
}

/**
 * Each stage learns from what the stage before says of sites that it was not fitted to. Otherwise it would learn to
 * trust that stage more than it deserves on a new page.
 */
export function fitModel(lessons: Lesson[]): ContentModel {
  const folds = foldsBySite(lessons, INNER_FOLDS);
  const without = (fold: Lesson[]): Lesson[] => folds.filter((other) => other !== fold).flat();
  for (const fold of folds) {
    const vocabulary = fitVocabulary(without(fold));
    for (const { sheet } of fold) addWording(sheet, vocabulary);
  }
  for (const fold of folds) {
    const firstRound = fitForest(blockExamples(without(fold)), FIRST_ROUND);
    for (const { sheet } of fold) addConsensus(sheet, firstRound);
  }
  const examples = blockExamples(lessons);
  return {
    vocabulary: fitVocabulary(lessons),
    firstRound: fitForest(examples, FIRST_ROUND),
    secondRound: fitForest(examples, SECOND_ROUND),
  };
}
