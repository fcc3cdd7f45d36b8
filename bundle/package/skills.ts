// Writes each skill as a folder and a zip that need only Node, for installers that copy one folder.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";
import { zipSync } from "fflate";
import manifest from "../../package.json" with { type: "json" };
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { SKILLS } from "../install/hosts.ts";
import { HELPER_SCRIPTS, OVERVIEW_SCRIPT, SCRIPTS } from "../launcher/scripts.cjs";
import { MODULE_BUILD } from "./module-build.ts";

const COMMANDS = { ...SCRIPTS, ...HELPER_SCRIPTS };

/** What the code reads by path: from its place in the checkout to its place in a skill. */
const CARRIED = {
  LICENSE: "LICENSE",
  "shared/passages/cedict.txt.gz": "shared/passages/cedict.txt.gz",
  "shared/passages/cedict.LICENSE.md": "shared/passages/cedict.LICENSE.md",
  "node_modules/@embedpdf/pdfium/dist/pdfium.wasm": "lib/pdfium.wasm",
  // Not under node_modules, which installers leave behind.
  "node_modules/playwright-core": "lib/playwright-core",
  "node_modules/node-sqlite3-wasm": "lib/sqlite",
};

const carriedPackages: Plugin = {
  name: "carried-packages",
  setup({ onResolve }) {
    onResolve({ filter: /^playwright-core$/ }, () => ({ path: "./playwright-core/index.mjs", external: true }));
    onResolve({ filter: /^node-sqlite3-wasm$/ }, () => ({
      path: "./sqlite/dist/node-sqlite3-wasm.js",
      external: true,
    }));
  },
};

const RUN = `#!/usr/bin/env node
// A model reads this, so the default format is Markdown, which has a budget.
Reflect.set(globalThis, Symbol.for("search-skills.skill"), true);
const commands = ${JSON.stringify(Object.keys(COMMANDS))};
const command = commands.includes(process.argv[2]) ? process.argv.splice(2, 1)[0] : "overview";
await import(\`./lib/\${command}.js\`);
`;

/** Bundling drops the licences that travel with each package. */
function licencesOf({ inputs }: Metafile): string {
  const packages = Object.keys(inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(packages)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(INSTALL_ROOT, folder, name), "utf8");
    const files = readdirSync(join(INSTALL_ROOT, folder)).filter((name) =>
      /^(?:licen[cs]e|notice|copying)/i.test(name),
    );
    const { name, version, license } = JSON.parse(read("package.json"));
    return [`# ${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
  return notices.join("\n\n");
}

function zipOf(folder: string): Uint8Array {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [`${basename(folder)}/${name.replaceAll(sep, "/")}`, readFileSync(join(folder, name))]);
  return zipSync(Object.fromEntries(files));
}

/** Every skill holds every command, since each one's instructions name the others'. */
export async function writeSkills(parent: string, skills: readonly string[] = SKILLS): Promise<void> {
  const { version, license, engines, optionalDependencies } = manifest;
  const { metafile, outputFiles } = await build({
    ...MODULE_BUILD,
    entryPoints: { ...COMMANDS, overview: OVERVIEW_SCRIPT },
    outdir: "lib",
    mainFields: ["module", "main"],
    // Native code suits one platform, so it is left for `npm install` in the folder to add.
    external: Object.keys(optionalDependencies),
    plugins: [carriedPackages],
    write: false,
    metafile: true,
  });
  for (const name of skills) {
    const folder = join(parent, name);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(join(folder, "lib"), { recursive: true });
    for (const { path, contents } of outputFiles) writeFileSync(join(folder, "lib", basename(path)), contents);
    const own = ["SKILL.md", "references"].filter((entry) => existsSync(join(INSTALL_ROOT, name, entry)));
    for (const entry of own) cpSync(join(INSTALL_ROOT, name, entry), join(folder, entry), { recursive: true });
    for (const [from, to] of Object.entries(CARRIED))
      cpSync(join(INSTALL_ROOT, from), join(folder, to), { recursive: true });
    const ownManifest = { name, version, license, private: true, type: "module", engines, optionalDependencies };
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(ownManifest, null, 2)}\n`);
    writeFileSync(join(folder, "run.mjs"), RUN, { mode: 0o755 });
    writeFileSync(join(folder, "THIRD-PARTY-LICENSES.txt"), licencesOf(metafile));
    writeFileSync(`${folder}.zip`, zipOf(folder));
  }
}
