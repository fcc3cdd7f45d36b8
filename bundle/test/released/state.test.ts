// Each home.json holds the files that its release left in a user's home, an entry of every shelf among them, and what it
// answered from them. Nothing here writes them: a failure means that the code must change.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { SESSIONS } from "../../../content-extract/src/browser/session/wire.ts";
import { PAGES } from "../../../content-extract/src/formats/ocr/read-pages.ts";
import { digest } from "../../../shared/state/digest.ts";
import { mineruFake } from "../../../shared/test/fakes/mineru.ts";
import { type Routes, status } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, scratchFolder } from "../../../shared/test/harness.ts";
import { OPERATIONS } from "../../catalog.ts";
import { realRoot } from "../../install/links.ts";

const HOMES = ["0.1.0", "0.2.0"].map((release) => ({
  release,
  ...JSON.parse(readFileSync(new URL(`${release}/home.json`, import.meta.url), "utf8")),
}));

/** That user, with today's code. Their services are names under .localhost, behind a proxy that serves `routes`. */
async function upgradedFrom({ files, now }, routes: Routes = { "*": status(404) }) {
  const home = scratchFolder();
  const inJson = (path) => JSON.stringify(path).slice(1, -1);
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(
      join(home, name),
      text.replaceAll("<home>", inJson(home)).replaceAll("<install>", inJson(realRoot())),
    );
  }
  // An install is recorded under its folder's name, which differs on each machine.
  const installs = join(home, "state/records/installs");
  renameSync(join(installs, readdirSync(installs)[0]), join(installs, `${digest(realRoot())}.json`));

  const proxy = await fake(routes);
  const env = { HOME: home, SEARCH_SKILLS_PROXY: proxy.url, SEARCH_SKILLS_ALLOW_HOSTS: undefined };
  const shelves = new Map();
  const run = (name, ...argv) => {
    const operation: any = Object.values(OPERATIONS).find((known) => known.name === name);
    const watched = (input, ctx, view) => {
      const get = (shelf, key) => shelves.set(shelf.name, shelf) && ctx.store.get(shelf, key);
      return operation.run(input, { ...ctx, store: { ...ctx.store, get } }, view);
    };
    return cli({ ...operation, run: watched }, [...argv, "--format", "json"], env, { now: () => now });
  };
  return { home, env, proxy, run, shelves };
}

describe.each(HOMES)("in a home of $release", ({ now, calls, files }) => {
  const upgraded = (routes?: Routes) => upgradedFrom({ files, now }, routes);

  test.each<any>(calls)("$name opens whole, with no request", async ({ argv, holds }) => {
    const { run, proxy } = await upgraded();
    const { code, stdout } = await run(...argv);
    expect([code, proxy.calls.map(({ path }) => path)], stdout).toEqual([0, []]);
    expect(holds.filter((text) => !stdout.includes(JSON.stringify(text).slice(1, -1)))).toEqual([]);
  });

  test.each([["--task-id=task-6"], ["https://example.org/book.pdf"]])(
    "a paid job is collected by %s, and not paid for again",
    async (job) => {
      const { routes, jobs } = mineruFake({ tokens: ["sample-mineru-key"] });
      jobs.push({
        id: "task-6",
        token: "sample-mineru-key",
        request: { url: "https://example.org/book.pdf" },
        polls: 1,
      });
      const { run, env } = await upgraded(routes);
      env.SEARCH_SKILLS_ALLOW_HOSTS = "127.0.0.1";
      expect((await run("mineru", job, "--print")).json.markdown).toContain("Parsed /book.pdf");
      expect(jobs).toHaveLength(1);
    },
  );

  test("a refused key still rests, and Stack Exchange's pause holds", async () => {
    const { run, proxy } = await upgraded();
    const { stdout } = await run("search", "glaze", "--source", "tavily,stackexchange");
    expect([stdout, proxy.calls]).toEqual([expect.stringMatching(/resting for another.*pause of another/s), []]);
  });

  test("an install is undone, with the allowance that it added", async () => {
    const { run, home } = await upgraded();
    const settings = () => readFileSync(join(home, ".openclaw/openclaw.json"), "utf8");
    expect(settings()).toContain(JSON.stringify(realRoot()));
    mkdirSync(join(home, "ws"));
    await run("install", "--workspace", "ws", "--uninstall");
    expect(settings()).not.toContain(JSON.stringify(realRoot()));
  });

  test("every entry of every shelf is read by the shelf that today's commands use", async () => {
    const { run, shelves } = await upgraded();
    for (const { argv } of calls) await run(...argv);
    await run("search", "glaze", "--source", "exa,brave,serper,stackexchange");
    await run("thread", "https://github.com/acme/app/issues/7");
    await run("mineru", "https://example.org/book.pdf");
    await run("mineru", "--task-id", "task-6");
    await run("install", "--workspace", ".", "--dry-run");
    const down = await upgraded({ "GET /healthz": [status(503), status(200)], "*": status(503) });
    await down.run("search", "glaze", "--source", "searxng,serper");
    // These two are read only with a browser and with tesseract.
    const used = new Map([
      ...shelves,
      ...down.shelves,
      ...[SESSIONS, PAGES].map((shelf) => [shelf.name, shelf] as const),
    ]);

    const { home, env } = await upgraded();
    const { store } = await context(env, { now: () => now });
    const entries = Object.keys(files).filter((name) => /^state\/(?:caches|records)\/(?!installs)/.test(name));
    const unread = entries.filter((entry) => {
      const shelf = used.get(entry.split("/")[2]);
      copyFileSync(join(home, entry), join(home, dirname(entry), `${digest("key")}.json`));
      return !shelf || store.get(shelf, "key") === undefined;
    });
    expect(unread).toEqual([]);
  });
});
