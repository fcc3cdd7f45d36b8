import { type Fragment, partsOf, textOfRow } from "./fragments.ts";
import { runsOf } from "./geometry.ts";

const LEAST_LINES = 3;
/** An algorithm's inputs, and a step that wraps, have no number. */
const MOST_UNNUMBERED = 8;

const ALGORITHM = /^Algorithm \d/i;

const opensAlgorithm = (row: readonly Fragment[]): boolean => ALGORITHM.test(row[0]?.text ?? "");
const asCode = (row: readonly Fragment[]): Fragment[] => row.map((piece) => ({ ...piece, monospace: true }));

/** A line's number stands before its code, in another font or in smaller type. */
function numberOf(row: readonly Fragment[]): number {
  const first = row[0]?.parts?.[0] ?? row[0];
  if (!first || !/^\d{1,4}:?$/.test(first.text)) return Number.NaN;
  const code = partsOf(row).slice(1);
  const [start] = code;
  const isApart =
    !start || ((!first.monospace || first.size < start.size * 0.9) && code.some(({ monospace }) => monospace));
  return isApart ? Number.parseInt(first.text, 10) : Number.NaN;
}

/** Rows of text, with the numbered steps under an algorithm's caption as code. The numbers stay, since the prose cites them. */
export function withAlgorithms(rows: readonly Fragment[][]): readonly Fragment[][] {
  if (!rows.some(opensAlgorithm)) return rows;
  const steps = new Set<Fragment[]>();
  for (const [caption, row] of rows.entries()) {
    if (!opensAlgorithm(row)) continue;
    const numbered: number[] = [];
    for (let index = caption + 1; index <= (numbered.at(-1) ?? caption) + MOST_UNNUMBERED + 1; index++) {
      const text = textOfRow(rows[index] ?? []);
      if (ALGORITHM.test(text)) break;
      if (Number(/^(\d{1,3})(?::| |$)/.exec(text)?.[1]) === numbered.length + 1) numbered.push(index);
    }
    if (numbered.length < LEAST_LINES) continue;
    for (const row of rows.slice(numbered[0], (numbered.at(-1) ?? 0) + 1)) steps.add(row);
  }
  return rows.map((row) => (steps.has(row) ? asCode(partsOf(row)) : row));
}

/** Rows of text, with the numbered lines of a listing as plain code. Keywords and comments may be in other fonts. */
export function withoutLineNumbers(rows: readonly Fragment[][]): readonly Fragment[][] {
  if (!rows.some((row) => numberOf(row) >= 0)) return rows;
  return runsOf(rows, (last, next) => numberOf(next) === numberOf(last) + 1).flatMap((run) => {
    const code =
      run.length < LEAST_LINES ? [] : run.map((row) => partsOf(row).slice(1)).filter(({ length }) => length > 0);
    return code.length > run.length / 2 ? code.map(asCode) : run;
  });
}
