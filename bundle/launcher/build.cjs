const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { ROOT, saveBundle } = require("./bundle-cache.cjs");

/** Large, rarely needed, or reading their own files: these load from node_modules, and only when asked for. */
const UNBUNDLED = ["unpdf", "playwright-core", "@extractus/article-extractor", "esbuild", "tsx"];

/** All that undici's HTTP/1 client takes from two built-in modules that are slow to load. @type {Readonly<Record<string, string>>} */
const UNDICI_BUILT_INS = {
  "node:http": "module.exports = { IncomingMessage: class {}, maxHeaderSize: 16384 }",
  "node:assert": 'module.exports = (holds, message = "Assertion failed") => { if (!holds) throw new Error(message) }',
};

/** undici's version is pinned, so what it needs is known. @type {import("esbuild").Plugin} */
const withoutUnusedUndici = {
  name: "without-unused-undici",
  setup(build) {
    // HTTP/2 and FormData, which we never use.
    build.onLoad({ filter: /undici[\\/]lib[\\/](?:dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/ }, () => ({
      contents: "",
    }));
    build.onResolve({ filter: /^node:(?:http|assert)$/ }, ({ path, importer }) =>
      /undici[\\/]lib[\\/]/.test(importer) ? { path, namespace: "stand-in" } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "stand-in" }, ({ path }) => ({ contents: UNDICI_BUILT_INS[path] }));
  },
};

/**
 * esbuild leaves the Chinese in regular expressions as it is, and one such character makes the whole bundle five times
 * as slow to decode. @param {string} code @returns {string}
 */
function asAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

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
  const files = Object.keys(metafile.inputs).filter((input) => !input.startsWith("stand-in:"));
  // One look at a package's manifest tells whether it was reinstalled.
  const inputs = files.map((input) =>
    input.replace(/ with \{.*/, "").replace(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/.*/, "$1/package.json"),
  );
  const wrapped = `(function(require,importModule,module,exports){${asAscii(code)}\n})`;
  return saveBundle(path, wrapped, [...new Set([...inputs, "bundle/launcher/build.cjs"])], startedAt);
}

module.exports = { buildBundle };
