import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../shared/install-root.ts";

test("one name means one exported type", () => {
  const ignore = ["**/node_modules/**", "**/test/**", "bench/**", "dist/**"];
  const names = globSync("**/*.ts", { cwd: INSTALL_ROOT, absolute: true, ignore }).flatMap(
    (file) => readFileSync(file, "utf8").match(/(?<=^export (?:interface|type) )\w+/gm) ?? [],
  );
  expect(names).toContain("Snapshot");
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
