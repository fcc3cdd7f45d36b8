import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { compareVersions, parseVersion } from "../../shared/text/versions.ts";
import { SKILLS } from "../install/hosts.ts";

const read = (path) => readFileSync(join(INSTALL_ROOT, path), "utf8");
const packages = Object.entries<any>(JSON.parse(read("package-lock.json")).packages).filter(
  ([path, { link }]) => path.startsWith("node_modules/") && !link,
);
const pathsWhere = (isAmiss) => packages.filter(([, entry]) => isAmiss(entry)).map(([path]) => path);
const FLOOR = manifest.engines.node.replace(">=", "");

test("every locked package has its hash, and none is tied to a registry's host", () => {
  expect(pathsWhere(({ integrity, resolved }) => !integrity || resolved)).toEqual([]);
});

test("no runtime package needs a later Node than we say", () => {
  const lowestOf = (range) =>
    parseVersion([...(/\d+(?:\.\d+)*/.exec(range)?.[0] ?? "0").split("."), 0, 0].slice(0, 3).join("."));
  const needsLater = ({ dev, engines }) => !dev && compareVersions(lowestOf(engines?.node ?? ""), lowestOf(FLOOR)) > 0;
  expect(pathsWhere(needsLater)).toEqual([]);
});

test.each(["README.md", ...SKILLS.map((skill) => `${skill}/SKILL.md`)])("%s names that Node", (path) => {
  expect(read(path)).toContain(`Node ${FLOOR.replace(/\.0$/, "")}`);
});
