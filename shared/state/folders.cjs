// Plain CommonJS, because the launcher needs these before any TypeScript can run.
const { accessSync, constants, lstatSync, mkdirSync, statSync } = require("node:fs");
const { join, resolve } = require("node:path");

/** @typedef {Readonly<Record<string, string | undefined>>} Env */

/** @param {Env} env @returns {string} */
function homeFolder(env) {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || require("node:os").homedir();
}

/** A path from a setting, where no shell has expanded `~`. @param {string} path @param {Env} env @returns {string} */
function expandHome(path, env) {
  return /^~(?:$|[\\/])/.test(path) ? join(homeFolder(env), path.slice(1)) : path;
}

/** SEARCH_SKILLS_HOME, else the platform's cache folder. @param {Env} env @returns {string} */
function stateFolder(env) {
  if (env.SEARCH_SKILLS_HOME) return resolve(expandHome(env.SEARCH_SKILLS_HOME, env));
  const home = homeFolder(env);
  if (process.platform === "darwin") return join(home, "Library", "Caches", "search-skills");
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "search-skills");
  return join(env.XDG_CACHE_HOME || join(home, ".cache"), "search-skills");
}

/** Creates the folder, for this user alone, and says whether it can be written. @param {string} folder @returns {boolean} */
function makeWritable(folder) {
  try {
    if (!statSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

/** Whether it is a real folder that is ours and that nobody else can write. @param {string} folder @returns {boolean} */
function isPrivate(folder) {
  try {
    const stats = lstatSync(folder);
    const uid = process.getuid?.();
    return stats.isDirectory() && (uid === undefined || (stats.uid === uid && (stats.mode & 0o022) === 0));
  } catch {
    return false;
  }
}

/** For sandboxes that allow no other writes. Anyone can make this name first, hence the check. @returns {string | undefined} */
function privateTempFolder() {
  const folder = join(require("node:os").tmpdir(), `search-skills-${process.getuid?.() ?? "user"}`);
  return makeWritable(folder) && isPrivate(folder) ? folder : undefined;
}

module.exports = { homeFolder, expandHome, stateFolder, makeWritable, isPrivate, privateTempFolder };
