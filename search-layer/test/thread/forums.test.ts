import { describe, expect, test } from "vitest";
import { threadAt } from "../../../content-extract/src/index.ts";
import { ownersOf, READERS } from "../../../content-extract/src/reading/readers/registry.ts";
import { discourse } from "../../../shared/test/fakes/discourse.ts";
import { algoliaItems, firebaseItems } from "../../../shared/test/fakes/hackernews.ts";
import { arcticShift, REDDIT_APP, reddit, redditBlock } from "../../../shared/test/fakes/reddit.ts";
import { html, json, redirect, status } from "../../../shared/test/fakes/server.ts";
import { seError, seReply, stackexchangeQuestion } from "../../../shared/test/fakes/stackexchange.ts";
import { v2ex } from "../../../shared/test/fakes/v2ex.ts";
import { cli, context, fake } from "../../../shared/test/harness.ts";
import { stackexchangeApi } from "../../../shared/vendors/stackexchange.ts";
import { thread } from "../../src/thread/operation.ts";

const bodies = (output) => output.comments.map(({ body }) => body);
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const ALL = ["--max-comments", "1000"];

/** Runs `thread` with every forum's API at one fake. */
async function read(routes, args, env = {}) {
  const { url } = await fake(routes);
  const services = ["HACKERNEWS", "HACKERNEWS_FIREBASE", "V2EX", "REDDIT", "ARCTIC_SHIFT", "STACKEXCHANGE"];
  const urls = Object.fromEntries(services.map((name) => [`${name}_API_URL`, url]));
  return cli(
    thread,
    args.map((arg) => arg.replace("FAKE", url)),
    { ...urls, ...env },
  );
}

describe("the registry", () => {
  test("each example has exactly one owner", async () => {
    const { config } = await context();
    for (const { reader } of await Promise.all(READERS.map(({ load }) => load()))) {
      for (const url of reader.examples) {
        expect((await ownersOf(new URL(url), config)).map((owner) => owner.reader.id)).toEqual([reader.id]);
      }
    }
  });

  test.each([
    "https://notreddit.com/r/a/comments/abc/x",
    "https://github.com.example.org/a/b/issues/1",
    "https://github.com/acme/app/blob/main/README.md",
    "https://stackoverflow.com/questions/tagged/node.js",
    "https://i.redd.it/abc.png",
  ])("%s is no thread", async (url) => {
    expect(await threadAt(url, (await context()).config)).toBeUndefined();
  });

  test("a site that is turned off is not asked", async () => {
    const { code, json: output } = await read({}, ["https://v2ex.com/t/1"], { V2EX_ENABLED: "false" });
    expect([code, output.error]).toEqual([2, "V2EX is turned off"]);
  });
});

