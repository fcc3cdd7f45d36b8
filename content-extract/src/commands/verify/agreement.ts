import type { Quantity } from "./figures.ts";

/** How far rounding may move a figure, with and without a word such as "about". */
const WIDEST_ROUNDING = { plain: 0.1, hedged: 0.25 };
const NOISE = 1e-9;

export const isShare = ({ unit }: Quantity): boolean => unit?.dimension === "percent";

/** The place that a figure was rounded to. Zeros count when it says so, or when there are too many to be exact. */
function stepOf({ digits, hedge }: Quantity): number {
  const [whole = "", decimals] = digits.split(".");
  if (decimals) return 10 ** -decimals.length;
  const zeros = whole.length - whole.replace(/0+$/, "").length;
  return hedge || (zeros >= 2 && whole.length >= 5) ? 10 ** zeros : 1;
}

export function roundsTo(claimed: Quantity, amount: number): boolean {
  const value = Number(claimed.digits);
  return claimed.scales.some((scale) => {
    const gap = amount / scale - value;
    if (Math.abs(gap) <= value * NOISE) return true;
    if (Math.abs(gap) > (amount / scale) * WIDEST_ROUNDING[claimed.hedge ? "hedged" : "plain"]) return false;
    // "Over three quarters" is said of 78%.
    const step = claimed.isIncidental && isShare(claimed) ? 8 : stepOf(claimed);
    if (claimed.hedge === "over") return gap > 0 && gap < step;
    if (claimed.hedge === "under") return gap < 0 && -gap < step;
    const isAll = isShare(claimed) && value === 100 && !claimed.hedge;
    return !isAll && Math.abs(gap) <= (step / 2) * (1 + NOISE);
  });
}

/** A number's digits as a value from 1 to 10, which no scale changes. */
export const mantissaOf = (digits: string): number => Number(digits.replace(/^[0.,]+|\D/g, "").replace(/^./, "$&."));

/** A quick first test of a source's numbers, by their mantissas. A month may be written beside any. */
export function mayAgreeWith(claimed: Quantity): (mantissa: number) => boolean {
  const { kind, digits } = claimed;
  if (kind === "date")
    return (mantissa) => !digits.includes(".") || mantissa === mantissaOf(digits.replace(/.*\./, ""));
  const own = mantissaOf(digits);
  const reach = kind === "measure" ? own * Math.min(WIDEST_ROUNDING.hedged, stepOf(claimed) / Number(digits)) || 0 : 0;
  return (mantissa) => Math.abs(mantissa - own) <= reach || Math.abs(mantissa / 10 - own) <= reach;
}

/** Labels agree part by part: version 4.2.1 is of 4.2, and a day of its month, but "3.10" is not "3.1". */
function isSameLabel(claimed: Quantity, actual: Quantity): boolean {
  if ((claimed.kind === "date") !== (actual.kind === "date") || claimed.scales[0] !== actual.scales[0]) return false;
  const [ours = [], theirs = []] = [claimed, actual].map(({ digits }) => digits.replace(/^0+(?=\d)/, "").split("."));
  const mayBeFiner = actual.kind !== "measure" && !claimed.unit && (claimed.kind !== "measure" || theirs.length > 2);
  if (mayBeFiner ? theirs.length < ours.length : theirs.length !== ours.length) return false;
  return ours.every((part, at) => part === theirs[at] || (claimed.kind === "date" && !(part && theirs[at])));
}

/** Whether a source's figure is the claimed one, or rounds to it. */
export function agrees(claimed: Quantity, actual: Quantity & { column?: number }): boolean {
  const [a, b] = [claimed.unit, actual.unit];
  if (a && b && a.dimension !== b.dimension) return false;
  // A bare number in prose is no percentage, though one in a table may be.
  if (isShare(claimed) && !b && actual.column === undefined) return false;
  if ((claimed.kind !== "measure" || actual.kind !== "measure") && isSameLabel(claimed, actual)) return true;
  // What follows a word with a capital may be an amount after all: "Revenue 84.6".
  if (claimed.kind !== "measure" || !(actual.kind === "measure" || (actual.kind === "name" && !a))) return false;
  const amount = Number(actual.digits) * (a && b ? b.size / a.size : 1);
  return actual.scales.some((scale) => roundsTo(claimed, amount * scale));
}

/** Whether one could stand where the other does. */
export function isLike(a: Quantity, b: Quantity): boolean {
  if (a.kind !== b.kind || isShare(a) !== isShare(b) || (b.isIncidental && !a.isIncidental)) return false;
  // A version is no issue's number.
  if (a.kind === "name" && a.digits.includes(".") !== b.digits.includes(".")) return false;
  return !a.unit || !b.unit || a.unit.dimension === b.unit.dimension;
}
