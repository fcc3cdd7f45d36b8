const { Script } = require("node:vm");
const { readWithHeader, writeWithHeader } = require("./bundle-cache.cjs");
const { skipCostlyOptimisers, withDefaultFlags } = require("./v8-flags.cjs");

/** V8 caches only the functions that have run, so the cache grows with each new set of flags, up to this many. */
const MAX_CACHED_USES = 24;

/** @param {string} name @returns {unknown} */
function requireModule(name) {
  return withDefaultFlags(() => require(name));
}

/** Built-in modules skip the ES module loader, which is slow to wrap them. @param {string} name @returns {Promise<unknown>} */
async function importModule(name) {
  return name.startsWith("node:") ? requireModule(name) : import(name);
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
      if (exitCode === 0 || uses.length === 0) {
        const compiled = withDefaultFlags(() => script.createCachedData());
        writeWithHeader(cachePath, [id, ...uses, exitCode === 0 ? use : "failed"], compiled);
      }
    });
  }
  const bundled = { exports: {} };
  skipCostlyOptimisers();
  script.runInThisContext()(requireModule, importModule, bundled, bundled.exports);
}

module.exports = { runBundle };
