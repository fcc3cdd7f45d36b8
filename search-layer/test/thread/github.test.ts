import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { github } from "../../../shared/test/fakes/github.ts";
import { chatter, longThread } from "../../../shared/test/fakes/github-samples.ts";
import { QUOTA_RESET } from "../../../shared/test/fakes/github-world.ts";
import { html, json, respond } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, run } from "../../../shared/test/harness.ts";
import { githubEndpoint } from "../../../shared/vendors/github.ts";
import { search } from "../../src/index.ts";
import { thread } from "../../src/thread/operation.ts";
import { ThreadOutput } from "../../src/thread/output.ts";
import { CLOSED, issue, MARKDOWN, onGithub, REPO, SHA } from "./setup.ts";

const TOKEN = "ghp_0123456789abcdef";
const ISSUE = `${REPO}/issues/7`;

test("an issue has the Python script's fields, for two requests, through the real command", async () => {
  const comments = [
    { body: "Duplicate of #5", likes: 2 },
    { body: "Still there?", by: null },
  ];
  const { server, user } = await onGithub({ issues: [issue(7, { labels: ["bug"], likes: 3, comments })] });
  const { code, json: output } = await run(["thread", `${ISSUE}?x=1`], user);
  expect(code).toBe(0);
  expect(ThreadOutput.parse(output)).toEqual(output);
  expect(output).toMatchObject({
    url: ISSUE,
    type: "github_issue",
    title: "Thread 7",
    body: "It crashes.",
    state: "open",
    labels: ["bug"],
    metadata: { author: "alice", comment_count: 2, reactions: { "+1": 3 } },
    refs: [{ type: "duplicate", url: `${REPO}/issues/5`, context: "Duplicate of #5" }],
    comments: [{ author: "alice", reactions: { "+1": 2 }, url: `${ISSUE}#issuecomment-700001` }, { author: "ghost" }],
    omitted_comments: 0,
  });
  expect(output).not.toHaveProperty("links");
  expect(server.calls.map(({ headers }) => headers["x-github-api-version"])).toEqual(["2022-11-28", "2022-11-28"]);
});

test("a pull request has its reviews, inline comments and files, by either address", async () => {
  const pull = {
    mergeCommit: SHA,
    reviews: [
      { state: "COMMENTED", body: "" },
      { state: "APPROVED", body: "Good" },
    ],
    inline: [
      { path: "a.ts", line: null, body: "Why?", by: null },
      { path: "a.ts", line: 3, body: "Speed.", replyTo: 1 },
    ],
    files: ["a.ts"],
  };
  const { read } = await onGithub({
    issues: [issue(7, { closedAt: CLOSED, likes: 1, pull, comments: [{ body: "Ready" }] })],
  });
  const { json: output } = await read(ISSUE);
  expect(output).toMatchObject({
    url: `${REPO}/pull/7`,
    type: "github_pr",
    state: "merged",
    metadata: { merge_commit: SHA, reactions: { "+1": 1 } },
    files: [{ filename: "a.ts", additions: 2 }],
    comments: [
      { body: "Ready" },
      { body: "[Review: APPROVED] Good" },
      { author: "[deleted]", path: "a.ts:1" },
      { path: "a.ts:3", reply_to: 3 },
    ],
  });
  expect((await read(`${REPO}/pull/7/files`)).json).toEqual(output);
  expect((await read(`${REPO}/pull/7/files#r700002`)).json.comments[0].body).toBe("Speed.");
});

test("a commit has its message, files, comments and pull request", async () => {
  const commits = [
    { repo: "acme/app", sha: SHA, message: "Mend it\n\nFixes #7", date: CLOSED, comments: [{ body: "Neat trick" }] },
  ];
  const { read } = await onGithub({ issues: [issue(9, { closedAt: CLOSED, pull: { mergeCommit: SHA } })], commits });
  expect((await read(`${REPO}/commit/${SHA.slice(0, 7)}`)).json).toMatchObject({
    type: "github_commit",
    title: "Mend it",
    refs: [
      { type: "fixes", url: ISSUE },
      { type: "pr", state: "merged" },
    ],
    files: [{ filename: "src/pool.ts" }],
    comments: [{ body: "Neat trick" }],
  });
});