describe("Hacker News", () => {
  const link =
    '<a href="https:&#x2F;&#x2F;example.org&#x2F;long" rel="nofollow">https:&#x2F;&#x2F;example.org&#x2F;l...</a>';
  const story = {
    id: 1,
    by: "alice",
    title: "Show HN: A thing",
    url: "https://example.org/thing",
    replies: [
      { id: 5, by: "bob", text: `A &lt;div&gt;.<p>${link}` },
      { id: 2, replies: [{ id: 3, by: "alice", text: "Under a deleted one" }] },
      { id: 4, by: "spam", text: "Buy", dead: true },
    ],
  };
  const URL = "https://news.ycombinator.com/item?id=";
  const EXPECTED = ["A <div>.\n\nhttps://example.org/long", "Under a deleted one"];

  test("is in the site's order, with whole links and the replies of a deleted comment", async () => {
    const { json: output } = await read({ ...algoliaItems(story), ...firebaseItems(story) }, [`${URL}1`]);
    expect(bodies(output)).toEqual(EXPECTED);
    expect(output).toMatchObject({ type: "hn_item", body: story.url, metadata: { score: 120, comment_count: 4 } });
    expect(output.refs.map(({ url }) => url)).toEqual([story.url, "https://example.org/long"]);
    expect(output.comments_tree).toHaveLength(2);
  });

  const remark = (n, replies?) => ({ id: 100 + n, by: "bob", text: `Remark ${n}`, replies });
  const withReplies = (replies) => ({ ...story, replies });

  test.each([
    ["branches", times(40, remark)],
    [
      "replies in an old branch",
      [
        remark(
          0,
          times(38, (n) => remark(n + 2)),
        ),
        remark(1),
      ],
    ],
  ])("new %s that the index lacks come from the site's own API", async (_, replies) => {
    const routes = { ...algoliaItems(withReplies(times(2, remark))), ...firebaseItems(withReplies(replies)) };
    const { json: output } = await read(routes, [`${URL}1`, ...ALL]);
    expect([output.comments.length, output.unread_comments, output.status]).toEqual([40, undefined, undefined]);
  });

  test.each([
    [2, 38, "partial"],
    [38, undefined, undefined],
  ])("with %i of 40 indexed and no way to the rest, %s are unread", async (indexed, unread, outcome) => {
    const site = firebaseItems(withReplies(times(40, remark)))["GET /item/*"];
    const routes = {
      ...algoliaItems(withReplies(times(indexed, remark))),
      "GET /item/1.json": site,
      "GET /item/*": status(403),
    };
    const { json: output } = await read(routes, [`${URL}1`, ...ALL]);
    expect([output.unread_comments, output.status]).toEqual([unread, outcome]);
  });

  test.each([true, false])("comments that neither API has yet are unread (indexed: %s)", async (isIndexed) => {
    const early = withReplies(times(2, remark));
    const routes = {
      ...(isIndexed && algoliaItems(early)),
      "GET /item/1.json": firebaseItems(withReplies(times(40, remark)))["GET /item/*"],
      ...firebaseItems(early),
    };
    expect((await read(routes, [`${URL}1`])).json).toMatchObject({ status: "partial", unread_comments: 38 });
  });

  test("falls back on Firebase, and says so", async () => {
    const { json: output } = await read(firebaseItems(story), [`${URL}1`]);
    expect([bodies(output), output.notes]).toEqual([EXPECTED, [expect.stringContaining("Firebase")]]);
    expect((await read(firebaseItems(story), [`${URL}99`])).json.failure.kind).toBe("gone");
  });

  test.each([algoliaItems, firebaseItems])("a comment's link gives its story, with that comment first", async (api) => {
    const { json: output } = await read(api(story), [`${URL}3`]);
    expect([output.title, output.comments[0].body]).toEqual([story.title, "Under a deleted one"]);
  });
});

describe("V2EX", () => {
  const replies = [
    ...times(39, (n) => ({ by: `u${n % 3}`, content: `第 ${n + 1} 楼` })),
    { by: "z", content: "@u1 #2 见https://example.org/a，有用" },
  ];
  const topic = { id: 12, title: "一个问题", content: "一\r\n二", supplements: ["已解决"], replies };
  const URL = "https://www.v2ex.com/t/12#reply40";

  test.each([15, undefined])("v1 gives every floor when its page size is %s", async (v1PageSize) => {
    const { json: output } = await read(v2ex(topic, { v1PageSize }), [URL]);
    expect(output).toMatchObject({
      body: "一\n二",
      metadata: { reply_count: 40, node: "问与答" },
      refs: [{ url: "https://example.org/a" }],
    });
    expect(output.comments.at(-1)).toMatchObject({ position: 40, reply_to: 2, date: expect.any(Number) });
  });

  test("v2 adds the appended notes, and a refused token falls back on v1", async () => {
    const routes = v2ex(topic, { token: "good-token" });
    const { json: output } = await read(routes, [URL], { V2EX_TOKEN: "good-token" });
    expect([output.body, output.comments.length]).toEqual([expect.stringContaining("已解决"), 40]);
    expect((await read(routes, [URL], { V2EX_TOKEN: "old-token" })).json.notes[0]).toContain("Invalid token");
  });

  test("a wall or a missing topic is a failure, never an empty topic", async () => {
    expect((await read({ "*": html("<h1>Sign in</h1>") }, [URL])).json.failure.kind).toBe("bad_reply");
    expect((await read(v2ex(topic), ["https://v2ex.com/t/13"])).json.failure.kind).toBe("gone");
  });
});

