import type { BuildOptions } from "esbuild";
import { INSTALL_ROOT } from "../../shared/install-root.ts";

/** ES modules for plain Node. Their folder must be one level below the root, as shared/ is, for INSTALL_ROOT to hold. */
export const MODULE_BUILD = {
  absWorkingDir: INSTALL_ROOT,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
} satisfies BuildOptions;
