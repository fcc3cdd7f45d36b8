import { expect, test } from "vitest";
import { thread } from "../../search-layer/src/index.ts";
import { html, redirect, respond, status } from "../../shared/test/fakes/server.ts";
import { cli, fake } from "../../shared/test/harness.ts";
import { extract, map } from "../src/index.ts";
import { parseAddress } from "../src/reading/address.ts";
import { article, user } from "./extract/samples.ts";

const MANUAL = "https://example.org/manual.html";

test.each([
  "https:// example.org/manual.html",
  "https: //example.org/manual.html",
  "https：//example.org/manual.html",
  `\u200b${MANUAL}\u00a0`,
  `"${MANUAL}"`,
  `窑炉手册来了 ${MANUAL}，复制这段话后打开应用`,
  `【窑炉手册】${MANUAL}复制后打开`,
  `${MANUAL}，复制这段话后打开应用`,
  `${MANUAL}。`,
  `${MANUAL} via @kiln`,
  `Manual: ${MANUAL}.`,
  `URL:${MANUAL}`,
  `(${MANUAL})`,
  `The manual\n${MANUAL}\nShared from Notes`,
  `[The manual](${MANUAL})`,
  `[The manual](<${MANUAL}> "Kiln")`,
  `[https://example.org/man…](${MANUAL})`,
  "example.org/manual.html 看看这个",
  "https://example.org /manual.html",
  `https://${MANUAL}`,
  `${MANUAL},`,
  `${MANUAL}).`,
])("%j is the manual", (typed) => {
  expect(parseAddress(typed)?.href).toBe(MANUAL);
});

test.each([
  ["https://example.org/annual report.pdf"],
  ["https://example.org/年度 报告（终稿）.pdf"],
  ["https://example.org/wiki/New York"],
  ["https://example.org/wiki/Kiln_(film)"],
  ["https://example.org/wiki/Acme_Inc."],
  ["https://example.org/item/你好，世界"],
  ["https://example.org/search?q=kiln soak"],
  ["https://example.org/web/2020/https://example.com/a"],
  ["看看 https://example.org/文档/手册 很好", "https://example.org/文档/手册"],
  ["https://example.org/aB3/ 复制此链接，打开应用", "https://example.org/aB3/"],
  ["https://example.org/aB3 点击链接直接打开", "https://example.org/aB3"],
  ["https://example.org/aB3 에서 확인하세요", "https://example.org/aB3"],
  ["https://www. example.org/a\\_b", "https://www.example.org/a_b"],
  ["https://example.org is down", "https://example.org/"],
])("%j keeps all of its address", (typed, address = typed) => {
  expect(parseAddress(typed)?.href).toBe(new URL(address).href);
});

test.each([
  "report.pdf",
  "Node.js streams",
  `${MANUAL} or https://example.com/`,
  `see ${MANUAL}, https://example.com/`,
])("%j names no one address", (typed) => expect(parseAddress(typed)).toBeUndefined());

test.each([extract, thread, map])("$name takes share text and a space after the scheme", async (operation) => {
  const site = await fake({ "GET /manual.html": html(article()) });
  for (const typed of [
    `手册来了 ${site.url}/manual.html，复制这段话`,
    `${site.url.replace("//", "// ")}/manual.html`,
  ]) {
    const { code, stdout } = await cli(operation, [typed]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`"${site.url}/manual.html"`)]);
  }
});

test("an address that now redirects elsewhere gives the new page, though both have one date", async () => {
  const date = { "last-modified": "Wed, 04 Mar 2026 10:00:00 GMT" };
  const version = (title) =>
    respond(({ headers }) => (headers["if-modified-since"] ? status(304, date) : html(article(title), 200, date)));
  const site = await fake({
    "GET /latest": [redirect("/v1"), redirect("/v1"), redirect("/v2")],
    "GET /v1": version("One"),
    "GET /v2": version("Two"),
  });
  const { run } = user();
  const read = async () => (await run(`${site.url}/latest`)).json;
  expect([await read(), await read(), await read()]).toMatchObject([
    { title: "One" },
    { title: "One", cached: true },
    { title: "Two", final_url: `${site.url}/v2` },
  ]);
});

test("a second fragment of a page needs no request, and is the one that is shown", async () => {
  const site = await fake({ "GET /page": html(article()) });
  const { run } = user();
  const first = (await run(`${site.url}/page#a`)).json;
  const { source_url, document_id, fetched_at } = (await run(`${site.url}/page#b`)).json;
  expect([source_url, fetched_at, site.calls.length]).toEqual([`${site.url}/page#b`, first.fetched_at, 1]);
  expect((await run("--document-id", document_id)).json.source_url).toBe(source_url);
});