test("a discussion's comments and replies are paged apart, and a bare number finds it", async () => {
  const comments = [...chatter(60), { body: "Use the flag.", isAnswer: true, replies: chatter(70) }];
  const discussions = [{ repo: "acme/app", number: 12, title: "How?", body: "Asking", comments }];
  const { read } = await onGithub({ issues: [], discussions, token: TOKEN }, { GITHUB_TOKEN: TOKEN });
  const { json: output } = await read(`${REPO}/discussions/12`, "--max-comments", "1");
  expect(output).toMatchObject({ type: "github_discussion", comments: [{ accepted: true }], omitted_comments: 130 });
  expect((await read(`${REPO}/issues/12`)).json.title).toBe("How?");
});

test("an Enterprise server's own URLs are recognised, and without a token a discussion is read as a page", async () => {
  const page = html(`<title>How?</title><main><p>${"The words of the discussion. ".repeat(20)}</p></main>`);
  const server = await fake({
    ...github({ issues: [issue(7, { body: "See #5" })] }, "/api/v3"),
    "GET /acme/app/discussions/12": page,
  });
  const read = (path) => cli(thread, [`${server.url}/acme/app/${path}`], { GITHUB_API_URL: `${server.url}/api/v3` });
  expect((await read("issues/7")).json.refs[0].url).toBe(`${server.url}/acme/app/issues/5`);
  const { json: output } = await read("discussions/12");
  expect(output).toMatchObject({ type: "github_discussion", incomplete: { kind: "login_required" } });
  expect(output.body).toContain("The words of the discussion");
});

test("an Enterprise token never goes to github.com, nor git's token to a relay", async () => {
  const enterprise = await context({ GITHUB_API_URL: "https://git.example.org/api/v3", GITHUB_TOKEN: TOKEN });
  expect(githubEndpoint(enterprise.config, "github.com")).toEqual({ url: "https://api.github.com", keys: [] });
  expect(githubEndpoint(enterprise.config, "git.example.org").keys).toEqual([TOKEN]);
  const relay = await context({ GITHUB_API_URL: "https://relay.example.org" });
  writeFileSync(join(relay.config.home, ".git-credentials"), `https://me:${TOKEN}@github.com\n`);
  expect(githubEndpoint(relay.config, "github.com")).toEqual({ url: "https://relay.example.org", keys: [] });
});

test("git's saved token is used, and masked when echoed", async () => {
  const echo = { "GET /repos/acme/app/issues/8": respond(({ bearer }) => json({ message: `No, ${bearer}` }, 403)) };
  const { read, user, server } = await onGithub({ issues: [issue(7)], token: TOKEN }, {}, echo);
  writeFileSync(
    join(user.HOME, ".git-credentials"),
    `\ufeffhttps://me:other@gitlab.com\r\nhttps://me:${TOKEN}@github.com\r\n`,
  );
  await read(ISSUE);
  expect(server.calls.map(({ bearer }) => bearer)).toEqual([TOKEN, TOKEN]);
  expect((await read(`${REPO}/issues/8`)).json.error).toBe("GitHub answered HTTP 403: No, ***");
});

test("a refused token is dropped, and the reader is told", async () => {
  const { read } = await onGithub({ issues: [issue(7)] }, { GH_TOKEN: TOKEN });
  expect((await read(ISSUE)).json).toMatchObject({
    title: "Thread 7",
    notes: [expect.stringContaining("refused the token")],
  });
});

test("a second read sends each page's ETag and gives the same answer", async () => {
  const { read, server } = await onGithub(longThread(250));
  const first = await read(ISSUE);
  server.calls.length = 0;
  expect((await read(ISSUE)).stdout).toBe(first.stdout);
  expect(server.calls.map(({ headers }) => Boolean(headers["if-none-match"]))).toEqual([true, true, true, true]);
});

test("comments that GitHub counts and does not list are unread", async () => {
  const head = json({ number: 7, title: "It crashes", state: "open", comments: 40 });
  const { read } = await onGithub(longThread(2), {}, { "GET /repos/acme/app/issues/7": head });
  expect((await read(ISSUE)).json).toMatchObject({ status: "partial", unread_comments: 38 });
});

