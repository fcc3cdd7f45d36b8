import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { cli, sandbox } from "../../../shared/test/harness.ts";
import { extract } from "../../src/commands/extract/operation.ts";

/** A user whose home holds these files. `ask` runs extract there, and adds the results' paths from home as `names`. */
export function userWith(files, settings = {}) {
  const env = sandbox(settings);
  const write = (name, content) => {
    mkdirSync(dirname(join(env.HOME, name)), { recursive: true });
    writeFileSync(join(env.HOME, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const ask = async (args, options = {}) => {
    const { json, code } = await cli(extract, args, env, options);
    const nameOf = ({ source_url: source }) =>
      source.startsWith("http") ? source : relative(env.HOME, source).replaceAll("\\", "/");
    return { ...json, code, names: json.results?.map(nameOf) };
  };
  return { env, write, ask, path: (name) => join(env.HOME, name) };
}

/** Enough text that the index, and not the ranker alone, must find the answer. */
export function haystack(folder, count = 30) {
  const paragraph = (file, at) => `Shipment ${file}-${at} left the harbour with crates of apples and rope. `.repeat(9);
  const text = (file) => Array.from({ length: 32 }, (_, at) => paragraph(file, at)).join("\n\n");
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`${folder}/log-${file}.txt`, text(file)]));
}
