import { fullest } from "../../../../shared/output/fit.ts";
import type { Choice, chooser } from "../../../../shared/passages/choose.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";

/** The most that a caller can print, and what it would print for a part. */
export interface Room<Part> {
  most: number;
  weigh(part: Part): number;
}

/** How finely the budget is tried against the room. */
const STEP = 8;
/** Where not one passage fits, the start of the best that this would buy is shown. */
const LEAST_BUDGET = 800;
/** How many times its label a passage must weigh where the two compete for the same room. */
const TEXT_PER_LABEL = 2.5;

/** The fullest choice that there is room for, labels and all. Where labels are dear, passages are fewer and longer. */
export function fittedChoice(
  choose: ReturnType<typeof chooser>,
  budget: number,
  room: Room<readonly Choice[]>,
): readonly Choice[] {
  const fits = (choices: readonly Choice[]): boolean => room.weigh(choices) <= room.most;
  const all = choose(budget);
  const [best] = all;
  if (!best || fits(all)) return all;
  const labelsOf = (choices: readonly Choice[]): number =>
    room.weigh(choices.map((choice) => ({ ...choice, text: "" })));
  const [one, sections] = [labelsOf([best]), new Set(all.map(({ from }) => from.section)).size];
  const passage = labelsOf([best, best]) - one;
  const section = Math.max(0, labelsOf(all) - one - passage * (all.length - 1)) / Math.max(1, sections - 1);
  // What the room has beyond the text can go only to labels, so there passages need be only half the mean that fits.
  const textPerLabel = Math.min(TEXT_PER_LABEL, budget / Math.max(1, room.most - one - budget) / 2);
  const isWithin = (choices: readonly Choice[]): boolean =>
    weigh(choices.map(({ text }) => text).join("")) <= budget && fits(choices);
  const chosen = fullest({ fits: isWithin }, 0, Math.ceil((2 * budget + one) / STEP), (steps) =>
    choose(steps * STEP, { passage, section, textPerLabel }),
  );
  if (chosen.length > 0) return chosen;
  const [least = best] = choose(Math.min(budget, LEAST_BUDGET));
  return fullest({ fits }, 1, budget, (weight) => [{ ...least, text: clip(least.text, weight) }]);
}
