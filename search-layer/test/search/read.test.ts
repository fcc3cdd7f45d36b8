import { describe, expect, test } from "vitest";
import { hang } from "../../../shared/test/fakes/faults.ts";
import { html, json, type Routes, status } from "../../../shared/test/fakes/server.ts";
import { scriptedPage } from "../../../shared/test/fakes/video.ts";
import { completion, relayRoutes } from "../../../shared/test/fakes/xai.ts";
import { fake } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { daysAgo, page, stage, urlsOf } from "./stage.ts";

const FILLER = Array.from(
  { length: 40 },
  (_, index) => `<p>Paragraph ${index} talks about gardens, rain and the price of seeds at length.</p>`,
).join("");

function article(title: string, key: string, date?: string, filler = FILLER) {
  const meta = date ? `<meta property="article:published_time" content="${date}">` : "";
  return html(
    `<html><head><title>${title}</title>${meta}</head><body><article><h1>${title}</h1>${filler}<p>${key}</p></article></body></html>`,
  );
}

describe("--read", () => {
  test("quotes the best passage, takes the page's date, and says why a page was not read", async () => {
    let third = status(404);
    const site = await fake({
      "GET /a": article("Notes", "The widget timeout is 45 seconds by default.", "2026-03-04T10:00:00Z"),
      "GET /b": status(404),
      "GET /c": (call, response) => third(call, response),
    });
    const pages = ["a", "b", "c", "d"].map((name) =>
      page(name, { url: `${site.url}/${name}`, date: "2026-06-01T00:00:00Z" }),
    );
    const { search } = await stage({ exa: pages });
    // With no deadline first, so that loading and converting do not have to fit into it.
    await search("widget timeout", "--read", "3", "--timeout", "120");
    third = hang;
    const { json } = await search("widget timeout", "--read", "3", "--timeout", "8");
    const at = (name: string) => json.results.find(({ url }: any) => url.endsWith(`/${name}`));
    expect(at("a")).toMatchObject({ published_at: "2026-03-04T10:00:00.000Z", read: { status: "ok", dated: true } });
    expect(at("a").passages[0].text).toContain("45 seconds");
    expect(at("b")).toMatchObject({
      snippet: page("b").snippet,
      read: { status: "failed", failure: { kind: "gone" } },
    });
    expect([at("c").read.failure.kind, at("d").read, json.status]).toEqual(["timeout", undefined, "ok"]);
    expect(json.warnings).toEqual([expect.stringContaining("2 of 3 pages could not be read")]);
  });

  test("quotes with all its queries, gives each passage its place, and prints the address once", async () => {
    const routine = "<p>The office is open on weekdays, and its staff answer letters within a week.</p>".repeat(8);
    const site = await fake({
      "GET /a": html(
        `<title>Widgets</title><h1>Widgets</h1>${routine}<h2 id="limits">Limits</h2><p>An upload's deadline is 45 seconds.</p>`,
      ),
      "GET /b": html(`<title>Office</title>${routine}<p>A widget stands in the hall.</p>`),
    });
    const { search } = await stage({ exa: ["a", "b"].map((name) => page(name, { url: `${site.url}/${name}` })) });
    const args = ["--query", "widget patience quota", "--query", "upload deadline", "--read", "2"];
    const [a, b] = (await search(...args)).json.results.toSorted((x, y) => x.url.localeCompare(y.url));
    expect(a.match.strength).toBe("strong");
    expect(a.passages[0]).toMatchObject({ path: ["Widgets", "Limits"], link: `${site.url}/a#limits` });
    expect(b.match).toEqual({ strength: "weak", missing_terms: ["patience", "quota"] });
    const { stdout } = await search(...args, "--format", "markdown");
    expect(stdout).toMatch(/Limits" · #limits\n> An upload/);
    expect(stdout).not.toMatch(/Weak|Nowhere|Hits:|inferred/);
  });

  test("says once which name none of the pages holds", async () => {
    const site = await fake({
      "GET /a": html(`<title>Errors</title><p>The widget error E0716 means that a value was dropped too early.</p>`),
      "GET /b": html(`<title>Guide</title><p>A widget error stops the build, and names the line at fault.</p>`),
    });
    const { search } = await stage({ exa: ["a", "b"].map((name) => page(name, { url: `${site.url}/${name}` })) });
    const ask = async (code) => (await search(`widget error ${code}`, "--read", "2", "--format", "markdown")).stdout;
    expect(await ask("E0716")).not.toContain("Nowhere");
    expect((await ask("E9999")).match(/Nowhere.*/g)).toEqual(["Nowhere in what was read: E9999."]);
  });

  test("does not quote the title again", async () => {
    const key = "The widget timeout is 45 seconds by default, and can be raised for slow uploads.";
    const site = await fake({ "GET /a": article("Widget timeouts", key, undefined, "") });
    const { search } = await stage({ exa: [page("a", { url: `${site.url}/a` })] });
    const { json } = await search("widget timeout", "--read", "1");
    expect(json.results[0].passages).toMatchObject([{ text: key, offset: "# Widget timeouts\n\n".length }]);
  });

  test("drops a page whose own date is outside the window", async () => {
    const site = await fake({ "GET /a": article("Widget", "A widget story.", daysAgo(400)) });
    const { search } = await stage({ exa: [page("a", { url: `${site.url}/a`, date: daysAgo(1) }), page("b")] });
    const { json } = await search("widget", "--read", "1", "--freshness", "pw");
    expect([urlsOf(json), json.counts.dropped]).toEqual([[page("b").url], { outside_window: 1 }]);
  });

  test("lets a claimed link join the results only if it is real and on topic", async () => {
    const site = await fake({
      "GET /real": article("Real title", "The widget timeout is 45 seconds."),
      "GET /other": article("Gardens", "Plant early."),
    });
    const results = ["real", "missing", "other"].map((name) => page(name, { url: `${site.url}/${name}` }));
    const grok = await fake(relayRoutes({ reply: completion(JSON.stringify({ results })) }));
    const { search } = await stage({}, { GROK_API_URL: grok.url, GROK_API_KEY: "grok-0123456789" });
    const { json } = await search("widget timeout", "--read", "3");
    expect(json.results).toMatchObject([{ url: `${site.url}/real`, title: "Real title", read: { verified: true } }]);
    expect(json.unverified.map(({ read }: any) => read.failure?.kind ?? read.verified)).toEqual(["gone", false]);
  });

  test("reads a thread as a thread, and finds a fix that shares no word with the query", async () => {
    const comment = (id: number, text: string) => ({
      id,
      author: `user${id}`,
      text,
      created_at: "2026-03-04T10:00:00Z",
      type: "comment",
      children: [],
    });
    const children = Array.from({ length: 60 }, (_, index) =>
      comment(index + 2, `Thought number ${index} about something else entirely.`),
    );
    children[40] = comment(42, "This was fixed in 2.3.1.");
    const item = {
      ...comment(1, "The widget hangs at start."),
      type: "story",
      title: "Widget hangs",
      points: 5,
      children,
    };
    const forum = await fake({ "GET /items/1": json(item) });
    const hit = page("a", { url: "https://news.ycombinator.com/item?id=1" });
    const { search } = await stage({ exa: [hit] }, { HACKERNEWS_API_URL: forum.url });
    const { stdout } = await search("widget hangs", "--read", "1", "--format", "markdown");
    expect(stdout).toContain("> The widget hangs at start.");
    expect(stdout).toContain("By user42, https://news.ycombinator.com/item?id=42\n> This was fixed in 2.3.1.");
  });

  test("a week's news is one call of about 3,000 tokens: dated, reposts once, a quote each", async () => {
    const events = [
      "发布新一代折叠屏手机",
      "宣布汽车工厂二期投产",
      "公布第三季度财报",
      "回应电池召回传闻",
      "开源端侧语音模型",
      "任命新的首席财务官",
    ];
    const filler = Array.from(
      { length: 60 },
      (_, index) => `<p>第${index}段讲的是行业背景，与这条新闻关系不大，只是为了交代来龙去脉。</p>`,
    ).join("");
    const routes: Routes = {};
    for (const [index, event] of events.entries())
      routes[`GET /${index}`] = article(
        `星河${event}`,
        `星河公司今天${event}，详情编号${index}。`,
        daysAgo(index + 0.5),
        filler,
      );
    const site = await fake(routes);
    const hits = events.map((event, index) => ({
      url: `${site.url}/${index}`,
      title: `星河${event}`,
      snippet: `${event}。这是${event}的消息，记者确认星河${event}。`,
    }));
    const reposts = ["a", "b", "c"].map((name) => ({ ...page(name), ...hits[0], url: page(name).url }));
    const { search } = await stage({ exa: hits.toReversed(), tavily: [...hits, ...reposts] });
    const argv = ["--freshness", "pw", "--num", "10", "--read", "6", "--sort", "date", "--format", "markdown"];
    const { stdout } = await search("本周 星河 发生了什么", ...argv);
    const sections = stdout.split(/^### /m).slice(1);
    expect(sections).toHaveLength(6);
    for (const [index, section] of sections.entries()) {
      expect(section).toContain(`${daysAgo(index + 0.5).slice(0, 10)} (page's date)`);
      expect(section).toContain(`详情编号${index}`);
    }
    expect(weigh(stdout)).toBeLessThan(12_000);
  });
});

describe("references", () => {
  const links = Array.from(
    { length: 40 },
    (_, index) => `<p>See <a href="https://example.org/doc/${index}">document ${index}</a> for more on this point.</p>`,
  );
  const linking = () => fake({ "GET /a": article("Widget", "The end.", undefined, FILLER + links.join("")) });

  test("--extract-refs lists what each result links to", async () => {
    const site = await linking();
    const { json } = await (await stage({ exa: [page("a", { url: `${site.url}/a` })] })).search(
      "widget",
      "--extract-refs",
    );
    expect(json.refs).toMatchObject([{ source_url: `${site.url}/a`, ref_count: 40 }]);
    expect(json.refs[0].refs[0]).toMatchObject({ type: "url", url: "https://example.org/doc/0" });
  });

  test("--extract-refs-urls needs no query, keeps a failure in its entry, and pages", async () => {
    const site = await linking();
    const { exa, search } = await stage({ exa: true });
    const argv = ["--extract-refs-urls", `${site.url}/a`, `${site.url}/missing`];
    const { json } = await search(...argv);
    expect(json).toMatchObject({ status: "partial", mode: "extract-refs-only", queries: [], results: [], count: 0 });
    expect([json.refs[1].error, exa.calls.length]).toEqual([expect.stringContaining("404"), 0]);
    const paged = [];
    for (let next = [...argv, "--budget", "1500"]; next; ) {
      const output = (await search(...next)).json;
      paged.push(...output.refs.flatMap(({ refs }: any) => refs.map(({ url }: any) => url)));
      next = output.next?.slice(1);
    }
    expect(paged).toEqual(json.refs[0].refs.map(({ url }: any) => url));
    expect((await search("--extract-refs-urls", `${site.url}/missing`)).code).toBe(1);
  });
});

test("a video's description is read in part, and does not pass for what is said", async () => {
  const videoDetails = { title: "Widget talk", shortDescription: "All about the widget." };
  const site = await fake({ "GET /talk": html(scriptedPage({ "var ytInitialPlayerResponse": { videoDetails } })) });
  const { search } = await stage({ exa: [page("talk", { url: `${site.url}/talk` })] });
  const [{ read }] = (await search("widget", "--read", "1")).json.results;
  expect([read.status, read.failure.message]).toEqual(["partial", expect.stringContaining("No transcript")]);
});
