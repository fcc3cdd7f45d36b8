import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, sandbox } from "../../shared/test/harness.ts";
import { SKILLS } from "../install/hosts.ts";
import { realRoot } from "../install/links.ts";
import { install } from "../install/operation.ts";

function user(...folders: string[]) {
  const env = sandbox();
  const at = (path) => join(env.HOME, path);
  for (const folder of folders) mkdirSync(at(folder), { recursive: true });
  return { at, install: (...argv) => cli(install, argv, env) };
}

const statuses = ({ json }) => [...new Set(json.links.map((link) => link.status))];

test("it links into the hosts that it finds, once, and takes the links out again", async () => {
  const me = user(".claude", ".codex");
  expect(statuses(await me.install("--dry-run"))).toEqual(["linked"]);
  expect(existsSync(me.at(".claude/skills"))).toBe(false);
  expect(statuses(await me.install())).toEqual(["linked"]);
  for (const folder of [".claude/skills", ".agents/skills"]) {
    for (const skill of SKILLS) expect(realpathSync(me.at(`${folder}/${skill}`))).toBe(join(realRoot(), skill));
  }
  expect(existsSync(me.at(".openclaw"))).toBe(false);
  expect(statuses(await me.install())).toEqual(["already_linked"]);
  await me.install("--uninstall");
  expect([...readdirSync(me.at(".claude/skills")), ...readdirSync(me.at(".agents/skills"))]).toEqual([]);
}, 180_000);

test("it never replaces or removes what it did not make", async () => {
  const me = user(".claude/skills/search-layer");
  const { code, json } = await me.install();
  expect([code, json.links[0].status, json.links[1].status]).toEqual([1, "left_alone", "linked"]);
  await me.install("--uninstall");
  expect(readdirSync(me.at(".claude/skills"))).toEqual(["search-layer"]);
}, 180_000);

test("a workspace is allowed in OpenClaw's JSON5 settings until the last one is uninstalled", async () => {
  const me = user(".openclaw", "one", "two");
  const settings = me.at(".openclaw/openclaw.json");
  const original = "{\n  // mine\n  telemetry: { enabled: false },\n}\n// 结束\n";
  writeFileSync(settings, original);
  for (const workspace of ["one", "two"]) await me.install("--workspace", workspace);
  expect(readdirSync(me.at("one/skills"))).toHaveLength(4);
  await me.install("--uninstall", "--workspace", "one");
  expect(readFileSync(settings, "utf8")).toMatch(/\/\/ mine[\s\S]*allowSymlinkTargets/);
  await me.install("--uninstall");
  expect([readFileSync(settings, "utf8"), readdirSync(me.at("two/skills"))]).toEqual([original, []]);
}, 180_000);

test("with no host it says how to name one", async () => {
  const { code, json } = await user().install();
  expect([code, json.failure.hint]).toEqual([2, expect.stringContaining("--host")]);
});

test("--mcp prints the registration and links nothing", async () => {
  const me = user(".claude");
  const { json } = await me.install("--mcp");
  expect(json.mcp.json.mcpServers["search-skills"].args).toEqual([join(realRoot(), "run.mjs"), "mcp"]);
  expect(existsSync(me.at(".claude/skills"))).toBe(false);
});

test("--mcp says how to keep each variable that Codex would drop, and prints no value", async () => {
  const env = {
    https_proxy: "http://me:secret-word@127.0.0.1:9",
    NO_PROXY: "secret.example",
    EXA_API_KEYS: "secret-one",
    EXA_API_KEY: "secret-two",
    MOONSHOT_API_KEY: "secret-for-chat",
    EDITOR: "vi",
  };
  const { variables } = (await cli(install, ["--mcp"], env)).json.mcp.codex_loses;
  expect(variables.filter(({ variable }) => variable in env)).toEqual([
    { variable: "https_proxy", keep_with: "config set proxy" },
    { variable: "EXA_API_KEYS", keep_with: "config set exa.apiKey" },
    { variable: "EXA_API_KEY", keep_with: "config set exa.apiKey" },
    { variable: "MOONSHOT_API_KEY" },
    { variable: "NO_PROXY" },
  ]);
  const { stdout } = await cli(install, ["--mcp", "--format", "markdown"], env);
  expect(stdout).toMatch(/env_vars = \["https_proxy", [\s\S]*--allow-local-files FOLDER \[FOLDER/);
  expect(stdout).not.toContain("secret");
});

test.each([
  [["--workspace", "file"], "There is no folder"],
  [["--workspace", ""], "must not be empty"],
  [["--mcp", "--uninstall"], "nothing to uninstall"],
])("%j is refused and changes nothing", async (argv, cause) => {
  const me = user();
  writeFileSync(me.at("file"), "");
  const { code, json } = await me.install(...argv);
  expect([code, json.failure.message]).toEqual([2, expect.stringContaining(cause)]);
  expect(existsSync(me.at(".openclaw"))).toBe(false);
});

test("a dry run says what would be done, and where a link in the way points", async () => {
  const me = user(".claude/skills");
  symlinkSync(me.at("moved"), me.at(".claude/skills/search-layer"), "junction");
  const { stdout } = await me.install("--dry-run", "--format", "markdown");
  expect(stdout).toMatch(/a broken link to .*moved[\s\S]*would be linked/);
});
