const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { ROOT, saveBundle } = require("./bundle-cache.cjs");

/** Large, rarely needed, or reading their own files: these load from node_modules, and only when asked for. */
const UNBUNDLED = ["unpdf", "playwright-core", "@extractus/article-extractor", "esbuild", "tsx"];

/** undici requires these for HTTP/2 and FormData, which we never use. @type {import("esbuild").Plugin} */
const withoutUnusedUndici = {
  name: "without-unused-undici",
  setup(build) {
    build.onLoad({ filter: /undici[\\/]lib[\\/](?:dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/ }, () => ({
      contents: "",
    }));
  },
};

/** @param {string} script @param {string} path @returns {Promise<import("./bundle-cache.cjs").Bundle>} */
async function buildBundle(script, path) {
  const startedAt = Date.now();
  const { metafile, outputFiles } = await require("esbuild").build({
    absWorkingDir: ROOT,
    entryPoints: [script],
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    // Names stay, so that a bug's stack can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: "none",
    tsconfigRaw: {},
    external: UNBUNDLED,
    define: { "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "shared", "install-root.ts")).href) },
    plugins: [withoutUnusedUndici],
    logLevel: "silent",
  });
  // A script compiled from a code cache cannot use import(), so run-bundle.cjs lends it a function that can.
  const code = (outputFiles[0]?.text ?? "").replace(/(?<![\w$.])import\((?=\s*")/g, "importModule(");
  // One look at a package's manifest tells whether it was reinstalled.
  const inputs = Object.keys(metafile.inputs).map((input) =>
    input.replace(/ with \{.*/, "").replace(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/.*/, "$1/package.json"),
  );
  const wrapped = `(function(require,importModule,module,exports){${code}\n})`;
  return saveBundle(path, wrapped, [...new Set([...inputs, "bundle/launcher/build.cjs"])], startedAt);
}

module.exports = { buildBundle };
