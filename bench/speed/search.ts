import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exaSearch } from "../../shared/test/fakes/exa.ts";
import { delayed, respond, startFake } from "../../shared/test/fakes/server.ts";
import { startEngines } from "./engines.ts";
import { type Figure, memory, ratio } from "./figure.ts";
import { BARE_NODE, type Bench, type Command, type Env, LAUNCHER, measure, newUser, runOnce } from "./measure.ts";

/** No rule for intent fits it, so all of them run. */
const QUERY = "widget upload retries under load";
const SLOW_MS = 1000;

function search(env: () => Env, ...args: string[]): Command {
  return { args: [LAUNCHER, "search", ...args], env, prints: ['"status": "ok"', "example.org"] };
}

export async function helpFigures(bench: Bench): Promise<Figure[]> {
  const user = newUser(bench);
  const helps = [[], ["search"], ["extract"], ["thread"]].map(
    (command): Command => ({ args: [LAUNCHER, ...command, "--help"], env: () => user, prints: ["Usage:"] }),
  );
  const cost = await measure(bench, [BARE_NODE, ...helps]);
  return helps.map((help) => ratio(`${help.args.slice(1).join(" ")} / node -e 0`, cost(help), cost(BARE_NODE), 3));
}

export async function searchFigures(bench: Bench): Promise<Figure[]> {
  const engines = await startEngines();
  const stranger = (): Env => newUser(bench, engines.env);
  const regular = stranger();
  const plain = search(stranger, QUERY);
  const chinese = search(stranger, "Widget 上传失败的原因");
  const named = search(stranger, QUERY, "--source", "exa,tavily,brave");
  const cached = search(() => regular, QUERY);
  const cost = await measure(bench, [BARE_NODE, plain, chinese, named, cached]);

  engines.takeRequests();
  await runOnce(cached);
  await runOnce(plain);
  assert.equal(engines.takeRequests(), 3, "A plain search asks each engine once, and a cached one asks none");
  await engines.close();
  return [
    ratio("uncached search / node -e 0", cost(plain), cost(BARE_NODE), 10),
    ratio("uncached search in Chinese / node -e 0", cost(chinese), cost(BARE_NODE), 10),
    memory("uncached search", cost(plain), 120),
    ratio("cached search / node -e 0", cost(cached), cost(BARE_NODE), 3),
    ratio("choosing among all sources / naming three, CPU", cost(plain), cost(named), 1.1, "cpuMs"),
  ];
}

export async function fanOutFigures(bench: Bench): Promise<Figure[]> {
  const engines = await startEngines({ delayMs: SLOW_MS });
  const queries = ["retries", "proxy", "streaming", "limits", "migration"].map((topic) => `widget ${topic}`);
  const five = search(() => newUser(bench, engines.env), "--queries", ...queries);
  const { wallMs } = (await measure(bench, [five], bench.longRuns))(five);
  await engines.close();
  // A second round of requests would take it past two seconds.
  return [{ name: "five sub-queries on one-second engines", value: wallMs, unit: "ms", target: 1.5 * SLOW_MS }];
}

/** Exa as it is reported to be: a second for its usual type, and ten for `deep`. */
export async function slowExaFigures(bench: Bench): Promise<Figure[]> {
  const exa = await startFake({
    "POST /search": respond(({ text }) =>
      delayed(text.includes('"type":"deep"') ? 10 * SLOW_MS : SLOW_MS, exaSearch()),
    ),
  });
  const user = (): Env => newUser(bench, { EXA_API_URL: exa.url, EXA_API_KEY: "sample-exa-key" });
  const plain = [QUERY, "Bun vs Deno"].map((query) => search(user, query));
  const cost = await measure(bench, plain, bench.longRuns);
  await exa.close();
  return plain.map((command) => ({
    name: `"${command.args.at(-1)}" on a slow Exa`,
    value: cost(command).wallMs,
    unit: "ms",
    target: 1.5 * SLOW_MS,
    detail: `CPU ${cost(command).cpuMs.toFixed(0)} ms`,
  }));
}

/** Long snippets on many sites, each part boilerplate and part its own: the worst case for finding reposts. */
export async function mergeFigures(bench: Bench): Promise<Figure[]> {
  const words = (stem: string): string => Array.from({ length: 100 }, (_, n) => `${stem}w${n}`).join(" ");
  const merging = (count: number): Command => {
    const file = join(bench.scratch, `hits-${count}.json`);
    const host = Array.from({ length: count }, (_, n) => ({
      url: `https://site${n}.example.org/`,
      title: "Widget upload retries",
      snippet: `${words("all")} ${words(`own${n}`)}`,
    }));
    writeFileSync(file, JSON.stringify({ host }));
    return search(() => newUser(bench), QUERY, "--merge", file, "--source", "host", "--limit", "5");
  };
  const [half, whole] = [merging(1000), merging(2000)];
  const cost = await measure(bench, [half, whole], bench.longRuns);
  return [ratio("--merge of 2,000 long hits / 1,000, CPU", cost(whole), cost(half), 2.2, "cpuMs")];
}
