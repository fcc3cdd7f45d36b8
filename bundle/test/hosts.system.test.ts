import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { CHAIN } from "../../shared/test/fakes/github-samples.ts";
import { run, sandbox } from "../../shared/test/harness.ts";
import { SKILLS } from "../install/hosts.ts";
import { mcpClient, world } from "./world.ts";

const { NODE24, OPENCLAW } = process.env;
if (!NODE24 || !OPENCLAW) throw new Error("Run `source .ci/install-programs` first");

async function eligibleSkills(home: string) {
  const env = {
    HOME: home,
    PATH: dirname(NODE24) + delimiter + process.env.PATH,
    OPENCLAW_NO_AUTO_UPDATE: "1",
    DO_NOT_TRACK: "1",
  };
  // OpenClaw first asks for a local gateway. In a network namespace of its own it can reach nothing at all.
  const command = ["--map-root-user", "--net", OPENCLAW, "skills", "list", "--json"];
  const { stdout } = await promisify(execFile)("unshare", command, { env, cwd: home, maxBuffer: 1e8 });
  const eligible = JSON.parse(stdout).skills.filter((skill) => skill.eligible);
  return SKILLS.filter((name) => eligible.some((skill) => skill.name === name));
}

describe.each([
  ["install", [], ".openclaw/skills"],
  ["install --workspace", ["--workspace", "~/.openclaw/workspace"], ".openclaw/workspace/skills"],
])("after %s", (_name, flags, folder) => {
  test("the real OpenClaw lists all four skills, and each runs through its link", async () => {
    const { env, urls } = await world();
    const settings = join(env.HOME, ".openclaw", "openclaw.json");
    const quiet = "{ update: { checkOnStart: false }, telemetry: { enabled: false } }\n";
    mkdirSync(join(env.HOME, ".openclaw", "workspace"), { recursive: true });
    writeFileSync(settings, quiet);
    expect((await run(["install", "--host", "openclaw", ...flags], env)).code).toBe(0);
    expect(await eligibleSkills(env.HOME)).toEqual(SKILLS);

    const jobs = {
      "search-layer": ["thread", CHAIN.start],
      "content-extract": ["extract", urls.article],
      "mineru-extract": ["parse-documents", "--file-sources", "https://example.org/a.pdf", "--poll-interval", "0.2"],
      "x-search": ["x-search", "Widget"],
    };
    for (const skill of SKILLS) {
      const { code, stdout } = await run(jobs[skill], env, { entry: join(env.HOME, folder, skill, "run.mjs") });
      expect(code, stdout).toBe(0);
    }

    // Without the links, or without the entry that allows them, OpenClaw loads none.
    if (flags.length > 0) writeFileSync(settings, quiet);
    else rmSync(join(env.HOME, folder), { recursive: true });
    expect(await eligibleSkills(env.HOME)).toEqual([]);
  });
});

test.each(["browser", "browser_interact"])("the official MCP client calls %s", async (tool) => {
  const { env, urls } = await world();
  const { call } = await mcpClient(
    { ...sandbox(env), PATH: process.env.PATH, SEARCH_SKILLS_BROWSER: "" },
    "--profile",
    "full",
  );
  expect(await call(tool, { action: "read", target: urls.article })).toMatchObject({
    isError: false,
    text: expect.stringContaining("maxRetries"),
  });
});
