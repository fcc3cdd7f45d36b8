import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseSettings, readSettingsFile, type Settings } from "../shared/config/layers.ts";
import type { Context } from "../shared/context.ts";
import { sleep, within } from "../shared/deadline.ts";
import { Failure, messageOf } from "../shared/failure.ts";
import { writeAtomically } from "../shared/state/atomic-write.ts";
import { takeClaim, type Unclaim } from "../shared/state/claim.ts";
import { isRecord } from "../shared/text/saved-json.ts";

const LOCK_MS = 20_000;

/** A settings file of ours or of a host. A missing one reads as an empty object. */
export async function readSettings(path: string): Promise<Settings> {
  return parseSettings(readSettingsFile(path) ?? "", path);
}

/**
 * Changes a settings file atomically, keeping its other entries, comments and layout. Returns whether anything changed.
 * A file that holds keys is `secret`, and only its owner may read it; any other keeps its mode.
 */
export async function editSettings(
  ctx: Context,
  path: string,
  change: (settings: Settings) => void,
  { secret = false, dryRun = false } = {},
): Promise<boolean> {
  // Renaming over a link would replace the link, not the file that a dotfiles folder keeps.
  const file = existsSync(path) ? realpathSync(path) : path;
  const changedText = async (): Promise<string | undefined> => {
    const before = readSettingsFile(file) ?? "";
    const settings = await parseSettings(before, path);
    const changed = structuredClone(settings);
    change(changed);
    if (isDeepStrictEqual(changed, settings)) return undefined;
    const { rewritten } = await import("./settings-rewrite.ts");
    return rewritten(before.trim() ? before : "{}\n", changed);
  };
  if ((await changedText()) === undefined) return false;
  if (dryRun) return true;
  let release: Unclaim | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: secret ? 0o700 : undefined });
    release = await lock(ctx, file);
    // Another process may have written meanwhile.
    const text = await changedText();
    const mode = secret ? 0o600 : (statSync(file, { throwIfNoEntry: false })?.mode ?? 0o644);
    if (text !== undefined) writeAtomically(file, text, mode);
    return true;
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure("config", `Cannot write ${file}: ${messageOf(error)}`, {
      hint: "Check the folder's permissions.",
    });
  } finally {
    release?.();
  }
}

/** Beside the file, since those who share it need not share a state folder. */
function lock(ctx: Context, file: string): Promise<Unclaim> {
  return within(ctx, LOCK_MS, async (waiting) => {
    for (;;) {
      const release = takeClaim(`${file}.search-skills-lock`, LOCK_MS);
      if (release) return release;
      await sleep(waiting, 25);
    }
  });
}

/** The list of strings at a path, or an empty one. */
export function listAt(settings: Settings, path: readonly string[]): string[] {
  const value = path.reduce<unknown>((node, name) => (isRecord(node) ? node[name] : undefined), settings);
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** Adds entries to the list at a path, or takes them out. What a removal leaves empty goes too. */
export function changeList(
  settings: Settings,
  path: readonly string[],
  entries: readonly string[],
  present: boolean,
): void {
  const [name = "", ...rest] = path;
  if (!present && settings[name] === undefined) return;
  const node = settings[name] ?? (rest.length > 0 ? {} : []);
  const before = JSON.stringify(node);
  if (rest.length > 0 && isRecord(node)) {
    changeList(node, rest, entries, present);
    settings[name] = node;
  } else if (rest.length === 0 && Array.isArray(node)) {
    settings[name] = present
      ? [...node, ...entries.filter((entry) => !node.includes(entry))]
      : node.filter((entry) => !entries.includes(entry));
  } else
    throw new Failure("config", `"${name}" is not ${rest.length > 0 ? "an object" : "a list"}`, {
      hint: "Mend it by hand.",
    });
  const after = JSON.stringify(settings[name]);
  if (after !== before && (after === "{}" || after === "[]")) delete settings[name];
}
