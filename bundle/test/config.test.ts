import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { SERVICE_IDS, SERVICES } from "../../shared/config/services.ts";
import { cli, sandbox } from "../../shared/test/harness.ts";
import { config } from "../config/operation.ts";

const KEY = "exa-0123456789abcdef";

function user(content?: string, extra = {}) {
  const env = sandbox(extra);
  const path = join(env.HOME, ".openclaw", "credentials", "search.json");
  if (content !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return {
    env,
    path,
    text: () => readFileSync(path, "utf8"),
    config: (argv, options?) => cli(config, argv, env, options),
  };
}

test("a key from stdin is saved for its owner alone, and never shown", async () => {
  const me = user();
  const set = await me.config(["set", "exa"], { input: `Bearer ${KEY}\r\n` });
  expect(JSON.parse(me.text())).toEqual({ version: 1, exa: KEY });
  if (process.platform !== "win32") expect(statSync(me.path).mode & 0o777).toBe(0o600);
  const get = await me.config(["get", "exa"]);
  expect(get.json.settings).toEqual([{ name: "exa.apiKey", value: "…cdef", origin: `exa in ${me.path}` }]);
  expect(set.stderr).toContain("from stdin");
  expect(set.stdout + set.stderr + get.stdout).not.toContain(KEY);
});

test("a change keeps comments, other tools' entries and the user's spellings", async () => {
  const me = user(
    '{\n  // 我的密钥\n  "Exa": "old-key",\n  "other": { "n": 1 },\n  "grok": { "api_key": "g", "model": "a" },\n}\n',
  );
  for (const argv of [
    ["set", "exa.apiUrl", "https://relay.example/"],
    ["set", "GROK_API_KEY", "g1,g2"],
    ["model", "b"],
  ]) {
    expect((await me.config(argv)).code).toBe(0);
  }
  expect(me.text()).toContain("// 我的密钥");
  expect(
    JSON.parse(
      me
        .text()
        .replace(/\/\/ .*/, "")
        .replace(/,(\s*[}\]])/g, "$1"),
    ),
  ).toEqual({
    Exa: { apiKey: "old-key", apiUrl: "https://relay.example" },
    other: { n: 1 },
    grok: { api_key: ["g1", "g2"], model: "b" },
  });
});

test("unset removes one entry", async () => {
  const me = user('{"exa":"a","grok":{"apiKey":"g","model":"m"},"proxy":"direct"}');
  for (const name of ["exa", "grok.model", "brave"]) await me.config(["unset", name]);
  expect(JSON.parse(me.text())).toEqual({ grok: { apiKey: "g" }, proxy: "direct" });
});

test("changes made at once are all kept, through a linked file and with different state folders", async () => {
  const me = user();
  const real = join(me.env.HOME, "dotfile.json");
  writeFileSync(real, "{}");
  mkdirSync(dirname(me.path), { recursive: true });
  symlinkSync(real, me.path);
  const services = SERVICE_IDS.filter((id) => SERVICES[id].key === "required").slice(0, 12);
  const set = (id) => cli(config, ["set", id, `${id}-key`], { ...me.env, SEARCH_SKILLS_HOME: join(me.env.HOME, id) });
  expect((await Promise.all(services.map(set))).map(({ code }) => code)).toEqual(Array(12).fill(0));
  expect(Object.keys(JSON.parse(me.text()))).toEqual(expect.arrayContaining(services));
  expect(lstatSync(me.path).isSymbolicLink()).toBe(true);
});

test.each([
  [["set", "exa", "your-api-key"], "placeholder"],
  [["set", "tavliy", "k"], "Did you mean tavily?"],
  [["set", "proxy", "ftp://x"], "not a proxy URL"],
  [["set", "grok.apiUrl", "relay.example"], "must be a URL"],
  [["set", "grok.api", "bogus"], "must be responses, chat or auto"],
  [["set", "xai.timeout", "soon"], "a number above zero"],
  [["set", "tavily.keyCooldownSeconds", "0"], "a number above zero"],
  [["set", "browserIdle", "10m"], "a number above zero"],
  [["set", "allowHosts", "wiki.lan,10.0.0.0/99"], "no host, address or range"],
  [["set", "blockDomains", ","], "is empty"],
  [["set", "blockDomains", "example.org,http://"], "no domain"],
  [["set", "browser", "/no/such/chrome"], "not a program"],
  [["set", "authorityFile", "absent.json"], "does not exist"],
  [["model", "a\nb"], "one line"],
  [["model", "grok", "4"], "only one argument"],
  [["unset", "exa", "one-of-the-pool"], "only one argument"],
  [["clear-cache", "exa"], "no argument"],
])("%j is refused and writes nothing", async (argv, cause) => {
  const me = user();
  const { code, stdout } = await me.config(argv);
  expect([code, existsSync(me.path)]).toEqual([2, false]);
  expect(stdout).toContain(cause);
});

