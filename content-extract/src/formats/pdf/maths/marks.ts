import { UNKNOWN } from "./tex-fonts.ts";

// Until the layout is done, a formula stands between two noncharacters, since a dollar sign may be the page's own.
const START = "\ufdd1";
const END = "\ufdd2";
/** Ends one that has parts over each other. */
const DOUBTED_END = "\ufdd3";
const FORMULA = /\ufdd1([^\ufdd1-\ufdd3]*)[\ufdd2\ufdd3]/g;
/** Formulas alone on their line, but for punctuation and an equation's number. */
const DISPLAYED = /^(\ufdd1[^\ufdd1-\ufdd3]*[\ufdd2\ufdd3](?: ?[,.;])? ?)+(?=(?:\([\w.]{1,8}\))?$)/;
/** A wide accent whose letters were not found. */
const STRAY_ACCENT = /(?:^|[ \ufdd2])[ˆ˜](?: |$)/m;

export const formula = (latex: string, isDoubted: boolean): string => START + latex + (isDoubted ? DOUBTED_END : END);

export const hasFormula = (text: string): boolean => text.includes(START);
export const hasDoubtedFormula = (text: string): boolean =>
  text.includes(DOUBTED_END) || text.includes(UNKNOWN) || (hasFormula(text) && STRAY_ACCENT.test(text));
export const isDisplayed = (line: string): boolean => line.startsWith(START) && DISPLAYED.test(line);

/** The text with its formulas between dollar signs. Two that touch are one, since two signs in a row open a display. */
export const withDollars = (text: string): string =>
  text.replace(/[\ufdd2\ufdd3]\ufdd1/g, " ").replace(/[\ufdd1-\ufdd3]/g, "$");

/** A line that `isDisplayed`, as one formula between double dollar signs. */
export function asDisplay(line: string): string {
  const merged = (all: string): string => formula(`$${all.replace(FORMULA, "$1").trim()}$`, hasDoubtedFormula(all));
  return line.replace(DISPLAYED, (all) => `${merged(all)} `).trim();
}
