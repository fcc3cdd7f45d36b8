// Only a script, not an ES module, can be given a code cache. esbuild splits ES modules alone, and its own conversion to
// CommonJS puts a getter on every export, which costs a start as much as the splitting saves.

/** The statements that esbuild writes, in the minified form that it writes them. */
const IMPORT = /\bimport\s*(?:\*\s*as\s+([\w$]+)|([\w$]+))?\s*,?\s*(?:\{([\w$,\s]*)\})?\s*(?:from\s*)?("[\w@./:-]+");/g;
const EXPORT = /\bexport\s*\{([\w$,\s]*)\};\s*$/;
/** Ends a CommonJS package that is imported by itself. */
const DEFAULT_EXPORT = /\bexport\s+default\s+([\w$]+\(\));\s*$/;
const DYNAMIC_IMPORT = /(?<![\w$.])import\((?=\s*")/g;
const RENAMED = /([\w$]+)\s+as\s+([\w$]+)/g;

/** @param {string} _statement @param {string | undefined} namespace @param {string | undefined} whole @param {string | undefined} names @param {string} from @returns {string} */
function toRequire(_statement, namespace, whole, names, from) {
  // A default import is always of a built-in module: esbuild names whatever passes between chunks.
  const targets = [namespace, whole, names && `{${names.replace(RENAMED, "$1:$2")}}`].filter(Boolean);
  return targets.map((target) => `var ${target}=require(${from});`).join("") || `require(${from});`;
}

/**
 * A chunk as the source of a function that takes `require` and `importModule`, and returns its exports.
 * @param {string} chunk @returns {string}
 */
function toScript(chunk) {
  // Exports are copied once, so they must have their values by the chunk's end.
  if (chunk.includes("__esm(")) throw new Error("A CommonJS package requires an ES module, whose exports are set late");
  const body = chunk
    .replace(IMPORT, toRequire)
    .replace(DYNAMIC_IMPORT, "importModule(")
    .replace(DEFAULT_EXPORT, "return{...$1,default:$1}")
    .replace(EXPORT, (_statement, names) => `return{${names.replace(RENAMED, "$2:$1")}}`);
  return `(function(require,importModule){"use strict";${body}\n})`;
}

module.exports = { toScript };
