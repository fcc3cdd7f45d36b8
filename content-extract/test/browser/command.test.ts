import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { html } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, scratchFolder } from "../../../shared/test/harness.ts";
import { browser, extract, findBrowser } from "../../src/index.ts";

function program(...parts: string[]) {
  const path = join(...parts);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "#!/bin/sh\necho 'no screen for you' >&2\nexit 1\n", { mode: 0o755 });
  return path;
}

describe("finding a browser", () => {
  const find = async (env, platform?) => findBrowser(await context({ SEARCH_SKILLS_BROWSER: "", ...env }), platform);

  test.skipIf(process.platform === "win32")("the setting comes before PATH", async () => {
    const folder = scratchFolder();
    const [listed, named] = [program(folder, "bin", "chromium"), program(folder, "我的 apps", "edge")];
    const PATH = dirname(listed);
    expect(await find({ PATH }, "linux")).toEqual({ path: listed, origin: "PATH" });
    expect((await find({ PATH, HOME: folder, SEARCH_SKILLS_BROWSER: '"~/我的 apps/edge"' })).path).toBe(named);
    expect((await find({ PATH, SEARCH_SKILLS_BROWSER: "off" })).failure.kind).toBe("not_configured");
    expect((await find({ PATH, SEARCH_SKILLS_BROWSER: folder })).failure.kind).toBe("config");
  });

  test("the usual places of Windows and macOS", async () => {
    const root = scratchFolder();
    const edge = program(root, "Microsoft", "Edge", "Application", "msedge.exe");
    expect((await find({ "ProgramFiles(x86)": root }, "win32")).path).toBe(edge);
    const chrome = program(root, "Google Chrome.app", "Contents", "MacOS", "Google Chrome");
    expect((await find({ SEARCH_SKILLS_BROWSER: join(root, "Google Chrome.app") }, "darwin")).path).toBe(chrome);
  });

  test("with none, the hint says how to get one", async () => {
    expect((await find({}, "win32")).failure.hint).toContain("Install Chrome, Edge or Chromium");
  });
});

test("without a browser an empty shell fails honestly, and says what is missing", async () => {
  const site = await fake({ "GET /": html('<div id="root"></div><script src="/app.js"></script>') });
  const { code, json } = await cli(extract, [site.url]);
  expect([code, json.failure.kind]).toEqual([1, "empty_shell"]);
  expect(json.failure.hint).toContain("SEARCH_SKILLS_BROWSER");
  for (const args of [
    ["read", site.url],
    ["open", site.url, "--session", "a"],
    ["search", "tides"],
  ]) {
    const refused = await cli(browser, args);
    expect([refused.code, refused.json.failure.kind]).toEqual([2, "not_configured"]);
  }
});

test.skipIf(process.platform === "win32")("a program that is no browser is named", async () => {
  const [site, path] = [await fake({}), program(scratchFolder(), "broken")];
  const { code, json } = await cli(browser, ["read", site.url], { SEARCH_SKILLS_BROWSER: path });
  expect([code, json.failure.message]).toEqual([1, expect.stringContaining(`${path} did not start`)]);
});

test.each([
  ["click e5", "needs --session"],
  ["read", "needs a URL"],
  ["read nonsense", "Not a URL"],
  ["search two words", "takes one argument"],
  ["search", "needs a query"],
  ["type e5 --session a", "needs an element and a text"],
  ["snapshot --session ../a", "letters, digits"],
  ["read http://127.0.0.1/ --full-page", "is for screenshot"],
  ["screenshot http://127.0.0.1/ --output notes.txt", ".png or .jpg"],
])("`browser %s` is a usage error", async (typed, message) => {
  const { code, json } = await cli(browser, typed.split(" "));
  expect([code, json.failure.message]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  ["file:///no/such/file", "refused_address"],
  ["chrome://settings", "refused_address"],
  ["http://127.0.0.2/", "refused_address"],
  ["example.invalid/page", "offline"],
])("%s is refused before any browser starts", async (url, kind) => {
  expect((await cli(browser, ["read", url])).json.failure.kind).toBe(kind);
});

test("a remote caller cannot choose where a file goes", async () => {
  const args = ["screenshot", "http://127.0.0.1/", "--output", "a.png"];
  expect((await cli(browser, args, {}, { localFiles: false })).json.failure.kind).toBe("forbidden");
});

test("closing what is not open is no error", async () => {
  const { code, json } = await cli(browser, ["close", "--session", "工作"]);
  expect([code, json.notes]).toEqual([0, ["It was not open."]]);
});
