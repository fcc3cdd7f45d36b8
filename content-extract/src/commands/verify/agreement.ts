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

function isFairRounding(claimed: Quantity, actual: number): boolean {
  const value = Number(claimed.digits);
  // "Over three quarters" is said of 78%.
  const step = claimed.isIncidental && isShare(claimed) ? 8 : stepOf(claimed);
  const gap = actual - value;
  if (Math.abs(gap) <= value * NOISE) return true;
  if (Math.abs(gap) > actual * WIDEST_ROUNDING[claimed.hedge ? "hedged" : "plain"]) return false;
  if (claimed.hedge === "over") return gap > 0 && gap < step;
  if (claimed.hedge === "under") return gap < 0 && -gap < step;
  const isAll = isShare(claimed) && value === 100 && !claimed.hedge;
  return !isAll && Math.abs(gap) <= (step / 2) * (1 + NOISE);
}

export const amountOf = ({ digits, scale }: Quantity): number => Number(digits) * scale;
export const roundsTo = (claimed: Quantity, value: number): boolean => isFairRounding(claimed, value / claimed.scale);

/** A number's digits as a value from 1 to 10, which no scale changes. */
export function mantissaOf(digits: string): number {
  const plain = digits.replace(/\D/g, "").replace(/^0+/, "");
  return Number(`${plain.charAt(0)}.${plain.slice(1, 9)}`) || 0;
}

/** A quick first test of a source's numbers, by their mantissas. */
export function mayRoundTo(claimed: Quantity): (mantissa: number) => boolean {
  const own = mantissaOf(claimed.digits);
  const reach =
    claimed.kind === "measure" ? own * Math.min(WIDEST_ROUNDING.hedged, stepOf(claimed) / Number(claimed.digits)) : 0;
  return (mantissa) => Math.abs(mantissa - own) <= reach || Math.abs(mantissa / 10 - own) <= reach;
}

const isDate = ({ kind }: Quantity): boolean => kind === "month" || kind === "day";

/** "03" is 3 and version 4.2.1 is of 4.2, but "3.10" is not "3.1". */
function isSameLabel(claimed: Quantity, actual: Quantity): boolean {
  if (isDate(claimed) || isDate(actual)) {
    const isSame = (part: "month" | "year"): boolean =>
      !claimed[part] || !actual[part] || claimed[part] === actual[part];
    const isSameDay = claimed.kind === "month" || (actual.kind === "day" && amountOf(claimed) === amountOf(actual));
    return isDate(claimed) && isDate(actual) && isSameDay && isSame("month") && isSame("year");
  }
  const plain = ({ digits }: Quantity): string => digits.replace(/^0+(?=\d)/, "");
  const isVersion = actual.kind === "name" && (claimed.kind === "name" || /\..*\./.test(actual.digits));
  if (isVersion && actual.digits.startsWith(`${claimed.digits}.`)) return !claimed.unit && claimed.scale === 1;
  return claimed.scale === actual.scale && plain(claimed) === plain(actual);
}

/** Whether a source's figure is the claimed one, or rounds to it. `stated` are the scales that its table may give it. */
export function agrees(claimed: Quantity, actual: Quantity, stated: readonly number[] = []): boolean {
  const [a, b] = [claimed.unit, actual.unit];
  if (a && b && a.dimension !== b.dimension) return false;
  if (claimed.kind !== "measure" || actual.kind !== "measure") return isSameLabel(claimed, actual);
  const value = Number(actual.digits) * (a && b ? b.size / a.size : 1);
  const scalesOf = ({ scale, scaleInDoubt }: Quantity): number[] => (scaleInDoubt ? [scale, 1] : [scale]);
  const scales = [...scalesOf(actual), ...(actual.scale === 1 ? stated : [])];
  return scalesOf(claimed).some((own) => scales.some((scale) => isFairRounding(claimed, (value * scale) / own)));
}

/** Whether one could stand where the other does. */
export function isLike(a: Quantity, b: Quantity): boolean {
  if (a.kind !== b.kind || isShare(a) !== isShare(b) || (b.isIncidental && !a.isIncidental)) return false;
  // A version is no issue's number.
  if (a.kind === "name" && a.digits.includes(".") !== b.digits.includes(".")) return false;
  return !a.unit || !b.unit || a.unit.dimension === b.unit.dimension;
}
