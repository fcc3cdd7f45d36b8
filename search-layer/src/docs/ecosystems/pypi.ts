import { devNull } from "node:os";
import { basename } from "node:path";
import { Failure } from "../../../../shared/failure.ts";
import { isWanted, MANIFESTS, pypiInstalled } from "../pypi/installed.ts";
import { pypiPins } from "../pypi/locks.ts";
import { METADATA, normalName, parseMetadata } from "../pypi/metadata.ts";
import { isUnder, type Program, type Workbench } from "../workbench.ts";
import type { Ecosystem } from "./ecosystem.ts";

const PIP: Program = {
  name: "pip",
  commands: [["pip"], ["pip3"], ["python3", "-m", "pip"], ["py", "-m", "pip"]],
  telling: /(?<=^ERROR: )(?!Ignored).*|Could not fetch URL (?!.*: 404 ).*/gm,
  signs: [
    [/\b40[13] (?:Client )?Error|EOF when reading/, "auth", "Give pip a login for that index."],
    [
      /Could not fetch URL (?!.*: 404 )|ConnectionError|ProxyError/,
      "network",
      "Check pip's index and proxy: `pip config list`.",
    ],
    [
      /No matching distribution/,
      "gone",
      "Check the name and the version. One that has no wheel for this Python must be installed first: building it would run its code.",
    ],
  ],
};

/** pip tells its own default only in its help. */
async function usualIndex(bench: Workbench): Promise<string> {
  const help = await bench.run(PIP, ["--isolated", "download", "--help"], (env) => ({
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("PIP_"))),
    PIP_CONFIG_FILE: devNull,
    COLUMNS: "500",
  }));
  return /--index-url[\s\S]*?\(default:?\s+(\S+?)\)/.exec(help)?.[1] ?? "";
}

/** `1.2` and `1.2.0` are one version. */
const withoutZeros = (version: string): string => version.toLowerCase().replace(/(?:\.0+)+(?![\d.])/, "");
const isSeries = (version: string): boolean => /^\d{1,3}$/.test(version);

export const pypi: Ecosystem = {
  id: "pypi",
  // pip takes a name that ends like an archive for a file.
  isName: (name) =>
    /^[a-z\d](?:[\w.-]{0,200}[a-z\d])?$/i.test(name) && !/\.(?:whl|zip|tar|t?[gx]z|t?bz2?)$/i.test(name),
  isSameName: (one, other) => normalName(one) === normalName(other),
  isMeant: (typed, version) =>
    isSeries(typed)
      ? `${version}.`.startsWith(`${typed}.`)
      : [version, version.replace(/\+.*/, "")].some((one) => withoutZeros(one) === withoutZeros(typed)),
  manifests: MANIFESTS,
  installed: pypiInstalled,
  pins: pypiPins,
  async registries(bench) {
    const listed = await bench.run(PIP, ["config", "list"]);
    const setting = (key: string): string[] | undefined =>
      [":env:", "download", "global"]
        .map((section) => new RegExp(`^${section}\\.${key}='(.*)'`, "m").exec(listed)?.[1])
        .find(Boolean)
        ?.split(/\s|\\n/)
        .filter(Boolean);
    const hasNoIndex = /^(?:1|true|yes|on)$/i.test(setting("no-index")?.[0] ?? "");
    const indexes = hasNoIndex
      ? []
      : [...(setting("index-url") ?? [await usualIndex(bench)]), ...(setting("extra-index-url") ?? [])];
    // A folder of wheels is asked nothing.
    return [...indexes, ...(setting("find-links") ?? [])].filter((place) => place === "" || /^https?:/i.test(place));
  },
  isUsualRegistry: async (bench, address) => isUnder(address, await usualIndex(bench)),
  async download(bench, name, version) {
    const wanted = version ? `${name}==${version}${isSeries(version) ? ".*" : ""}` : name;
    // Only with -vv does pip tell an index that failed from one that lacks the package.
    const plainly = ["--no-input", "--disable-pip-version-check", "--progress-bar=off", "-vv"];
    await bench.run(PIP, [
      "download",
      "--no-deps",
      "--only-binary=:all:",
      "--ignore-requires-python",
      "--dest=.",
      ...plainly,
      wanted,
    ]);
    return bench.fetched(".whl");
  },
  async unpack(ctx, archive) {
    const label = basename(archive);
    const texts = await (await import("../archives.ts")).readZip(ctx, label, archive, (path) => [path].find(isWanted));
    const [, metadata] = texts.find(([path]) => METADATA.test(path)) ?? [];
    if (!metadata) throw new Failure("bad_reply", `${label} has no METADATA`, { hint: "Check the index or mirror." });
    return { about: parseMetadata(metadata).about, texts };
  },
  reference: async (...args) => (await import("../pypi/reference.ts")).pypiReference(...args),
};
