import { createReadStream, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Failure } from "../../../../shared/failure.ts";
import { isWanted, npmInstalled } from "../npm/installed.ts";
import { npmPins } from "../npm/locks.ts";
import { aboutOf, parseManifest } from "../npm/manifest.ts";
import { isUnder, type Program, type Workbench } from "../workbench.ts";
import type { Ecosystem } from "./ecosystem.ts";

const NPM: Program = {
  name: "npm",
  commands: [["npm"]],
  telling: /(?<=^npm (?:error|ERR!) )(?!code |A complete log).{12,}/gm,
  signs: [
    [
      /\b(?:E404|ETARGET|ENOVERSIONS)\b/,
      "gone",
      "Check the name and the version. A private package needs `npm login`.",
    ],
    [/\b(?:E401|E403|ENEEDAUTH)\b/, "auth", "Run `npm login` for that registry."],
    [/\b(?:ECONN\w+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)\b/, "network", "Check npm's registry and proxy: `npm config list`."],
  ],
};

/** A manifest of our own, and no workspaces, keep npm from looking for a project's .npmrc in the folders above. */
function runNpm(bench: Workbench, args: readonly string[], edit?: Parameters<Workbench["run"]>[2]): Promise<string> {
  writeFileSync(join(bench.folder, "package.json"), "{}");
  return bench.run(NPM, [...args, "--workspaces=false", "--update-notifier=false"], edit);
}

export const npm: Ecosystem = {
  id: "npm",
  isName: (name) => name.length <= 214 && /^(?:@[a-z\d][\w.-]*\/\w|[a-z\d])[\w.-]*$/i.test(name),
  isSameName: (one, other) => one === other,
  isMeant: (typed, version) => `${version.replace(/\+.*/, "")}.`.startsWith(`${typed.replace(/\+.*|\.x\b.*/, "")}.`),
  manifests: ["package.json"],
  installed: npmInstalled,
  pins: npmPins,
  async registries(bench, name) {
    const keys = [...(name.startsWith("@") ? [`${name.split("/")[0]}:registry`] : []), "registry"];
    const [first = ""] = (await runNpm(bench, ["config", "get", ...keys])).match(/https?:\/\/\S+/) ?? [];
    return [first];
  },
  async isUsualRegistry(bench, address) {
    // Yarn 1 writes its own name for the same registry.
    if (URL.canParse(address) && new URL(address).hostname.endsWith(".yarnpkg.com")) return true;
    const unset = ["--userconfig=no-user-settings", "--globalconfig=no-global-settings"];
    const usual = await runNpm(bench, ["config", "get", "registry", ...unset], (env) =>
      Object.fromEntries(Object.entries(env).filter(([name]) => !/^npm_config_registry$/i.test(name))),
    );
    return isUnder(address, usual.trim());
  },
  async download(bench, name, version = "latest") {
    const plainly = ["--ignore-scripts", "--pack-destination=.", "--dry-run=false", "--loglevel=error"];
    await runNpm(bench, ["pack", `${name}@${version}`, ...plainly]);
    return bench.fetched(".tgz");
  },
  async unpack(ctx, archive) {
    const { readTarball } = await import("../archives.ts");
    const label = basename(archive);
    const texts = await readTarball(ctx, label, createReadStream(archive), (path) => [path].find(isWanted));
    const json = new Map(texts).get("package.json");
    if (!json)
      throw new Failure("bad_reply", `${label} has no package.json`, { hint: "Check the registry or mirror." });
    return { about: aboutOf(await parseManifest(json, label), ""), texts };
  },
  reference: async (...args) => (await import("../npm/reference.ts")).npmReference(...args),
};
