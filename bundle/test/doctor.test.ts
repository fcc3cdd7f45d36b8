import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exaRoutes } from "../../shared/test/fakes/exa.ts";
import { html, json } from "../../shared/test/fakes/server.ts";
import { parallelRoutes } from "../../shared/test/fakes/web-sources.ts";
import { xaiRoutes } from "../../shared/test/fakes/xai.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { OPERATIONS } from "../catalog.ts";
import { SKILLS } from "../install/hosts.ts";
import { realRoot } from "../install/links.ts";
import { world } from "./world.ts";

const { config, doctor, search } = OPERATIONS;
const statusOf = (report, id) => report.services.find((service) => service.id === id).status;
/** With a source on loopback, the tests' offline mode is no fault. Nothing calls it. */
const LOCAL_SOURCE = { SEARXNG_API_URL: "http://127.0.0.1:8888" };

test("it shows each service's state and each setting's origin, with no request and no key", async () => {
  const { env, servers } = await world();
  await cli(search, ["widget", "--source", "brave"], env);
  const requests = () => Object.values(servers).flatMap((server) => server.calls).length;
  const before = requests();
  const {
    code,
    stdout,
    json: report,
  } = await cli(doctor, [], { ...env, HTTPS_PROXY: "http://me:hunter22@127.0.0.1:9" });
  expect([code, requests()]).toEqual([0, before]);
  expect(["exa", "duckduckgo", "brave", "serper", "bing"].map((id) => statusOf(report, id))).toEqual([
    "ready",
    "keyless",
    "resting",
    "missing",
    "off",
  ]);
  expect(report.settings).toContainEqual({ name: "exa.apiKey", value: "…", origin: "EXA_API_KEY" });
  expect(report.proxy).toEqual({ url: "http://***@127.0.0.1:9/", origin: "HTTPS_PROXY" });
  expect(stdout).not.toMatch(/sample-\w+-key|hunter22/);
});

test("a resting service that fails its live check is one problem", async () => {
  const { env } = await world();
  await cli(search, ["widget", "--source", "brave"], env);
  const { problems } = (await cli(doctor, ["--live"], env)).json;
  expect(problems.filter(({ message }) => message.startsWith("brave"))).toHaveLength(1);
});

test("a search.json that cannot even be looked at is a fault, not a crash", async () => {
  const env = sandbox();
  const path = join(env.HOME, "loop.json");
  symlinkSync(path, path);
  const { json: report } = await cli(doctor, [], { ...env, SEARCH_SKILLS_CREDENTIALS: path });
  expect(report.problems[0].message).toContain("Cannot read");
});

test("a broken search.json is reported with the rest", async () => {
  const env = sandbox();
  const path = join(env.HOME, "search.json");
  writeFileSync(path, '{"exa": }');
  const { code, json: report } = await cli(doctor, [], { ...env, SEARCH_SKILLS_CREDENTIALS: path });
  expect([code, report.problems[0].message, statusOf(report, "exa")]).toEqual([
    2,
    expect.stringContaining("line 1"),
    "missing",
  ]);
});

test("it sees the workspace links that OpenClaw would silently ignore", async () => {
  const env = sandbox();
  const folder = join(env.HOME, ".openclaw", "workspace", "skills");
  mkdirSync(folder, { recursive: true });
  for (const skill of SKILLS) symlinkSync(join(realRoot(), skill), join(folder, skill), "junction");
  const openClaw = async () => (await cli(doctor, [], env)).json.hosts[0];
  expect(await openClaw()).toMatchObject({ status: "refused", fix: expect.stringContaining("install --workspace") });
  const settings = { skills: { load: { allowSymlinkTargets: [realRoot()] } } };
  writeFileSync(join(env.HOME, ".openclaw", "openclaw.json"), JSON.stringify(settings));
  expect((await openClaw()).status).toBe("loads");
});

test("--live says the cost first, tries each key, and notices a changed API and an X search that is none", async () => {
  const [exa, tavily, xai] = await Promise.all([
    fake(exaRoutes({ keys: ["good-key"] })),
    fake({ "*": json({ hits: [] }) }),
    fake(xaiRoutes({ reply: { text: "From memory.", search: "none" } })),
  ]);
  const {
    code,
    stderr,
    json: report,
  } = await cli(doctor, ["--live"], {
    EXA_API_URL: exa.url,
    EXA_API_KEYS: "good-key,bad-key",
    TAVILY_API_URL: tavily.url,
    TAVILY_API_KEY: "tavily-key",
    GROK_API_URL: xai.url,
    GROK_API_KEY: "grok-key",
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/may cost about 0\.\d+ USD/)]);
  expect(report.live.map(({ service, failure }) => `${service} ${failure?.kind ?? "ok"}`)).toEqual([
    "exa ok",
    "exa auth",
    "tavily bad_reply",
    "grok ok",
    "xai no_answer",
  ]);
  expect(report.live[3].note).toContain("grok-4.7");
});

test("--live passes services that work", async () => {
  const { env } = await world();
  const parallel = await fake(parallelRoutes([{ url: "https://example.org/water", title: "Water", snippet: "Wet." }]));
  const { json: report } = await cli(doctor, ["--live"], { ...env, PARALLEL_API_URL: parallel.url });
  expect(report.live.filter(({ failure }) => failure).map(({ service }) => service)).toEqual(["brave"]);
});

