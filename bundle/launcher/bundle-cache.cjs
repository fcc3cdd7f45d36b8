const { readFileSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { isPrivate, makeWritable, privateTempFolder, stateFolder } = require("../../shared/state/folders.cjs");

const ROOT = join(__dirname, "..", "..");
const FORMAT_VERSION = 3;

/** @typedef {{ id: string, source: string }} Bundle */
/** @typedef {{ id: string, root?: string, inputs?: Record<string, number>, uses?: string[] }} Header */

/** The first folder that only this user can write: whoever can write a bundle runs code as the user. @returns {string | undefined} */
function cacheFolder() {
  // Checkouts may share a state folder, or a node_modules.
  const tag = [...ROOT].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 0).toString(36);
  const modules = join(ROOT, "node_modules");
  const parents = [
    () => (isPrivate(modules) ? join(modules, ".cache") : undefined),
    () => stateFolder(process.env),
    privateTempFolder,
  ];
  for (const parentOf of parents) {
    const parent = parentOf();
    const folder = parent && join(parent, `launcher-${tag}`);
    if (folder && makeWritable(folder) && isPrivate(folder) && isPrivate(parent)) return folder;
  }
  return undefined;
}

/** @param {string} script @returns {string | undefined} */
function bundlePath(script) {
  const folder = cacheFolder();
  return folder && join(folder, `${basename(script, ".ts")}.pack`);
}

/** The change time, unlike the modification time, cannot be set back by a copy or an unpack. @param {string} input @returns {number} */
function changeTime(input) {
  // Not join, which over hundreds of inputs costs as much as looking at them.
  return statSync(`${ROOT}/${input}`, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/** A pack is one line of JSON and then its body. @param {string} path @returns {{ header: Header, body: Buffer } | undefined} */
function readPack(path) {
  try {
    const bytes = readFileSync(path);
    const start = bytes.indexOf(10) + 1;
    const [version, header, size] = JSON.parse(bytes.toString("utf8", 0, start));
    const body = bytes.subarray(start);
    return version === FORMAT_VERSION && body.length === size ? { header, body } : undefined;
  } catch {
    return undefined;
  }
}

/** Renamed into place, so that header and body always belong together. @param {string} path @param {Header} header @param {Buffer} body @returns {void} */
function writePack(path, header, body) {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    const line = Buffer.from(`${JSON.stringify([FORMAT_VERSION, header, body.length])}\n`);
    writeFileSync(temporary, Buffer.concat([line, body]), { mode: 0o600 });
    renameSync(temporary, path);
  } catch {
    // A full disk costs only the next run's speed.
    rmSync(temporary, { force: true });
  }
}

/** The bundle, unless a file that went into it has changed. @param {string} path @returns {Bundle | undefined} */
function readFreshBundle(path) {
  const pack = readPack(path);
  if (pack?.header.root !== ROOT) return undefined;
  const isFresh = Object.entries(pack.header.inputs ?? {}).every(([input, time]) => changeTime(input) === time);
  return isFresh ? { id: pack.header.id, source: pack.body.toString() } : undefined;
}

/** @param {string | undefined} path @param {string} source @param {string[]} files From the root. @param {number} startedAt @returns {Bundle} */
function saveBundle(path, source, files, startedAt) {
  const id = `${startedAt}-${process.pid}`;
  const inputs = Object.fromEntries(files.map((input) => [input, changeTime(input)]));
  // A file saved during the build may not be in it. A later time than that is from before the clock was set back.
  const isStale = Object.values(inputs).some((time) => time >= startedAt && time <= Date.now());
  if (path && !isStale) writePack(path, { id, root: ROOT, inputs }, Buffer.from(source));
  return { id, source };
}

module.exports = { ROOT, bundlePath, readFreshBundle, readPack, saveBundle, writePack };
