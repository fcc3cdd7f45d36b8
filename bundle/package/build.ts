// Builds dist/, so that the library imports in plain Node. The commands do not need it: the launcher bundles those.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { INSTALL_ROOT } from "../../shared/install-root.ts";

rmSync(join(INSTALL_ROOT, "dist"), { recursive: true, force: true });
await build({
  absWorkingDir: INSTALL_ROOT,
  entryPoints: ["bundle/index.ts"],
  // One level below the root, as shared/ is, so that INSTALL_ROOT holds there too.
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});

// An install without development packages has no compiler, and no use for types.
const compiler = join(INSTALL_ROOT, "node_modules", "typescript", "bin", "tsc");
if (existsSync(compiler)) {
  execFileSync(process.execPath, [compiler, "--project", "bundle/package/tsconfig.json"], {
    cwd: INSTALL_ROOT,
    stdio: "inherit",
  });
}
