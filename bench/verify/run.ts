import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod/mini";
import { Verification } from "../../content-extract/src/commands/verify/output.ts";
import { body, respond, startFake, status } from "../../shared/test/fakes/server.ts";
import { against, DATA_OPTION, mean, readCorpus, rounded } from "../corpus.ts";
import { LAUNCHER, newUser, runOnce } from "../speed/measure.ts";

const SETS = ["wikipedia", "engines", "bing", "experts", "zh"];
const SOURCES_A_DRAFT = 100;
/** Where the command cuts a claim in pieces, the first of these counts. */
const VERDICTS = ["not_found", "unreadable", "to_judge", "found"] as const;

const Labelled = z.object({
  claim: z.string(),
  label: z.enum(["supported", "partial", "unsupported"]),
  literal: z.boolean(),
  documents: z.array(z.string()),
  /** The sentences that each labeller marked. */
  evidence: z.optional(z.array(z.array(z.string()))),
});
type Labelled = z.infer<typeof Labelled>;
type Scored = Labelled & { verdict: string | undefined; shown: string };

const { values } = parseArgs({ options: { ...DATA_OPTION, misses: { type: "boolean" } } });
// In letters, since a year in an address counts as the source's.
const pathOf = (id: string): string => `/${id.replace(/\d/g, (digit) => "ghijklmnop".charAt(Number(digit)))}.md`;
const Document = z.object({ id: z.string(), markdown: z.string() });
const documents = SETS.flatMap((set) => readCorpus(`claims/${set}/documents.jsonl.gz`, Document));
const pages = new Map(documents.map(({ id, markdown }) => [pathOf(id), markdown]));
const server = await startFake({
  "GET /*": respond(({ path }) => {
    const page = pages.get(path);
    return page ? body(page, "text/markdown; charset=utf-8") : status(404);
  }),
});
const bench = { runs: 1, longRuns: 1, scratch: mkdtempSync(join(tmpdir(), "search-skills-bench-")) };

async function score(claims: readonly Labelled[]): Promise<Scored[]> {
  const env = newUser(bench);
  const draft = join(env.HOME, "draft.md");
  const cited = claims.map(({ claim, documents: ids }) => {
    const links = ids.map((id) => `[source](${server.url}${pathOf(id)})`).join(", ");
    return claim.replace(/[.。]?$/, (stop) => ` (${links})${stop || "."}`);
  });
  writeFileSync(draft, cited.join("\n\n"));
  const args = [LAUNCHER, "verify", "--file", draft, "--format", "json", "--timeout", "200"];
  const checked = Verification.parse(JSON.parse((await runOnce({ args, env: () => env, prints: [] })).stdout)).claims;
  return claims.map((claim, at) => {
    const own = checked.filter(({ line }) => line === 2 * at + 1);
    const shown = own.flatMap(({ passages }) => passages.map(({ text }) => text)).join("\n");
    return { ...claim, shown, verdict: VERDICTS.find((verdict) => own.some((one) => one.verdict === verdict)) };
  });
}

const drafts: Labelled[][] = [];
let room = 0;
for (const claim of SETS.flatMap((set) => readCorpus(`claims/${set}/claims.jsonl`, Labelled))) {
  if (!claim.literal && !claim.evidence) continue;
  if (room < claim.documents.length) {
    drafts.push([]);
    room = SOURCES_A_DRAFT;
  }
  room -= claim.documents.length;
  drafts.at(-1)?.push(claim);
}
const scored: Scored[] = [];
for (const draft of drafts) scored.push(...(await score(draft)));
await server.close();
rmSync(bench.scratch, { recursive: true });

const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A sentence is shown if most of its runs of 12 letters are. */
function isShown(sentence: string, { shown }: Scored): boolean {
  const [wanted, text] = [lettersOf(sentence), lettersOf(shown)];
  return mean((wanted.match(/.{12}/gu) ?? [wanted]).map((run) => Number(text.includes(run)))) >= 0.7;
}

const marked = ({ evidence, label }: Scored): boolean => evidence !== undefined && label !== "unsupported";
const supported = ({ literal, label }: Scored): boolean => literal && label === "supported";
const others = ({ literal, label }: Scored): boolean => literal && label !== "supported";
const is = (verdict: string) => (claim: Scored) => claim.verdict === verdict;
const showsSome = (claim: Scored): boolean => !!claim.evidence?.flat().some((one) => isShown(one, claim));
const showsAll = (claim: Scored): boolean => !!claim.evidence?.some((set) => set.every((one) => isShown(one, claim)));
/** A negative target is a ceiling. */
const MEASURES = [
  ["some marked evidence shown", marked, showsSome, 0.93],
  ["all of it shown", marked, showsAll, 0.6],
  ["characters of evidence", marked, ({ shown }: Scored) => shown.length, -650],
  ["false alarms", supported, is("not_found"), -0.12],
  ["false passes", others, is("found"), -0.1],
  ["unsupported caught", others, is("not_found"), 0.5],
  ["supported passed", supported, is("found"), 0.45],
] as const;

/** A third of the sources, whose claims are never looked at or tuned on. */
const isUnseen = ({ documents: [id = ""] }: Scored): boolean => Number.parseInt(id.slice(0, 4), 16) % 3 === 0;
const tuned = scored.filter((claim) => !isUnseen(claim));
for (const claim of values.misses ? tuned : []) {
  if (supported(claim) ? claim.verdict === "not_found" : claim.verdict === "found")
    console.log(`${claim.label}, ${claim.verdict}: ${claim.claim}\n${claim.shown}\n`);
}
console.table(
  MEASURES.map(([measure, counts, value, target]) => {
    const figure = (some: Scored[]): number => rounded(mean(some.filter(counts).map((claim) => Number(value(claim)))));
    const { met } = against(Math.sign(target) * figure(scored), target);
    const figures = { tuned: figure(tuned), unseen: figure(scored.filter(isUnseen)), all: figure(scored) };
    return { measure, claims: scored.filter(counts).length, ...figures, target: Math.abs(target), met };
  }),
);
