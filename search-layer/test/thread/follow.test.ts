import { expect, test } from "vitest";
import { CHAIN, fixChain } from "../../../shared/test/fakes/github-samples.ts";
import { algoliaItems, firebaseItems } from "../../../shared/test/fakes/hackernews.ts";
import { json, status } from "../../../shared/test/fakes/server.ts";
import { fake } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { CLOSED, issue, MARKDOWN, onGithub, REPO, SHA } from "./setup.ts";

const TOKEN = "ghp_0123456789abcdef";
const ISSUE = `${REPO}/issues/7`;
const FIXED = { status: "fixed", url: CHAIN.fix, commit: CHAIN.commit, release: CHAIN.release };
const merged = (fields = {}) => issue(9, { body: "Fixes #7", closedAt: CLOSED, pull: { mergeCommit: SHA }, ...fields });
const mentioned = (fields = {}) => issue(7, { mentionedBy: ["acme/app#9", "eve/fork#9"], ...fields });
const closed = (fields = {}) => mentioned({ closedAt: CLOSED, ...fields });
const says = (body, maintainer = false) => ({ comments: [{ body, maintainer, by: "bo" }] });
const follow = async (world, ...args) => (await (await onGithub(world)).read(ISSUE, "--follow", ...args)).json;

test("one call names the fix and its release across five threads, cheaply", async () => {
  const { read, server } = await onGithub(fixChain());
  const { stdout } = await read(CHAIN.start, "--follow", ...MARKDOWN);
  expect(stdout).toMatch(
    new RegExp(
      `^# Resolution: fixed \\(inferred\\)\nFix: ${CHAIN.fix}\nCommit: ${CHAIN.commit}\nFirst release: v2.4.1 `,
    ),
  );
  expect(stdout).toContain("### Comment 125 — @maya");
  expect(weigh(stdout)).toBeLessThanOrEqual(12_000);
  expect(server.calls.length).toBeLessThanOrEqual(25);
  expect(new Set(server.calls.map(({ path, query }) => `${path}?${query}`)).size).toBe(server.calls.length);
});

test("with a token, GitHub states the fix", async () => {
  const { read } = await onGithub({ ...fixChain(), token: TOKEN }, { GITHUB_TOKEN: TOKEN });
  const { json: output } = await read(CHAIN.start, "--follow");
  expect(output.resolution).toMatchObject({ ...FIXED, basis: "stated" });
  expect(output.nodes).toHaveLength(5);
  expect(output.edges.slice(0, 3).map(({ type }) => type)).toEqual(["duplicate", "duplicate", "fixed_by"]);
});

test.each(["json", "markdown"])("the resolution survives the smallest budget in %s", async (format) => {
  const { stdout } = await (await onGithub(fixChain())).read(
    CHAIN.start,
    "--follow",
    "--budget",
    "1000",
    "--format",
    format,
  );
  expect(weigh(stdout)).toBeLessThanOrEqual(1000);
  expect(stdout).toContain(CHAIN.release);
  expect(stdout).toContain("--snapshot");
  expect(stdout).not.toMatch(/cut.to.budget|Cut at the budget/);
});

test.each([
  ["a merged pull request with a closing keyword", [closed(), merged()], "fixed"],
  ["a merged pull request that only mentions it", [closed(), merged({ body: "Like #7" })], "unknown"],
  ["a pull request closed unmerged", [mentioned(says("Fixed by #9")), merged({ pull: {} })], "open"],
  ["an open pull request", [mentioned(), merged({ pull: {}, closedAt: undefined })], "fix_pending"],
  ["a fork's own patch", [mentioned(), merged({ repo: "eve/fork", body: "Fixes acme/app#7" })], "open"],
  ["a fix followed by a reopening", [mentioned({ reopenedAt: "2026-04-01T00:00:00Z" }), merged()], "open"],
  [
    "a fix in the owner's other repository",
    [
      closed({ closedAt: "2026-03-09T00:00:00Z", mentionedBy: ["acme/lib#9"] }),
      merged({ repo: "acme/lib", body: "Fixes acme/app#7" }),
    ],
    "fixed",
  ],
  [
    "a fix of the upstream bug",
    [
      issue(7, { closedAt: CLOSED, ...says("An upstream bug: eve/fork#5", true) }),
      closed({ repo: "eve/fork", number: 5 }),
      merged({ repo: "eve/fork", body: "Fixes #5" }),
    ],
    "fixed",
  ],
  ["a fix named in Chinese", [closed(says("已在 #9 中修复，请升级。", true)), merged({ body: "" })], "fixed"],
  ["a maintainer's refusal", [closed(says("This is working as intended.", true))], "wont_fix"],
  ["a bystander's guess at a refusal", [closed(says("So you won't fix it."))], "unknown"],
  ["closing as not planned", [closed({ reason: "not_planned" })], "wont_fix"],
  ["a wontfix label", [closed({ labels: ["wontfix"] })], "wont_fix"],
  ["a workaround", [mentioned(says("As a workaround, unset LANG."))], "workaround"],
  ["a plea for a workaround", [mentioned(says("Any workaround? This should be fixed."))], "open"],
  ["a maintainer naming the version", [closed(says("Fixed in v2.1.0", true))], "fixed"],
  [
    "a duplicate of an open issue",
    [closed({ reason: "not_planned", ...says("Duplicate of #5", true) }), issue(5)],
    "open",
  ],
  ["a duplicate of a missing issue", [closed({ reason: "not_planned", ...says("Duplicate of #5", true) })], "unknown"],
])("%s resolves as it should", async (_case, issues, status) => {
  expect((await follow({ issues })).resolution.status).toBe(status);
});

