import { type Fragment, partsOf } from "./fragments.ts";
import { runsOf } from "./geometry.ts";

const LEAST_LINES = 3;

/** A line's number stands before its code, in another font or in smaller type. */
function numberOf(row: readonly Fragment[]): number {
  const [first, ...code] = partsOf(row);
  if (!first || !/^\d{1,4}:?$/.test(first.text)) return Number.NaN;
  const [start] = code;
  const isApart =
    !start || ((!first.monospace || first.size < start.size * 0.9) && code.some(({ monospace }) => monospace));
  return isApart ? Number.parseInt(first.text, 10) : Number.NaN;
}

/** Rows of text, with the numbered lines of a listing as plain code. Keywords and comments may be in other fonts. */
export function withoutLineNumbers(rows: readonly Fragment[][]): Fragment[][] {
  return runsOf(rows, (last, next) => numberOf(next) === numberOf(last) + 1).flatMap((run) => {
    const code =
      run.length < LEAST_LINES ? [] : run.map((row) => partsOf(row).slice(1)).filter(({ length }) => length > 0);
    return code.length > run.length / 2 ? code.map((row) => row.map((piece) => ({ ...piece, monospace: true }))) : run;
  });
}
