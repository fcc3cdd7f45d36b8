import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { scratchFolder } from "../../shared/test/harness.ts";
import { world } from "./world.ts";

const { NODE24 } = process.env;
if (!NODE24) throw new Error("Run `source .ci/install-programs` first");

const shell = async (program, args, options) =>
  (await promisify(execFile)(program, args, { maxBuffer: 1e8, ...options })).stdout;

const PROGRAM = `
import { classifyIntent, extract, extractDocument, mergeResults, search, selectPassages } from "search-skills";
const found = await search({ query: "Widget vs Gadget", source: ["exa"] });
const manual = await extract({ url: [process.argv[2] ?? ""], query: process.argv[3] });
const page = await extractDocument({ bytes: new TextEncoder().encode("<p>Hello there, world.</p>"), url: "https://example.org/" });
console.log(JSON.stringify([
  found.status,
  JSON.stringify(manual).includes("87 months"),
  classifyIntent("Bun vs Deno").intent,
  mergeResults("a", { mine: [{ url: "https://example.org/a" }] })[0]?.url,
  selectPassages(page.markdown, "world", { budget: 100 })[0]?.text,
]));
// @ts-expect-error The types are real, not any.
export const wrong = () => search({ query: 5 });
`;

async function packed() {
  const folder = scratchFolder();
  await shell("npm", ["pack", "--pack-destination", folder], { cwd: INSTALL_ROOT });
  return join(folder, readdirSync(folder)[0]);
}

test.each([
  ["npm pack", packed],
  ["a git URL", async () => `git+${pathToFileURL(INSTALL_ROOT).href.replace(/\/$/, "")}`],
])(
  "installed from %s, the command and the typed library work on Node 20 and 24",
  async (_name, source) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "package.json"), '{"type":"module","private":true}');
    await shell("npm", ["install", "--prefer-offline", await source(), "@types/node@20"], { cwd });
    for (const name of ["program.mjs", "program.ts"]) writeFileSync(join(cwd, name), PROGRAM);
    const compilerFlags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
    await shell(join(INSTALL_ROOT, "node_modules", ".bin", "tsc"), [...compilerFlags, "program.ts"], { cwd });

    for (const node of [process.execPath, NODE24]) {
      const { env, urls } = await world();
      const options = { cwd, env: { ...env, PATH: dirname(node) + delimiter + process.env.PATH } };
      const command = (...args) => shell(join(cwd, "node_modules", ".bin", "search-skills"), args, options);
      expect(JSON.parse(await shell(node, ["program.mjs", urls.manual, REPORT_FACT.question], options))).toEqual([
        "ok",
        true,
        "comparison",
        "https://example.org/a",
        "Hello there, world.",
      ]);
      expect(await command("search", "Widget proxy")).toContain("Using a proxy");
      expect(await command("extract", urls.article)).toContain("maxRetries");
      expect(await command("extract", urls.manual, "--force", "--query", REPORT_FACT.question)).toContain("87 months");
    }
  },
  600_000,
);

const MAX_RUNTIME_MB = 138;

test("in a fresh clone, install fetches the runtime packages alone, and the linked skill works", async () => {
  const clone = join(scratchFolder(), "search skills");
  await shell("git", ["clone", "--quiet", INSTALL_ROOT, clone], {});
  const { env, urls } = await world();
  const hosts = { CLAUDE_CONFIG_DIR: join(env.HOME, ".claude"), SEARCH_SKILLS_HOME: env.SEARCH_SKILLS_HOME };
  // npm needs the user's own settings, to find its registry.
  const installing = { cwd: clone, env: { ...process.env, ...hosts } };
  const { links } = JSON.parse(
    await shell(process.execPath, ["run.mjs", "install", "--host", "claude-code"], installing),
  );
  expect(links.map(({ status }) => status)).toEqual(Array(4).fill("linked"));
  expect(readdirSync(join(clone, "node_modules"))).not.toContain("typescript");
  const megabytes = Number.parseInt(await shell("du", ["-sm", "node_modules"], { cwd: clone }), 10);
  expect(megabytes).toBeLessThan(MAX_RUNTIME_MB);
  expect(await shell("git", ["status", "--porcelain"], { cwd: clone })).toBe("");
  const entry = join(hosts.CLAUDE_CONFIG_DIR, "skills", "content-extract", "run.mjs");
  const read = [entry, "extract", urls.manual, "--query", REPORT_FACT.question];
  expect(await shell(process.execPath, read, { env })).toContain("87 months");
}, 600_000);
