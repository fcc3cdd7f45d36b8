import { expect, test } from "vitest";
import { thread } from "../../../search-layer/src/index.ts";
import { type GitlabProject, gitlab } from "../../../shared/test/fakes/gitlab.ts";
import { html } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { extract } from "../../src/index.ts";
import { article } from "./samples.ts";

const token = "glpat-0123456789";
const notes = [
  { by: "bob", body: "Why this?" },
  { by: "eve", body: "Looks good." },
  { by: "alice", body: "It was slow.", answers: 0 },
];
const SOURCE = "const a = 1;\nconst b = 2;\nconst c = 3;\n";
const PROJECT: GitlabProject = {
  name: "acme/tools/app",
  token,
  items: [{ path: "merge_requests/9", title: "Speed up", state: "opened", notes }],
  files: { "release/2.x:src/pool.ts": SOURCE },
};
const FILE = "blob/release/2.x/src/pool.ts";

async function server(more: Partial<GitlabProject> = {}, routes = {}) {
  const { url, calls } = await fake({ ...routes, ...gitlab({ ...PROJECT, ...more }) });
  const read = async (command, path, env = {}) => (await cli(command, [`${url}/acme/tools/app/-/${path}`], env)).json;
  return { url, calls, read, own: { GITLAB_API_URL: url, GITLAB_TOKEN: token } };
}

test("a visitor reads a merge request's discussions, with each reply under its note", async () => {
  const { read, calls } = await server();
  const { comments, incomplete } = await read(thread, "merge_requests/9");
  expect(comments.map(({ body, reply_to }) => [body, reply_to])).toEqual([
    ["Why this?", undefined],
    ["It was slow.", 1],
    ["Looks good.", undefined],
  ]);
  expect([incomplete, calls.length]).toEqual([undefined, 2]);
});

test("notes that a visitor may not read are counted as unread", async () => {
  expect(await (await server({ hides: "notes" })).read(thread, "merge_requests/9")).toMatchObject({
    unread_comments: 3,
    incomplete: { kind: "login_required", hint: expect.stringContaining("GITLAB_TOKEN") },
  });
});

test("a file's page gives the file, or the lines that it names", async () => {
  const { read } = await server();
  expect(await read(extract, `${FILE}?ref_type=heads`)).toMatchObject({
    status: "ok",
    markdown: expect.stringContaining(SOURCE.trim()),
  });
  expect((await read(extract, `${FILE}#L2-3`)).markdown).toBe("````ts\nconst b = 2;\nconst c = 3;\n````");
  expect((await read(extract, "blob/main/none.ts")).failure.kind).toBe("gone");
});

test.each([
  ["thread", thread, "merge_requests/9", "It was slow."],
  ["extract", extract, "merge_requests/9", "It was slow."],
  ["extract", extract, FILE, "const b = 2;"],
])("%s names the token for a private project, and reads it with one (%#)", async (_name, command, path, words) => {
  const { read, own, url } = await server({ hides: "project" });
  expect((await read(command, path)).failure.hint).toContain(
    `GITLAB_TOKEN (scope read_api), with GITLAB_API_URL=${url}`,
  );
  expect((await read(command, path, { GITLAB_API_URL: url })).failure.hint).toContain("GITLAB_TOKEN");
  expect(JSON.stringify(await read(command, path, own))).toContain(words);
});

test("a private project's 404 after a refused token says that it was refused", async () => {
  const { read, own } = await server({ hides: "project" });
  const { failure } = await read(thread, "merge_requests/9", { ...own, GITLAB_TOKEN: "glpat-expired" });
  expect(failure.hint).toContain("refused GITLAB_TOKEN");
});

test("a group's item is read as a page, and is no project's", async () => {
  const { url, calls, own } = await server({}, { "GET /groups/acme/-/work_items/3": html(article()) });
  expect((await cli(thread, [`${url}/groups/acme/-/work_items/3`], own)).json.type).toBe("web_page");
  expect(calls.filter(({ path }) => path.startsWith("/api/"))).toEqual([]);
});