test("when the quota runs out, the start and the end are returned with the reset time", async () => {
  const { read } = await onGithub({ ...longThread(1000), quota: 3 });
  const { code, json: output } = await read(ISSUE);
  expect(code).toBe(0);
  expect(output).toMatchObject({ unread_comments: 800, incomplete: { kind: "quota" } });
  expect(output.error).toContain(QUOTA_RESET);
  expect(JSON.stringify(output.comments)).toContain("--max-sockets 1");
  const again = await read(ISSUE);
  expect([again.code, again.json.failure.kind]).toEqual([1, "quota"]);
});

test("a failing timeline costs the events, not the comments", async () => {
  const broken = { "GET /repos/acme/app/issues/7/timeline": html("<h1>Unicorn</h1>") };
  const { read } = await onGithub({ issues: [issue(7, { comments: [{ body: "Kept", by: null }] })] }, {}, broken);
  expect((await read(ISSUE)).json).toMatchObject({
    comments: [{ author: "[deleted]" }],
    incomplete: { kind: "bad_reply" },
  });
});

test("a list that is too heavy for GitHub is asked for in smaller pages", async () => {
  const issues = [issue(7, { comments: chatter(40) })];
  const [usual] = [github({ issues })["GET /repos*"]].flat();
  const timeline = respond(({ query }) => (query.get("per_page") === "100" ? json({}, 502) : usual));
  const { read, server } = await onGithub({ issues }, {}, { "GET /repos/acme/app/issues/7/timeline": timeline });
  expect((await read(ISSUE)).json).not.toHaveProperty("incomplete");
  expect(server.calls.map(({ query }) => query.get("per_page"))).toContain("30");
});

test("a transferred issue is followed, and its bare numbers belong to the new repository", async () => {
  const { read } = await onGithub({
    issues: [issue(3, { repo: "acme/core", body: "Like #2" })],
    moved: { "acme/app#7": "acme/core#3" },
  });
  expect((await read(ISSUE)).json).toMatchObject({
    url: "https://github.com/acme/core/issues/3",
    refs: [{ url: "https://github.com/acme/core/issues/2" }],
  });
});

test("a missing issue is a failure in the Python script's shape", async () => {
  const { code, json: output } = await (await onGithub({ issues: [] })).read(ISSUE);
  expect(code).toBe(1);
  expect(output).toMatchObject({
    url: ISSUE,
    comments: [],
    refs: [],
    failure: { kind: "gone" },
    error: expect.any(String),
  });
});

test("--extract-refs-only wins over --format", async () => {
  const { read } = await onGithub({
    issues: [issue(7, { body: "https://example.org/a.b", mentionedBy: ["acme/app#9"] }), issue(9, { pull: {} })],
  });
  const { json: output } = await read(ISSUE, "--extract-refs-only", ...MARKDOWN);
  expect(Object.keys(output)).toEqual(["url", "type", "refs", "ref_count"]);
  expect(output.refs).toMatchObject([{ type: "cross_ref_pr" }, { type: "url", url: "https://example.org/a.b" }]);
});

test.each([
  [[]],
  [["ftp://example.org/a"]],
  [[ISSUE, "--cursor", "0.0.0"]],
  [[ISSUE, "--follow", "--extract-refs-only"]],
])("%j is a usage error", async (args) => {
  expect((await cli(thread, args)).code).toBe(2);
});

test("search --extract-refs-urls names the threads with no references on one line", async () => {
  const { user } = await onGithub({ issues: [issue(5), issue(6), issue(7, { body: "Duplicate of #5" })] });
  const urls = [5, 6, 7].map((number) => `${REPO}/issues/${number}`);
  const { stdout } = await cli(search, ["--extract-refs-urls", ...urls, ...MARKDOWN], user);
  expect(stdout).toContain(`## References in ${urls[2]} (1)\n- [duplicate] ${urls[0]}`);
  expect(stdout).toContain(`No references in: ${urls[0]} ${urls[1]}`);
});
