import { expect, test } from "vitest";
import { exaRoutes } from "../../shared/test/fakes/exa.ts";
import { html, json, respond } from "../../shared/test/fakes/server.ts";
import { cli, fake } from "../../shared/test/harness.ts";
import { OPERATIONS } from "../catalog.ts";

const { extract, search, config, doctor } = OPERATIONS;
const article = (text) => html(`<title>Help</title><article><p>${text}</p><p>${"The kiln is warm. ".repeat(30)}</p>`);

test("a secret that is an ordinary word stays in pages and results", async () => {
  const snippet = "Run ollama, and reset your password.";
  const site = await fake({
    ...exaRoutes({ pages: [{ url: "https://ollama.example/", title: "ollama", snippet }] }),
    "GET /help": article('To reset your password, see <a href="https://ollama.example/">ollama</a>.'),
  });
  const env = {
    HTTP_PROXY: site.url.replace("//", "//me:password@"),
    GROK_API_KEY: "ollama",
    EXA_API_URL: site.url,
    EXA_API_KEY: "exa-key-1",
  };
  expect((await cli(extract, [`${site.url}/help`], env)).json.markdown).toContain("[ollama](https://ollama.example/)");
  expect((await cli(extract, [`${site.url}/help`, "--find", "reset your password"], env)).json.found).toBe(true);
  const { json: found } = await cli(search, ["ollama", "--source", "exa"], env);
  expect(found.results).toMatchObject([{ url: "https://ollama.example/", snippet }]);
});

test("it is masked in settings, in traces and in a service's refusal", async () => {
  const exa = await fake({ "*": respond(({ query }) => json({ error: `Bad key ${query.get("key")}` }, 401)) });
  const env = {
    EXA_API_URL: `${exa.url}/?key=sunshine`,
    EXA_API_KEY: "sunshine",
    HTTP_PROXY: exa.url.replace("//", "//me:sunshine@"),
  };
  const runs = [
    await cli(config, ["get"], env),
    await cli(doctor, [], env),
    await cli(search, ["kiln", "--source", "exa", "--verbose"], env),
  ];
  for (const { stdout, stderr } of runs) expect(stdout + stderr).not.toContain("sunshine");
  expect([runs[2].stdout, runs[2].stderr]).toEqual(Array(2).fill(expect.stringContaining("***")));
});

test.each(["json", "markdown"])("a key that Markdown escapes is masked in %s", async (format) => {
  const key = "tvly_-Zq8*x_-81kd";
  const site = await fake({ "*": article(`Your key is ${key} today.`) });
  const { stdout } = await cli(extract, [site.url, "--format", format], { TAVILY_API_KEY: key });
  expect(stdout).toContain("Your key is *** today.");
});
