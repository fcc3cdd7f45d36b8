import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor } from "../../../bundle/doctor/operation.ts";
import { tavilyExtract } from "../../../shared/test/fakes/readers.ts";
import { arcticShift, arcticTimeout } from "../../../shared/test/fakes/reddit.ts";
import { v2ex } from "../../../shared/test/fakes/v2ex.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { search, thread } from "../../src/index.ts";
import { CLOSED, issue, MARKDOWN, onGithub, REPO, SHA } from "./setup.ts";

const TOKEN = "ghp_0123456789abcdef";

test("Arctic Shift's 422 is asked again", async () => {
  const routes = arcticShift({ id: "abc", title: "Why?", selftext: "", comments: [{ id: "k", body: "Because." }] });
  const flaky = Object.entries(routes).map(([route, answer]) => [route, [arcticTimeout, answer]]);
  const { url } = await fake(Object.fromEntries(flaky));
  const { json } = await cli(thread, ["https://redd.it/abc"], { ARCTIC_SHIFT_API_URL: url });
  expect([json.incomplete, json.comments[0].body]).toEqual([undefined, "Because."]);
});

test("an old pull request's commit is that of its merged event", async () => {
  const { read } = await onGithub({
    issues: [issue(9, { closedAt: CLOSED, pull: { mergeCommit: SHA, old: true } })],
    releases: [{ repo: "acme/app", tag: "v1.0", publishedAt: "2026-04-01T00:00:00Z", contains: [SHA] }],
  });
  expect((await read(`${REPO}/pull/9`, "--follow")).json.resolution).toMatchObject({ commit: SHA, release: "v1.0" });
});

test("GraphQL's spent quota is named, though it comes with a 200", async () => {
  const { read } = await onGithub({ issues: [], token: TOKEN, quota: 0 }, { GITHUB_TOKEN: TOKEN });
  expect((await read(`${REPO}/discussions/3`)).json.failure.kind).toBe("quota");
});

test("replies that V2EX counts and does not serve are unread", async () => {
  const topic = { id: 1, title: "为什么", content: "", replies: [{ by: "bob", content: "重启" }], withheld: 4 };
  const { url } = await fake(v2ex(topic));
  expect((await cli(thread, ["https://v2ex.com/t/1"], { V2EX_API_URL: url })).json.unread_comments).toBe(4);
});

test("--extract-refs pays no hosted reader, while thread may", async () => {
  const page = "https://news.example.org/ferry";
  const markdown = "The ferry leaves at noon, as [the timetable](https://example.org/times) says. ".repeat(9);
  const tavily = await fake({ "POST /extract": tavilyExtract({ pages: { [page]: { markdown } } }) });
  const env = { TAVILY_API_URL: tavily.url, TAVILY_API_KEY: "tvly-test-key" };
  expect((await cli(search, ["--extract-refs-urls", page], env)).json.refs[0].failure.kind).toBe("offline");
  expect(tavily.calls).toEqual([]);
  expect((await cli(thread, [page], env)).json.refs).toHaveLength(1);
});

test("git's token is named in the output and by doctor, and can be turned off", async () => {
  const { read, user, server } = await onGithub({ issues: [issue(7)], token: TOKEN });
  writeFileSync(join(user.HOME, ".git-credentials"), `https://me:${TOKEN}@github.com\n`);
  expect((await read(`${REPO}/issues/7`, ...MARKDOWN)).stdout).toContain("~/.git-credentials");
  expect((await read(`${REPO}/issues/7`, "--follow", ...MARKDOWN)).stdout).toContain("~/.git-credentials");
  expect((await cli(doctor, MARKDOWN, user)).stdout).toContain("~/.git-credentials");
  server.calls.length = 0;
  const { stdout } = await cli(thread, [`${REPO}/issues/7`], { ...user, SEARCH_SKILLS_GIT_CREDENTIALS: "off" });
  expect(stdout).not.toContain("git-credentials");
  expect(server.calls.map(({ bearer }) => bearer)).toEqual([undefined, undefined]);
});