test("a fix for a thread that is only mentioned is offered apart", async () => {
  const issues = [issue(7, says("Reminds me of #5")), closed({ number: 5 }), merged({ body: "Fixes #5" })];
  expect((await follow({ issues })).resolution).toMatchObject({ status: "open", linked_fix_url: `${REPO}/pull/9` });
});

test("a closing commit is stated, and drafts and pre-releases are told apart", async () => {
  const release = (tag, day, fields = {}) => ({
    repo: "acme/app",
    tag,
    publishedAt: day && `2026-03-${day}T00:00:00Z`,
    contains: [SHA],
    ...fields,
  });
  const { resolution } = await follow({
    issues: [closed({ closedBy: SHA })],
    commits: [{ repo: "acme/app", sha: SHA, message: "Fix #7", date: CLOSED }],
    releases: [release("draft", undefined), release("app/v2-rc1", "06", { prerelease: true }), release("app/v2", "09")],
  });
  expect(resolution).toMatchObject({ basis: "stated", commit: SHA, release: "app/v2-rc1", stable_release: "app/v2" });
});

test("a release whose tag is gone is named, since it may have been the first", async () => {
  const lost = { [`GET /repos/acme/app/compare/${CHAIN.commit}...${CHAIN.release}`]: status(404) };
  const { read } = await onGithub(fixChain(), {}, lost);
  expect((await read(CHAIN.start, "--follow")).json.resolution).toMatchObject({
    release: "v2.5.0",
    release_note: "The earlier v2.4.1 could not be compared.",
  });
});

test("among many releases, the first that contains the fix is found by halves", async () => {
  const releases = Array.from({ length: 150 }, (_, n) => ({
    repo: "acme/app",
    tag: `v1.${n}`,
    publishedAt: new Date(Date.parse(CLOSED) + (n + 1) * 3_600_000).toISOString(),
    contains: n >= 37 ? [SHA] : [],
  }));
  const { read, server } = await onGithub({ issues: [closed(), merged()], releases });
  expect((await read(ISSUE, "--follow")).json.resolution).toMatchObject({
    release: "v1.37",
    release_note: expect.stringContaining("earlier"),
  });
  expect(server.calls.length).toBeLessThanOrEqual(25);
});

test("releases of an older branch hide neither the first release nor the first full one", async () => {
  const tags = Array.from({ length: 30 }, (_, n) => ({ 8: "v2.1.0-rc.1", 20: "v2.1.0" })[n] ?? `v1.9.${n}`);
  const releases = ["v2.0.0", ...tags].map((tag, n) => ({
    repo: "acme/app",
    tag,
    prerelease: tag.includes("rc"),
    publishedAt: new Date(Date.parse(CLOSED) + (n - 0.5) * 3_600_000).toISOString(),
    contains: tag.startsWith("v2.1") ? [SHA] : [],
  }));
  const { resolution } = await follow({ issues: [closed(), merged()], releases });
  expect(resolution).toMatchObject({ release: "v2.1.0-rc.1", stable_release: "v2.1.0" });
});

