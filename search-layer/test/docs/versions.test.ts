import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { zipOf } from "../../../shared/test/fakes/mineru.ts";
import { context } from "../../../shared/test/harness.ts";
import { chooseVersion } from "../../src/docs/choose.ts";
import { projectOf } from "../../src/docs/project.ts";
import { installedNpm, installedPython, MARKDOWN, userWithProject, widget } from "./samples.ts";

const asking = (range, more = {}) => ({ name: "app", dependencies: { widget: range }, ...more });
const uvLock = (source) => `version = 1\n[[package]]\nname = "widget"\nversion = "1.5.0"\nsource = { ${source} }\n`;
const poetryLock = (source = "") => `[[package]]\nname = "Widget"\nversion = "1.5.0"\n${source}`;
const npmLock = (entry) => ({ lockfileVersion: 3, packages: { "": {}, "node_modules/widget": entry } });

/** What would be fetched. managers.system.test.ts fetches it, and has the real programs write the lockfiles. */
async function choiceIn(files, typed = "widget") {
  const ctx = await context(userWithProject(files).env);
  return chooseVersion(ctx, typed, projectOf(ctx, undefined));
}

describe("an installed package", () => {
  test("is found from a folder below, wins over the lockfile, and the first line says so", async () => {
    const { ask, home } = userWithProject({
      ...installedNpm(widget("1.0.0")),
      "package-lock.json": npmLock({ version: "2.0.0" }),
      "src/deep/a.js": "",
    });
    const { stdout } = await ask("widget", "--query", "retries", "--project", "src/deep", ...MARKDOWN);
    expect(stdout.split("\n")[0]).toBe(`npm:widget 1.0.0 (installed in ${join(home, "node_modules", "widget")})`);
    expect(stdout).toContain("retriesOf1");
    expect((await ask("npm:widget@1")).json.package).toMatchObject({ version: "1.0.0", version_from: "named" });
    expect((await ask("npm:widget@2.0.0")).json.failure).toMatchObject({
      kind: "not_configured",
      message: expect.stringContaining("widget 2.0.0 is not installed, and there is no npm"),
    });
  });

  test("is each workspace's own, and the root lists them", async () => {
    const { ask } = userWithProject({
      "package.json": { workspaces: ["parts/*"] },
      "parts/a/package.json": asking("1"),
      "parts/b/package.json": asking("2"),
      ...installedNpm(widget("1.0.0")),
      ...installedNpm(widget("2.0.0"), "parts/b/node_modules/widget"),
    });
    expect((await ask("widget", "--project", "parts/a")).json.package.version).toBe("1.0.0");
    expect((await ask("widget", "--project", "parts/b")).json.package.version).toBe("2.0.0");
    expect((await ask("widget")).stdout).toMatch(/could mean npm:widget@1\.0\.0 .* or npm:widget@2\.0\.0/);
    expect((await ask("widget@2", "--grep", "retriesOf2")).json.match_count).toBe(1);
  });

  test.each([".pnpm", ".bun"])("is found in %s, linked or not", async (store) => {
    const folder = (version) => `node_modules/${store}/widget@${version}/node_modules/widget`;
    const { ask, home } = userWithProject({ "package.json": {}, ...installedNpm(widget("1.0.0"), folder("1.0.0")) });
    expect((await ask("widget")).json.package).toMatchObject({ version: "1.0.0", version_from: "installed" });
    symlinkSync(join(home, folder("1.0.0")), join(home, "node_modules/widget"), "junction");
    expect((await ask("widget")).json.package.found_in).toBe(join(home, folder("1.0.0")));
  });

  test("is read from Yarn's zip, without running its map", async () => {
    const { ask } = userWithProject({
      "package.json": asking("^1"),
      ".pnp.cjs": "throw new Error('run')",
      "yarn.lock": '"widget@npm:^1":\n  version: 1.5.0\n  resolution: "widget@npm:1.5.0"\n',
      ".yarn/cache/widget-npm-1.5.0-0123456789-10c0.zip": zipOf(installedNpm(widget("1.5.0"))),
    });
    expect((await ask("widget", "--query", "retries")).stdout).toContain("retriesOf1");
  });

  test.each([".venv/lib/python3.12/site-packages", "venv/Lib/site-packages", "my-env/lib/python3.9/site-packages"])(
    "is found in %s, by its own name or its module's",
    async (site) => {
      const one = widget("1.5.0", { name: "Py-Widget", files: { "gadget/__init__.py": "def spin(): ..." } });
      const { ask } = userWithProject(installedPython(one, site));
      for (const name of ["py_widget", "pypi:Py.Widget==1.5", "gadget"])
        expect((await ask(name)).json).toMatchObject({ package: { version: "1.5.0" }, api: ["gadget.spin"] });
    },
  );

  test("in both ecosystems is listed", async () => {
    const { ask } = userWithProject({ ...installedNpm(widget("1.0.0")), ...installedPython(widget("2.0.0")) });
    const { code, stdout } = await ask("widget");
    expect(code).toBe(2);
    expect(stdout).toMatch(/npm:widget@1\.0\.0 .* or pypi:widget@2\.0\.0/);
    expect((await ask("pypi:widget", "--query", "retries")).stdout).toContain("retriesOf2");
    expect((await ask("other")).stdout).toContain("npm:other or pypi:other");
  });
});

