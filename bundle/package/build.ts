// Builds dist/, so that the library imports in plain Node. The commands do not need it: the launcher bundles those.
// With --skills, it also writes the self-contained skills to dist/skills/.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { MODULE_BUILD } from "./module-build.ts";

rmSync(join(INSTALL_ROOT, "dist"), { recursive: true, force: true });
await build({ ...MODULE_BUILD, entryPoints: ["bundle/index.ts"], outdir: "dist", packages: "external" });

// An install without development packages has no compiler, and no use for types.
const compiler = join(INSTALL_ROOT, "node_modules", "typescript", "bin", "tsc");
if (existsSync(compiler)) {
  execFileSync(process.execPath, [compiler, "--project", "bundle/package/tsconfig.json"], {
    cwd: INSTALL_ROOT,
    stdio: "inherit",
  });
}

if (process.argv.includes("--skills")) {
  const { writeSkills } = await import("./skills.ts");
  await writeSkills(join(INSTALL_ROOT, "dist", "skills"));
}
