import { describe, expect, test } from "vitest";
import { CHAIN, fixChain } from "../../../shared/test/fakes/github-samples.ts";
import { type GitlabItem, gitlab } from "../../../shared/test/fakes/gitlab.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { thread } from "../../src/index.ts";
import { CLOSED, issue, MARKDOWN, onGithub, REPO, SHA } from "./setup.ts";

describe("GitHub", () => {
  const tag = (name, holds) => ({ repo: "acme/app", tag: name, contains: holds ? [SHA] : [] });
  const merged = [issue(9, { closedAt: CLOSED, pull: { mergeCommit: SHA } })];

  test("--have says whether that version holds the fix", async () => {
    const { read } = await onGithub(fixChain());
    const has = async (version) =>
      (await read(CHAIN.fix, "--follow", "--have", version)).json.resolution.in_your_version;
    expect([await has("2.4.0"), await has("v2.5.0"), await has("1.9.8"), await has("7.7.7")]).toEqual([
      false,
      true,
      false,
      null,
    ]);
    expect((await read(CHAIN.start, "--have", "2.4.1", ...MARKDOWN)).stdout).toContain("In your version: yes. v2.4.1");
  });

  test("with no fixing commit it is not known, and with an open pull request it is no", async () => {
    const { read } = await onGithub({ issues: [issue(7), issue(8, { pull: {} })] });
    const has = async (path) =>
      (await read(`${REPO}/${path}`, "--follow", "--have", "1.0")).json.resolution.in_your_version;
    expect([await has("issues/7"), await has("pull/8")]).toEqual([null, false]);
  });

  test("a project with only tags has a first release, found in few requests", async () => {
    const tags = Array.from({ length: 90 }, (_, n) => tag(`1.${n}.0`, n >= 37));
    const { read, server } = await onGithub({ issues: merged, tags });
    const { resolution } = (await read(`${REPO}/pull/9`, "--follow", "--have", "v1.40")).json;
    expect(resolution).toMatchObject({ release: "1.37.0", in_your_version: true });
    expect(server.calls.filter(({ path }) => path.includes("/compare/")).length).toBeLessThanOrEqual(8);
  });

  test("a tag with no release comes before a later release", async () => {
    const releases = [{ ...tag("v2.0.0", true), publishedAt: "2026-06-01T00:00:00Z" }];
    const { read } = await onGithub({
      issues: merged,
      releases,
      tags: [tag("v1.0.0"), tag("v1.1.0-rc.1", true), tag("v1.1.0", true), tag("cli@0.1.0", true)],
    });
    expect((await read(`${REPO}/pull/9`, "--follow")).json.resolution).toMatchObject({
      release: "v1.1.0-rc.1",
      stable_release: "v1.1.0",
    });
  });
});

describe("GitLab", () => {
  const token = "glpat-0123456789";
  const talk = Array.from({ length: 130 }, (_, n) => ({ by: "bob", body: `Seen on machine ${n}.` }));
  const items: GitlabItem[] = [
    { path: "issues/6", title: "Hangs too", state: "closed", duplicateOf: 7 },
    {
      path: "issues/7",
      title: "Crash",
      state: "closed",
      description: "See !7, other/sub/lib#3 and #6.",
      closedBy: "merge_requests/7",
      notes: [...talk, { body: "changed the description" }],
    },
    { path: "issues/8", title: "Leak", state: "closed", notes: [{ body: `closed via commit ${SHA}` }] },
    { path: "merge_requests/7", title: "Mend the crash", state: "merged", description: "Closes #7", mergeCommit: SHA },
  ];
  const project = { name: "acme/tools/app", items, token, tags: { [SHA]: ["v2.10.0", "v2.4.1", "v2.5.0"] } };

  async function server() {
    const { url, calls } = await fake(gitlab(project));
    const web = `${url}/acme/tools/app/-`;
    const read = async (path, env = {}, ...args) => (await cli(thread, [`${web}/${path}`, ...args], env)).json;
    return { url, calls, web, read, own: { GITLAB_API_URL: `${url}/api/v4`, GITLAB_TOKEN: token } };
  }

  test("with a token, every page of comments is read, and events are none", async () => {
    const { read, own, web, url } = await server();
    const output = await read("work_items/7#note_1100", own, "--max-comments", "500");
    expect([output.type, output.comments.length, output.comments[0].linked]).toEqual(["gitlab_issue", 130, true]);
    expect(output.refs.map(({ url }) => url).sort()).toEqual([
      `${web}/issues/6`,
      `${web}/merge_requests/7`,
      `${url}/other/sub/lib/-/issues/3`,
    ]);
  });

  test("another host gets no token, and gives a visitor the same comments", async () => {
    const { read, calls, own } = await server();
    const output = await read("issues/7", { GITLAB_TOKEN: token }, "--max-comments", "500");
    expect([output.incomplete, output.comments.length]).toEqual([undefined, 130]);
    expect(JSON.stringify(calls.map(({ headers }) => headers))).not.toContain(token);
    expect(output.comments).toEqual((await read("issues/7", own, "--max-comments", "500")).comments);
  });

  test("a refused token is dropped", async () => {
    const { read, own } = await server();
    expect(await read("issues/7", { ...own, GITLAB_TOKEN: "glpat-expired" })).toMatchObject({
      title: "Crash",
      notes: [expect.stringContaining("refused")],
    });
  });

  test("--follow goes from a duplicate to the merge request and its first tag, with no token", async () => {
    const { read, web } = await server();
    const follow = async (have) => (await read("issues/6", {}, "--follow", "--have", have)).resolution;
    expect(await follow("2.5.0")).toMatchObject({
      status: "fixed",
      basis: "stated",
      url: `${web}/merge_requests/7`,
      commit: SHA,
      release: "v2.4.1",
      in_your_version: true,
    });
    expect([(await follow("2.4.0")).in_your_version, (await follow("9.0.0")).in_your_version]).toEqual([false, null]);
  });

  test("an issue that a commit closed is followed to that commit", async () => {
    const { read, own } = await server();
    expect((await read("issues/8", own, "--follow")).resolution).toMatchObject({ commit: SHA, release: "v2.4.1" });
  });
});