const pnpm = (entry, key) =>
  `importers:\n  .:\n    dependencies:\n      widget: ${entry}\npackages:\n  ${key}: {}\n  widget@0.1.0: {}\n`;
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  ["package-lock.json", npmLock({ version: "1.5.0" })],
  ["package-lock.json", `\uFEFF${JSON.stringify(npmLock({ version: "1.5.0" }))}`],
  ["npm-shrinkwrap.json", { lockfileVersion: 1, dependencies: { widget: { version: "1.5.0" } } }],
  ["package-lock.json", { dependencies: { a: { version: "1.0.0", dependencies: { widget: { version: "1.5.0" } } } } }],
  ["pnpm-lock.yaml", pnpm("1.5.0_react@18.0.0", "/widget/1.5.0_react@18.0.0")],
  ["pnpm-lock.yaml", pnpm("{specifier: ^1, version: 1.5.0(react@18.0.0)}", "widget@1.5.0")],
  ["yarn.lock", 'widget@^0.1:\r\n  version "0.1.0"\r\n\r\nwidget@^1, widget@~1.5:\r\n  version "1.5.0"\r\n'],
  ["yarn.lock", '"widget@npm:^1":\n  version: 1.5.0\n  resolution: "widget@npm:1.5.0"\n'],
  ["bun.lock", '{"packages": {"widget": ["widget@1.5.0", "", {}, "sha512-x"],},}'],
])("npm's version is in %s", async (file, content) => {
  const choice = await choiceIn({ "package.json": asking("^1"), [file]: content });
  expect(choice).toMatchObject({ version: "1.5.0", from: "lockfile", where: expect.stringContaining(file) });
});

test.each([
  ["uv.lock", uvLock('registry = "https://index.example/simple"')],
  ["poetry.lock", poetryLock()],
  ["pylock.toml", '[[packages]]\nname = "widget"\nversion = "1.5.0"'],
  ["Pipfile.lock", { _meta: { sources: [] }, default: { widget: { version: "==1.5.0" } }, develop: {} }],
  ["requirements.txt", "# widget==0.1\nwidget-extra==9\nWidget[fast] == 1.5.0 ; python_version > '3'  # why"],
  ["requirements.txt", "widget==1.5.0 \\\n    --hash=sha256:00\n"],
  ["requirements.txt", utf16("other==1\r\nwidget==1.5.0\r\n")],
  ["requirements/base.txt", "widget==1.5.0"],
  ["dev-requirements.txt", "widget==1.5.0"],
])("Python's version is in %s", async (file, content) => {
  const choice = await choiceIn({ [file]: content });
  expect(choice).toMatchObject({ ecosystem: { id: "pypi" }, version: "1.5.0", from: "lockfile" });
});