test("--find-proxy suggests a port that relays, not one that merely answers", async () => {
  const proxy = await fake({
    "*": async ({ headers }, response) => void response.end(await (await fetch(`http://${headers.host}/`)).text()),
  });
  const site = await fake({ "*": html("no proxy") });
  const ports = [site, proxy].map(({ url }) => new URL(url).port).join(",");
  const { json: report } = await cli(doctor, ["--find-proxy", "--proxy-ports", ports]);
  expect([report.found_proxies, report.proxy]).toEqual([[proxy.url], null]);
});

const BAD_VALUES = {
  GROK_API: "bogus",
  XAI_TIMEOUT: "soon",
  SEARCH_SKILLS_BROWSER: "/no/such/chrome",
  SEARCH_SKILLS_ALLOW_HOSTS: "10.0.0.0/99",
};

test("a value that a command would refuse or ignore is a fault", async () => {
  const { code, json: report } = await cli(doctor, [], sandbox({ ...BAD_VALUES, ...LOCAL_SOURCE }));
  const named = report.problems.map(({ message }) => message.split(" ")[0]);
  expect([code, named.sort()]).toEqual([2, Object.keys(BAD_VALUES).sort()]);
});

test.each([1000, 2000])("a budget of %i keeps faults and fixes whole, and counts what it drops", async (budget) => {
  const env = sandbox({ ...BAD_VALUES, ...LOCAL_SOURCE, EXA_API_KEY: "exa-key" });
  const whole = (await cli(doctor, [], env)).json;
  const { stdout, json: cut } = await cli(doctor, ["--budget", `${budget}`], env);
  expect([weigh(stdout) <= budget, cut.cut_to_budget, cut.problems]).toEqual([true, undefined, whole.problems]);
  expect(cut.services.length + cut.omitted.services).toBe(whole.services.length);
  const text = (await cli(doctor, ["--budget", "1000", "--format", "markdown"], env)).stdout;
  expect(text).toMatch(/4 to mend[\s\S]*Left out: [\s\S]*XAI_TIMEOUT must be/);
  expect(text).not.toContain("Cut at the budget");
});

test("saving a key does not make OpenClaw seem installed", async () => {
  const env = sandbox(LOCAL_SOURCE);
  await cli(config, ["set", "exa", "exa-key"], env);
  expect((await cli(doctor, [], env)).json.problems).toEqual([]);
  writeFileSync(join(env.HOME, ".openclaw", "openclaw.json"), "{}");
  expect((await cli(doctor, [], env)).json.hosts[0].status).toBe("not_installed");
});

test("the fix names what stands in install's way", async () => {
  const env = sandbox();
  mkdirSync(join(env.HOME, ".claude", "skills", "x-search"), { recursive: true });
  expect((await cli(doctor, [], env)).json.problems[0].fix).toMatch(/^Move x-search out/);
});

test("OpenClaw will not load the skills while its settings cannot be parsed", async () => {
  const env = sandbox(LOCAL_SOURCE);
  mkdirSync(join(env.HOME, ".openclaw", "skills"), { recursive: true });
  for (const skill of SKILLS)
    symlinkSync(join(realRoot(), skill), join(env.HOME, ".openclaw", "skills", skill), "junction");
  const report = async (settings) => {
    writeFileSync(join(env.HOME, ".openclaw", "openclaw.json"), settings);
    const { hosts, problems } = (await cli(doctor, [], env)).json;
    return [hosts.find(({ host }) => host === "openclaw").status, problems.map(({ message }) => message)];
  };
  expect(await report("{ skills: {}, } // JSON5")).toEqual(["loads", []]);
  expect(await report("{ skills: {")).toEqual(["refused", [expect.stringContaining("openclaw.json")]]);
});

test("offline mode is a fault when it stops every search", async () => {
  const text = async (env) => (await cli(doctor, ["--format", "markdown"], env)).stdout;
  expect(await text({})).toMatch(/1 to mend[\s\S]*stops every search.*remove SEARCH_SKILLS_OFFLINE/);
  expect(await text({ ...LOCAL_SOURCE, SEARXNG_ENABLED: "false" })).toContain("stops every search");
  expect(await text(LOCAL_SOURCE)).toContain("no faults");
});

test("it names what Codex would not pass on, as a fault while the registered server lacks it", async () => {
  const env = sandbox({ ...LOCAL_SOURCE, EXA_API_KEY: "exa-secret-key" });
  const report = async (settings) => {
    writeFileSync(join(env.HOME, ".codex", "config.toml"), settings);
    const { json, stdout } = await cli(doctor, [], env);
    expect(stdout).not.toContain("secret");
    return { lost: json.codex_loses, faults: json.problems.filter(({ message }) => !message.includes("linked")) };
  };
  expect((await cli(doctor, [], env)).json.codex_loses).toBeUndefined();
  mkdirSync(join(env.HOME, ".codex"));
  expect(await report("")).toEqual({
    lost: expect.arrayContaining([{ variable: "EXA_API_KEY", keep_with: "config set exa.apiKey" }]),
    faults: [],
  });
  const entry = `[mcp_servers.web]
command = "node"
args = ${JSON.stringify([join(realRoot(), "run.mjs"), "mcp"])}
env = { SEARXNG_API_URL = "http://127.0.0.1:8888" }\n`;
  const { faults } = await report(`${entry}env_vars = ["OTHER"]`);
  const [line] = /env_vars = \["OTHER", .*?\]/.exec(faults[0].fix);
  expect([line.includes("EXA_API_KEY"), line.includes("SEARXNG")]).toEqual([true, false]);
  expect(await report(entry + line)).toEqual({ lost: undefined, faults: [] });
  expect((await report('key = "a secret')).faults[0].message).toContain("not valid TOML at line 1");
});
