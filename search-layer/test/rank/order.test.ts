import { describe, expect, test } from "vitest";
import table from "../../references/authority-domains.json" with { type: "json" };
import { AuthorityTable, mergeResults, RankingTables, rankLists } from "../../src/rank/merge.ts";
import { daysAgo, hit, listsOf, NOW, names } from "./hits.ts";

const authorityOf = (host, options = {}) =>
  mergeResults("x", { a: [{ url: `https://${host}/` }] }, { explain: true, ...options })[0].explain.authority;

describe("order", () => {
  test("a source's own order stands, and agreement beats it", () => {
    const [z, y, x] = [..."zyx"].map((name) => hit(name, "bun"));
    expect(names(mergeResults("bun", { a: [z, y, x] }))).toEqual(["z", "y", "x"]);
    expect(names(mergeResults("bun", { a: [z, y, x], b: [x] }))).toEqual(["x", "z", "y"]);
  });

  test("a hit with all the terms passes the one above it with few", () => {
    const hits = [hit("few", "Postgres"), hit("all", "Tuning Postgres autovacuum thresholds")];
    expect(names(mergeResults("postgres autovacuum thresholds tuning", { hits }))).toEqual(["all", "few"]);
  });

  test("in a comparison, a page on both sides passes a better-known site's page on one", () => {
    const hits = [
      { url: "https://docs.one.example/proxy", title: "Using a proxy in Bun" },
      hit("between", "Bun retries"),
      hit("both", "Bun and Deno on three machines"),
    ];
    expect(names(mergeResults("Bun vs Deno", { a: hits, b: hits }))[0]).toBe("both");
  });

  test("for news a fresh relevant hit beats a stale one; for a fact it does not", () => {
    const stale = hit("stale", "Mars rover lands", { published_date: daysAgo(700) });
    const fresh = hit("fresh", "Mars rover finds clay", { published_date: daysAgo(1) });
    const lists = {
      a: [stale, hit("other", "Cake prices", { published_date: daysAgo(0) }), fresh],
      b: [stale, hit("future", "Mars rover rests", { published_date: daysAgo(-400) })],
    };
    expect(names(mergeResults("Mars rover news", lists, { now: NOW }))[0]).toBe("fresh");
    expect(names(mergeResults("Mars rover", lists, { now: NOW, intent: "factual" }))[0]).toBe("stale");
  });

  test.each([
    ["Vue 官网", "https://cn.vuejs.org/"],
    ["Rust official site", "https://www.rust-lang.org/"],
    ["k8s docs", "https://kubernetes.io/docs/"],
    ["Node.js download", "https://nodejs.org/en/download"],
    ["download VLC for Windows", "https://vlc.example/"],
    ["ripgrep GitHub", "https://github.com/BurntSushi/ripgrep"],
    ["FastAPI documentation", "https://fastapi.tiangolo.com/"],
    ["requests docs", "https://requests.readthedocs.io/"],
  ])("for %s the official site wins", (query, url) => {
    const others = [
      { url: "https://medium.com/a", title: query },
      { url: "https://stackoverflow.com/q/1", title: query },
      { url: "https://windows.example/a", title: query },
    ];
    expect(mergeResults(query, { a: [...others, { url, title: "Welcome" }], b: others })[0].url).toBe(url);
  });

  test("the official category puts first-party pages first whatever the intent", () => {
    const hits = [hit("blog", "Stripe raises fees"), hit("stripe", "Stripe fees")];
    expect(names(mergeResults("Stripe fees", { hits }, { category: "official" }))).toEqual(["stripe", "blog"]);
  });

  test("a boosted domain rises, and --explain says why", () => {
    const hits = ["a", "b", "sub.c"].map((name) => hit(name, "bun"));
    const [first] = mergeResults("bun", { hits }, { domainBoost: ["c.example"], explain: true });
    expect(first).toMatchObject({ url: "https://sub.c.example/page", explain: { boost: 1.3, coverage: 1 } });
  });

  test("without an intent there are no scores", () => {
    expect(mergeResults("bun", { a: [hit("a", "bun")] }, { intent: "none" })[0]).not.toHaveProperty("score");
  });

  test("the classic ranker gives the Python skill's score", () => {
    const hits = [hit("a", "Bun"), { url: "https://github.com/a", title: "Bun and Deno", published_date: daysAgo(20) }];
    const results = mergeResults("bun vs deno", { hits }, { ranker: "classic", now: NOW, domainBoost: ["a.example"] });
    expect(results.map(({ score }) => score)).toEqual([0.94, 0.54]);
  });
});

