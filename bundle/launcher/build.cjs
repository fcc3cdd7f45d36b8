const { rmSync, statSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");
const { ROOT, readFreshBundle, saveBundle } = require("./bundle-cache.cjs");
const { takeTurn } = require("./turn.cjs");

/** Large and rarely needed, or reading their own files: these load from node_modules, and only when asked for. */
const UNBUNDLED = [
  "re2js",
  "numfmt",
  "node-sqlite3-wasm",
  "@embedpdf/pdfium",
  "@firecrawl/anydoc",
  "playwright-core",
  "tough-cookie",
  "@extractus/article-extractor",
];

const LARGEST_BUNDLED_DATA = 15_000;
const LONGEST_BUILD_MS = 60_000;

/** Marks an `import()` of an unbundled package, which may be an ES module, for run-bundle.cjs. @type {import("esbuild").Plugin} */
const unbundled = {
  name: "unbundled",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:${UNBUNDLED.join("|")})(?:/|$)`) }, ({ path, kind }) => ({
      path: kind === "dynamic-import" ? `import:${path}` : path,
      external: true,
    }));
    // Models and tables would be read with every command's script.
    build.onResolve({ filter: /^\..*\.json$/ }, ({ path, resolveDir }) => {
      const file = join(resolveDir, path);
      return statSync(file).size > LARGEST_BUNDLED_DATA ? { path: file, external: true } : undefined;
    });
  },
};

/** @param {string} script @param {string | undefined} path @returns {Promise<import("./bundle-cache.cjs").Bundle>} */
async function build(script, path) {
  const startedAt = Date.now();
  const { metafile, outputFiles } = await require("esbuild").build({
    absWorkingDir: ROOT,
    entryPoints: [script],
    bundle: true,
    // Only a script can be given a code cache. What lies behind an import() still runs only if a command gets there.
    format: "cjs",
    supported: { "dynamic-import": false },
    banner: { js: "(function (require) {" },
    footer: { js: "})" },
    write: false,
    metafile: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    // Names stay, so that a bug's stack can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: "none",
    tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    define: { "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "shared", "install-root.ts")).href) },
    plugins: [unbundled],
    logLevel: "silent",
  });
  // One look at a package's manifest tells whether it was reinstalled.
  const inputs = Object.keys(metafile.inputs).map((input) =>
    input.replace(/ with \{.*/, "").replace(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/.*/, "$1/package.json"),
  );
  return saveBundle(path, outputFiles[0]?.text ?? "", [...inputs, "bundle/launcher/build.cjs"], startedAt);
}

/**
 * Of many first runs at once, one builds and the others wait for its bundle. With no path, nothing is kept.
 * @param {string} script @param {string | undefined} path @returns {Promise<import("./bundle-cache.cjs").Bundle>}
 */
async function buildBundle(script, path) {
  if (!path) return build(script, path);
  const lock = `${path}.lock`;
  while (!takeTurn(lock, LONGEST_BUILD_MS)) await sleep(50);
  try {
    return readFreshBundle(path) ?? (await build(script, path));
  } finally {
    rmSync(lock, { force: true });
  }
}

module.exports = { UNBUNDLED, buildBundle };
