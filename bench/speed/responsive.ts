// One client's long call must hold up neither the server nor its own --timeout.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { body, startFake } from "../../shared/test/fakes/server.ts";
import { GUIDES } from "../world/stories.ts";
import { type Figure, ratio } from "./figure.ts";
import { startServer } from "./mcp.ts";
import { type Bench, type Command, LAUNCHER, measure, newUser } from "./measure.ts";

const PING_MS = 250;
const TIMEOUT_MS = 1000;
const CLAIMS = 300;

const factOf = (n: number): string => `Ferry ${n} carried ${7000 + 13 * n} cars between the quays in its year`;
const PROSE = GUIDES.flatMap(({ paragraphs }) => paragraphs);
/** About a megabyte of prose, with one fact for each claim. */
const FILING = Array.from({ length: CLAIMS * 20 }, (_, n) =>
  n % 20 ? `Note ${n}. ${PROSE[n % PROSE.length]}` : `${factOf(n / 20)}.`,
).join("\n\n");
const registerOf = (lines: number): string => Array.from({ length: lines }, (_, n) => `${factOf(n)}.\n\n`).join("");

export async function pingFigures(bench: Bench): Promise<Figure[]> {
  const site = await startFake({
    "GET /filing": body(FILING, "text/plain"),
    "GET /register": body(registerOf(140_000), "text/plain"),
  });
  const [filing, url] = [`${site.url}/filing`, `${site.url}/register`];
  const server = await startServer(bench, {});
  const during = async (
    call: Parameters<typeof server.call>[0],
  ): Promise<{ ms: number; ping: number; fault?: string }> => {
    const started = performance.now();
    let ms: number | undefined;
    const answered = server.call(call).finally(() => {
      ms = performance.now() - started;
    });
    let ping = 0;
    for (; ms === undefined; await sleep(20)) {
      const asked = performance.now();
      await server.ping();
      ping = Math.max(ping, performance.now() - asked);
    }
    return { ms, ping, fault: await answered };
  };
  // These store the documents, and build the helper's bundle.
  for (const address of [filing, url])
    assert.equal(await server.call(["fetch", { url: address, outline: true }, ""]), undefined);
  const text = Array.from({ length: CLAIMS }, (_, n) => `${factOf(n)} (${filing}).`).join("\n\n");
  const absent = Array.from({ length: 10 }, (_, n) => `ferry ${n} … sank twice`);
  const calls: [name: string, tool: string, input: Record<string, unknown>, prints: string][] = [
    [`verify of ${CLAIMS} claims`, "verify", { text }, "found"],
    ["--query on 9 MB", "fetch", { url, query: "how many cars did ferry 90210 carry" }, "Ferry 90210"],
    ["--find on 9 MB", "fetch", { url, find: factOf(90_210) }, "Ferry 90210"],
    ["--grep on 9 MB", "fetch", { url, grep: "ferry 9021\\d " }, "Ferry 90210"],
  ];
  const figures: Figure[] = [];
  for (const [name, ...call] of calls) {
    const { ms, ping, fault } = await during(call);
    assert.equal(fault, undefined);
    figures.push({
      name: `the slowest ping during ${name}`,
      value: ping,
      unit: "ms",
      target: PING_MS,
      detail: `the call took ${ms.toFixed(0)} ms`,
    });
  }
  const { ms, fault = "" } = await during(["fetch", { url, find: absent, timeout: TIMEOUT_MS / 1000 }, ""]);
  assert.match(fault, /timeout/);
  figures.push({
    name: "ten --find on 9 MB with a timeout of 1 s end after",
    value: ms,
    unit: "ms",
    target: TIMEOUT_MS + 500,
  });
  await Promise.all([server.close(), site.close()]);
  return figures;
}

export async function draftFigures(bench: Bench): Promise<Figure[]> {
  const checking = (lines: number): Command => {
    const file = join(bench.scratch, `draft-${lines}.md`);
    writeFileSync(file, "The ferry took 12 cars.\n".repeat(lines));
    return { args: [LAUNCHER, "verify", file], env: () => newUser(bench), prints: ["uncited"] };
  };
  const [short, long] = [checking(2000), checking(20_000)];
  const cost = await measure(bench, [short, long], bench.longRuns);
  return [ratio("verify of 20,000 lines with no blank one / 2,000, CPU", cost(long), cost(short), 10, "cpuMs")];
}
