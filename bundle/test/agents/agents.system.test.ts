import { describe, expect, onTestFinished, test } from "vitest";
import { html } from "../../../shared/test/fakes/server.ts";
import { fake, run } from "../../../shared/test/harness.ts";
import { SKILLS } from "../../install/hosts.ts";
import { toolsOf } from "../../mcp/tools.ts";
import { mcpOverHttp, world } from "../world.ts";
import { claudeCode, codex } from "./agents.ts";

const textOf = (blocks) => blocks.map(({ text = "" }) => text).join("\n");

/** Far longer than a default result, in letters of one byte and of two. Each paragraph has its number. */
async function longPage() {
  const paragraph = (n) =>
    `<p>Step ${n}: печь остывает медленно, so leave the door of the kiln shut until morning.</p>`;
  const body = Array.from({ length: 900 }, (_, n) => paragraph(n + 1)).join("");
  return fake({ "*": html(`<title>Firing</title><article><h1>Firing</h1>${body}</article>`) });
}

/** The result is our Markdown, with nothing cut out of it, and says how to go on. */
function expectWhole(text, more) {
  const steps = [...text.matchAll(/^Step (\d+): печь остывает медленно, so .* morning\.$/gm)].map(([, n]) => Number(n));
  expect(steps.length, text).toBeGreaterThan(50);
  expect(steps).toEqual(steps.map((_, index) => index + 1));
  expect(text).toMatch(more);
  expect(text).toMatch(/^````markdown\n.*\n````$/ms);
  expect(text).not.toContain("truncated");
}

describe.each([
  ["claude-code", claudeCode, ".claude"],
  ["codex", codex, ".agents"],
])("the real %s", (host, drive, folder) => {
  async function setup() {
    const [{ env, servers }, site] = await Promise.all([world(), longPage()]);
    const urls = [site.url, ...Object.values<any>(servers).map(({ url }) => url)];
    return { env: { ...env, SEARCH_SKILLS_ALLOW_HOSTS: "localhost,127.0.0.1" }, urls, page: site.url };
  }

  test("lists the four skills, opens one, and shows the model its command's whole output", async () => {
    const { env, urls, page } = await setup();
    expect((await run(["install", "--host", host], env)).code).toBe(0);
    const shell = `node "${env.HOME}/${folder}/skills/content-extract/run.mjs" extract ${page}`;
    const { first, last, shown } = await drive([{ skill: "content-extract" }, { shell }], { env, urls });
    for (const skill of SKILLS) expect(JSON.stringify(first)).toMatch(new RegExp(`- (search-skills:)?${skill}: `));
    expect(JSON.stringify(first)).not.toContain("{baseDir}/run.mjs");
    expect(JSON.stringify(last)).toContain("{baseDir}/run.mjs");
    expectWhole(textOf(shown[1]), /run\.mjs extract --document-id \w+ --offset \d+/);
  });

  test.each(["stdio", "HTTP"])("calls the MCP tools over %s, and shows the model whole Markdown", async (transport) => {
    const { env, urls, page } = await setup();
    const http =
      transport === "HTTP" ? await mcpOverHttp({ ...env, SEARCH_SKILLS_MCP_TOKEN: "a-token-of-our-own" }) : undefined;
    onTestFinished(() => http?.stop());
    const steps = [
      { tool: "search", input: { query: "Widget vs Gadget" } },
      { tool: "fetch", input: { url: page } },
      { tool: "fetch", input: { url: "not a url" } },
    ];
    const { first, shown } = await drive(steps, { env, urls: [...urls, http?.url ?? page], http });
    const offered = toolsOf("default").filter(({ name }) => !http || !["doctor", "docs"].includes(name));
    for (const { name } of offered)
      expect(JSON.stringify(first.tools)).toMatch(new RegExp(`"name":"(mcp__web__)?${name}"`));
    const [found, read, refused] = shown.map(textOf);
    expect(found).toContain("how they differ");
    expect(found).not.toContain('"results"');
    expectWhole(read, /fetch \{"document_id":"\w+","offset":\d+\}/);
    expect(refused).toContain("Failed (usage)");
    expect(refused).not.toMatch(/--[a-z]/);
  });
});

test("the real Codex passes the shell's settings on with the line that install --mcp prints", async () => {
  const { env, servers } = await world();
  const urls = Object.values<any>(servers).map(({ url }) => url);
  const settingsWith = async (envVars) =>
    textOf((await codex([{ tool: "doctor", input: {} }], { env, urls, envVars })).shown[0]);
  expect(await settingsWith('env_vars = ["SEARCH_SKILLS_OFFLINE"]')).not.toContain("(EXA_API_KEY)");
  const { env_vars } = (await run(["install", "--mcp"], env)).json.mcp.codex_loses;
  expect(await settingsWith(env_vars)).toContain("(EXA_API_KEY)");
});
