import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SERVICE_IDS, SERVICES } from "../../shared/config/services.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { html, startFake, status } from "../../shared/test/fakes/server.ts";
import { DAY_MS } from "../../shared/text/dates.ts";
import { startEngines } from "./engines.ts";
import type { Figure } from "./figure.ts";
import { type Bench, type Env, LAUNCHER, newUser, runOnce } from "./measure.ts";

const FIRST_RUNS = 30;
const WRITERS = 12;

/** The flags that make Node run `code` before the command. */
function preloading({ scratch }: Bench, code: string): string[] {
  const file = join(mkdtempSync(join(scratch, "preload-")), "preload.cjs");
  writeFileSync(file, code);
  return ["--require", file];
}

function daysAgo(bench: Bench, days: number): string[] {
  return preloading(bench, `const { now } = Date; Date.now = () => now() - ${days * DAY_MS};`);
}

const run = (args: string[], env: Env, ...prints: string[]): Promise<unknown> =>
  runOnce({ args, env: () => env, prints });

async function firstRuns(bench: Bench): Promise<Figure> {
  const copy = mkdtempSync(join(bench.scratch, "copy-"));
  for (const name of readdirSync(INSTALL_ROOT).filter((name) => !/^(?:\.|node_modules|dist)/.test(name))) {
    cpSync(join(INSTALL_ROOT, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(INSTALL_ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  const user = newUser(bench);
  const marks = join(user.HOME, "builds");
  const counting = preloading(
    bench,
    `process.on("exit", () => Object.keys(require.cache).some((file) => file.includes("esbuild")) &&
      require("node:fs").appendFileSync(${JSON.stringify(marks)}, "x"));`,
  );
  const started = performance.now();
  const help = [...counting, join(copy, "run.mjs"), "search", "--help"];
  await Promise.all(Array.from({ length: FIRST_RUNS }, () => run(help, user, "Usage:")));
  const [value, detail] = [readFileSync(marks).length, `${(performance.now() - started).toFixed(0)} ms in all`];
  return { name: `builds for ${FIRST_RUNS} first runs at once`, value, unit: "", target: 1, detail };
}

async function lostKeys(bench: Bench): Promise<Figure> {
  const user = newUser(bench);
  const services = SERVICE_IDS.filter((id) => SERVICES[id].key === "required").slice(0, WRITERS);
  const set = (id: string): Promise<unknown> =>
    run([LAUNCHER, "config", "set", id, `${id}-key-1`], { ...user, SEARCH_SKILLS_HOME: join(user.HOME, id) }, "Saved");
  await Promise.all(services.map(set));
  const saved = readFileSync(join(user.HOME, ".openclaw", "credentials", "search.json"), "utf8");
  const value = WRITERS - services.filter((id) => saved.includes(`${id}-key-1`)).length;
  return { name: `keys lost by ${WRITERS} \`config set\` at once`, value, unit: "", target: 0 };
}

async function clockFigures(bench: Bench): Promise<Figure[]> {
  const engines = await startEngines();
  const site = await startFake({
    "POST /search": status(429, { "retry-after": "3600" }),
    "*": html("<p>The kiln is warm."),
  });
  const search = [LAUNCHER, "search", "widget"];

  const resting = newUser(bench, { ...engines.env, EXA_API_URL: site.url });
  await run(search, resting, "rate_limited");
  engines.takeRequests();
  await run([...daysAgo(bench, 30), ...search], resting);
  const outlasting = 4 - site.calls.length - engines.takeRequests();

  const reader = newUser(bench, engines.env);
  const snapshots = join(reader.HOME, "state", "caches", "documents");
  await run([...daysAgo(bench, 67), LAUNCHER, "extract", site.url], reader, "document_id");
  await run(search, reader);
  const kept = existsSync(snapshots)
    ? readdirSync(snapshots).filter((name) => name.endsWith(".json")).length
    : Number.NaN;

  await Promise.all([engines.close(), site.close()]);
  return [
    { name: "rests and caches that outlast a clock set back 30 days", value: outlasting, unit: "", target: 0 },
    { name: "snapshots kept 60 days past their end, by searches", value: kept, unit: "", target: 0 },
  ];
}

export async function stateFigures(bench: Bench): Promise<Figure[]> {
  return [...(await clockFigures(bench)), await lostKeys(bench), await firstRuns(bench)];
}
