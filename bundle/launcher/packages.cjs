const { existsSync, readdirSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const { ROOT } = require("./bundle-cache.cjs");
const { takeTurn } = require("./turn.cjs");

const MODULES = join(ROOT, "node_modules");
const SYSTEM = `${process.platform}-${process.arch}`;
const PLUGIN_COPY = /[\\/]plugins[\\/]cache[\\/][^\\/]+[\\/]search-skills[\\/][^\\/]+$/;
const LONGEST_FETCH_MS = 300_000;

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

/** Of several runs at once, one fetches and the others wait. @param {string} command @param {() => unknown} isNeeded @returns {void} */
function fetchPackages(command, isNeeded) {
  const lock = join(ROOT, ".fetching");
  while (!takeTurn(lock, LONGEST_FETCH_MS)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  if (isNeeded()) {
    console.error(`Fetching the packages that search-skills needs: ${command}`);
    // Through a shell, since on Windows npm is a script. Our stdout is for the result alone.
    require("node:child_process").spawnSync(`${command} --no-audit --no-fund`, {
      cwd: ROOT,
      shell: true,
      stdio: ["ignore", 2, 2],
    });
  }
  if (existsSync(lock)) rmSync(lock, { force: true });
}

/**
 * Whether our packages can be used. If not, it has said so. They are fetched for `install`, and for Claude Code's plugin,
 * whose install fetches none.
 * @param {"install" | "plugin"} [purpose] @returns {boolean}
 */
function ensurePackages(purpose = PLUGIN_COPY.test(ROOT) ? "plugin" : undefined) {
  const isCheckout = existsSync(join(ROOT, "package-lock.json"));
  // A contributor's checkout keeps its tools.
  const omit = existsSync(join(MODULES, "vitest")) ? "" : " --omit=dev";
  const command = `npm ${isCheckout ? "ci" : "install"} --ignore-scripts${omit}`;
  if (purpose && faultOfPackages(isCheckout)) {
    // Nobody typed a command to fetch a plugin's, so offline mode leaves it npm's cache alone.
    const isOffline = purpose === "plugin" && /^(?:1|true|yes|on)$/i.test(process.env.SEARCH_SKILLS_OFFLINE ?? "");
    fetchPackages(isOffline ? `${command} --offline` : command, () => faultOfPackages(isCheckout));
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
