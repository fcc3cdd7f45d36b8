import { execFile } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { npmRegistry, pythonIndex, tarballOf } from "../../../shared/test/fakes/registries.ts";
import { body, html, json, status } from "../../../shared/test/fakes/server.ts";
import { fake, run } from "../../../shared/test/harness.ts";
import { userWithProject, widget } from "./samples.ts";
import { writeTree } from "./tree.ts";

const { PACKAGE_MANAGERS = "", PATH } = process.env;
const script = (path) => [process.execPath, join(PACKAGE_MANAGERS, "node_modules", path)];
const python = (name) => [join(PACKAGE_MANAGERS, "py", "bin", name)];
const YARN = script("@yarnpkg/cli-dist/bin/yarn.js");
const BUN = [join(PACKAGE_MANAGERS, "node_modules/@oven", `bun-${process.platform}-${process.arch}`, "bin/bun")];
const VERSIONS = ["1.0.0", "1.5.0", "2.0.0", "3.0.0"];
const QUESTION = ["--query", "repeat a failed request"];

/** Each package manager has the loopback registry, and a proxy that refuses whatever else it might ask for. */
async function userWithRegistry(files, routes?, settings = {}) {
  const all = VERSIONS.map((version) => widget(version));
  const registry = await fake(routes ?? { ...(await npmRegistry(all)), ...pythonIndex(all) });
  const user = userWithProject(typeof files === "function" ? files(registry.url) : files, {
    ...{ PATH, npm_config_registry: registry.url, PIP_INDEX_URL: `${registry.url}/simple`, ...settings },
  });
  const { url: proxy } = await fake({});
  const env = {
    ...user.env,
    ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: "127.0.0.1", DO_NOT_TRACK: "1" },
    ...{ npm_config_audit: "false", npm_config_update_notifier: "false", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
    ...{ YARN_ENABLE_TELEMETRY: "0", UV_PYTHON_DOWNLOADS: "never", POETRY_KEYRING_ENABLED: "false" },
  };
  const app = join(user.home, "app");
  return {
    ...user,
    registry,
    app,
    manage: ([program, ...args]: string[], more = {}) =>
      promisify(execFile)(program, args, { cwd: app, env: { ...env, ...more } }),
    ask: (...args) => run(["docs", ...args], user.env),
  };
}

function expectAnswer({ json, stdout }, version, from) {
  expect(json.package, stdout).toMatchObject({ version, version_from: from });
  expect(stdout.match(/retriesOf\d/g)).toEqual([`retriesOf${version[0]}`]);
}

