// Sites built by the real Sphinx, MkDocs, mdBook and mkdocs-llmstxt, whose programs are in the folder $SITE_GENERATORS.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { body, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { map } from "../../src/commands/map/operation.ts";
import { userWith } from "../collections/folders.ts";

const NAMES = Array.from({ length: 40 }, (_, at) => `part/p${at}`);
const textOf = (name) =>
  name === "part/p33" ? "Raising zorblat_limit delays the walrus's hibernation." : `Plain words on ${name}.`;
const pages = (ending, write) =>
  Object.fromEntries(NAMES.map((name) => [`src/${name}.${ending}`, write(textOf(name), name.slice(6))]));

const MARKDOWN = {
  ...pages("md", (text, number) => `# Notes ${number}\n\n${text}\n`),
  "src/index.md": "# Home\n\nWelcome to the guide.\n",
};
const SPHINX = {
  ...pages("rst", (text) => `Notes\n=====\n\n${text}\n`),
  "src/index.rst": "Home\n====\n\n.. toctree::\n   :glob:\n\n   part/*\n",
  "src/conf.py": "",
};
const mkdocs = (theme) => ({ ...MARKDOWN, "mkdocs.yml": `site_name: Guide\ndocs_dir: src\ntheme: ${theme}\n` });
/** Naming a plugin turns the search index off. Its llms-full.txt has titles and no addresses. */
const LLMS = {
  ...MARKDOWN,
  "mkdocs.yml": `site_name: Guide
site_url: SITE/v1/
docs_dir: src
plugins: [llmstxt: {full_output: llms-full.txt, sections: {Guide: [index.md, "part/*.md"]}}]`,
};
const BOOK = { ...MARKDOWN, "src/SUMMARY.md": ["index", ...NAMES].map((name) => `- [Notes](${name}.md)\n`).join("") };

test.each([
  ["sphinx-build -q -b html src out", SPHINX, "part/p1.html", "part/p33.html"],
  ["sphinx-build -q -b dirhtml src out", SPHINX, "part/p1/", "part/p33/"],
  ["mkdocs build -q -d out", mkdocs("mkdocs"), "part/p1/", "part/p33/"],
  ["mkdocs build -q -d out", mkdocs("material"), "part/p1/", "part/p33/"],
  ["mkdocs build -q -d out", LLMS, "", "part/p33/"],
  ["mdbook build -d out", BOOK, "part/p1.html", "part/p33.html"],
])(
  "the index of `%s` is found, and names the answer's page",
  { timeout: 600_000 },
  async (command, files, first, right) => {
    const { env, path, write } = userWith(files);
    const site = await fake({
      "GET /v1/*": respond((call) => {
        const file = path(`out/${call.path.slice(4).replace(/(?<=^|\/)$/, "index.html")}`);
        const type = file.endsWith(".html") ? "text/html" : "text/plain";
        return statSync(file, { throwIfNoEntry: false })?.isFile() ? body(readFileSync(file), type) : status(404);
      }),
    });
    if (files === LLMS) write("mkdocs.yml", LLMS["mkdocs.yml"].replace("SITE", site.url));
    const [program, ...args] = command.split(" ");
    execFileSync(join(process.env.SITE_GENERATORS, program), args, { cwd: env.HOME, stdio: "ignore" });
    const { json } = await cli(map, [
      `${site.url}/v1/${first}`,
      "--query",
      "zorblat_limit hibernating",
      "--timeout",
      "150",
    ]);
    expect(json.results[0]).toMatchObject({
      url: `${site.url}/v1/${right}`,
      passages: [{ text: expect.stringContaining("walrus") }],
    });
    expect(json.coverage.searched).toBeGreaterThan(NAMES.length);
    expect(site.calls.length).toBeLessThan(20);

    const whole = await cli(map, [`${site.url}/v1/`, "--grep", "plain words on", "--timeout", "150"]);
    expect(whole.json).toMatchObject({ status: "ok", match_count: NAMES.length - 1 });
  },
);
