import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { arcticShift, REDDIT_APP, redditOauth } from "../../../shared/test/fakes/reddit.ts";
import { json, respond } from "../../../shared/test/fakes/server.ts";
import { seReply, stackexchangeQuestion } from "../../../shared/test/fakes/stackexchange.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { thread } from "../../src/thread/operation.ts";
import { refKey } from "../../src/thread/refs/collect.ts";

function recorded(name) {
  const bytes = readFileSync(join(INSTALL_ROOT, "../shared/recorded", name));
  return JSON.parse(String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes));
}
const replay = (name) => json(recorded(`${name}.json`));
const count = (items, passes) => items.filter(passes).length;

async function read(service, routes, address, env = {}) {
  const { url } = await fake(routes);
  const everywhere = { [`${service}_API_URL`]: url, HACKERNEWS_FIREBASE_API_URL: url, ...env };
  return (await cli(thread, [address.replace("FAKE", url), "--max-comments", "5000"], everywhere)).json;
}

const API = "GET /repos/sigmavirus24/github3.py";
const WEB = "https://github.com/sigmavirus24/github3.py";

test("GitHub issue 187", async () => {
  const routes = {
    [`${API}/issues/187`]: replay("github-issue-187"),
    [`${API}/issues/187/comments`]: replay("github-issue-187-comments"),
  };
  const output = await read("GITHUB", routes, `${WEB}/issues/187`);
  expect(output).toMatchObject({
    title: "Document two factor auth",
    state: "closed",
    type: "github_issue",
    metadata: { reactions: {} },
  });
  expect(output.comments.map(({ author }) => author)).toEqual(["esacteksab", "sigmavirus24", "esacteksab"]);
  expect(output.refs[0].url).toMatch(/^https:\/\/twitter\.com\/./);
  expect(count(output.refs, ({ source }) => source !== "opening")).toBe(0);
});

test("GitHub pull request 235, with the empty reviews of 671 and the events of 218", async () => {
  const routes = {
    [`${API}/pulls/235`]: replay("github-pr-235"),
    [`${API}/issues/235/timeline`]: replay("github-issue-218-events"),
    [`${API}/issues/235/comments`]: replay("github-pr-235-issue-comments"),
    [`${API}/pulls/235/comments`]: replay("github-pr-235-review-comments"),
    [`${API}/pulls/235/files`]: replay("github-pr-235-files"),
    [`${API}/pulls/235/reviews`]: replay("github-pr-671-reviews"),
  };
  const output = await read("GITHUB", routes, `${WEB}/pull/235`);
  expect(output.state).toBe("merged");
  expect(output.metadata).toMatchObject({
    // That of the `merged` event, which here is 218's.
    merge_commit: expect.stringMatching(/^e8834cc/),
    commits: 2,
    additions: 18,
    deletions: 0,
  });
  expect(output.comments.map(({ kind }) => kind)).toEqual([undefined, "inline", "inline", "inline"]);
  expect(output.comments[0].author).toBe("sigmavirus24");
  expect(count(output.comments, ({ path }) => path?.endsWith(":18"))).toBeGreaterThan(0);
  expect(output.files.map(({ additions }) => additions)).toEqual([2, 16]);
  expect(output.refs.filter(({ url }) => url.includes("/commit/e8834cc"))).toMatchObject([{ type: "commit" }]);
});

test("a timeline of eleven kinds of event", async () => {
  const routes = {
    [`${API}/issues/187`]: replay("github-issue-187"),
    [`${API}/issues/187/timeline`]: replay("github-timeline-mixed"),
  };
  const { comments, refs } = await read("GITHUB", routes, `${WEB}/issues/187`);
  expect(comments).toHaveLength(6);
  for (const sha of ["2227725", "1fedd65"]) expect(count(refs, ({ url }) => url.includes(`/commit/${sha}`))).toBe(1);
  expect(count(refs, ({ source }) => source === "site")).toBe(0);
});

