import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { extract, verify } from "../../bundle/index.ts";
import { DEFAULT_MARKDOWN_BUDGET } from "../../shared/output/view.ts";
import { body, respond, startFake, status } from "../../shared/test/fakes/server.ts";
import { weigh } from "../../shared/text/weight.ts";
import { against, DATA_OPTION, mean, rounded } from "../corpus.ts";
import { seededRandom } from "../extract/training/random.ts";
import { LAUNCHER, measure, newUser, runOnce } from "../speed/measure.ts";
import { type MadeClaim, makeClaims, shuffled } from "./claims.ts";
import { readDocuments } from "./documents.ts";

const DOCUMENTS_A_SET = 10;
const SENTENCES_A_DOCUMENT = 6;
const MOST_CPU_MS = 2000;

const { values } = parseArgs({
  options: { ...DATA_OPTION, seed: { type: "string", default: "1" }, misses: { type: "boolean" } },
});
const random = seededRandom(Number(values.seed));
const served = Object.values(readDocuments()).flatMap((set) => shuffled(set, random).slice(0, DOCUMENTS_A_SET));
const server = await startFake({
  "GET /*": respond(({ path }) => {
    const document = served[path.length - 2];
    return document ? body(document.bytes, document.type) : status(404);
  }),
});
const bench = { runs: 3, longRuns: 3, scratch: mkdtempSync(join(tmpdir(), "search-skills-bench-")) };
const env = newUser(bench);

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const documents: { set: string; url: string; markdown: string; letters: string }[] = [];
for (const [index, { set }] of served.entries()) {
  // Letters, so that no address holds a figure.
  const url = `${server.url}/${"x".repeat(index + 1)}`;
  const read = await extract({ url: [url], max_chars: 0 }, { env });
  const markdown = ("markdown" in read && read.markdown) || "";
  documents.push({ set, url, markdown, letters: lettersOf(markdown) });
}

const claims = documents.flatMap((document) => {
  const others = documents.filter((other) => other.set === document.set && other !== document);
  return makeClaims(document.markdown, SENTENCES_A_DOCUMENT, random).flatMap((claim) => {
    // Companies share their boilerplate, and a source that has the words is not a wrong one.
    const words = /["“](.*)["”]/.exec(claim.text)?.[1] ?? claim.text;
    const cited = claim.citesOther
      ? shuffled(others, random).find(({ letters }) => !letters.includes(lettersOf(words)))
      : document;
    return cited ? [{ ...claim, url: cited.url }] : [];
  });
});
const reportOf = (some: readonly (MadeClaim & { url: string })[]): string =>
  some.map(({ text, url }) => `${text} ([source](${url})).`).join("\n\n");

const outcomes: (MadeClaim & { isFound: boolean })[] = [];
for (const { url } of documents) {
  const own = claims.filter((claim) => claim.url === url);
  const checked = own.length > 0 ? (await verify({ text: reportOf(own) }, { env })).claims : [];
  for (const [index, claim] of own.entries()) {
    const result = checked.find(({ line }) => line === 2 * index + 1);
    const isFound = result?.verdict === "found";
    outcomes.push({ ...claim, isFound });
    if (values.misses && isFound !== claim.isTrue) {
      console.log(
        `${claim.kind}, ${result?.verdict} ${result?.missing}: ${claim.text}\n    ${result?.passage?.text ?? ""}`,
      );
    }
  }
}

const shareFound = (some: typeof outcomes): number => mean(some.map(({ isFound }) => Number(isFound)));
const rowOf = (name: string, some: typeof outcomes): object => ({
  claims: name,
  count: some.length,
  found: rounded(shareFound(some)),
});
const [truths, alterations] = [outcomes.filter(({ isTrue }) => isTrue), outcomes.filter(({ isTrue }) => !isTrue)];
const kinds = [...new Set([...truths, ...alterations].map(({ kind }) => kind))];
console.table([
  ...kinds.map((kind) =>
    rowOf(
      kind,
      outcomes.filter((outcome) => outcome.kind === kind),
    ),
  ),
  { ...rowOf("all true", truths), ...against(shareFound(truths), 0.95) },
  { ...rowOf("all altered", alterations), ...against(1 - shareFound(alterations), 0.99), target: 0.01 },
]);

const ten = documents.filter((_, index) => index % DOCUMENTS_A_SET < 2);
const thirty = ten.flatMap(({ url }) =>
  shuffled(
    claims.filter((claim) => claim.url === url),
    random,
  ).slice(0, 3),
);
const command = {
  args: [LAUNCHER, "verify", "--text", reportOf(thirty), "--format", "markdown"],
  env: () => env,
  prints: [`Cited sentences: ${thirty.length} `],
};
const requests = server.calls.length;
const { cpuMs } = (await measure(bench, [command]))(command);
const { stdout } = await runOnce(command);
console.table([
  {
    citations: thirty.length,
    sources: ten.length,
    characters: ten.reduce((sum, { markdown }) => sum + markdown.length, 0),
    requests: server.calls.length - requests,
    "CPU ms": Math.round(cpuMs),
    output: weigh(stdout),
    met: against(
      Number(cpuMs < MOST_CPU_MS && weigh(stdout) <= DEFAULT_MARKDOWN_BUDGET && !stdout.includes("did not fit")),
      1,
    ).met,
  },
]);
await server.close();
rmSync(bench.scratch, { recursive: true });
