const { existsSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { ROOT } = require("./bundle-cache.cjs");

const MODULES = join(ROOT, "node_modules");
const SYSTEM = `${process.platform}-${process.arch}`;

/** @param {string} name @returns {string | undefined} */
function folderOf(name) {
  return require.resolve
    .paths(name)
    ?.map((folder) => join(folder, name))
    .find((folder) => existsSync(folder));
}

/** Why our packages cannot be used, if they cannot. @param {boolean} isCheckout @returns {string | undefined} */
function faultOfPackages(isCheckout) {
  const missing = Object.keys(require("../../package.json").dependencies).find((name) => !folderOf(name));
  if (missing) return `cannot find its package "${missing}"`;
  // npm makes every folder first, and these last.
  const isFinished = [".bin", ".package-lock.json"].some((name) => existsSync(join(MODULES, name)));
  if (isCheckout && existsSync(join(MODULES, "esbuild")) && !isFinished)
    return "has packages whose install was cut short";
  // Left so by a folder that was copied, or is shared with a container or WSL.
  const builds = join(folderOf("esbuild") ?? "", "..", "@esbuild");
  const systems = existsSync(builds) ? readdirSync(builds) : [];
  if (systems.length === 0 || systems.includes(SYSTEM)) return undefined;
  return `has packages that were installed for another system (${systems.join(", ")}; this is ${SYSTEM})`;
}

/**
 * Whether our packages can be used, after fetching them if `mayFetch`. If not, it has said so.
 * @param {boolean} mayFetch @param {string[]} [npmFlags] @returns {boolean}
 */
function ensurePackages(mayFetch, npmFlags = []) {
  const isCheckout = existsSync(join(ROOT, "package-lock.json"));
  // A contributor's checkout keeps its tools.
  const omit = existsSync(join(MODULES, "vitest")) ? "" : " --omit=dev";
  const command = `npm ${isCheckout ? "ci" : "install"} --ignore-scripts${omit}`;
  if (mayFetch && faultOfPackages(isCheckout)) {
    console.error(`Fetching the packages that search-skills needs: ${command}`);
    // Through a shell, since on Windows npm is a script. Our stdout is for the result alone.
    require("node:child_process").spawnSync([command, "--no-audit", "--no-fund", ...npmFlags].join(" "), {
      cwd: ROOT,
      shell: true,
      stdio: ["ignore", 2, 2],
    });
  }
  const fault = faultOfPackages(isCheckout);
  // As a dependency, our packages are those of the project around us.
  const isDependency = !isCheckout && /[\\/]node_modules[\\/]/.test(ROOT);
  const advice = isDependency
    ? `Delete ${ROOT.replace(/(?<=[\\/]node_modules)[\\/].*/, "")} and install again`
    : `Run \`${command}\` in ${ROOT}`;
  if (fault) console.error(`search-skills ${fault}. ${advice}`);
  return !fault;
}

module.exports = { ensurePackages };