test("Reddit thread 3hahrw, with every stub opened", async () => {
  const expansions: Record<string, any> = recorded("reddit-thread-3hahrw-expansions.json.gz");
  const routes = redditOauth({
    "GET /comments/3hahrw": () => json(recorded("reddit-thread-3hahrw.json.gz")),
    "GET /comments/3hahrw/_/*": ({ path }) => json(expansions[`continue:${path.split("/").at(-1)}`]),
    "GET /api/morechildren": ({ query }) => {
      const asked = query.get("children").split(",");
      const entries = Object.entries(expansions).filter(
        ([key]) => key.startsWith("more") && key.split(/[:,]/).some((id) => asked.includes(id)),
      );
      return json({ json: { errors: [], data: { things: entries.flatMap(([, body]) => body.json.data.things) } } });
    },
  });
  const output = await read("REDDIT", routes, "https://redd.it/3hahrw", REDDIT_APP);
  expect(output).toMatchObject({ title: "Ba Dum Tsss", metadata: { subreddit: "funny", comment_count: 543 } });
  expect([output.comments.length, output.comments_tree.length, output.unread_comments]).toEqual([541, 144, undefined]);
  expect(Math.max(...output.comments.map(({ depth }) => depth))).toBe(11);
  expect(output.comments[0].url).toContain("cu5pebp");
});

test("Reddit thread 3hahrw, when no stub can be opened", async () => {
  const routes = redditOauth({ "GET /comments/3hahrw": () => json(recorded("reddit-thread-3hahrw.json.gz")) });
  const {
    comments,
    comments_tree: roots,
    unread_comments: unread,
  } = await read("REDDIT", routes, "https://redd.it/3hahrw", REDDIT_APP);
  expect([comments.length, roots.length, Math.max(...comments.map(({ depth }) => depth))]).toEqual([476, 137, 9]);
  expect([
    count(comments, ({ author }) => author === "[deleted]"),
    count(comments, ({ body }) => body === "[deleted]"),
  ]).toEqual([16, 6]);
  expect(unread).toBeGreaterThanOrEqual(30);
});

test("the permalink of a deleted Reddit comment", async () => {
  const routes = redditOauth({ "GET /comments/52o2fl": () => replay("reddit-deleted-comment-permalink") });
  const output = await read("REDDIT", routes, "https://www.reddit.com/comments/52o2fl/_/d7ltvl0", REDDIT_APP);
  expect(output).toMatchObject({
    url: expect.stringContaining("52o2fl"),
    comments: [],
    notes: [expect.stringContaining("linked comment")],
  });
});

test("a phrase that one of 1,079 comments only quotes is the first match", async () => {
  const children = recorded("hn-48849066-comment-texts.json.gz");
  const { url } = await fake({
    "GET /items/48849066": json({ id: 48849066, type: "story", title: "A story", children }),
  });
  const args = ["https://news.ycombinator.com/item?id=48849066", "--query", "priced per 1M tokens", "--budget", "4000"];
  const { comments } = (await cli(thread, args, { HACKERNEWS_API_URL: url, HACKERNEWS_FIREBASE_API_URL: url })).json;
  expect(comments.find(({ match_rank }) => match_rank === 1).body).toContain("priced per 1M tokens");
});

