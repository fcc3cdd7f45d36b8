import { closeSync, openSync } from "node:fs";
import { extname, join } from "node:path";
import { codeOf } from "../../../../shared/failure.ts";
import { printable } from "../../../../shared/output/markdown.ts";
import { endWithin } from "../../../../shared/text/weight.ts";

const MAX_STEM_WEIGHT = 80;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** The site's name for a file as one plain, visible name: never a path, a dot file or a device. */
export function safeFileName(suggested: string): string {
  const last = printable(suggested).split(/[/\\]/).at(-1) ?? "";
  const name = last.replace(/[<>:"|?*\n\t]/g, "_").replace(/^[\s.-]+/, "");
  const suffix = /\.[a-z0-9]{1,10}$/i.exec(name)?.[0] ?? "";
  const stem = name.slice(0, name.length - suffix.length);
  const short = stem.slice(0, endWithin(stem, MAX_STEM_WEIGHT)).replace(/[\s.]+$/, "") || "download";
  return `${WINDOWS_DEVICE.test(short) ? "_" : ""}${short}${suffix}`;
}

/** Creates a new, empty file in the folder. An exclusive create replaces nothing and follows no link. */
export function reserveFile(folder: string, suggested: string): string {
  const name = safeFileName(suggested);
  const suffix = extname(name);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? name : `${name.slice(0, name.length - suffix.length)}-${copy}${suffix}`);
    try {
      closeSync(openSync(path, "wx", 0o600));
      return path;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}
