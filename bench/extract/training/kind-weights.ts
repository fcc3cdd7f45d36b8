import {
  type Clues,
  clueStrength,
  guessKind,
  type KindWeights,
  PAGE_KINDS,
} from "../../../content-extract/src/formats/html/select/page-kind.ts";
import { seededRandom } from "./random.ts";
import { commonTerms } from "./word-weights.ts";

export interface KindExample {
  site: string;
  clues: Clues;
  kind: string;
}

const MIN_SITES = 12;
const PASSES = 15;
const FIRST_STEP = 0.6;
const SHRINKAGE = 0.05;

/** Multinomial logistic regression, by stochastic gradient descent. */
export function fitKindWeights(examples: KindExample[]): KindWeights {
  const weights = new Map(
    Object.keys(examples[0]?.clues ?? {}).map((source) => {
      const uses = examples.map(({ site, clues }) => ({ site, terms: clues[source] ?? [] }));
      return [source, new Map(commonTerms(uses, MIN_SITES).map((clue) => [clue, PAGE_KINDS.map(() => 0)]))];
    }),
  );
  const random = seededRandom(1);
  const shuffled = examples.map((example) => ({ ...example, turn: random() })).sort((a, b) => a.turn - b.turn);
  for (let pass = 0; pass < PASSES; pass++) {
    const step = FIRST_STEP / (1 + 0.3 * pass);
    for (const { clues, kind } of shuffled) {
      const errors = guessKind(clues, weights).map((probability, at) => probability - Number(PAGE_KINDS[at] === kind));
      for (const [source, given] of Object.entries(clues)) {
        const change = step * clueStrength(given);
        for (const clue of given)
          adjust(weights.get(source)?.get(clue), (weight, at) => weight - change * (errors[at] ?? 0));
      }
    }
    for (const known of weights.values()) {
      for (const row of known.values()) adjust(row, (weight) => weight * (1 - step * SHRINKAGE));
    }
  }
  return weights;
}

function adjust(row: number[] | undefined, change: (weight: number, at: number) => number): void {
  row?.forEach((weight, at) => {
    row[at] = change(weight, at);
  });
}
