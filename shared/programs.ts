import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "./config/config.ts";

/** A relative entry would run a program from the working directory, which is somebody else's repository. */
export function onPath(names: readonly string[], env: Env, platform: NodeJS.Platform): string[] {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const files = platform === "win32" ? names.map((name) => name.replace(/(?:\.exe)?$/i, ".exe")) : names;
  return files.flatMap((file) => folders.map((folder) => join(folder, file)));
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
