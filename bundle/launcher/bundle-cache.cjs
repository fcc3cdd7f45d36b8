const { readFileSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { isPrivate, makeWritable, privateTempFolder, stateFolder } = require("../../shared/state/folders.cjs");

const ROOT = join(__dirname, "..", "..");
const FORMAT_VERSION = 1;

/** @typedef {{ id: string, code: string }} Bundle */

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
  return folder && join(folder, `${basename(script, ".ts")}.cjs`);
}

/** The change time, unlike the modification time, cannot be set back by a copy or an unpack. @param {string} input @returns {number} */
function changeTime(input) {
  // Not join, which over hundreds of inputs costs as much as looking at them.
  return statSync(`${ROOT}/${input}`, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/** A file that starts with one line of JSON in a comment. @param {string} path @returns {{ header: unknown, body: Buffer } | undefined} */
function readWithHeader(path) {
  try {
    const bytes = readFileSync(path);
    const end = bytes.indexOf(10);
    const [version, size, header] = JSON.parse(bytes.toString("utf8", 2, end));
    return version === FORMAT_VERSION && size === bytes.length - end - 1
      ? { header, body: bytes.subarray(end + 1) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** One file, renamed into place, so that header and body always belong together. @param {string} path @param {unknown} header @param {Buffer} body @returns {void} */
function writeWithHeader(path, header, body) {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    const line = Buffer.from(`//${JSON.stringify([FORMAT_VERSION, body.length, header])}\n`);
    writeFileSync(temporary, Buffer.concat([line, body]), { mode: 0o600 });
    renameSync(temporary, path);
  } catch {
    // A full disk costs only the next run's speed.
    rmSync(temporary, { force: true });
  }
}

/** The bundle, unless a file that went into it has changed. @param {string} path @returns {Bundle | undefined} */
function readFreshBundle(path) {
  const file = readWithHeader(path);
  if (!file || !Array.isArray(file.header)) return undefined;
  const [root, id, inputs] = file.header;
  const fresh = root === ROOT && Object.entries(inputs).every(([input, time]) => changeTime(input) === time);
  return fresh ? { id, code: file.body.toString("latin1") } : undefined;
}

/** @param {string} path @param {string} code @param {string[]} inputs From the root. @param {number} startedAt @returns {Bundle} */
function saveBundle(path, code, inputs, startedAt) {
  const id = `${startedAt}-${process.pid}`;
  const times = Object.fromEntries(inputs.map((input) => [input, changeTime(input)]));
  // A file saved during the build may not be in it.
  if (Object.values(times).every((time) => time < startedAt))
    writeWithHeader(path, [ROOT, id, times], Buffer.from(code));
  return { id, code };
}

module.exports = { ROOT, bundlePath, readFreshBundle, readWithHeader, saveBundle, writeWithHeader };
