const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { ROOT } = require("./bundle-cache.cjs");

/** @param {string} name @returns {boolean} */
function isInstalled(name) {
  return require.resolve.paths(name)?.some((folder) => existsSync(join(folder, name))) ?? false;
}

/** @returns {string | undefined} */
function missingPackage() {
  return Object.keys(require("../../package.json").dependencies).find((name) => !isInstalled(name));
}

/** Whether our packages are there, after fetching them if `mayFetch`. If not, it has said so. @param {boolean} mayFetch @returns {boolean} */
function ensurePackages(mayFetch) {
  const verb = existsSync(join(ROOT, "package-lock.json")) ? "ci" : "install";
  // A contributor's checkout keeps its tools.
  const command = `npm ${verb} --ignore-scripts${existsSync(join(ROOT, "node_modules", "vitest")) ? "" : " --omit=dev"}`;
  if (mayFetch && missingPackage()) {
    console.error(`Fetching the packages that search-skills needs: ${command}`);
    // Through a shell, since on Windows npm is a script. Our stdout is for the result alone.
    require("node:child_process").spawnSync(`${command} --no-audit --no-fund`, {
      cwd: ROOT,
      shell: true,
      stdio: ["ignore", 2, 2],
    });
  }
  const missing = missingPackage();
  if (missing) console.error(`search-skills cannot find its package "${missing}". Run \`${command}\` in ${ROOT}`);
  return !missing;
}

module.exports = { ensurePackages };
