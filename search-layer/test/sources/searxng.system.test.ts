import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { json, respond, status } from "../../../shared/test/fakes/server.ts";
import { fake, reservedPort, run, sandbox, scratchFolder } from "../../../shared/test/harness.ts";

/** Whole settings, not additions to the defaults, so that the server has this one engine and no other. */
function searxSettings(port, engineUrl) {
  return {
    general: { debug: false, instance_name: "test" },
    brand: {},
    search: { safe_search: 0, autocomplete: "", default_lang: "", ban_time_on_fail: 0, max_ban_time_on_fail: 0 },
    server: { port, bind_address: "127.0.0.1", secret_key: "test", base_url: false, http_protocol_version: "1.1" },
    ui: {
      static_path: "/usr/share/python3-searx/static",
      templates_path: "/usr/share/python3-searx/templates",
      default_theme: "oscar",
      default_locale: "",
    },
    outgoing: { request_timeout: 10 },
    locales: { en: "English" },
    doi_resolvers: { "doi.org": "https://doi.org/" },
    default_doi_resolver: "doi.org",
    engines: [
      {
        name: "loopback",
        engine: "json_engine",
        shortcut: "lo",
        categories: "general",
        enable_http: true,
        search_url: `${engineUrl}/find?q={query}`,
        url_query: "url",
        title_query: "title",
        content_query: "text",
      },
    ],
  };
}

/** With no plugin, since one fetches a list at start-up. */
function searxngSettings(port, engineUrl, formats = ["html", "json"]) {
  const { server, engines } = searxSettings(port, engineUrl);
  const search = { formats, ban_time_on_fail: 0, max_ban_time_on_fail: 0 };
  const outgoing = { request_timeout: 10, proxies: { "all://": [engineUrl] } };
  const use_default_settings = { engines: { keep_only: [] } };
  const dated = engines.map((engine) => ({ ...engine, time_range_support: true, time_range_url: "" }));
  return { use_default_settings, server, search, outgoing, plugins: {}, engines: dated };
}

const SEARXNG = `SEARXNG_SETTINGS_PATH=settings.yml exec "${process.env.SEARXNG_PYTHON}" -m searx.webapp`;

async function userOf(command, settingsOf) {
  const pages = [{ url: "https://example.org/widget", title: "小部件 widget", text: "Adds streaming & more." }];
  const engine = await fake({
    "GET /find": respond(({ query }) =>
      query.get("q") === "broken" ? status(500) : json(query.get("q") === "none" ? [] : pages),
    ),
  });
  const port = await reservedPort();
  const user = sandbox({
    SEARXNG_URL: `http://127.0.0.1:${port}`,
    SEARXNG_START_COMMAND: `echo $$ > pid; ${command}`,
    TMPDIR: scratchFolder(),
  });
  writeFileSync(join(user.HOME, "settings.yml"), JSON.stringify(settingsOf(Number(port), engine.url)));
  const pidFile = join(user.HOME, "pid");
  onTestFinished(() => void (existsSync(pidFile) && process.kill(Number(readFileSync(pidFile, "utf8")))));
  const ask = async (...argv) => (await run(["search", ...argv, "--source", "searxng", "--timeout", "60"], user)).json;
  return { pages, engine, ask };
}

test.each([
  ["Debian's searx", "SEARX_SETTINGS_PATH=settings.yml exec searx-run", searxSettings],
  ["SearXNG", SEARXNG, searxngSettings],
])(
  "%s is started by startCommand and searched",
  async (name, command, settingsOf) => {
    const { pages, engine, ask } = await userOf(command, settingsOf);
    const found = await ask("小部件");
    expect(found.providers).toMatchObject([{ status: "ok" }]);
    expect(found.results).toMatchObject([{ url: pages[0].url, title: pages[0].title, snippet: pages[0].text }]);
    expect((await ask("widget", "--engines", "loopback")).status).toBe("ok");
    if (name === "SearXNG") expect((await ask("widget", "--freshness", "pw", "--region", "zh-TW")).status).toBe("ok");

    // Unquoted, the server would take these words as its own syntax and not pass them on.
    await ask("!lo :fr widget");
    expect(engine.calls.at(-1).query.get("q")).toBe('"!lo" ":fr" widget');

    expect((await ask("none")).status).toBe("empty");
    expect((await ask("broken")).providers[0].failure.message).toContain("loopback");
  },
  180_000,
);

test("SearXNG as it ships refuses JSON, and the hint says how to allow it", async () => {
  const { ask } = await userOf(SEARXNG, (port, engineUrl) => searxngSettings(port, engineUrl, ["html"]));
  expect((await ask("widget")).providers[0].failure).toMatchObject({
    kind: "forbidden",
    hint: expect.stringContaining("search.formats"),
  });
}, 180_000);
