const { setFlagsFromString } = require("node:v8");

/** V8's optimisers that cost a command more than they give back. Each is on by default. */
const COSTLY = [
  // Optimising undici's WebAssembly parser takes longer than a whole search.
  "wasm-dynamic-tiering",
  "wasm-tier-up",
  // Otherwise a regular expression is compiled twice, and its first form, bytecode, is the slower to make.
  "regexp-tier-up",
  // Reading a page or a PDF ends before inlined code has paid for its compiling.
  "turbo-inlining",
];

/** @param {"--" | "--no-"} prefix @returns {void} */
function setAll(prefix) {
  setFlagsFromString(COSTLY.map((name) => prefix + name).join(" "));
}

/** @returns {void} */
function skipCostlyOptimisers() {
  setAll("--no-");
}

/**
 * Node's built-in modules come with a code cache, which V8 refuses under other flags.
 * @template T @param {() => T} work @returns {T}
 */
function withDefaultFlags(work) {
  setAll("--");
  try {
    return work();
  } finally {
    skipCostlyOptimisers();
  }
}

module.exports = { skipCostlyOptimisers, withDefaultFlags };