test("1,079 Hacker News comments", async () => {
  const children = recorded("hn-48849066-comment-texts.json.gz");
  const routes = { "GET /items/48849066": json({ id: 48849066, type: "story", title: "A story", children }) };
  const { comments, refs } = await read("HACKERNEWS", routes, "https://news.ycombinator.com/item?id=48849066");
  expect([comments.length, new Set(comments.map(({ author }) => author)).size]).toEqual([1079, 665]);
  expect(count(comments, ({ body }) => /^```$/m.test(body))).toBe(5);
  expect(count(comments, ({ body }) => /&#x2[7F];|&quot;|<p>|<a href/.test(body))).toBe(0);
  const hrefs = children.flatMap(({ text }) => [...text.matchAll(/href="([^"]*)"/g)].map(([, href]) => href));
  const links = new Set<string>(
    hrefs.map((href) => href.replaceAll("&#x2F;", "/").replaceAll("&amp;", "&").replaceAll("&#x27;", "'")),
  );
  expect(links.size).toBe(80);
  const text = comments.map(({ body }) => body).join("\n");
  expect([...links].filter((link) => !text.includes(link))).toEqual([]);
  expect(refs.filter(({ url }) => url.endsWith("..."))).toEqual([]);
  expect(new Set(refs.map(({ url }) => refKey(url)))).toEqual(new Set([...links].map(refKey)));
});

test("V2EX topic 560297", async () => {
  const routes = {
    "GET /api/v2/topics/560297": replay("v2ex-v2-560297-topic"),
    "GET /api/v2/topics/560297/replies": respond(({ query }) => replay(`v2ex-v2-560297-replies-p${query.get("p")}`)),
  };
  const { metadata, comments, refs } = await read("V2EX", routes, "https://www.v2ex.com/t/560297", {
    V2EX_TOKEN: "a-token",
  });
  expect(metadata).toMatchObject({ author: "AaronLiu00", reply_count: 42 });
  expect([
    comments.length,
    count(comments, ({ role }) => role === "author"),
    count(comments, ({ reply_to }) => reply_to),
  ]).toEqual([42, 6, 7]);
  const floors = comments
    .filter(({ body }) => refs.some(({ url }) => body.includes(url)))
    .map(({ position }) => position);
  expect(floors).toEqual([22, 31, 39]);
});

test("Discourse topic 57", async () => {
  const { comments } = await read("V2EX", { "GET /t/57.json": replay("discourse-topic-57") }, "FAKE/t/57");
  expect(comments.map(({ url }) => url.split("/").at(-1))).toEqual(["2", "3", "14"]);
});

test("Stack Exchange's bodiless answer and its error", async () => {
  const routes = stackexchangeQuestion({ id: 1, title: "Why?", body: "", answers: [{ id: 2, body: "" }] });
  const answers = {
    ...routes,
    "GET /questions/1/answers": seReply(recorded("stackexchange-answers-default-filter.json")),
  };
  const { comments } = await read("STACKEXCHANGE", answers, "https://stackoverflow.com/q/1");
  expect(comments.map(({ kind, body, accepted }) => [kind, body, accepted])).toEqual([["answer", "", undefined]]);
  const { failure } = await read(
    "STACKEXCHANGE",
    { "*": seReply(recorded("stackexchange-error.json"), 400) },
    "https://stackoverflow.com/q/1",
  );
  expect(failure).toMatchObject({ kind: "bad_request", message: expect.stringContaining("no_method") });
});

const PYGITHUB = ["GET /repos/PyGithub/PyGithub", "https://github.com/PyGithub/PyGithub"];

test("PyGithub's issue 28", async () => {
  const [api, web] = PYGITHUB;
  const routes = {
    [`${api}/issues/28`]: replay("services/github-issue-28"),
    [`${api}/issues/28/timeline`]: replay("services/github-issue-28-timeline"),
  };
  const { state, comments, refs } = await read("GITHUB", routes, `${web}/issues/28`);
  expect([state, comments.length]).toEqual(["closed", 3]);
  expect(refs).toContainEqual(expect.objectContaining({ type: "cross_ref_pr", url: `${web}/pull/857` }));
});

test("PyGithub's pull request 31 was merged as the commit of its timeline", async () => {
  const [api, web] = PYGITHUB;
  const routes = {
    [`${api}/pulls/31`]: replay("services/github-pull-31"),
    [`${api}/issues/31/timeline`]: replay("services/github-pull-31-timeline"),
    [`${api}/pulls/31/comments`]: replay("services/github-pull-31-review-comments"),
  };
  const { metadata, comments } = await read("GITHUB", routes, `${web}/pull/31`);
  expect(metadata.merge_commit).toMatch(/^688208b/);
  expect(count(comments, ({ kind }) => kind === "inline")).toBe(2);
});

test("GraphQL's rate limit", async () => {
  const routes = { "POST /graphql": replay("services/github-graphql-rate-limit") };
  const { failure } = await read("GITHUB", routes, `${WEB}/discussions/1`, { GITHUB_TOKEN: "a-token" });
  expect(failure.kind).toBe("quota");
});

test("Arctic Shift's timeout passes on a retry", async () => {
  const routes = arcticShift({ id: "abc", title: "Why?", selftext: "", comments: [] });
  const timeout = json(recorded("services/arctic-shift-422.json"), 422);
  const flaky = { ...routes, "GET /api/posts/ids": [timeout, routes["GET /api/posts/ids"]] };
  expect((await read("ARCTIC_SHIFT", flaky, "https://redd.it/abc")).title).toBe("Why?");
});

test("Discourse's own sample topic", async () => {
  const { metadata } = await read("V2EX", { "GET /t/57.json": replay("services/discourse-topic") }, "FAKE/t/57");
  expect(metadata).toMatchObject({ author: "samsaffron", comment_count: 3 });
});
