import type { WordWeights } from "../../../content-extract/src/formats/html/select/words.ts";

export interface WordExample {
  site: string;
  terms: string[];
  label: number;
  weight: number;
}

/** A word that few sites use would only teach the model those sites. */
const MIN_SITES = 8;
const STEPS = 25;
const SHRINKAGE = 4;
const SMALLEST_WEIGHT = 0.15;

export function commonTerms(examples: Pick<WordExample, "site" | "terms">[], minSites: number): string[] {
  const sites = new Map<string, Set<string>>();
  for (const { site, terms } of examples) {
    for (const term of terms) if (!sites.get(term)?.add(site)) sites.set(term, new Set([site]));
  }
  return [...sites].flatMap(([term, users]) => (users.size >= minSites ? [term] : [])).sort();
}

/** Logistic regression on the terms of each example, scaled as `scoreTerms` scales them. */
export function fitWordWeights(examples: WordExample[]): WordWeights {
  const terms = commonTerms(examples, MIN_SITES);
  const slotOf = new Map(terms.map((term, slot) => [term, slot]));
  const rows = examples.map(({ terms, label, weight }) => ({
    slots: terms.map((term) => slotOf.get(term)).filter((slot) => slot !== undefined),
    scale: 1 / Math.sqrt(terms.length || 1),
    label,
    weight,
  }));
  const weights = new Float64Array(terms.length);
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight) => SHRINKAGE * weight);
    const curvatures = weights.map(() => SHRINKAGE);
    for (const { slots, scale, label, weight } of rows) {
      let sum = 0;
      for (const slot of slots) sum += weights[slot] ?? 0;
      const error = 1 / (1 + Math.exp(-sum * scale)) - label;
      for (const slot of slots) {
        slopes[slot] = (slopes[slot] ?? 0) + weight * error * scale;
        // An upper bound on the curvature, which lets all weights move at once without overshooting.
        curvatures[slot] = (curvatures[slot] ?? 0) + weight / 6;
      }
    }
    weights.forEach((weight, slot) => {
      weights[slot] = weight - (slopes[slot] ?? 0) / (curvatures[slot] ?? 1);
    });
  }
  return new Map(
    terms
      .map((term, slot): [string, number] => [term, Math.round(100 * (weights[slot] ?? 0)) / 100])
      .filter(([, weight]) => Math.abs(weight) >= SMALLEST_WEIGHT),
  );
}
