// tsx takes over a second to start, so each command runs from a cached bundle. This file runs before any TypeScript can.
const { join } = require("node:path");
const { ROOT, bundlePath, readFreshBundle } = require("./bundle-cache.cjs");
const { runBundle } = require("./run-bundle.cjs");
const { HELPER_SCRIPTS, OVERVIEW_SCRIPT, SCRIPTS } = require("./scripts.cjs");

/** Runs the command that process.argv names. @returns {void} */
function launch() {
  const command = process.argv[2] ?? "";
  const script = [SCRIPTS, HELPER_SCRIPTS].find((scripts) => Object.hasOwn(scripts, command))?.[command];
  if (script) process.argv.splice(2, 1);
  launchScript(script ?? OVERVIEW_SCRIPT);
}

/** @param {string} script An entry point, from the root. @returns {void} */
function launchScript(script) {
  const path = bundlePath(script);
  const bundle = path && readFreshBundle(path);
  if (bundle) runBundle(path, bundle);
  else void buildAndRun(script, path);
}

/** @param {string} script @param {string | undefined} path @returns {Promise<void>} */
async function buildAndRun(script, path) {
  const missing = missingDependency();
  if (!missing) return runBundle(path, await require("./build.cjs").buildBundle(script, path));
  console.error(`search-skills cannot find its package "${missing}". Run \`npm ci --omit=dev\` in ${ROOT}`);
  process.exitCode = 2;
}

/** @returns {string | undefined} */
function missingDependency() {
  const { existsSync } = require("node:fs");
  const names = Object.keys(require("../../package.json").dependencies);
  return names.find((name) => !require.resolve.paths(name)?.some((folder) => existsSync(join(folder, name))));
}

/** Builds every command's bundle ahead of its first use. @returns {Promise<number>} How many are ready. */
async function warm() {
  let ready = 0;
  for (const script of [...Object.values(SCRIPTS), OVERVIEW_SCRIPT]) {
    const path = bundlePath(script);
    if (path && (await require("./build.cjs").buildBundle(script, path))) ready++;
  }
  return ready;
}

module.exports = { launch, launchScript, warm };
