import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, ratio } from "./figure.ts";
import { type Bench, type Command, LAUNCHER, measure, newUser } from "./measure.ts";

const ROWS = 100_000;

/** Each run has a new state folder, so that a query's time includes reading the file. */
export async function tableFigures(bench: Bench): Promise<Figure[]> {
  const file = join(bench.scratch, "orders.csv");
  const rowOf = (_: unknown, n: number): string =>
    `${n + 1},${["North", "South", "East", "West"][n % 4]},shop ${n % 500},2026-03-${10 + (n % 20)},${n % 37},"$${(n * 1.25).toLocaleString("en")}"`;
  writeFileSync(file, ["id,region,shop,day,units,amount", ...Array.from({ length: ROWS }, rowOf)].join("\n"));
  const extract = (prints: string, ...flags: string[]): Command => ({
    args: [LAUNCHER, "extract", "--file", file, ...flags],
    env: () => newUser(bench),
    prints: [prints],
  });
  const read = extract('"status":"ok"');
  const sum = extract('"row_count":4', "--sql", "SELECT region, sum(amount) FROM t1 GROUP BY region");
  const all = extract('"row_count":3', "--sql", "SELECT * FROM t1 ORDER BY amount DESC LIMIT 3");
  const cost = await measure(bench, [read, sum, all], bench.longRuns);
  return [
    ratio("--sql on two columns of 100,000 rows / reading them", cost(sum), cost(read), 2),
    ratio("--sql on all six columns / reading them", cost(all), cost(read), 2),
  ];
}
