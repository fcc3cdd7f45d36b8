import type { Figure } from "./figures.ts";

const CLAUSE_END =
  /[,，|](?!\d{3})|[;；]|\b(?:while|whereas|but|and|including|with|which|compared|versus|vs|driven by|due to)\b/g;

/**
 * The words that belong to one figure of a sentence: all of them, up to where another figure's clause ends or begins.
 * Between two figures, words that could be either's go to both.
 */
export function clauseAround(text: string, own: Figure, figures: readonly Figure[]): string {
  const ends = [...text.matchAll(CLAUSE_END)];
  const between = (from: number, to: number): number[] => {
    const all = ends.filter(({ index }) => index >= from && index < to);
    const strong = all.filter(([mark]) => /[;；|]/.test(mark));
    return (strong.length > 0 ? strong : all).map(({ index }) => index);
  };
  const others = figures.filter(({ kind, isIncidental }) => kind === "measure" && !isIncidental);
  const before = others.findLast(({ end }) => between(end, own.start).length > 0);
  const after = others.find(({ start }) => between(own.end, start).length > 0);
  return text.slice(before && between(before.end, own.start)[0], after && between(own.end, after.start).at(-1));
}
