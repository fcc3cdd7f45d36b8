// tsx takes over a second to start, so each command runs from a cached bundle. This file runs before any TypeScript can.
const { bundlePath, readFreshBundle } = require("./bundle-cache.cjs");
const { runBundle } = require("./run-bundle.cjs");
const { HELPER_SCRIPTS, OVERVIEW_SCRIPT, SCRIPTS } = require("./scripts.cjs");

/** Runs the command that process.argv names. @returns {void} */
function launch() {
  const command = process.argv[2] ?? "";
  const named = [SCRIPTS, HELPER_SCRIPTS].find((scripts) => Object.hasOwn(scripts, command))?.[command];
  if (named) process.argv.splice(2, 1);
  const script = named ?? OVERVIEW_SCRIPT;
  // Optimising SQLite's WebAssembly takes longer than a question does, and Node waits for it before it exits.
  // A code cache holds for one set of flags, so this comes before the bundle.
  if (script === SCRIPTS.docs) require("node:v8").setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const path = bundlePath(script);
  const bundle = path && readFreshBundle(path);
  if (bundle) runBundle(path, bundle);
  else if (command === "install" && hasFlag("--help", "-h")) process.stdout.write(require("./install-help.json").text);
  else if (
    require("./packages.cjs").ensurePackages(command === "install" && !hasFlag("--dry-run") ? "install" : undefined)
  )
    void require("./build.cjs")
      .buildBundle(script, path)
      .then((built) => runBundle(path, built), sayUnbuilt);
  else process.exitCode = 2;
}

/** As when esbuild's own program was left out with the optional packages. @param {Error} error @returns {void} */
function sayUnbuilt({ message }) {
  console.error(`search-skills could not build its command. ${message}`);
  process.exitCode = 2;
}

/** A flag may be shortened. @param {string} flag @param {string} [letter] @returns {boolean} */
function hasFlag(flag, letter) {
  return process.argv.slice(2).some((word) => word === letter || (word.length > 2 && flag.startsWith(word)));
}

/** Builds the most used bundles ahead of their first run, which any other spends a second on. @returns {Promise<void>} */
async function warm() {
  for (const script of [SCRIPTS.search, SCRIPTS.thread, SCRIPTS.extract, HELPER_SCRIPTS.converter]) {
    if (script) await require("./build.cjs").buildBundle(script, bundlePath(script));
  }
}

module.exports = { launch, warm };