test("a reverted fix is no fix, until the revert is reverted", async () => {
  const revert = (number, of, fields = {}) =>
    merged({
      number,
      title: 'Revert "Guard, fixes #7"',
      body: `Reverts acme/app#${of}`,
      closedAt: `2026-03-${number}T00:00:00Z`,
      ...fields,
    });
  const issues = [closed({ mentionedBy: ["acme/app#9", "acme/app#12"] }), merged({ mentionedBy: ["acme/app#12"] })];
  expect((await follow({ issues: [...issues, revert(12, 9)] })).resolution).toMatchObject({
    status: "unknown",
    reason: expect.stringContaining(`${REPO}/pull/9 was reverted by ${REPO}/pull/12`),
  });
  const relanded = [...issues, revert(12, 9, { mentionedBy: ["acme/app#15"] }), revert(15, 12)];
  expect((await follow({ issues: relanded })).resolution).toMatchObject({ status: "fixed", url: `${REPO}/pull/9` });
});

test.each([
  ["a fork's patch", [mentioned(), merged({ repo: "eve/fork", body: "Fixes acme/app#7" })]],
  ["an abandoned pull request", [issue(7, says("Fixed by #9")), merged({ pull: {} })]],
])("the chain does not call %s a fix", async (_case, issues) => {
  const { nodes, edges } = await follow({ issues });
  expect(nodes).toHaveLength(2);
  expect(edges.map(({ type }) => type)).not.toContain("fixed_by");
});

test("a verdict admits a claimed fix that could not be read, and a spent quota is met once", async () => {
  const { resolution, nodes, leads } = await follow({
    issues: [issue(7, says("Fixed in #9. See #1, #2", true))],
    quota: 2,
  });
  expect(resolution.reason).toContain(`${REPO}/issues/9 may settle it`);
  expect([nodes.length, leads.length]).toEqual([2, 2]);
});

test("a trail that is shown whole has no next", async () => {
  expect(await follow({ issues: [closed(), merged()] })).not.toHaveProperty("next");
});

test("a fix that no release contains names none", async () => {
  const releases = [{ repo: "acme/app", tag: "v1.9", publishedAt: "2026-04-01T00:00:00Z" }];
  const { resolution } = await follow({ issues: [closed(), merged()], releases });
  expect(resolution).not.toHaveProperty("release");
  expect(resolution.release_note).toContain("Not in any");
});

test("threads that refer to each other, under any spelling, are each read once", async () => {
  const issues = [issue(7, { body: "See #5, ACME/App#5 and #4" }), issue(5, { body: `Duplicate of ${REPO}/pull/7` })];
  const { read, server } = await onGithub({ issues, moved: { "acme/app#4": "acme/app#5" } });
  expect((await read(ISSUE, "--follow")).json.nodes).toHaveLength(2);
  expect(server.calls.filter(({ path }) => path.endsWith("/timeline"))).toHaveLength(2);
});

test("a node that fails does not lose the rest", async () => {
  const broken = { "GET /repos/acme/app/pulls/118": json({ message: "Gone" }, 451) };
  const { json: output } = await (await onGithub(fixChain(), {}, broken)).read(CHAIN.start, "--follow");
  expect(output.resolution).toMatchObject(FIXED);
  expect(output.nodes.at(-1).failure.kind).toBe("forbidden");
});

test("when the quota ends at the releases, the fix is still named", async () => {
  const { json: output } = await (await onGithub({ ...fixChain(), quota: 9 })).read(CHAIN.start, "--follow");
  expect(output.resolution).toMatchObject({ url: CHAIN.fix, release_note: expect.stringContaining("resets at") });
});

test("--depth and --max-nodes leave leads, and --query chooses among them", async () => {
  const { read } = await onGithub(fixChain());
  const { json: shallow } = await read(CHAIN.start, "--follow", "--depth", "1");
  expect([shallow.nodes.length, shallow.resolution.status, shallow.leads[0].url]).toEqual([
    2,
    "workaround",
    `${REPO}/issues/42`,
  ]);
  const issues = [issue(7, { body: "The fonts are in #5.\n\nThe proxy is in #6." }), issue(5), issue(6)];
  const { nodes } = await follow({ issues }, "--max-nodes", "2", "--query", "proxy");
  expect(nodes.map(({ url }) => url)).toEqual([ISSUE, `${REPO}/issues/6`]);
});

test("a forum thread is followed into the tracker", async () => {
  const story = {
    id: 1,
    title: "Ask HN: upload hangs behind a proxy?",
    replies: [{ id: 2, by: "bo", text: `<a href="${CHAIN.start}">x</a>` }],
  };
  const hn = await fake({ ...algoliaItems(story), ...firebaseItems(story) });
  const { read } = await onGithub(fixChain(), { HACKERNEWS_API_URL: hn.url, HACKERNEWS_FIREBASE_API_URL: hn.url });
  expect((await read("https://news.ycombinator.com/item?id=1", "--follow")).json.resolution).toMatchObject({
    ...FIXED,
    basis: "inferred",
  });
});
