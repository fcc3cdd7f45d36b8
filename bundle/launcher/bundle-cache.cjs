const { readFileSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { isPrivate, makeWritable, privateTempFolder, stateFolder } = require("../../shared/state/folders.cjs");

const ROOT = join(__dirname, "..", "..");
const FORMAT_VERSION = 2;

/** @typedef {Record<string, Buffer>} Parts */
/** @typedef {{ id: string, chunks: Parts }} Bundle */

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

/**
 * A pack is one line of JSON, with a header and the size of each part, and then the parts.
 * @param {string} path @returns {{ header: unknown, parts: Parts } | undefined}
 */
function readPack(path) {
  try {
    const bytes = readFileSync(path);
    let end = bytes.indexOf(10) + 1;
    const [version, header, sizes] = JSON.parse(bytes.toString("utf8", 0, end));
    /** @type {Parts} */
    const parts = {};
    for (const name in sizes) {
      parts[name] = bytes.subarray(end, end + sizes[name]);
      end += sizes[name];
    }
    return version === FORMAT_VERSION && end === bytes.length ? { header, parts } : undefined;
  } catch {
    return undefined;
  }
}

/** One file, renamed into place, so that header and parts always belong together. @param {string} path @param {unknown} header @param {Parts} parts @returns {void} */
function writePack(path, header, parts) {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    const sizes = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, part.length]));
    const line = Buffer.from(`${JSON.stringify([FORMAT_VERSION, header, sizes])}\n`);
    writeFileSync(temporary, Buffer.concat([line, ...Object.values(parts)]), { mode: 0o600 });
    renameSync(temporary, path);
  } catch {
    // A full disk costs only the next run's speed.
    rmSync(temporary, { force: true });
  }
}

/** The bundle, unless a file that went into it has changed. @param {string} path @returns {Bundle | undefined} */
function readFreshBundle(path) {
  const pack = readPack(path);
  if (!pack || !Array.isArray(pack.header)) return undefined;
  const [root, id, inputs] = pack.header;
  const fresh = root === ROOT && Object.keys(inputs).every((input) => changeTime(input) === inputs[input]);
  return fresh ? { id, chunks: pack.parts } : undefined;
}

/** @param {string} path @param {Parts} chunks @param {string[]} inputs From the root. @param {number} startedAt @returns {Bundle} */
function saveBundle(path, chunks, inputs, startedAt) {
  const id = `${startedAt}-${process.pid}`;
  const times = Object.fromEntries(inputs.map((input) => [input, changeTime(input)]));
  // A file saved during the build may not be in it.
  if (Object.values(times).every((time) => time < startedAt)) writePack(path, [ROOT, id, times], chunks);
  return { id, chunks };
}

module.exports = { ROOT, bundlePath, readFreshBundle, readPack, saveBundle, writePack };
