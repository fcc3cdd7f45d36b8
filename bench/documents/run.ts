// `npm run bench:documents -- [PART ...] [--data FOLDER] [--no-peers] [--baseline FOLDER]` scores the readers of files. A missed target exits 1.
import { parseArgs } from "node:util";
import { DATA_OPTION } from "../corpus.ts";
import { scoreHardPages } from "./hard-pages.ts";
import { scoreFacts, scorePages } from "./quality.ts";
import { OFFICE_PEERS, OURS, ours, PDF_PEERS, type Reader } from "./readers.ts";
import { measureSpeed } from "./speed.ts";

const { values, positionals } = parseArgs({
  options: { ...DATA_OPTION, "no-peers": { type: "boolean" }, baseline: { type: "string" } },
  allowPositionals: true,
});
const beside = (peers: Record<string, Reader>): Record<string, Reader> => ({
  [OURS]: ours,
  ...(!values["no-peers"] && peers),
});

const PARTS: Record<string, () => Promise<void>> = {
  pdf: () =>
    scorePages(beside(PDF_PEERS), { overall: 0.89, order: 0.91, tables: 0.8, headings: 0.79, falseTables: 0.05 }),
  "pdf-hard": () =>
    scoreHardPages({
      "tables lookup": 0.87,
      "formulas inline structure": 0.65,
      "formulas display structure": 0.5,
      // What 0.2.0 scores on these files.
      "icdar adjacency": 0.927,
      "bad and doubted": 0.8,
    }),
  "pdf-long": () => scoreFacts("pdf-long", beside(PDF_PEERS), { overall: 0.92, code: 1 }),
  office: () => scoreFacts("office", beside(OFFICE_PEERS), { overall: 0.95 }),
  speed: () => measureSpeed(values.baseline),
};

if (positionals.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(
    `Usage: npm run bench:documents -- [PART ...] [--data FOLDER] [--no-peers] [--baseline FOLDER]\nParts: ${Object.keys(PARTS).join(" ")}`,
  );
  process.exit(2);
}
for (const [name, run] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n${name}`);
  await run();
}
