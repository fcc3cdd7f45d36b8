import { type FakePackage, npmFiles, wheelFiles } from "../../../shared/test/fakes/registries.ts";
import { cli, sandbox, scratchFolder } from "../../../shared/test/harness.ts";
import { docs } from "../../src/index.ts";
import { writeTree } from "./tree.ts";

export const MARKDOWN = ["--format", "markdown"];
export const SITE = ".venv/lib/python3.12/site-packages";

/** Its option for retries has another name in each major version. */
export const widget = (version: string, more: Partial<FakePackage> = {}): FakePackage => ({
  name: "widget",
  version,
  files: {
    "README.md": `# Widget\n\n## Retries\n\nSet \`retriesOf${version[0]}\` to repeat a failed request.\n`,
  },
  ...more,
});

const below = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

export const installedNpm = (one: FakePackage, folder = `node_modules/${one.name}`) => below(folder, npmFiles(one));

export const installedPython = (one: FakePackage, site = SITE) => ({
  [`${site.replace(/\/lib\/.*/i, "")}/pyvenv.cfg`]: "home = /usr/bin",
  ...below(site, wheelFiles(one)),
});

/** A user whose working folder holds these files, and who has no package manager unless `settings` has a PATH. */
export function userWithProject(files: Parameters<typeof writeTree>[1], settings = {}) {
  const env = sandbox({ PATH: scratchFolder(), ...settings });
  writeTree(env.HOME, files);
  return { env, home: env.HOME, ask: (...args: string[]) => cli(docs, args, env) };
}
