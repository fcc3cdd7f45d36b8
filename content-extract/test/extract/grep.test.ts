import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createView } from "../../../shared/output/view.ts";
import { html, status } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, sandbox } from "../../../shared/test/harness.ts";
import { answerTogether, extract, renderBatch } from "../../src/index.ts";

const flags = Array.from({ length: 120 }, (_, n) => `<h2 id="f${n}">Flag ${n}</h2><p>GLAZE_${n} sets coat ${n}.</p>`);
const PAGES = {
  "GET /flags": html(`<title>Flags</title><main><h1>Flags</h1>${flags.join("")}</main>`),
  "GET /kiln": html(`<title>Kiln</title><main><h1>Kiln</h1><p>Set glaze_9 before firing the kiln for the first time.</p>
    <p>${"The shelf is swept. ".repeat(80)}Cobalt runs. ${"The door is shut. ".repeat(80)}Cobalt pools. And so on.</p>
    <p>See the <a href="/files/sheet.pdf">data sheet</a> for more on each of the cones that are listed below.</p>
    <table><tr><th>Cone</th><th>Degrees</th></tr><tr><td>six</td><td>1222</td></tr><tr><td>ten</td><td>1285</td></tr></table></main>`),
  "GET /gone": status(404),
};

async function site() {
  const { url } = await fake(PAGES);
  const env = sandbox();
  return { url, env, run: (...args) => cli(extract, args, env) };
}

async function follow(run, ...args) {
  const parts = [(await run(...args)).json];
  while (parts.at(-1).next) parts.push((await run(...parts.at(-1).next.slice(1))).json);
  return parts;
}

describe("--grep", () => {
  test("counts every line, and next gives each once with its path and link", async () => {
    const { url, run } = await site();
    const parts = await follow(run, `${url}/flags`, "--grep", "glaze_\\d+", "--budget", "5000");
    expect(parts.length).toBeGreaterThan(2);
    expect(new Set(parts.map((part) => part.match_count))).toEqual(new Set([120]));
    expect(parts.flatMap((part) => part.matches.map(({ link }) => link))).toEqual(
      flags.map((_, n) => `${url}/flags#f${n}`),
    );
    expect(parts[0].matches[3].path).toEqual(["Flags", "Flag 3"]);
    const { stdout } = await run(`${url}/flags`, "--grep", "glaze", "--budget", "1000", "--format", "markdown");
    expect(stdout).toMatch(/^120 lines match, \d+ shown here/);
  });

  test("shows a long line around each match, and a row under its header", async () => {
    const { url, run } = await site();
    const [long] = (await run(`${url}/kiln`, "--grep", "cobalt")).json.matches;
    expect(long.text).toMatch(/^… .*Cobalt runs\..* … .*Cobalt pools\./);
    expect(long.text.length).toBeLessThan(500);
    const { stdout } = await run(`${url}/kiln`, "--grep", "\\| 12\\d\\d", "--format", "markdown");
    expect(stdout).toContain("> | Cone | Degrees |\n> | six | 1222 |\n> | ten | 1285 |");
  });

  test("says when only a link's address matches", async () => {
    const { url, run } = await site();
    const { json } = await run(`${url}/kiln`, "--grep", "\\.pdf");
    expect(json).toMatchObject({ status: "empty", match_count: 0, notes: [expect.stringContaining("--links all")] });
    expect((await run(`${url}/kiln`, "--grep", "\\.pdf", "--links", "all")).json.match_count).toBe(1);
  });

  test.each(["(", "(?=a)", "(a)\\1"])("refuses the pattern %s before any request", async (pattern) => {
    const server = await fake(PAGES);
    const { code, json } = await cli(extract, [`${server.url}/kiln`, "--grep", pattern]);
    expect([code, json.failure.kind, server.calls.length]).toEqual([2, "usage", 0]);
  });

  test("matches Chinese, and not our own page markers", async () => {
    const { env, run } = await site();
    writeFileSync(join(env.HOME, "a.md"), "<!-- page 1 -->\n\n# 合同\n\n违约金为百分之五。\n\nSee page 2.\n");
    const { json } = await run("--file", "a.md", "--grep", "违约金|page");
    expect(json.matches.map(({ text }) => text)).toEqual(["违约金为百分之五。", "See page 2."]);
  });

  test("counts across several URLs, and names the one that failed", async () => {
    const { url, run } = await site();
    const urls = ["kiln", "gone", "flags"].map((name) => `${url}/${name}`);
    const parts = await follow(run, ...urls, "--grep", "glaze_", "--budget", "8000");
    expect(parts[0]).toMatchObject({ status: "partial", match_count: 121, matching_documents: 2, failed: 1 });
    expect(parts[0].results.at(-1)).toMatchObject({ source_url: `${url}/gone`, status: "failed" });
    expect(parts.flatMap(({ results }) => results.flatMap(({ matches = [] }) => matches))).toHaveLength(121);
  });
});

describe("documents asked together", () => {
  test("several URLs share one ranking, the best first", async () => {
    const { url, run } = await site();
    const { json } = await run(`${url}/flags`, `${url}/kiln`, "--query", "does cobalt run or pool");
    expect(json.results.map(({ source_url }) => source_url)).toEqual([`${url}/kiln`, `${url}/flags`]);
    expect(json.results[1].passages).toEqual([]);
  });

  test("a quote is counted in all, and a missing one gets the nearest sentence", async () => {
    const ctx = await context();
    const readings = ["Rent is due monthly.", "The deposit is 900 euros. Rent is due monthly."].map((markdown, at) => ({
      snapshot: {
        markdown,
        document_id: `d${at}`,
        source_url: `lease${at}`,
        engine: "local",
        fetched_at: "",
        sources: [],
      },
      attempts: [],
      stored: true,
      cached: false,
    }));
    const view = createView({ render: renderBatch }, { format: "markdown", spell: (args) => args.join(" ") });
    const ask = async (find) => view.print(await answerTogether(ctx, { readings, again: [] }, { find }, view));
    expect(await ask("rent is due")).toMatch(/^2 of 2 documents searched\nQuote found 2 times in 2 documents\n/);
    expect(await ask("deposit is 800 euros")).toMatch(/Quote NOT found.*lease1.*> The deposit is 900 euros/s);
    expect(await ask(["monthly", "weekly"])).toContain('Quote 2 NOT found: "weekly"');
  });
});
