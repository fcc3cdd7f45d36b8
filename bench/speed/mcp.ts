import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import pMap from "p-map";
import { github } from "../../shared/test/fakes/github.ts";
import { longThread } from "../../shared/test/fakes/github-samples.ts";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { html, startFake } from "../../shared/test/fakes/server.ts";
import { articleOf } from "./documents.ts";
import { startEngines } from "./engines.ts";
import { type Figure, memory } from "./figure.ts";
import { type Bench, type Env, LAUNCHER, median, newUser, PROBE, readUsage, type Usage } from "./measure.ts";
import { LONG_THREAD } from "./threads.ts";

const ENGINE_MS = 200;
const WARM_UP_CALLS = 5;
const CALLS_A_ROUND = 1000;
const ROUNDS = 5;
const AT_ONCE = 50;

type Call = [tool: string, input: Record<string, unknown>, prints: string];

interface Server {
  /** Returns what was wrong with the answer, if anything. */
  call(call: Call): Promise<string | undefined>;
  ping(): Promise<unknown>;
  /** Taken after a garbage collection. */
  usage(): Promise<Usage>;
  close(): Promise<void>;
}

export async function startServer(bench: Bench, services: Env, flags: string[] = []): Promise<Server> {
  const user = newUser(bench, services);
  const report = join(user.HOME, "usage.json");
  const client = new Client({ name: "benchmark", version: "1" });
  const args = ["--expose-gc", "--require", PROBE, LAUNCHER, "mcp", ...flags];
  const env = { ...user, SPEED_REPORT: report };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  return {
    async call([name, input, prints]) {
      const { isError, content } = await client.callTool({ name, arguments: input });
      const text = JSON.stringify(content);
      return isError || !text.includes(prints) ? `${name}: ${text.slice(0, 500)}` : undefined;
    },
    ping: () => client.ping(),
    async usage() {
      rmSync(report, { force: true });
      writeFileSync(`${report}.wanted`, "");
      while (!existsSync(report)) await sleep(50);
      return readUsage(report);
    },
    close: () => client.close(),
  };
}

function searchFor(number: number): Call {
  return ["search", { query: `widget upload retries case ${number}` }, "Search ok"];
}

export async function warmCallFigures(bench: Bench): Promise<Figure[]> {
  const engines = await startEngines({ delayMs: ENGINE_MS });
  const server = await startServer(bench, engines.env);
  const added: number[] = [];
  for (let number = 0; number < WARM_UP_CALLS + bench.runs; number++) {
    const started = performance.now();
    assert.equal(await server.call(searchFor(number)), undefined);
    added.push(performance.now() - started - ENGINE_MS);
    assert.equal(engines.takeRequests(), 3, "Each search is a new one");
  }
  await Promise.all([server.close(), engines.close()]);
  const value = median(added.slice(WARM_UP_CALLS));
  return [{ name: "what a warm MCP search adds to its engines' time", value, unit: "ms", target: 30 }];
}

/** Of ten calls, three are new searches, two repeated ones, one a new page, two stored pages, one a thread, one doctor. */
function mixedCall(number: number, site: string): Call {
  const turn = number % 10;
  const query = REPORT_FACT.question;
  if (turn < 3) return searchFor(number);
  if (turn < 5) return searchFor(turn - 3);
  if (turn === 5) return ["fetch", { url: `${site}/notes/${number}` }, "87 months"];
  if (turn < 8) return ["fetch", { url: `${site}/notes/${turn}`, query }, "87 months"];
  return turn === 8 ? ["thread", { url: LONG_THREAD }, "--max-sockets 1"] : ["doctor", {}, "exa"];
}

export async function soakFigures(bench: Bench): Promise<Figure[]> {
  // Tavily allows a key 100 requests a minute, and the 1,500 new searches may take less than that.
  const engines = await startEngines({ keys: 20 });
  const site = await startFake({ "GET /notes/*": html(articleOf(40)) });
  const api = await startFake(github(longThread(30)));
  const server = await startServer(bench, { ...engines.env, GITHUB_API_URL: api.url });
  const faults: string[] = [];
  const usages: Usage[] = [];
  const started = performance.now();
  for (let round = 0; round < ROUNDS; round++) {
    const calls = Array.from({ length: CALLS_A_ROUND }, (_, n) => mixedCall(round * CALLS_A_ROUND + n, site.url));
    const outcomes = await pMap(calls, (call) => server.call(call).catch(String), { concurrency: AT_ONCE });
    faults.push(...outcomes.filter((fault) => fault !== undefined));
    usages.push(await server.usage());
  }
  const seconds = (performance.now() - started) / 1000;
  await Promise.all([server, engines, site, api].map((one) => one.close()));

  const [first, last] = [usages[0], usages.at(-1)];
  assert(first && last);
  const growth = (name: string, part: keyof Usage, target: number): Figure => ({
    name: `${name}, after 5,000 calls / after 1,000`,
    value: last[part] / first[part],
    unit: "x",
    target,
    detail: `${usages.map((usage) => usage[part].toFixed(0)).join(", ")} MB`,
  });
  const detail = faults[0] ?? `${seconds.toFixed(0)} s`;
  return [
    { name: "errors in 5,000 mixed calls, 50 at a time", value: faults.length, unit: "calls", target: 0, detail },
    growth("live objects", "liveMb", 1.1),
    growth("resident memory", "residentMb", 1.25),
    memory("MCP server", last),
  ];
}
