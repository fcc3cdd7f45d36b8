/** A View, or any narrower test of what may be shown. */
interface Limit<Part> {
  fits(candidate: Part): boolean;
}

/** The weight of any one character: a part that shows this much always advances. */
export const LEAST_TEXT = 4;

/** The greatest n in [least, most] that passes, or least if none does. What passes must pass for every smaller n. */
function greatest(least: number, most: number, passes: (n: number) => boolean): number {
  if (most <= least || passes(most)) return Math.max(least, most);
  let [low, high] = [least, most - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Shows the greatest amount that fits, and never less than `least`, so that following `next` advances. */
export function fullest<Part>(limit: Limit<Part>, least: number, most: number, show: (amount: number) => Part): Part {
  return show(greatest(least, most, (amount) => limit.fits(show(amount))));
}

/** `reserved` is kept for an amount while those before it grow. */
type Range = readonly [least: number, most: number, reserved?: number];

/** Like `fullest` for several amounts, named from the one that matters most: each in turn takes the room that is left. */
export function fill<Part, Name extends string>(
  limit: Limit<Part>,
  ranges: Record<Name, Range>,
  show: (amount: (name: Name) => number) => Part,
): Part {
  const settled = new Map<string, number>();
  const amount = (name: Name): number => settled.get(name) ?? ranges[name][2] ?? ranges[name][0];
  for (const [name, [least, most]] of Object.entries<Range>(ranges)) {
    const fitsWith = (tried: number): boolean => settled.set(name, tried) && limit.fits(show(amount));
    settled.set(name, greatest(least, most, fitsWith));
  }
  return show(amount);
}
