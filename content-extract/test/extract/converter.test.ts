import { expect, test } from "vitest";
import { MOST_SCORED_CHARS } from "../../../shared/passages/narrow.ts";
import { makePdf } from "../../../shared/test/fakes/pdf.ts";
import { cli } from "../../../shared/test/harness.ts";
import { LIGHT_BYTES } from "../../src/formats/chain.ts";
import { extract } from "../../src/index.ts";
import { article, convert, PROSE, user } from "./samples.ts";

/** Several seconds of work. */
const HEAVY = `<!doctype html><table>${"<tr><td>a</td><td>b</td></tr>".repeat(300_000)}</table>`;

test("a large page reads as a small one does", async () => {
  const padded = `${article()}<!--${" ".repeat(LIGHT_BYTES)}-->`;
  expect(await convert(padded)).toEqual(await convert(article()));
});

test("--timeout ends a conversion, and neither a small page nor a PDF waits for it", async () => {
  const { run, save } = user();
  const pdf = makePdf({ pages: [[{ text: PROSE.slice(0, 60), y: 100 }]] });
  const heavy = run("--file", save("heavy.html", HEAVY), "--timeout", "0.3");
  const others = await Promise.all([convert(article()), convert(pdf)]);
  expect((await heavy).json.failure.kind).toBe("timeout");
  for (const { markdown } of others) expect(markdown).toContain(PROSE.slice(0, 50));
});

test("cancelling ends a conversion", async () => {
  const { env, save } = user();
  const { json } = await cli(extract, ["--file", save("heavy.html", HEAVY)], env, { signal: AbortSignal.timeout(300) });
  expect(json.failure.kind).toBe("cancelled");
});

test("a question finds its row in a table too large to score whole", async () => {
  const rows = Array.from({ length: MOST_SCORED_CHARS / 500 }, (_, n) => `${n},${"firing ".repeat(75)}`);
  const { run, save } = user();
  const file = save("log.csv", ["id,note", ...rows.toSpliced(-300, 0, "x,the warranties last 87 months")].join("\n"));
  const { passages } = (await run("--file", file, "--query", "firing warranty")).json;
  expect(passages.map(({ text }) => text).join("\n")).toMatch(/\| id \| note \|[\s\S]*87 months/);
});
