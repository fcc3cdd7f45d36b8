const { Script } = require("node:vm");
const { readPack, writePack } = require("./bundle-cache.cjs");
const { skipCostlyOptimisers, withDefaultFlags } = require("./v8-flags.cjs");

/** @typedef {import("./bundle-cache.cjs").Bundle} Bundle */

/** V8 caches only the functions that have run, so the cache grows with each new set of flags, up to this many. */
const MAX_CACHED_USES = 24;

/** @returns {string} */
function flagsInUse() {
  return process.argv
    .flatMap((word) => /^--[a-z-]{1,40}(?==|$)/.exec(word) ?? [])
    .sort()
    .join(" ");
}

/** Compiles chunks from V8's code cache, and adds to that at exit. @param {string} path @param {Bundle} bundle @returns {(chunk: string) => Script} */
function cachingCompiler(path, { id, chunks }) {
  const cachePath = `${path}.${process.version}.v8`;
  const pack = readPack(cachePath);
  const [cachedId, ...cachedUses] = Array.isArray(pack?.header) ? pack.header : [];
  // V8 itself compares only the source's length.
  const cached = pack && cachedId === id ? pack.parts : {};
  const uses = new Set(cachedId === id ? cachedUses : []);
  /** @type {Map<string, Script>} */
  const scripts = new Map();
  process.once("exit", (exitCode) => {
    const isNewUse = exitCode === 0 && uses.size < MAX_CACHED_USES && !uses.has(flagsInUse());
    if (isNewUse) uses.add(flagsInUse());
    else if ([...scripts.values()].every((script) => script.cachedDataRejected === false)) return;
    for (const [name, script] of scripts) cached[name] = script.createCachedData();
    writePack(cachePath, [id, ...uses], cached);
  });
  return (name) => {
    const script = new Script(String(chunks[name]), { filename: name, cachedData: cached[name] });
    scripts.set(name, script);
    return script;
  };
}

/** @param {string} path @param {Bundle} bundle @returns {void} */
function runBundle(path, bundle) {
  const compile = cachingCompiler(path, bundle);
  /** @type {Map<string, unknown>} */
  const loaded = new Map();
  /** @param {string} name A chunk, or a module that is not bundled. @returns {unknown} */
  const load = (name) => {
    if (loaded.has(name)) return loaded.get(name);
    const exported = name.startsWith("./")
      ? compile(name).runInThisContext()(load, importModule)
      : withDefaultFlags(() => require(name));
    loaded.set(name, exported);
    return exported;
  };
  /** A script compiled from a code cache cannot use import() itself. @param {string} name @returns {Promise<unknown>} */
  const importModule = async (name) => (/^(?:\.\/|node:)/.test(name) ? load(name) : import(name));
  skipCostlyOptimisers();
  load("./main.js");
}

module.exports = { runBundle };