test("with no lockfile, an exact version counts, and a range is told of", async () => {
  expect(await choiceIn({ "package.json": asking("1.5.0") })).toMatchObject({ version: "1.5.0", from: "manifest" });
  for (const toml of ['[project]\ndependencies = ["widget==1.5.0"]', '[tool.poetry.dependencies]\nwidget = "1.5.0"'])
    expect(await choiceIn({ "pyproject.toml": toml })).toMatchObject({ version: "1.5.0", from: "manifest" });
  expect(await choiceIn({ "package.json": asking("^1") })).toMatchObject({
    from: "newest",
    notes: [expect.stringContaining("asks for ^1")],
  });
  expect(await choiceIn({ "package.json": asking("1.5.0") }, "widget@2.0.0")).toMatchObject({
    from: "named",
    notes: ["The project uses 1.5.0."],
  });
});

test.each([
  { "package-lock.json": npmLock({ resolved: "parts/widget", link: true }) },
  { "package-lock.json": npmLock({ version: "1.0.0", resolved: "git+ssh://git@host.example/a/widget.git#abc" }) },
  { "package.json": asking("file:../widget") },
  { "package.json": asking("acme/widget#main") },
  { "package.json": { workspaces: ["w"] }, "w/package.json": { name: "widget" } },
  { "package.json": asking("workspace:*"), "pnpm-lock.yaml": pnpm("link:../widget", "other@1.0.0") },
  { "yarn.lock": '"widget@workspace:w":\n  version: 0.0.0-use.local\n  resolution: "widget@workspace:w"\n' },
  { "bun.lock": { packages: { widget: ["widget@github:acme/widget#abc"] } } },
  { "uv.lock": uvLock('git = "https://host.example/widget"') },
  { "uv.lock": uvLock('editable = "."') },
  { "poetry.lock": poetryLock('[package.source]\ntype = "directory"\nurl = "../widget"') },
  { "requirements.txt": "widget @ git+https://host.example/widget" },
  { "requirements.txt": "-e ./libs/widget" },
])("what comes from a path or git is never asked for by name: %j", async (files) => {
  const { ask } = userWithProject(files);
  for (const typed of ["widget", "widget@2.0.0"]) expect((await ask(typed)).json.failure.kind).toBe("forbidden");
});

test.each([
  ["package-lock.json", '{"packages": {"node_modules/widget": '],
  ["yarn.lock", '<<<<<<< HEAD\nwidget@^1:\n  version "1.0.0"\n=======\n'],
  ["uv.lock", '[[package]\nname = "widget"'],
  ["package-lock.json", npmLock({ name: "--registry=x", version: "1.0.0" })],
])("a damaged %s is named, and not passed over for the newest", async (file, content) => {
  const { json } = await userWithProject({ [file]: content }).ask("widget");
  expect(json.failure).toMatchObject({ kind: "config", message: expect.stringContaining(file) });
});

test("a name or version that could be an option, a path or an address is refused", async () => {
  const { ask, home } = userWithProject({ "package.json": {} });
  mkdirSync(join(home, "node_modules"));
  const names = ["npm:--global", "npm:../app", "npm:@a/../b", "acme/widget", "pypi:-r", "pypi:a.whl", "cargo:serde"];
  const versions = ["widget@file:..", "widget@a.tgz", "widget@https://host.example/w", "pypi:a@1 --pre", "widget@"];
  for (const typed of [...names, ...versions]) expect((await ask(typed)).json.failure.kind, typed).toBe("usage");
  expect((await ask("widget", "--project", "absent")).json.failure.message).toContain("is not a folder");
});