describe("authority", () => {
  test.each([
    ["en.wikipedia.org", 1],
    ["www.w3.org", 1],
    ["docs.aws.amazon.com", 1],
    ["aws.amazon.com", 0.8],
    ["docs.any.example", 0.9],
    ["mit.edu", 0.8],
    ["notgithub.com", 0.4],
  ])("%s has %d", (host, score) => {
    expect(authorityOf(host)).toBe(score);
  });

  test("a user's table adds to the built-in one and overrides it", () => {
    const authority = { tier1: { domains: ["Wiki.Corp.example"] }, tier3: { score: 0.1, domains: ["medium.com"] } };
    const hosts = ["wiki.corp.example", "medium.com", "github.com"];
    expect(hosts.map((host) => authorityOf(host, { authority }))).toEqual([1, 0.1, 1]);
  });

  test("the schema takes the built-in table and refuses a wrong score, key or domain", () => {
    expect(AuthorityTable.safeParse(table).success).toBe(true);
    expect(AuthorityTable.safeParse({ tier1: { score: 80, domains: [] } }).success).toBe(false);
    expect(RankingTables.safeParse({ blockList: ["a.example, b.example"] }).success).toBe(false);
  });
});

describe("junk", () => {
  const links = [..."abcdef"].map((name) => `https://${name}.example/x`).join(" ");

  test.each([
    ["off_topic", "C++", hit("junk", "C# records", { snippet: "All about C# and C." })],
    ["off_topic", "向量数据库", hit("junk", "红烧肉的家常做法")],
    [
      "dictionary",
      "张三丰",
      hit("junk", "张（汉语文字）_百度百科", { snippet: "张，汉语一级字，读作zhāng，如张三。" }),
    ],
    ["dictionary", "best laptop", hit("junk", "BEST Definition & Meaning")],
    ["weather", "北京 地铁", hit("junk", "北京天气预报15天")],
    ["keyword_stuffing", "laptop", hit("junk", "cheap laptop best laptop buy laptop laptop deals laptop sale laptop")],
    ["keyword_stuffing", "笔记本", hit("junk", "笔记本_笔记本价格_笔记本推荐_笔记本排行_笔记本报价_笔记本大全")],
    ["link_farm", "laptop", hit("junk", "Laptop", { snippet: links })],
    ["link_farm", "笔记本", hit("junk", "笔记本 娱乐城 百家乐 注册送")],
    ["wrong_language", "Docker volumes", hit("junk", "Как настроить тома Docker на сервере")],
    ["wrong_language", "北京地铁", hit("junk", "Cheap flights and hotels for your holiday")],
  ])("%s for %s is flagged, counted and last", (flag, query, junk) => {
    const { results, counts } = rankLists([query], listsOf({ a: [junk, hit("sound", query)], b: [junk] }));
    expect(names(results)).toEqual(["sound", "junk"]);
    expect(results[1].flags).toContain(flag);
    expect(counts.sunk).toEqual({ [flag]: 1 });
  });

  test.each([
    ["ephemeral meaning", hit("a", "Ephemeral Definition & Meaning")],
    ["ephemeral", hit("a", "Ephemeral Definition & Meaning")],
    ["北京明天下雨吗", hit("a", "北京天气预报")],
    ["React 状态管理", hit("a", "Managing state in React applications")],
    ["闭包", { url: "https://developer.mozilla.org/closures", title: "Closures in JavaScript, explained" }],
    ["東京大学", hit("a", "東京大学の入試についてのお知らせと、これからの予定はこちら")],
    ["k8s", hit("a", "Kubernetes basics")],
    ["healty", hit("a", "Healthy lunches")],
    ["online casino law", hit("a", "Casino, viagra and payday loan advertising law")],
    ["bun", hit("a", "")],
    ["café", hit("a", "Thatâ€™s the café à côté, déjà très animé")],
    ["鎏金 钨", hit("a", "鎏金与钨")],
  ])("a sound hit for %s is left alone", (query, sound) => {
    expect(mergeResults(query, { a: [sound] }).map(({ flags }) => flags)).toEqual([undefined]);
  });

  test("a whole page of unrelated hits is flagged and follows another source's last hit", () => {
    const unrelated = [..."abcde"].map((name) => hit(name, `Gardening tip ${name}`));
    const results = mergeResults("bun", { bad: unrelated, good: [..."vwxyz"].map((name) => hit(name, "Bun")) });
    expect(names(results).join("")).toBe("vwxyzabcde");
    expect(results.slice(5).map(({ flags }) => flags)).toEqual(Array(5).fill(["off_topic"]));
  });

  test("garbled and blocked hits are dropped and counted", () => {
    const bytes = Buffer.from("向量数据库的原理与应用，这是一个中文的页面");
    const garbled = [
      bytes.toString("latin1"),
      new TextDecoder("gb18030").decode(bytes),
      "锟斤拷锟斤拷",
      "\ufffd".repeat(9),
    ];
    const hits = [
      ...garbled.map((title, index) => hit(`g${index}`, title)),
      hit("mine", "bun"),
      { url: "https://newbedev.com/a" },
    ];
    const { results, counts } = rankLists(["bun"], listsOf({ hits }), { blockList: ["mine.example"] });
    expect(results).toEqual([]);
    expect(counts.dropped).toEqual({ garbled: 4, blocked: 2 });
  });
});
