import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, context, fake, sandbox } from "../../shared/test/harness.ts";
import { extract } from "../src/index.ts";
import { accessOf, isPrivate } from "../src/reading/access.ts";
import { readFile } from "../src/reading/read-file.ts";
import { readDocument, readUrl } from "../src/reading/read-url.ts";
import { recheckFile, recheckUrl } from "../src/reading/recheck.ts";
import { loadSnapshot, SNAPSHOTS, saveSnapshot } from "../src/reading/snapshots.ts";

const MINUTE = 60_000;
const FILLER = "<p>The ferry left the north quay on time, and the crew logged the tide and the wind.</p>".repeat(4);
const pageOf = (text) => `<!doctype html><title>Fares</title><main><p>${text}</p>${FILLER}</main>`;

/** One page that a test can change, and a context whose clock it can move. */
async function stage(headers = {}) {
  const page = { status: 200, text: "A ticket costs 14 euros.", headers, aheadMs: 0 };
  const site = await fake({
    "*": (_call, response) =>
      void response.writeHead(page.status, { "content-type": "text/html", ...page.headers }).end(pageOf(page.text)),
  });
  const ctx = await context({}, { now: () => Date.now() + page.aheadMs });
  const url = new URL(`${site.url}/fares`);
  return {
    page,
    site,
    ctx,
    url,
    read: (options = {}) => readUrl(ctx, url.href, options),
    recheck: () => recheckUrl(ctx, url, false),
  };
}

describe("a cited page", () => {
  test("is not asked for while it is fresh, and is read again after that, the way it was read", async () => {
    const { page, site, read, recheck } = await stage();
    await read({ links: "none" });
    page.text = 'A ticket costs <a href="/why">19 euros</a>.';
    expect([(await recheck()).snapshot?.markdown, site.calls.length]).toEqual([expect.stringContaining("14 euros"), 1]);
    page.aheadMs = 61 * MINUTE;
    expect(await recheck()).toEqual({
      snapshot: expect.objectContaining({ markdown: expect.stringContaining("costs 19 euros.") }),
    });
  });

  test("that was seen to be gone has no old copy", async () => {
    const { page, read, recheck } = await stage();
    await read();
    page.status = 404;
    await read({ force: true });
    expect((await recheck()).failure?.kind).toBe("gone");
    page.status = 403;
    expect((await recheck()).snapshot).toBeUndefined();
  });

  test("that cannot be read now is its old copy, with the date", async () => {
    const { page, ctx, url, recheck } = await stage({ "cache-control": "no-cache" });
    const { fetched_at } = await readDocument(ctx, url);
    page.status = 403;
    expect((await recheck()).oldCopy?.date).toBe(fetched_at);
  });

  test("that was read in a browser is that copy, with the date", async () => {
    const { ctx, url, site, recheck } = await stage();
    const seen = { markdown: "Hello, Jo.", source_url: url.href, engine: "browser", sources: [] };
    const { snapshot } = saveSnapshot(ctx, { ...seen, access: "profile" });
    expect([(await recheck()).oldCopy?.date, site.calls.length]).toEqual([snapshot.fetched_at, 0]);
  });

  test("does not hold the words of a page that framed it", async () => {
    const { ctx, url, recheck } = await stage();
    const wrapper = `<html><body><p>It carried 880,000 people.</p><iframe src="${url}" width="100%" height="900"></iframe>`;
    const outer = await fake({
      "*": (_call, response) => void response.setHeader("content-type", "text/html").end(wrapper),
    });
    expect((await readDocument(ctx, outer.url)).markdown).toMatch(/880,000.*14 euros/s);
    expect((await recheck()).snapshot?.markdown).toMatch(/^(?!.*880,000).*14 euros/s);
  });
});

