import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { run, scratchFolder } from "../../../shared/test/harness.ts";
import { VERSION } from "../../../shared/version.ts";
import { world } from "../world.ts";
import { claudeCode, claudePlugin } from "./agents.ts";

const shell = async (program, args, cwd?) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();

/** A clone with no packages. The host has no network, so its npm is pointed at a cache that holds them. */
async function cloneFor(home: string) {
  const clone = join(scratchFolder(), "search skills");
  await shell("git", ["clone", "--quiet", INSTALL_ROOT, clone]);
  await shell("npm", ["ci", "--ignore-scripts", "--omit=dev", "--prefer-offline", "--no-audit"], clone);
  rmSync(join(clone, "node_modules"), { recursive: true });
  const settings = ["cache", "registry"].map(async (name) => `${name}=${await shell("npm", ["config", "get", name])}`);
  writeFileSync(join(home, ".npmrc"), [...(await Promise.all(settings)), "offline=true"].join("\n"));
  return clone;
}

test("the real Claude Code installs the plugin, which fetches its runtime packages alone when it is first needed", async () => {
  const { env, urls, servers } = await world();
  const clone = await cloneFor(env.HOME);
  await claudePlugin(env.HOME, "validate", clone, "--strict");
  await claudePlugin(env.HOME, "marketplace", "add", clone);
  await claudePlugin(env.HOME, "install", "search-skills@search-skills");

  // A plugin from a git URL is run from this copy, perhaps before any new session, and by several commands at once.
  const cached = join(env.HOME, ".claude/plugins/cache/search-skills/search-skills", VERSION);
  expect(existsSync(join(cached, "node_modules"))).toBe(false);
  const entry = join(cached, "content-extract/run.mjs");
  const runs = await Promise.all([1, 2, 3].map(() => run(["extract", urls.article], env, { entry })));
  for (const { stdout, stderr } of runs) expect(stdout, stderr).toContain("maxRetries");
  expect(runs.filter(({ stderr }) => stderr.includes("Fetching the packages"))).toHaveLength(1);
  expect(existsSync(join(cached, "node_modules/vitest"))).toBe(false);

  // One that was added by path is run from the clone.
  expect(existsSync(join(clone, "node_modules"))).toBe(false);
  const steps = [
    { skill: "search-skills:content-extract" },
    { shell: `node "${clone}/content-extract/run.mjs" extract ${urls.article}` },
  ];
  const reachable = [urls.article, ...Object.values<any>(servers).map(({ url }) => url)];
  const { last, shown } = await claudeCode(steps, { env, urls: reachable });
  expect(JSON.stringify(last)).toContain(`Base directory for this skill: ${clone}/content-extract`);
  expect(JSON.stringify(shown[1])).toContain("maxRetries");
  expect(existsSync(join(clone, "node_modules/vitest"))).toBe(false);
}, 600_000);
