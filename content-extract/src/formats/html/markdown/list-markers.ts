// biome-ignore format: a table
const ROMAN = Object.entries({ m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 });
const MAX_NAMED = 3999;

function roman(value: number): string {
  const [numeral, worth = 0] = ROMAN.find(([, each]) => each <= value) ?? [];
  return numeral ? numeral + roman(value - worth) : "";
}

function letters(value: number): string {
  return value > 0 ? letters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26)) : "";
}

function chinese(value: number): string {
  const digit = (number: number): string => " 一二三四五六七八九".charAt(number).trim();
  if (value > 99) return `${value}`;
  return (value >= 20 ? digit(Math.floor(value / 10)) : "") + (value >= 10 ? "十" : "") + digit(value % 10);
}

const NUMERALS = new Map([
  ["a", letters],
  ["i", roman],
  ["一", chinese],
]);

/** An item's marker as the page shows it, since the text may refer to "(b)". `type` is the list's first numeral. */
export function markerOf(value: number, type: string | undefined, isOrdered: boolean): string {
  const numeral = value >= 1 && value <= MAX_NAMED ? NUMERALS.get(type?.toLowerCase() ?? "")?.(value) : undefined;
  if (numeral) return `${type === type?.toUpperCase() ? numeral.toUpperCase() : numeral}. `;
  return isOrdered ? `${value}. ` : "- ";
}