test("a broken file is named and left as it is", async () => {
  const me = user('{"exa": "a" "tavily": "b"}');
  expect((await me.config(["set", "brave", "k"])).json.failure.message).toContain("line 1, column 13");
  expect(me.text()).toBe('{"exa": "a" "tavily": "b"}');
});

test("a variable that overrides the saved value is pointed out", async () => {
  const { json } = await user(undefined, { GROK_MODEL: "mine" }).config(["model", "grok-4.7"]);
  expect(json.message).toContain("comes from GROK_MODEL");
});

test.each([
  '[\n    // never\n    "Bash(rm *)" // why\n  ]',
  '[\r\n\t"Bash(rm *)", // why\r\n]',
  '[/* never */ "Bash(rm *)"]',
])("comments inside the list %j are kept", async (list) => {
  const me = user();
  const path = join(me.env.HOME, ".claude", "settings.json");
  mkdirSync(dirname(path));
  const original = `{"permissions": {"deny": ${list}}}`;
  writeFileSync(path, original);
  expect((await me.config(["builtin-tools", "off"])).json.denied).toHaveLength(2);
  await me.config(["builtin-tools", "on"]);
  expect(readFileSync(path, "utf8").replace(/" +\]/, '"]')).toBe(original);
});

test.each([
  ["c", ["c"]],
  ["b,c", ["b", "c"]],
  ["b,a", ["b", "a"]],
])("a pool set to %s stays a list", async (keys, expected) => {
  const me = user('{"exa":{"apiKeys":["a","b"]}}');
  await me.config(["set", "exa", keys]);
  expect(JSON.parse(me.text()).exa.apiKeys).toEqual(expected);
});

test("builtin-tools says so when it changes every project", async () => {
  expect((await user().config(["builtin-tools", "off"])).json.message).toContain("every project");
});

test("builtin-tools denies and restores, touching nothing else", async () => {
  const me = user();
  const project = join(me.env.HOME, "project");
  for (const folder of [".git", ".claude", "src"]) mkdirSync(join(project, folder), { recursive: true });
  const path = join(project, ".claude", "settings.json");
  const original = `${JSON.stringify({ model: "x", permissions: { deny: ["Bash(rm *)"] } }, null, 4)}\n`;
  writeFileSync(path, original);
  const tools = async (word) => (await me.config(["builtin-tools", word], { cwd: join(project, "src") })).json.denied;
  expect([await tools("off"), await tools("status")]).toEqual([
    ["WebSearch", "WebFetch"],
    ["WebSearch", "WebFetch"],
  ]);
  expect(JSON.parse(readFileSync(path, "utf8")).permissions.deny).toEqual(["Bash(rm *)", "WebSearch", "WebFetch"]);
  expect(await tools("on")).toEqual([]);
  expect(readFileSync(path, "utf8")).toBe(original);
});

test("valid options are saved in their own types, and a service's name takes true or false", async () => {
  const me = user('{"tavily":"t"}');
  const hosts = ["*.corp.example", "10.0.0.0/8", "::1", "[::1]:8080", "http://wiki.lan:81/"];
  const values = { "grok.api": "chat", "xai.timeout": "9000", browser: "off", bing: "true", tavily: "false" };
  for (const pair of Object.entries({ ...values, allowHosts: hosts.join() })) await me.config(["set", ...pair]);
  expect(JSON.parse(me.text())).toEqual({
    grok: { api: "chat" },
    xai: { timeout: 9000 },
    browser: "off",
    bing: { enabled: true },
    tavily: { apiKey: "t", enabled: false },
    allowHosts: hosts,
  });
});

test("the message says what happened to the file", async () => {
  const me = user('{"exa":{"apiUrl":"nowhere"}}');
  const { code, json } = await me.config(["set", "exa", KEY]);
  expect([code, json.message]).toEqual([0, expect.stringMatching(/^Saved exa.apiKey. Still to mend: exa.apiUrl/)]);
  expect((await me.config(["unset", "brave"])).json.message).toBe("brave.apiKey was not in the file.");
});

test("a second key given as a stray argument is refused without being shown", async () => {
  const run = await user().config(["set", "exa", "first-key", KEY]);
  expect(run.json.failure.kind).toBe("usage");
  expect(run.stdout + run.stderr).not.toContain(KEY);
});
