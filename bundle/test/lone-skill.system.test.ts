import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { html, respond, status } from "../../shared/test/fakes/server.ts";
import { fake, run, scratchFolder } from "../../shared/test/harness.ts";
import { SKILLS } from "../install/hosts.ts";
import { writeSkills } from "../package/skills.ts";
import { examplesOf, expectExamplesToAnswer } from "./skill-examples.ts";
import { world } from "./world.ts";

const { NODE24, OPENCLAW, SKILLS_CLI } = process.env;
if (!NODE24 || !OPENCLAW || !SKILLS_CLI) throw new Error("Run `source .ci/install-programs` first");

const built = mkdtempSync(join(tmpdir(), "search-skills-built-"));
beforeAll(() => writeSkills(built));
afterAll(() => rmSync(built, { recursive: true, force: true }));

/** Runs an installer where it can reach nothing at all. */
function installer(home: string, ...command: string[]) {
  const quiet = { OPENCLAW_NO_AUTO_UPDATE: "1", DO_NOT_TRACK: "1", DISABLE_TELEMETRY: "1" };
  const env = { ...quiet, HOME: home, PATH: dirname(NODE24) + delimiter + process.env.PATH };
  return promisify(execFile)("unshare", ["--map-root-user", "--net", ...command], { env, cwd: home, maxBuffer: 1e8 });
}

async function skillsAdd(home: string, source: string) {
  await installer(home, SKILLS_CLI, "add", source, "-y", "-a", "claude-code", "-a", "codex");
  return join(home, ".claude/skills/search-layer");
}

async function openClawInstall(home: string, source: string) {
  mkdirSync(join(home, ".openclaw/workspace"), { recursive: true });
  const quiet = "{ update: { checkOnStart: false }, telemetry: { enabled: false } }";
  writeFileSync(join(home, ".openclaw/openclaw.json"), quiet);
  await installer(home, OPENCLAW, "skills", "install", source);
  const { skills } = JSON.parse((await installer(home, OPENCLAW, "skills", "list", "--json")).stdout);
  expect(skills).toContainEqual(expect.objectContaining({ name: "search-layer", eligible: true }));
  return join(home, ".openclaw/workspace/skills/search-layer");
}

function unzipped(skill: string) {
  const parent = scratchFolder();
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(join(built, `${skill}.zip`))))) {
    mkdirSync(dirname(join(parent, name)), { recursive: true });
    writeFileSync(join(parent, name), bytes);
  }
  return join(parent, skill);
}

test.each([
  ["skills add", skillsAdd],
  ["openclaw skills install", openClawInstall],
])("installed alone by %s, a skill searches and reads a PDF on Node 20 and 24", async (_name, install) => {
  const home = join(scratchFolder(), "张 三");
  mkdirSync(home);
  const source = unzipped("search-layer");
  const entry = join(await install(home, source), "run.mjs");
  rmSync(source, { recursive: true });
  for (const node of [process.execPath, NODE24]) {
    const { env, urls } = await world();
    const command = async (...args) => (await promisify(execFile)(node, [entry, ...args], { env })).stdout;
    expect(await command("search", "Widget proxy", "--read", "1")).toContain("Using a proxy");
    expect(await command("extract", urls.manual, "--query", REPORT_FACT.question)).toContain("87 months");
  }
});

test.each(SKILLS)("every example of the self-contained %s runs", async (skill) => {
  const env = { PATH: process.env.PATH, SEARCH_SKILLS_BROWSER: "" };
  await expectExamplesToAnswer(skill, examplesOf(skill), env, built);
});

test("a self-contained skill has its dictionary and cookie jar, starts as an MCP server, and does not link", async () => {
  const manual = `<title>Kiln</title><h2>Glaze</h2><p>Stir it well before use.</p><h2>Firing</h2><p>The temperature rises slowly.</p>`;
  const site = await fake({
    "GET /start": status(302, { location: "/manual", "set-cookie": "visit=1" }),
    "GET /manual": respond(({ headers }) => (headers.cookie ? html(manual) : status(403))),
  });
  const entry = join(built, "x-search", "run.mjs");
  const { json } = await run(["extract", `${site.url}/start`, "--query", "温度", "--format", "json"], {}, { entry });
  expect(json.passages[0].text).toContain("temperature");
  expect((await run(["extract", `${site.url}/start`], {}, { entry })).stdout).toMatch(/^All \d+ characters/);
  const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
  expect((await run(["mcp"], {}, { entry, input: ping })).code).toBe(0);
  expect((await run(["doctor", "--format", "json"], {}, { entry })).json.hosts).toEqual([]);
  expect(await run(["install"], {}, { entry })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nothing to link"),
  });
});
