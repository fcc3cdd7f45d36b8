import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { zipOf } from "../../../shared/test/fakes/mineru.ts";
import { tarballOf } from "../../../shared/test/fakes/registries.ts";
import { context } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { readTarball, readZip } from "../../src/docs/archives.ts";
import { LARGEST_PACKAGE_FILE } from "../../src/docs/copy.ts";
import { installedNpm, installedPython, MARKDOWN, userWithProject, widget } from "./samples.ts";
import { writeTree } from "./tree.ts";

const withNpm = (files, about = {}) => userWithProject(installedNpm(widget("1.0.0", { files, about })));
const withPython = (files, more = {}) => userWithProject({ ...installedPython(widget("1.0.0", { files })), ...more });
const matchesOf = ({ json }) => json.results.flatMap(({ matches = [] }) => matches);
const placesOf = async (ask, pattern) =>
  matchesOf(await ask("widget", "--grep", pattern)).map(({ path }) => path.join(" › "));

const TYPES = `export interface Options {
  /** Believe the forwarded address behind a load balancer. */
  trustProxy?: boolean;
  /** @deprecated Use trustProxy. */
  behindProxy?: boolean;
}
/** Opens a server. */
export declare function listen(port: number, options?: Options): Promise<void>;
`;

describe("npm", () => {
  test("an entry has its qualified name, signature, deprecation, file and line", async () => {
    const { ask } = withNpm({ "index.d.ts": TYPES });
    const [result] = (await ask("widget", "--query", "client address behind a load balancer")).json.results;
    expect(result.source_url).toMatch(/index\.d\.ts$/);
    expect(result.passages[0]).toMatchObject({ path: ["Options.trustProxy"], link: expect.stringMatching(/#L3$/) });
    expect((await ask("widget", "--query", "listen", ...MARKDOWN)).stdout).toContain(
      "function listen(port: number, options?: Options): Promise<void>",
    );
    expect(await placesOf(ask, "Deprecated: Use")).toEqual(["Options.behindProxy (deprecated)"]);
  });

  test("a name that only an export gives is an entry", async () => {
    const { ask } = withNpm({ "index.d.ts": 'export type { output as infer, input as i } from "./core";' });
    expect((await ask("widget")).json).toMatchObject({ status: "ok", api: ["infer"] });
  });

  test("copies for other module formats count once, and minified code not at all", async () => {
    const typed = withNpm({ "index.d.ts": TYPES, "index.d.cts": TYPES, "dist/esm/index.d.ts": TYPES });
    expect(await placesOf(typed.ask, "forwarded")).toEqual(["Options.trustProxy"]);
    const minified = `/** Squeezed. */function a(){};${"var b=1;".repeat(500)}`;
    const { ask } = withNpm({ "bundle.js": minified, "a.min.js": "/** Squeezed. */\nfunction a() {}" });
    expect(await placesOf(ask, "Squeezed")).toEqual([]);
  });

  test.each([
    ["only a side entry has declarations", "browser.d.ts", true],
    ["the main entry has them", "main.d.ts", false],
  ])("where %s, the code is read or not", async (_, declarations, isRead) => {
    const files = { "main.js": "export function demand(least) {}", [declarations]: TYPES };
    const { json } = await withNpm(files, { main: "main.js" }).ask("widget");
    expect(json.api).toContain("listen");
    expect(json.api.includes("demand")).toBe(isRead);
    expect(JSON.stringify(json).includes("npm:@types/widget may describe")).toBe(isRead);
  });

  test("a word in camel case does not let the question's plain words name an entry", async () => {
    const types = [
      "export type Schema = object;",
      ...["toJson", "fromJson", "isJson"].map((name) => `export declare function ${name}(): void;`),
      "/** Gives the TypeScript type that a schema accepts. */\nexport type Accepted<T> = T;",
    ].join("\n");
    const { ask } = withNpm({ "index.d.ts": types });
    const [{ passages }] = (await ask("widget", "--query", "get the TypeScript type of a schema")).json.results;
    expect(passages[0].path).toEqual(["Accepted"]);
  });

  test("without types, JSDoc and @types are read, and nothing is run", async () => {
    const code = `process.exit(9);
/**
 * Opens a socket.
 * @param {Object} options
 * @param {number} [options.maxPayload=100] The largest message.
 */
function connect(options) {}
/** @private */
function secret() {}`;
    const { ask, home } = withNpm({ "index.js": code });
    expect(await placesOf(ask, "largest message|secret")).toEqual(["connect › options.maxPayload"]);
    expect((await ask("widget")).json.notes.join()).toContain("npm:@types/widget may");
    writeTree(home, installedNpm(widget("1.0.7", { name: "@types/widget", files: { "index.d.ts": TYPES } })));
    expect(await placesOf(ask, "forwarded")).toEqual(["Options.trustProxy"]);
    expect((await ask("widget")).json.notes).toEqual(["Types are from @types/widget 1.0.7."]);
  });
});

describe("Python", () => {
  const parser = `raise SystemExit(9)
def read_table(path, on_bad_lines="error"):
    """Read a file.

    Parameters
    ----------
    on_bad_lines : str
        What to do with a line that has too many fields.
    """
class Client:
    def __init__(self):
        self.overrides: Annotated[dict, Doc("Stand-ins for tests.")] = {}
    def get(self, url, timeout=5):
        """Fetch a page.

        Args:
            timeout (float): Seconds of patience.
        """
    @deprecated("Use get.")
    def fetch(self, url):
        """:param url: The whereabouts."""
    def _hidden(self):
        """Seconds of patience."""
`;
  const files = { "widget/__init__.py": "from ._io import Client, read_table", "widget/_io.py": parser };

  test("docstrings of each style give entries under the names that users import", async () => {
    const { ask } = withPython(files);
    const [passage] = (await ask("widget", "--query", "skip lines with too many fields")).json.results[0].passages;
    expect(passage.path[0]).toBe("widget.read_table");
    expect(await placesOf(ask, "too many fields|Stand-ins|patience|whereabouts")).toEqual([
      "widget.read_table › on_bad_lines",
      "widget.Client.overrides",
      "widget.Client.get › timeout",
      "widget.Client.fetch (deprecated) › url",
    ]);
  });

  test("stubs give their types, and what only they have", async () => {
    const stub = "def read_table(path: Path, on_bad_lines: str = ...) -> Table: ...";
    const stubs = widget("1.0.0", { name: "types-widget", files: { "widget-stubs/_io.pyi": stub } });
    const { ask } = withPython(
      { ...files, "widget/fast.pyi": "def spin(n: int) -> Table: ..." },
      installedPython(stubs),
    );
    expect((await placesOf(ask, "-> Table")).sort()).toEqual(["widget.fast.spin", "widget.read_table"]);
  });
});

test("with nothing asked, it gives an overview and the command for an upgrade", async () => {
  const about = { description: "Spins things", homepage: "https://widget.example", repository: "acme/widget" };
  const files = { ...widget("1.0.0").files, "index.d.ts": TYPES, "docs/guide.md": "# Guide", "CHANGELOG.md": "# 1.0" };
  const { stdout } = await withNpm(files, about).ask("widget", ...MARKDOWN);
  for (const part of ["Spins things", "https://widget.example", "releases npm:widget --from 1.0.0", "Widget · Retries"])
    expect(stdout).toContain(part);
  for (const part of ["listen", "guide.md", "CHANGELOG.md"]) expect(stdout).toContain(part);
});

test("a question gets a few passages and then names, within any budget, and a name opens its entry", async () => {
  const entry = (n) => `/** Shifts a date by a step of kind ${n}. ${"More is said of it. ".repeat(9)}*/
export declare function shiftBy${n}(date: Date): Date;\n`;
  const { ask } = withNpm({ "index.d.ts": Array.from({ length: 60 }, (_, n) => entry(n)).join("") });
  for (const budget of [1000, 6000]) {
    const { stdout } = await ask("widget", "--query", "how to shift a date", "--budget", `${budget}`, ...MARKDOWN);
    expect(weigh(stdout)).toBeLessThanOrEqual(budget);
    expect(new Set(stdout.match(/shiftBy\d+/g)).size).toBeGreaterThan(budget === 6000 ? 25 : 0);
  }
  const { json } = await ask("widget", "--query", "shiftBy41");
  expect(json.results.flatMap(({ passages = [] }) => passages.map(({ path }) => path))).toEqual([["shiftBy41"]]);
  expect((await ask("widget", "--query", "shiftBy99", ...MARKDOWN)).stdout).toMatch(/Nowhere.*shiftBy99/);
});

test("of classes that share a method, the one that the package speaks of most comes first", async () => {
  const method = "{\n/** Turns the model into a dictionary. */\ndump(): object }\n";
  const { ask } = withNpm({
    "index.d.ts": `export class RareModel ${method}export class BaseModel ${method}`,
    "README.md": "Extend BaseModel.\n\nA BaseModel has fields.",
  });
  const { json } = await ask("widget", "--query", "turn it into a dictionary");
  expect(json.results[0].passages[0].path).toEqual(["BaseModel.dump"]);
});

test("a changed file is read again", async () => {
  const { ask, home } = withNpm({ "README.md": "It spins." });
  expect(await placesOf(ask, "wobbles")).toEqual([]);
  writeTree(home, { "node_modules/widget/README.md": "It wobbles." });
  expect(await placesOf(ask, "wobbles")).toHaveLength(1);
});

test("a link out of the package is not followed, and what was not read is named", async () => {
  const { ask, home } = withNpm({ "index.d.ts": TYPES, "broken.d.ts": "export ((((" });
  writeTree(home, { "private/notes.md": "The password is tide." });
  symlinkSync(join(home, "private/notes.md"), join(home, "node_modules/widget/README.md"));
  symlinkSync(join(home, "private"), join(home, "node_modules/widget/docs"), "junction");
  const { json, stdout } = await ask("widget", "--grep", "password|forwarded");
  expect(json).toMatchObject({ status: "partial", match_count: 1 });
  expect(stdout).toMatch(/link out of the package/);
  expect(stdout).toMatch(/broken\.d\.ts/);
});

test("an archive's paths that climb out, and its oversized files, are not kept", async () => {
  const ctx = await context();
  const files = { "a.md": "kept", "../../out.md": "no", "big.md": "x".repeat(LARGEST_PACKAGE_FILE + 1) };
  const tarball = await tarballOf(files, "package");
  const read = (bytes) => readTarball(ctx, "w.tgz", Readable.from([bytes]), (path) => path);
  expect(await read(tarball)).toEqual([
    ["a.md", "kept"],
    ["big.md", null],
  ]);
  await expect(read(tarball.subarray(0, 500))).rejects.toMatchObject({ kind: "bad_reply" });
  const zip = join(writeTree(ctx.cwd, { "w.whl": zipOf({ "../out.py": "" }) }), "w.whl");
  await expect(readZip(ctx, "w.whl", zip, (path) => path)).rejects.toMatchObject({ kind: "bad_reply" });
});
