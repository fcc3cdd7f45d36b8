const { Script } = require("node:vm");
const { readPack, writePack } = require("./bundle-cache.cjs");

/** V8 caches only the functions that have run, so the cache grows with each new set of flags, up to this many. */
const MAX_CACHED_USES = 24;

/** @returns {string} */
function flagsInUse() {
  return process.argv
    .flatMap((word) => /^--[a-z-]{1,40}(?==|$)/.exec(word) ?? [])
    .sort()
    .join(" ");
}

/** Compiles from V8's code cache, and adds to that at exit. @param {string} path @param {import("./bundle-cache.cjs").Bundle} bundle @returns {Script} */
function compileCached(path, { id, source }) {
  const cachePath = `${path}.${process.version}.v8`;
  const pack = readPack(cachePath);
  // V8 itself compares only the source's length.
  const cached = pack?.header.id === id ? pack : undefined;
  const uses = new Set(cached?.header.uses);
  const script = new Script(source, { filename: path, cachedData: cached?.body });
  process.once("exit", (exitCode) => {
    if (exitCode === 0 && uses.size < MAX_CACHED_USES && !uses.has(flagsInUse())) uses.add(flagsInUse());
    else if (script.cachedDataRejected === false) return;
    writePack(cachePath, { id, uses: [...uses] }, script.createCachedData());
  });
  return script;
}

/** A script from a code cache cannot call import(), so it requires what can be awaited instead. @param {string} name @returns {unknown} */
function load(name) {
  if (!name.startsWith("import:")) return require(name);
  const loading = import(name.slice("import:".length));
  // biome-ignore lint/suspicious/noThenProperty: esbuild copies a required module's own properties, which a promise lacks.
  return { then: loading.then.bind(loading) };
}

/** @param {string | undefined} path @param {import("./bundle-cache.cjs").Bundle} bundle @returns {void} */
function runBundle(path, bundle) {
  (path ? compileCached(path, bundle) : new Script(bundle.source)).runInThisContext()(load);
}

module.exports = { runBundle };
