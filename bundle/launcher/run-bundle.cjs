const { Script } = require("node:vm");
const { readWithHeader, writeWithHeader } = require("./bundle-cache.cjs");

/** V8 caches only the functions that have run, so the cache grows with each new set of flags, up to this many. */
const MAX_CACHED_USES = 24;

/** Built-in modules skip the ES module loader, which is slow to wrap them. @param {string} name @returns {Promise<unknown>} */
async function importModule(name) {
  return name.startsWith("node:") ? require(name) : import(name);
}

/** @param {string} path @param {import("./bundle-cache.cjs").Bundle} bundle @returns {void} */
function runBundle(path, { id, code }) {
  const cachePath = `${path}.${process.version}.v8`;
  const cache = readWithHeader(cachePath);
  // V8 itself compares only the source's length.
  const [cachedId, ...cachedUses] = Array.isArray(cache?.header) ? cache.header : [];
  const script = new Script(code, { filename: path, cachedData: cachedId === id ? cache?.body : undefined });
  const uses = script.cachedDataRejected === false ? cachedUses : [];
  const use = process.argv
    .flatMap((word) => /^--[a-z-]{1,40}(?==|$)/.exec(word) ?? [])
    .sort()
    .join(" ");
  if (!uses.includes(use) && uses.length < MAX_CACHED_USES) {
    process.once("exit", (exitCode) => {
      // The cache records V8's flags, and the next run reads it before any is set. --liftoff-only cleared the other two.
      require("node:v8").setFlagsFromString("--no-liftoff-only --wasm-tier-up --wasm-dynamic-tiering");
      if (exitCode === 0 || uses.length === 0) {
        writeWithHeader(cachePath, [id, ...uses, exitCode === 0 ? use : "failed"], script.createCachedData());
      }
    });
  }
  const bundled = { exports: {} };
  script.runInThisContext()(require, importModule, bundled, bundled.exports);
}

module.exports = { runBundle };
