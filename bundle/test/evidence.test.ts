import { describe, expect, test } from "vitest";
import { body, status } from "../../shared/test/fakes/server.ts";
import { fake, sandbox } from "../../shared/test/harness.ts";
import * as library from "../index.ts";
import { mcpClient } from "./world.ts";

const PARTS = ["Burner", "Damper", "Flue", "Shelf", "Probe", "Relay"];
const entry = (part, n) =>
  `## ${part}Timeout\n\nHow long the controller waits for the ${part.toLowerCase()}. The default is ${n + 5} seconds.`;
const MANUAL = ["# Kiln manual", ...PARTS.map(entry)].join("\n\n");

const DOORS = {
  MCP: async (env) => {
    const { call } = await mcpClient(env);
    return async (input) => (await call("fetch", input)).data;
  },
  library: async (env) => (input) => library.extract(input, { env }),
};

describe.each(Object.entries(DOORS))("through %s", (_, open) => {
  async function setUp() {
    const site = await fake({ "GET /manual.md": body(MANUAL, "text/markdown"), "*": status(404) });
    return { url: `${site.url}/manual.md`, ask: await open(sandbox()) };
  }

  test("a named entry comes alone, and `at` opens its leads", async () => {
    const { url, ask } = await setUp();
    const { passages, leads, document_id } = await ask({ url: [url], query: "FlueTimeout default" });
    expect(passages).toMatchObject([{ heading: "FlueTimeout", link: `${url}#fluetimeout` }]);
    const two = leads.slice(0, 2);
    const opened = await ask({ document_id, at: two.map(({ offset }) => offset) });
    expect(opened.passages.map(({ heading }) => heading).sort()).toEqual(two.map(({ path }) => path.at(-1)).sort());
    expect((await ask({ url: [url], query: "FlueRetries default" })).match.missing_names).toEqual(["FlueRetries"]);
  });

  test("`grep` gives every line", async () => {
    const { url, ask } = await setUp();
    const { match_count, matches } = await ask({ url: [url], grep: "DEFAULT is \\d+" });
    expect(match_count).toBe(PARTS.length);
    expect(matches.map(({ path }) => path.at(-1))).toEqual(PARTS.map((part) => `${part}Timeout`));
  });

  test("a fragment gives its section, and the offset of what follows", async () => {
    const { url, ask } = await setUp();
    const { markdown, document_id, next_offset } = await ask({ url: [`${url}#fluetimeout`] });
    expect(markdown.trim()).toBe(entry("Flue", 2));
    expect((await ask({ document_id, offset: next_offset })).markdown).toMatch(/^## ShelfTimeout/);
  });
});
