import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { extract } from "../../../content-extract/src/index.ts";
import { CHAIN, chatter, fixChain } from "../../../shared/test/fakes/github-samples.ts";
import { cli } from "../../../shared/test/harness.ts";
import { releases } from "../../src/index.ts";
import { CLOSED, issue, onGithub, REPO, SHA } from "./setup.ts";

// The package unpacks to 400 MB, too much for every user's `npm ci`, so CI installs it apart.
const { GITHUB_OPENAPI } = process.env;
if (!GITHUB_OPENAPI) throw new Error("Run `source .ci/install-programs` first");
const TOKEN = "ghp_0123456789abcdef";

// OpenAPI 3.0 allows `nullable` beside no `type`, which JSON Schema spells differently.
const description = JSON.parse(readFileSync(GITHUB_OPENAPI, "utf8"), (_key, value) => {
  if (value?.nullable !== true) return value;
  const { nullable: _nullable, ...schema } = value;
  return { anyOf: [schema, { type: "null" }] };
});
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });

function operationFor(path) {
  const templates = Object.keys(description.paths).filter((template) =>
    new RegExp(
      `^${template
        .replace(/\/\{path\}$/, "(/.+)?")
        .replace(/(?<=refs\/)\{ref\}$/, ".+")
        .replace(/\{\w+\}/g, "[^/]+")}$`,
    ).test(path),
  );
  // `/releases/latest` also fits `/releases/{release_id}`.
  return description.paths[templates.sort((a, b) => a.split("{").length - b.split("{").length)[0]]?.get;
}

async function exercise() {
  const chain = fixChain();
  const pull = {
    mergeCommit: SHA,
    reviews: [{ state: "APPROVED", body: "Good" }],
    inline: [
      { path: "a.ts", line: 2, body: "Why?" },
      { path: "a.ts", line: 2, body: "Speed.", replyTo: 1 },
    ],
    files: ["a.ts"],
  };
  const comments = [{ body: "Gone", by: null, minimized: "spam" }];
  const { read, server, user } = await onGithub(
    {
      ...chain,
      issues: [...chain.issues, issue(9, { pull, closedAt: CLOSED, comments }), issue(8, { pull: {} })],
      commits: [{ repo: "acme/app", sha: SHA, message: "Mend", date: CLOSED, comments: [{ body: "Neat" }] }],
      discussions: [
        { repo: "acme/app", number: 12, title: "How?", body: "", comments: [{ body: "So", replies: chatter(60) }] },
      ],
      repositories: [
        {
          repo: "acme/app",
          branches: ["release/2"],
          files: { "README.md": "Hi", "CHANGES.md": "## 2.4.1", "docs/README.md": "Hi" },
        },
      ],
      gists: [{ id: "aa5a315d61ae9438b18d", description: "A file", files: { "a.py": "run()" } }],
      token: TOKEN,
    },
    { GITHUB_TOKEN: TOKEN },
  );
  await read(CHAIN.start, "--follow", "--have", "2.4.0");
  for (const path of ["pull/9", "pull/8", `commit/${SHA}`, "discussions/12"]) await read(`${REPO}/${path}`);
  const pages = [
    "",
    "/tree/release/2/docs",
    "/blob/main/README.md#L1",
    "/releases",
    "/releases/latest",
    "/releases/tag/v2.4.0",
    "/compare/v2.4.0...v2.4.1",
  ];
  const { json } = await cli(
    extract,
    [...pages.map((page) => REPO + page), "https://gist.github.com/aa5a315d61ae9438b18d"],
    user,
  );
  expect(json.results.map(({ engine }) => engine)).toEqual(Array(8).fill("github"));
  await cli(releases, [REPO, "--from", "2.4.0"], user);
  return server;
}

test("every REST request is in GitHub's description, and the fake's reply is valid by it", async () => {
  const server = await exercise();
  const asked = server.calls.filter(({ method }) => method === "GET").map(({ path, query }) => ({ path, query }));
  const validators = new Map();
  for (const { path, query } of [
    ...asked,
    { path: "/repos/acme/app/issues/9/comments", query: new URLSearchParams() },
  ]) {
    const operation = operationFor(path.replace(/^\/repositories\/\d+/, "/repos/acme/app"));
    const known = operation.parameters.map(
      (one) => one.name ?? description.components.parameters[one.$ref.split("/").at(-1)].name,
    );
    expect(known).toEqual(expect.arrayContaining([...query.keys()]));
    const { schema } = operation.responses[200].content["application/json"];
    const validate =
      validators.get(operation) ?? ajv.compile({ ...schema, components: { schemas: description.components.schemas } });
    validators.set(operation, validate);
    const reply = await fetch(`${server.url}${path}?${query}`);
    // The first guess at where a branch's name ends.
    if (query.get("ref") === "release") continue;
    validate(await reply.json());
    expect(validate.errors, path).toBeNull();
    expect(validate("not a reply")).toBe(false);
  }
  expect(validators.size).toBe(21);
});

test("the comparison's status describes the head against the base", () => {
  const { status } = description.components.schemas["commit-comparison"].properties;
  expect(status.enum.toSorted()).toEqual(["ahead", "behind", "diverged", "identical"]);
  expect(operationFor("/repos/a/b/compare/x...y").description).toContain("git log BASE..HEAD");
});

test("every GraphQL query is valid by GitHub's schema", async () => {
  const { validate } = await import("@octokit/graphql-schema");
  const queries = new Set((await exercise()).calls.flatMap(({ json }: any) => json?.query ?? []));
  expect([...queries].map((query) => validate(query))).toEqual([[], [], []]);
  expect(validate("{ viewer { nothing } }")).toHaveLength(1);
});