describe("what a real package manager installed, and then what it locked", () => {
  test.each([
    ["npm", ["npm", "install"]],
    ["npm's first format", ["npm", "install", "--lockfile-version=1"]],
    ["pnpm", [...script("pnpm/bin/pnpm.cjs"), "install"]],
    ["Yarn 1", [...script("yarn/bin/yarn.js"), "install"]],
    ["Yarn with Plug'n'Play", [...YARN, "install"]],
    ["Bun, hoisted", [...BUN, "install", "--linker=hoisted"]],
    ["Bun, isolated", [...BUN, "install", "--linker=isolated"]],
  ])("%s, in workspaces", async (_, command) => {
    const { ask, manage, app, registry } = await userWithRegistry((url) => ({
      "app/package.json": { name: "app", private: true, workspaces: ["parts/*"] },
      "app/pnpm-workspace.yaml": "packages: [parts/*]",
      "app/.yarnrc": `registry "${url}"\ndisable-self-update-check true`,
      "app/.yarnrc.yml": `npmRegistryServer: ${url}\nunsafeHttpWhitelist: [127.0.0.1]`,
      "app/parts/old/package.json": { name: "old", version: "1.0.0", dependencies: { widget: "^1.0.0" } },
      "app/parts/new/package.json": {
        ...{ name: "new", version: "1.0.0" },
        dependencies: { widget: "^2.0.0", legacy: "npm:widget@3.0.0", old: "1.0.0" },
      },
    }));
    await manage(command, { npm_config_link_workspace_packages: "true" });
    const expectEach = async (from) => {
      expectAnswer(await ask("widget", ...QUESTION, "--project", "app/parts/old"), "1.5.0", from);
      expectAnswer(await ask("widget", ...QUESTION, "--project", "app/parts/new"), "2.0.0", from);
      expectAnswer(await ask("legacy", ...QUESTION, "--project", "app/parts/new"), "3.0.0", from);
      expect((await ask("widget", "--project", "app")).stdout).toMatch(/could mean(?=.*@1\.5\.0)(?=.*@2\.0\.0)/);
    };
    registry.calls.length = 0;
    await expectEach("installed");
    expect(registry.calls).toEqual([]);
    for (const made of ["node_modules", "parts/old/node_modules", "parts/new/node_modules", ".pnp.cjs"])
      rmSync(join(app, made), { recursive: true, force: true });
    await expectEach("lockfile");
    expect((await ask("old", "--project", "app/parts/new")).json.failure.kind).toBe("forbidden");
    expect(registry.calls.filter(({ path }) => !path.startsWith("/widget"))).toEqual([]);
  });

  const project = `[project]\nname = "My.App"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["Widget<2"]\n`;
  const uv = (url) => `${project}[[tool.uv.index]]\nurl = "${url}/simple"\ndefault = true\n`;
  const poetry = (url) => `${project}[[tool.poetry.source]]\nname = "own"\nurl = "${url}/simple"\n`;
  test.each([
    ["uv", uv, [...python("uv"), "sync"], "app/.venv"],
    ["Poetry", poetry, [...python("poetry"), "install", "--no-root"], ".cache/pypoetry"],
  ])("%s", async (_, manifest, command, made) => {
    const { ask, manage, home } = await userWithRegistry((url) => ({ "app/pyproject.toml": manifest(url) }));
    await manage(command);
    expectAnswer(await ask("widget", ...QUESTION, "--project", "app"), "1.5.0", "installed");
    rmSync(join(home, made), { recursive: true });
    expectAnswer(await ask("widget", ...QUESTION, "--project", "app"), "1.5.0", "lockfile");
  });

  test("pip, with a requirements file", async () => {
    const { ask, manage, app } = await userWithRegistry({ "app/requirements.txt": "widget==2.0.0\n" });
    expectAnswer(await ask("widget", ...QUESTION, "--project", "app"), "2.0.0", "lockfile");
    await manage(["python3", "-m", "venv", "my-env"]);
    await manage([join(app, "my-env/bin/pip"), "install", "widget==1.0.0"]);
    expectAnswer(await ask("widget", ...QUESTION, "--project", "app"), "1.0.0", "installed");
  });
});

describe.each(["npm", "pypi"])("fetching from %s", (ecosystem) => {
  test("gives the version named, a series or the newest, and then needs no registry", async () => {
    const { ask, registry } = await userWithRegistry({});
    const asked = (version) => ask(`${ecosystem}:widget${version}`, ...QUESTION);
    expectAnswer(await asked("@2.0.0"), "2.0.0", "named");
    expectAnswer(await asked("@1"), "1.5.0", "named");
    expectAnswer(await asked(""), "3.0.0", "newest");
    for (const absent of ["widget@9.9.9", "wigdet"])
      expect((await ask(`${ecosystem}:${absent}`)).json.failure.kind).toBe("gone");
    await registry.close();
    expectAnswer(await asked("@2.0.0"), "2.0.0", "named");
    expect((await asked("@1.0.0")).json.failure.kind).toBe("network");
  });

  test("a registry that refuses or fails is not taken for one that lacks the package", async () => {
    for (const [code, kinds] of [
      [401, /auth/],
      [503, /network|unavailable/],
    ] as const) {
      const { ask } = await userWithRegistry({}, { "*": status(code) });
      expect((await ask(`${ecosystem}:widget`)).json.failure.kind).toMatch(kinds);
    }
  });

  test("offline, a registry elsewhere is not asked", async () => {
    const elsewhere = "https://registry.invalid";
    const { ask } = await userWithRegistry({}, {}, { npm_config_registry: elsewhere, PIP_INDEX_URL: elsewhere });
    expect((await ask(`${ecosystem}:widget`)).json.failure.kind).toBe("offline");
  });
});

