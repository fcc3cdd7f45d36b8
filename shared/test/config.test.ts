import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../config/config.ts";
import { sandbox } from "./harness.ts";

const SEARCH_JSON = ".openclaw/credentials/search.json";

function configOf(files, env = {}) {
  const full = sandbox(env);
  for (const [name, content] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(full.HOME, name)), { recursive: true });
    writeFileSync(join(full.HOME, name), content);
  }
  return loadConfig(full);
}

test.each([
  ["a plain key", '{"exa":"real-key"}'],
  ["a BOM", '\ufeff{"exa":"real-key"}'],
  ["UTF-16", Buffer.from('\ufeff{"exa":"real-key"}', "utf16le")],
  ["big-endian UTF-16", Buffer.from('\ufeff{"exa":"real-key"}', "utf16le").swap16()],
  ["big-endian UTF-16 with no BOM", Buffer.from('{"exa":"real-key"}', "utf16le").swap16()],
  ["UTF-16 with no BOM", Buffer.from('{"exa":"real-key"}', "utf16le")],
  ["a starred comment", '/** keys **/ {"exa": "real-key" /* a * b / c */}'],
  ["JSON5", "{exa: 'real-key'}"],
  ["comments and a trailing comma", '{ // 密钥\r\n"exa": "real-key", /* done */ }'],
  ["other spellings", '{"Exa":{"api_key":"real-key"}}'],
  ["a list", '{"exa":["real-key"]}'],
  ["a pasted header", '{"exa":"Bearer real-key\\r"}'],
  ["pasted quotes", '{"exa":{"apiKeys":["\\"real-key\\""]}}'],
  ["a variable's name", '{"EXA_API_KEY":"real-key"}'],
])("search.json with %s gives the key", async (_name, content) => {
  const config = await configOf({ [SEARCH_JSON]: content });
  expect([config.faults, config.warnings, config.service("exa").keys]).toEqual([[], [], ["real-key"]]);
});

test.each([
  ['{\n "exa": "real-key"\n "tavily": "other"\n}', "line 3, column 2: comma expected"],
  ['{"exa": real-key}', "line 1, column 9: unexpected text"],
  ['{"exa"："real-key"}', "line 1, column 7: ： is not ASCII"],
  ['{"browser": "C:\\Program Files\\chrome.exe"}', "line 1, column 13: a text holds a stray backslash"],
  ['{"exa": "real-key"', "it ends too early"],
])("broken JSON, %j, names the file, the place and the cause, and shows no key", async (content, ending) => {
  const { faults } = await configOf({ [SEARCH_JSON]: content });
  expect(faults[0].message).toMatch(new RegExp(`search\\.json.*${ending}$`));
});

test.each(["your-exa-key", "<key>", "tvly-xxxx", "YOUR_API_KEY", "你的密钥"])(
  "the placeholder %s is reported, and hides no real key",
  async (key) => {
    const config = await configOf({
      [SEARCH_JSON]: JSON.stringify({ exa: key }),
      ".config/web-search/.env": "EXA_API_KEY=real-key",
    });
    expect(config.warnings).toEqual([expect.stringMatching(/^exa in .*search\.json/)]);
    expect(config.service("exa").keys).toEqual(["real-key"]);
  },
);

test("a misspelt name is pointed out", async () => {
  const { warnings } = await configOf({ [SEARCH_JSON]: '{"tavilly":"k","grok":{"apiKye":"k"},"otherTool":1}' });
  expect(warnings).toEqual([expect.stringContaining('"tavily"?'), expect.stringContaining('"apiKey"?')]);
});

test("the environment wins over search.json, and that over env files; all keys are masked", async () => {
  const config = await configOf(
    {
      [SEARCH_JSON]: '{"exa":"exa-file","tavily":"tavily-file","exaApiBase":"https://relay.example/"}',
      ".config/web-search/.env":
        "export TAVILY_API_KEY='tavily-dotenv'\r\nBRAVE_SEARCH_API_KEY=brave-dotenv # mine\r\n",
    },
    { EXA_API_KEYS: "exa-one, exa-two\r" },
  );
  expect(config.service("exa")).toMatchObject({ keys: ["exa-one", "exa-two"], url: "https://relay.example" });
  expect([config.service("tavily").keys, config.service("brave").keys]).toEqual([["tavily-file"], ["brave-dotenv"]]);
  expect(config.redact("exa-file exa-two tavily-dotenv")).toBe("*** *** ***");
});

test("a key in a base URL is masked, and a password of digits leaves numbers whole", async () => {
  const { redactAll: redact } = await configOf(
    {},
    {
      EXA_MCP_API_URL: "https://mcp.example/mcp?tools=search&exaApiKey=in-the-url",
      HTTPS_PROXY: "http://me:123456@127.0.0.1:9",
    },
  );
  expect(redact("tools=search&exaApiKey=in-the-url me:123456@")).toBe("tools=search&exaApiKey=*** me:***@");
  const numbers = '{"id":91234567,"n":123456,"list":[0.123456]}';
  expect(redact(numbers)).toBe(numbers);
});

test("xAI borrows Grok's key with its URL, and never sends a key to the other's host", async () => {
  const files = { [SEARCH_JSON]: '{"grok":{"apiUrl":"https://relay.example/v1","apiKey":"relay-key","model":"m"}}' };
  expect((await configOf(files)).service("xai")).toMatchObject({
    keys: ["relay-key"],
    url: "https://relay.example/v1",
  });
  expect((await configOf(files, { XAI_API_KEY: "xai-key" })).service("xai")).toMatchObject({
    url: "https://api.x.ai/v1",
  });
  expect((await configOf(files, { XAI_BASE_URL: "https://api.x.ai/v1" })).service("xai").keys).toEqual([]);
});

test("one service's bad URL does not stop the others", async () => {
  const config = await configOf({}, { EXA_API_URL: "api.exa.ai", TAVILY_ENABLED: "false" });
  expect(() => config.service("exa")).toThrow("EXA_API_URL must be a URL");
  expect(config.service("tavily").enabled).toBe(false);
});