describe("Reddit", () => {
  const nested = { id: "top", body: "Parent", replies: [{ id: "kid", body: "Child", author: "[deleted]" }] };
  const post = {
    id: "1abc23",
    title: "A question",
    selftext: "Text",
    comments: [nested, ...times(150, (n) => ({ id: `k${n}`, body: `Reply ${n}` }))],
  };
  const URL = "https://old.reddit.com/r/node/comments/1abc23/a_question/";

  test("OAuth opens the stubs", async () => {
    const { json: output } = await read(reddit(post, 10), [URL, ...ALL], REDDIT_APP);
    expect([output.comments.length, output.metadata.route]).toEqual([152, "oauth"]);
    expect(output.comments_tree[0].replies).toMatchObject([{ body: "Child", depth: 1, score: 1 }]);
  });

  test.each([redditBlock, html("<title>Log in</title>")])(
    "a block leads to the archive, which is named",
    async (wall) => {
      const routes = { ...reddit(post), ...arcticShift(post), "GET /comments/1abc23": wall };
      const { stdout } = await read(routes, [`${URL}kid/`, "--format", "markdown"], REDDIT_APP);
      expect(stdout).toMatch(/Arctic Shift archive[\s\S]*block or login page[\s\S]*## Linked comment\n.*\n> Child/);
    },
  );

  test("the archive's scores for a new post are unknown", async () => {
    const { json: output } = await read(arcticShift({ ...post, created: Date.now() / 1000 }), [
      "https://redd.it/1abc23",
      ...ALL,
    ]);
    expect([output.metadata.score, output.comments[0].score, output.comments.length]).toEqual([null, undefined, 152]);
  });

  test("the archive is asked again after a query that timed out", async () => {
    const routes = arcticShift(post);
    const tree = [json({ data: null, error: "Query timed out" }, 422), routes["GET /api/comments/tree"]];
    const { json: output } = await read({ ...routes, "GET /api/comments/tree": tree }, [URL, ...ALL]);
    expect([output.comments.length, output.incomplete]).toEqual([152, undefined]);
  });

  test("with no route left, it is blocked", async () => {
    const { code, json: output } = await read({ "*": redditBlock }, [URL]);
    expect([code, output.failure.kind, output.body]).toEqual([1, "blocked", ""]);
  });

  test("a share link is resolved, or the full link is asked for", async () => {
    const share = (answer) =>
      read({ ...arcticShift(post), "GET /r/node/s/Ab12": answer }, ["https://www.reddit.com/r/node/s/Ab12"]);
    expect((await share(redirect(`${URL}?share_id=1`, 301))).json.title).toBe("A question");
    expect((await share(redditBlock)).json.failure.hint).toContain("full link");
  });
});

describe("Stack Exchange", () => {
  const answers = [
    ...times(110, (n) => ({ id: 100 + n, body: `<p>Try ${n}</p>`, score: 200 - n })),
    { id: 5, body: "<pre><code>let x = 1;\n</code></pre>", comments: ["Outdated since v20"] },
  ];
  const routes = stackexchangeQuestion({
    id: 1,
    title: "Why is &quot;x&quot; undefined?",
    body: "<p>Text</p>",
    comments: ["Which version?"],
    answers,
    accepted: 5,
  });

  test("answers come with their comments, and the accepted one is kept whatever its score", async () => {
    const { json: output } = await read(routes, ["https://stackoverflow.com/q/1/99", ...ALL]);
    expect(output).toMatchObject({ title: 'Why is "x" undefined?', metadata: { author: "René", license: "CC BY-SA" } });
    expect([output.comments.length, ...bodies(output).slice(-2)]).toEqual([
      113,
      "```\nlet x = 1;\n```",
      "Outdated since v20",
    ]);
    const few = await read(routes, ["https://stackoverflow.com/a/150", "--max-comments", "3"]);
    expect(few.json.comments.map(({ url }) => url.split("/").at(-1))).toEqual(["150", "100", "5"]);
  });

  test("a throttle is not slept through", async () => {
    const throttle = seError(
      502,
      "throttle_violation",
      "too many requests from this IP, more requests available in 46472 seconds",
    );
    const { json: output } = await read({ ...routes, "GET /answers/*": throttle }, ["https://stackoverflow.com/q/1"]);
    expect(output.incomplete).toMatchObject({ kind: "quota", hint: expect.stringContaining("13 h") });
  });

  test("a backoff holds back that method alone", async () => {
    const server = await fake({ "*": seReply({ items: [], backoff: 600 }) });
    const client = stackexchangeApi(await context({ STACKEXCHANGE_API_URL: server.url }));
    await client.send({ path: "/questions/1" });
    await client.send({ path: "/questions/1/answers" });
    await expect(client.send({ path: "/questions/2" })).rejects.toMatchObject({ kind: "rate_limited" });
    expect(server.calls).toHaveLength(2);
  });
});

describe("Discourse and other pages", () => {
  const posts = [
    ...times(45, (n) => ({ cooked: `<p>Post ${n + 1}</p>` })),
    {
      cooked: '<aside class="quote"><blockquote>Post 2</blockquote></aside><p>See <a href="/t/other/9">this</a></p>',
      accepted_answer: true,
      staff: true,
    },
    { cooked: "", post_type: 3 },
  ];
  const topic = { id: 4321, title: "Build fails", posts };
  const article = `<title>Notes</title><article><p>${"Some words of an article. ".repeat(600)}</p><p>The bug is tracked in <a href="https://github.com/acme/app/issues/7">this issue</a>, sadly.</p></article>`;

  test.each([true, false])("a topic in a subfolder is read whole, with stream: %s", async (stream) => {
    const { json: output } = await read(discourse(topic, { prefix: "/forum", stream }), [
      "FAKE/forum/t/build-fails/4321/46",
    ]);
    expect(output).toMatchObject({ type: "discourse_topic", body: "Post 1", labels: ["build", "linux"] });
    expect(output.comments).toHaveLength(45);
    expect(output.comments[0]).toMatchObject({
      accepted: true,
      role: "maintainer",
      body: expect.stringMatching(/^> Post 2/),
    });
    expect(output.refs[0].url).toMatch(/^http:.*\/t\/other\/9$/);
  });

  test("posts that could not be fetched are counted", async () => {
    const { json: output } = await read(
      { ...discourse(topic), "GET /t/4321/posts.json": status(429, { "retry-after": "600" }) },
      ["FAKE/t/4321"],
    );
    expect(output).toMatchObject({ unread_comments: 27, incomplete: { kind: "rate_limited" } });
  });

  test("a web page that is one of several is partial", async () => {
    const paged = article.replace("</article>", '</article><a rel="next" href="/notes?page=2">Next</a>');
    expect((await read({ "GET /notes": html(paged) }, ["FAKE/notes"])).json.status).toBe("partial");
  });

  test.each(["/notes", "/t/notes/5"])("%s is read as a page, with its links and their context", async (path) => {
    const { json: output } = await read({ [`GET ${path}`]: html(article), "GET /t/5.json": json({}) }, [`FAKE${path}`]);
    expect(output).toMatchObject({
      type: "web_page",
      state: null,
      links: [{ anchor: "this issue", context: "The bug is tracked in this issue, sadly." }],
      refs: [{ url: "https://github.com/acme/app/issues/7" }],
      next: expect.any(Array),
    });
    expect(output.body.length).toBeLessThanOrEqual(10_000);
    expect(output).not.toHaveProperty("error");
  });

  test("a missing topic is gone", async () => {
    expect((await read({ "*": status(404) }, ["FAKE/t/x/5"])).json.failure.kind).toBe("gone");
  });
});
