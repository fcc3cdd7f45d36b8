import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { Script } from "node:vm";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { exaRoutes } from "../../shared/test/fakes/exa.ts";
import { cli, fake, run, sandbox, scratchFolder, start } from "../../shared/test/harness.ts";
import { COMMANDS } from "../docs/pages.ts";
import { SKILLS } from "../install/hosts.ts";
import { install } from "../install/operation.ts";
import { buildBundle } from "../launcher/build.cjs";
import { HELPER_SCRIPTS, SCRIPTS } from "../launcher/scripts.cjs";

function copyOf(names: string[], { modules = false } = {}) {
  const root = join(scratchFolder(), "我的 skills");
  for (const name of names) {
    cpSync(join(INSTALL_ROOT, name), join(root, name), {
      recursive: true,
      filter: (path) => basename(path) !== "test",
    });
  }
  if (modules) symlinkSync(join(INSTALL_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  return root;
}

const SOURCES = ["run.mjs", "package.json", "bundle", "shared", ...SKILLS];

test("each command has a script", () => {
  expect(Object.keys(SCRIPTS)).toEqual(COMMANDS.map(({ name }) => name));
});

test.each(SKILLS)("%s/run.mjs prints Markdown within a budget", async (skill) => {
  const options = { entry: join(INSTALL_ROOT, skill, "run.mjs"), input: "A line of text.\n\n".repeat(2000) };
  const { stdout } = await run(["extract", "--file", "-"], {}, options);
  expect(stdout).toMatch(/^\d+ of \d+ characters/);
  expect(stdout.length).toBeLessThanOrEqual(16_000);
});

test("JSON from a skill's run.mjs goes on as JSON", async () => {
  const options = { entry: join(INSTALL_ROOT, "x-search", "run.mjs"), input: "A line of text.\n\n".repeat(2000) };
  const { json } = await run(["extract", "--file", "-", "--format", "json"], {}, options);
  expect(json.next.slice(-2)).toEqual(["--format", "json"]);
});

test("a mistyped command gets a suggestion", async () => {
  expect(await run(["serach", "x"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean search?"),
  });
});

test("it rebuilds when a source changes or its bundle is damaged", async () => {
  const root = copyOf(SOURCES, { modules: true });
  const env = sandbox();
  const path = () => run(["config", "path"], env, { entry: join(root, "run.mjs") });
  expect(await path()).toMatchObject({ code: 0, stderr: "" });
  appendFileSync(join(root, "bundle/config/names.ts"), 'console.error("edited");\n');
  expect(await path()).toMatchObject({ code: 0, stderr: "edited\n" });
  const cache = join(
    env.SEARCH_SKILLS_HOME,
    readdirSync(env.SEARCH_SKILLS_HOME).find((name) => name.startsWith("launcher")),
  );
  for (const file of readdirSync(cache)) truncateSync(join(cache, file), 20_000);
  expect(await path()).toMatchObject({ code: 0, stderr: "edited\n" });
});

test("the code cache written after a request is accepted by the next run", async () => {
  const root = copyOf(SOURCES, { modules: true });
  const env = sandbox({ EXA_API_URL: (await fake(exaRoutes())).url, EXA_API_KEY: "key" });
  const cacheWrittenAt = async (query) => {
    expect((await run(["search", query], env, { entry: join(root, "run.mjs") })).code).toBe(0);
    const names = readdirSync(env.SEARCH_SKILLS_HOME, { recursive: true, encoding: "utf8" });
    return statSync(join(env.SEARCH_SKILLS_HOME, names.filter((name) => name.endsWith(".v8")).join())).mtimeMs;
  };
  expect(await cacheWrittenAt("one")).toBe(await cacheWrittenAt("two"));
});

// The MCP server's bundle holds every command.
test.each([SCRIPTS.mcp, ...Object.values(HELPER_SCRIPTS)])("the bundle of %s is a valid script", async (script) => {
  const { source } = await buildBundle(script, undefined);
  expect(new Script(source).runInThisContext()).toBeTypeOf("function");
});

test("a plain search loads no package from disk", async () => {
  const env = sandbox({ EXA_API_URL: (await fake(exaRoutes())).url, EXA_API_KEY: "key" });
  await run(["search", "bun"], env);
  const { code, stderr } = await run(["search", "deno"], { ...env, NODE_DEBUG: "module,esm" });
  expect([code, stderr]).toEqual([0, expect.stringContaining("launch.cjs")]);
  expect(stderr).not.toMatch(/load "[^"]*node_modules|Translating \S+ \S*node_modules/);
});

test("of several first runs at once, one builds", async () => {
  const path = join(scratchFolder(), "overview.pack");
  const script = `require(${JSON.stringify(join(INSTALL_ROOT, "bundle/launcher/build.cjs"))})
    .buildBundle("bundle/scripts/overview.ts", ${JSON.stringify(path)}).then(({ id }) => console.log(id))`;
  // A build that was killed left this behind.
  const { child, done } = start(["0"], {}, { entry: "-e" });
  await done;
  writeFileSync(`${path}.lock`, String(child.pid));
  expect((await run([script], {}, { entry: "-e" })).code).toBe(0);
  rmSync(path);
  const runs = await Promise.all(Array.from({ length: 5 }, () => run([script], {}, { entry: "-e" })));
  expect([...new Set(runs.map(({ stdout }) => stdout))]).toEqual([expect.stringMatching(/^\d+-\d+/)]);
});

test("with nowhere to keep a bundle it still runs, whatever the caller's tsconfig says", async () => {
  const root = copyOf(SOURCES, { modules: true });
  const env = sandbox();
  writeFileSync(join(env.HOME, "tsconfig.json"), '{"extends":"./missing.json"}');
  const blocked = join(env.HOME, "tsconfig.json", "state");
  const { code, json } = await run(
    ["config", "path"],
    { ...env, SEARCH_SKILLS_HOME: blocked, TMPDIR: blocked, TEMP: blocked },
    { entry: join(root, "run.mjs") },
  );
  expect([code, json.path]).toEqual([0, expect.stringContaining("search.json")]);
});

test.each([
  ["without its packages", SOURCES, "run.mjs", "npm install"],
  ["copied out alone", ["x-search"], "x-search/run.mjs", "self-contained zip"],
])("%s, it says in one line how to mend that", async (_name, names, entry, advice) => {
  const { code, stderr } = await run(["config", "path"], {}, { entry: join(copyOf(names), entry) });
  expect([code, stderr.split("\n")]).toEqual([2, [expect.stringContaining(advice), ""]]);
});

const LAUNCHER = ["run.mjs", "package.json", "package-lock.json", "bundle/launcher", "shared/state"];

test.each(["--help", "-h"])("with no packages, install %s shows help and fetches none", async (flag) => {
  const entry = join(copyOf(LAUNCHER), "run.mjs");
  const { stdout } = await cli(install, [flag]);
  expect(await run(["install", flag], { PATH: "" }, { entry })).toMatchObject({ code: 0, stdout, stderr: "" });
});

test.each([
  ["for another system (aix-ppc64; this is", [".bin", "@esbuild/aix-ppc64"]],
  ["cut short", []],
])("packages that cannot be used are named so: %s", async (words, more) => {
  const root = copyOf(LAUNCHER);
  for (const name of [...Object.keys(manifest.dependencies), ...more])
    mkdirSync(join(root, "node_modules", name), { recursive: true });
  const { code, stderr } = await run(["config", "path"], {}, { entry: join(root, "run.mjs") });
  expect([code, stderr.split("\n")]).toEqual([2, [expect.stringContaining(words), ""]]);
  expect(stderr).toContain("Run `npm ci --ignore-scripts --omit=dev`");
});

test("twenty runs at once, through a link and from a home with spaces and Chinese, all answer", async () => {
  const exa = await fake(exaRoutes());
  const home = join(scratchFolder(), "张 三");
  mkdirSync(home);
  symlinkSync(join(INSTALL_ROOT, "x-search"), join(home, "skill"), "junction");
  const env = sandbox({ HOME: home, EXA_API_URL: exa.url, EXA_API_KEYS: "key-one,key-two" });
  const search = (n) =>
    run(["search", `query ${n % 4}`, "--format", "json"], env, { entry: join(home, "skill", "run.mjs") });
  await search(0);
  const runs = await Promise.all(Array.from({ length: 20 }, (_, n) => search(n)));
  expect(runs.map(({ json }) => json.status)).toEqual(Array(20).fill("ok"));
  const stored = readdirSync(env.SEARCH_SKILLS_HOME, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".json"),
  );
  expect(stored.length).toBeGreaterThan(3);
  for (const name of stored)
    expect(JSON.parse(readFileSync(join(env.SEARCH_SKILLS_HOME, name), "utf8")).version).toBe(1);
}, 120_000);

test("a closed stdout is a quiet exit", async () => {
  const { child, done } = start(["search", "--help"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});

test("tsx runs a script as the launcher runs its command", async () => {
  const exa = await fake(exaRoutes());
  const tsx = join(INSTALL_ROOT, "node_modules", "tsx", "dist", "cli.mjs");
  const { json } = await run(
    [join(INSTALL_ROOT, SCRIPTS.search), "bun"],
    { EXA_API_URL: exa.url, EXA_API_KEY: "key" },
    { entry: tsx },
  );
  expect([json.status, json.count]).toEqual(["ok", 3]);
});
