import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { LISTED, resultPages } from "../../../shared/test/fakes/result-pages.ts";
import { body, delayed, html, json, redirect, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake, reservedPort, run } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { browser } from "../../src/commands/browser/operation.ts";
import { ARTICLE, browserUser, page, SENTENCES, unfinished } from "./user.ts";

const shell = (script) =>
  page(`<div id="root"></div><noscript>Enable JavaScript.</noscript><script>${script}</script>`);

test("a script-rendered article is extracted with no flag", async () => {
  const site = await fake({
    "GET /": shell(`root.innerText = "Loading…";
      setTimeout(async () => (root.innerHTML = await (await fetch("/api")).json()), 1200)`),
    "GET /api": delayed(1000, json(ARTICLE)),
    "GET /plain": page(ARTICLE),
  });
  const user = await browserUser();
  const { code, json: answer } = await run(["extract", site.url], user.env);
  expect([code, answer.engine]).toEqual([0, "browser"]);
  expect(answer.attempts.map(({ engine, status }) => `${engine} ${status}`)).toEqual(["local failed", "browser ok"]);
  for (const sentence of SENTENCES) expect(answer.markdown).toContain(sentence);
  await user.noneLeft();
  expect((await run(["extract", `${site.url}/plain`], user.env)).json.engine).toBe("local");
});

test("shadow trees, frames and a legacy charset are read, also under plain tsx", async () => {
  const inGbk = Buffer.from("b3b1cfab", "hex");
  const markup = [
    '<meta charset="gbk"><main><x-story><p>Slotted words of the story.</p></x-story><iframe src="/frame"></iframe><p>',
    `</p></main><script>document.querySelector("x-story").attachShadow({ mode: "open" }).innerHTML =
      ${JSON.stringify(`${ARTICLE}<slot></slot>`)}</script>`,
  ];
  const site = await fake({
    "GET /": body(Buffer.concat([Buffer.from(markup[0]), inGbk, Buffer.from(markup[1])]), "text/html"),
    "GET /frame": page("<p>The framed part of the story goes on for a sentence, and then it ends.</p>"),
  });
  const user = await browserUser();
  const entry = join(INSTALL_ROOT, "node_modules", "tsx", "dist", "cli.mjs");
  const script = join(INSTALL_ROOT, "content-extract", "scripts", "browser.ts");
  const { markdown } = (await run([script, "read", site.url, "--timeout", "150"], user.env, { entry })).json;
  for (const text of [SENTENCES[2], "Slotted words", "The framed part", "潮汐"]) expect(markdown).toContain(text);
});

test("a long page fits the budget and continues with no browser", async () => {
  const paragraphs = Array.from({ length: 30 }, (_, n) => `<p>${n}: ${SENTENCES[n % 5]}</p>`).join("");
  const site = await fake({ "GET /": shell(`root.innerHTML = ${JSON.stringify(`<article>${paragraphs}</article>`)}`) });
  const user = await browserUser();
  const first = await user.once("read", site.url, "--budget", "1000");
  expect(weigh(first.stdout)).toBeLessThanOrEqual(1000);
  const rest = await run(first.json.next.slice(0, -2), { ...user.env, SEARCH_SKILLS_BROWSER: "off" });
  expect(first.json.markdown + rest.json.markdown).toHaveLength(first.json.total_chars);
  const { passages } = (await user.once("read", site.url, "--query", "sinking land")).json;
  expect(passages.map(({ text }) => text).join("")).toContain("sinking of the land");
});

test("what is not the page is a failure", async () => {
  const site = await fake({
    "GET /wall": shell('document.title = "Just a moment..."; root.innerText = "Verify you are human"'),
    "GET /missing": status(404),
    "GET /empty": shell(""),
    "GET /file": body("PK", "application/zip"),
  });
  const user = await browserUser();
  const closed = `http://127.0.0.1:${await reservedPort()}`;
  const urls = [...["/wall", "/missing", "/empty", "/file"].map((path) => site.url + path), closed];
  // More than the browsers that may run at once, in one process, as under the MCP server.
  const answers = await Promise.all(urls.map((url) => cli(browser, ["read", url, "--timeout", "200"], user.env)));
  expect(answers.map(({ code, json }) => `${code} ${json.failure?.kind}`)).toEqual(
    ["blocked", "gone", "empty_shell", "unsupported", "network"].map((kind) => `1 ${kind}`),
  );
});

test("a page that leaves while it loads has the status of where it went", async () => {
  const site = await fake({
    "GET /": unfinished('<script>location = "/removed"</script>'),
    "GET /removed": html(`<title>Harbour</title>${ARTICLE}`, 410),
  });
  const { code, json } = await (await browserUser()).once("read", site.url);
  expect([code, json.failure?.kind]).toEqual([1, "gone"]);
});

test("a screenshot shows the window or the whole page", async () => {
  const site = await fake({
    "GET /": page(`<body style="margin:0"><div style="height:2000px">${"Tall. ".repeat(99)}</div>`),
  });
  const user = await browserUser();
  const sizeOf = ({ json }) => [16, 20].map((at) => readFileSync(json.file.path).readUInt32BE(at));
  expect(sizeOf(await user.once("screenshot", site.url))).toEqual([1280, 800]);
  const whole = await user.once("screenshot", site.url, "--full-page", "--output", "shots/page.png");
  expect([whole.json.file.path, sizeOf(whole)]).toEqual([join(user.env.HOME, "shots", "page.png"), [1280, 2000]]);
});

async function searcher(routes) {
  const engines = await fake(routes);
  const urls = ["bing", "duckduckgo", "google"].map((name) => [
    `${name.toUpperCase()}_API_URL`,
    `${engines.url}/${name}`,
  ]);
  // A configured endpoint needs no allowance.
  return { engines, user: await browserUser({ ...Object.fromEntries(urls), SEARCH_SKILLS_ALLOW_HOSTS: "" }) };
}

test.each(["bing", "duckduckgo", "google"])("search reads %s's result page", async (engine) => {
  const { engines, user } = await searcher(resultPages());
  const { json: answer } = await user.once("search", "widget 2 & 发布", "--engine", engine);
  expect(answer.results).toEqual(LISTED.map((listed) => ({ snippet: "", ...listed })));
  expect(engines.calls[0].query.get("q")).toBe("widget 2 & 发布");
});

test("search --source browser passes over an engine that challenges it, and rests it", async () => {
  const { engines, user } = await searcher({
    ...resultPages(),
    "GET /bing/search": redirect("/challenge"),
    "GET /challenge": html("<title>Just a moment...</title>", 403, { "cf-mitigated": "challenge" }),
  });
  const { json: answer } = await run(["search", "widget 2", "--source", "browser", "--timeout", "120"], user.env);
  expect(answer.results.map(({ title }) => title)).toContain("Widget 2 manual");
  expect((await user.once("search", "widget", "--engine", "bing")).json.failure.kind).toBe("blocked");
  expect(engines.calls.filter(({ path }) => path === "/bing/search")).toHaveLength(1);
});

test("UTF-8 that nothing declares is read as such", async () => {
  const text = "港口管理局周一启用了新的渡轮码头，工程历时四年。".repeat(30);
  const site = await fake({ "GET /": body(`<html><body><p>${text}</p></body></html>`, "text/html") });
  const { env } = await browserUser();
  expect((await cli(browser, ["read", site.url, "--timeout", "150"], env)).json.markdown).toContain(text);
});