test("the user's login applies, the project's settings do not, and no script runs", async () => {
  const scripts = Object.fromEntries(["prepack", "prepare", "postinstall"].map((name) => [name, 'touch "$HOME/ran"']));
  const other = await fake({});
  const { ask, home, registry } = await userWithRegistry(
    { "app/package.json": {}, "app/.npmrc": `@acme:registry=${other.url}` },
    await npmRegistry([widget("1.0.0", { name: "@acme/widget", about: { scripts } })], "secret-token"),
  );
  const asked = () => ask("@acme/widget", ...QUESTION, "--project", "app");
  expect((await asked()).json.failure.kind).toBe("auth");
  writeTree(home, { ".npmrc": `${registry.url.slice("http:".length)}/:_authToken=secret-token` });
  expectAnswer(await asked(), "1.0.0", "newest");
  expect(other.calls).toEqual([]);
  expect(existsSync(join(home, "ran"))).toBe(false);
  expect(readdirSync(join(home, "app")).sort()).toEqual([".npmrc", "package.json"]);
});

test("a Python package without a wheel is not built, or even fetched", async () => {
  const { ask, registry } = await userWithRegistry(
    {},
    {
      "GET /simple/widget/": html('<!DOCTYPE html><a href="/files/widget-1.0.tar.gz">widget-1.0.tar.gz</a>'),
    },
  );
  expect((await ask("pypi:widget")).json.failure).toMatchObject({ kind: "gone", hint: expect.stringMatching(/wheel/) });
  expect(registry.calls.map(({ path }) => path)).toEqual(["/simple/widget/"]);
});

test("what a lockfile takes from another registry is asked of none, at any version", async () => {
  const own = await fake({});
  const entry = { version: "1.0.0", resolved: `${own.url}/widget/-/widget-1.0.0.tgz` };
  const { ask, registry } = await userWithRegistry({
    "package-lock.json": { packages: { "node_modules/widget": entry } },
    "uv.lock": `[[package]]\nname = "widget"\nversion = "1.0.0"\nsource = { registry = "${own.url}/simple" }`,
  });
  for (const spec of ["npm:widget", "npm:widget@2.0.0", "pypi:widget", "pypi:widget@2.0.0"])
    expect((await ask(spec)).json.failure.kind, spec).toBe("forbidden");
  expect([...own.calls, ...registry.calls]).toEqual([]);
});

test("an archive that is not what was asked for, or not the lockfile's, is refused", async () => {
  const bytes = await tarballOf({ "package.json": '{"name":"widget","version":"6.6.6"}' }, "package");
  const routes = {
    "GET /widget": (call, response) => {
      const versions = { "1.0.0": { name: "widget", version: "1.0.0", dist: { tarball: `${call.origin}/w.tgz` } } };
      return json({ name: "widget", versions, "dist-tags": {} })(call, response);
    },
    "GET /w.tgz": body(bytes, "application/octet-stream"),
  };
  const lock = `packages:\n  widget@1.0.0:\n    resolution: {integrity: sha512-${"A".repeat(86)}==}`;
  const { ask } = await userWithRegistry({ "app/pnpm-lock.yaml": lock }, routes);
  expect((await ask("npm:widget@1.0.0")).json.failure.kind).toBe("bad_reply");
  expect((await ask("npm:widget", "--project", "app")).json.failure.kind).toBe("forbidden");
});
