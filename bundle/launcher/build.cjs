const { basename, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { ROOT, saveBundle } = require("./bundle-cache.cjs");
const { toScript } = require("./chunk-script.cjs");

const BUILDER = ["bundle/launcher/build.cjs", "bundle/launcher/chunk-script.cjs"];

/** Large, rarely needed, or reading their own files: these load from node_modules, and only when asked for. */
const UNBUNDLED = ["unpdf", "@embedpdf/pdfium", "playwright-core", "@extractus/article-extractor", "esbuild", "tsx"];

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

/** @param {string} script @param {string} path @returns {Promise<import("./bundle-cache.cjs").Bundle>} */
async function buildBundle(script, path) {
  const startedAt = Date.now();
  const { metafile, outputFiles } = await require("esbuild").build({
    absWorkingDir: ROOT,
    entryPoints: { main: script },
    bundle: true,
    // What lies behind an import() becomes chunks of its own, which a run compiles only if it gets there.
    splitting: true,
    format: "esm",
    outdir: ".",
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
    tsconfigRaw: {},
    external: UNBUNDLED,
    define: { "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "shared", "install-root.ts")).href) },
    plugins: [withoutUnusedUndici],
    logLevel: "silent",
  });
  const chunks = Object.fromEntries(
    outputFiles.map((file) => [`./${basename(file.path)}`, Buffer.from(toScript(file.text))]),
  );
  // One look at a package's manifest tells whether it was reinstalled.
  const inputs = Object.keys(metafile.inputs)
    .filter((input) => !input.startsWith("stand-in:"))
    .map((input) =>
      input.replace(/ with \{.*/, "").replace(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/.*/, "$1/package.json"),
    );
  return saveBundle(path, chunks, [...new Set([...inputs, ...BUILDER])], startedAt);
}

module.exports = { buildBundle };