test("a cited file is read as it is now, and only if it was read before", async () => {
  const ctx = await context();
  const path = join(ctx.cwd, "fares.txt");
  writeFileSync(path, "A ticket costs 14 euros.");
  expect(await recheckFile(ctx, path)).toBeUndefined();
  await readFile(ctx, path, {});
  writeFileSync(path, "A ticket costs 19 euros.");
  expect((await recheckFile(ctx, path))?.snapshot?.markdown).toContain("19 euros");
  rmSync(path);
  expect((await recheckFile(ctx, path))?.failure).toBeDefined();
});

const DATE = "Mon, 02 Mar 2026 10:00:00 GMT";
test.each([
  [{}, 60],
  [{ "cache-control": "no-store" }, 0],
  [{ "cache-control": "max-age=600, no-cache" }, 0],
  [{ "cache-control": "max-age=600", age: "420" }, 3],
  [{ date: DATE, expires: DATE.replace("10:00", "10:05") }, 5],
  [{ expires: "0" }, 0],
  [{ "cache-control": "max-age=600", expires: "0" }, 10],
])("a page with %o is fresh for %i minutes, and its id lasts", async (headers, minutes) => {
  const { page, site, ctx, url, read } = await stage(headers);
  const { document_id } = await readDocument(ctx, url);
  page.aheadMs = (minutes - 0.5) * MINUTE;
  if (minutes > 0) await read();
  expect([site.calls.length, loadSnapshot(ctx, document_id)?.document_id]).toEqual([1, document_id]);
  page.aheadMs = minutes * MINUTE;
  await read();
  expect(site.calls).toHaveLength(2);
});

test("a 304 that does not repeat no-cache leaves it in force", async () => {
  const { page, site, read } = await stage({ "cache-control": "no-cache", etag: '"a"' });
  await read();
  Object.assign(page, { status: 304, headers: {} });
  await read();
  await read();
  expect(site.calls.map(({ headers }) => headers["if-none-match"])).toEqual([undefined, '"a"', '"a"']);
});

test("where no snapshot can be written, no id is given", async () => {
  const { url } = await stage();
  const { HOME } = sandbox();
  mkdirSync(join(HOME, "caches"));
  writeFileSync(join(HOME, "caches", SNAPSHOTS.name), "");
  const { json } = await cli(extract, [url.href, "--max-chars", "100"], { SEARCH_SKILLS_HOME: HOME });
  expect([json.status, json.document_id, json.next]).toEqual(["ok", undefined, expect.arrayContaining(["--url"])]);
});

describe("how a snapshot was obtained", () => {
  const resolve = async (host) => [host === "nas.example.org" ? "10.0.0.5" : "93.184.216.34"];
  const settings = {
    SEARCH_SKILLS_OFFLINE: "0",
    SEARCH_SKILLS_ALLOW_HOSTS: "wiki.corp,10.0.0.0/8",
    GITHUB_TOKEN: "ghp_0f9e8d7c6b5a",
  };

  test.each([
    ["https://example.org/a?page=2", "local", "public"],
    ["https://jo:pw@example.org/a", "local", "login"],
    ["https://example.org/a?X-Amz-Signature=0f9e", "local", "token"],
    ["https://github.com/jo/plans", "github", "token"],
    ["http://wiki.corp/hr", "local", "private_host"],
    ["http://nas.example.org/a", "local", "private_host"],
  ])("%s by %s is %s", async (source_url, engine, expected) => {
    const ctx = await context(settings, { resolve });
    const access = await accessOf(ctx, new URL(source_url), engine);
    expect([access, await isPrivate(ctx, { access, source_url })]).toEqual([expected, expected !== "public"]);
  });

  test("one that version 1 stored opens, and is private", async () => {
    const ctx = await context(settings, { resolve });
    const old = {
      markdown: "Text",
      document_id: "a1",
      source_url: "https://example.org/",
      engine: "local",
      fetched_at: "",
      sources: [],
    };
    ctx.store.set({ ...SNAPSHOTS, version: 1 }, "a1", old as any);
    const snapshot = loadSnapshot(ctx, "a1");
    expect([snapshot, await isPrivate(ctx, snapshot ?? { access: "public" })]).toEqual([
      { ...old, access: "unknown" },
      true,
    ]);
  });
});
