import { expect, test } from "vitest";
import { github } from "../../../shared/test/fakes/github.ts";
import { CHAIN, fixChain } from "../../../shared/test/fakes/github-samples.ts";
import { taggedRepository } from "../../../shared/test/fakes/registries.ts";
import { upgradePath } from "../../../shared/test/fakes/release-samples.ts";
import { status } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { LITTLE_PROSE_CHARS } from "../../src/docs/run.ts";
import { releases, thread } from "../../src/index.ts";
import { installedNpm, installedPython, userWithProject, widget } from "./samples.ts";

const about = { repository: "git+https://github.com/acme/widget.git" };
const guide = (name) => ({ "docs/proxy.md": `# Proxies\n\nSet ${name} behind a load balancer.`, "src/a.md": "No." });
const ASKED = ["widget", "--query", "behind a load balancer"];

async function userWithGithub(routes, files = installedNpm(widget("1.5.0", { about }))) {
  const server = await fake(routes);
  return { server, ...userWithProject(files, { GITHUB_API_URL: server.url }) };
}

test("with little prose, the docs at the version's tag are added, in one download that is kept", async () => {
  const tags = { "v1.5.0": guide("trustOld"), "v1.5.0-rc.1": guide("trustEarly"), "v2.0.0": guide("trustNew") };
  const { ask, server } = await userWithGithub(await taggedRepository("acme/widget", tags));
  for (const _ of [1, 2]) {
    const { json, stdout } = await ask(...ASKED);
    expect(json.results[0].source_url).toBe("https://github.com/acme/widget/blob/v1.5.0/docs/proxy.md");
    expect(stdout.match(/trust\w+/g)).toEqual(["trustOld"]);
  }
  expect(server.calls).toHaveLength(3);
});

test("in a repository of several packages, the tag and folder are the package's own", async () => {
  const own = { "packages/widget/docs/proxy.md": "Set trustOwn behind a load balancer.", ...guide("trustRoot") };
  const routes = await taggedRepository("acme/kit", { "v1.5.0": guide("trustOther"), "widget@1.5.0": own });
  const repository = { url: "git@github.com:acme/kit.git", directory: "packages/widget" };
  const { ask } = await userWithGithub(routes, installedNpm(widget("1.5.0", { about: { repository } })));
  expect((await ask(...ASKED)).stdout.match(/trust\w+/g)).toEqual(["trustOwn"]);
});

test("no other version's docs stand in, and a note says what was not added", async () => {
  const untagged = await userWithGithub(await taggedRepository("acme/widget", { "v1.5.1": guide("trustNext") }));
  const { json, stdout } = await untagged.ask(...ASKED);
  expect(stdout).not.toContain("trustNext");
  expect(json.notes.join()).toContain("No tag of acme/widget is version 1.5.0");

  const down = await userWithGithub({ "*": status(404) });
  for (const { ask } of [down, userWithProject(installedNpm(widget("1.5.0", { about })))]) {
    const { code, json, stdout } = await ask("widget", "--query", "retries");
    expect([code, json.notes.join()]).toEqual([0, expect.stringContaining("acme/widget was not added")]);
    expect(stdout).toContain("retriesOf1");
  }
});

test("GitHub is not asked about a package with a manual of its own", async () => {
  const files = { "README.md": "It spins well.\n\n".repeat(LITTLE_PROSE_CHARS / 10) };
  const { ask, server } = await userWithGithub({}, installedNpm(widget("1.5.0", { about, files })));
  expect((await ask("widget")).code).toBe(0);
  expect(server.calls).toEqual([]);
});

test("releases takes a package for its repository and the version in use", async () => {
  const python = widget("2.2.9", { about: { "Project-URL": "Source, https://github.com/acme/widget" } });
  const { env } = await userWithGithub(github({ issues: [], releases: upgradePath() }), {
    ...installedNpm(widget("2.2.8", { about })),
    ...installedNpm(widget("1.0.0", { name: "homeless" })),
    ...installedPython(python),
  });
  const versionsAfter = async (name) => (await cli(releases, [name], env)).json.releases.map(({ version }) => version);
  expect(await versionsAfter("npm:widget")).toEqual(["2.3.0", "2.2.9"]);
  expect(await versionsAfter("pypi:widget")).toEqual(["2.3.0"]);
  expect((await cli(releases, ["npm:homeless"], env)).json.failure.message).toContain("names no repository");
});

test("thread --have takes a package for its version", async () => {
  for (const [version, hasFix] of Object.entries({ "2.4.0": false, "2.4.1": true })) {
    const app = widget(version, { about: { repository: "acme/app" } });
    const { env } = await userWithGithub(github(fixChain()), installedNpm(app));
    const { json, stdout } = await cli(thread, [CHAIN.start, "--have", "npm:widget"], env);
    expect(json.resolution.in_your_version).toBe(hasFix);
    expect(stdout).toContain(`npm:widget ${version} (installed`);
  }
});
