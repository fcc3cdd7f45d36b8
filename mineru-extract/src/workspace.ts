import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Context } from "../../shared/context.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import { writeAtomically } from "../../shared/state/atomic-write.ts";
import { expandHome, makeWritable } from "../../shared/state/folders.cjs";
import { type Files, markdownNameIn } from "./archive.ts";
import type { ParseOptions } from "./options.ts";
import type { Job, JobResult } from "./records.ts";

const ZIP_NAME = "result.zip";
const FALLBACK_FOLDER = "mineru-unpacked";
export const FALLBACK_KEPT_MS = 7 * 24 * 3_600_000;

/** Where the Python scripts put results, or the state folder where that cannot be written. */
export function workspaceFolder(ctx: Context, job: Job, { folderByTask }: ParseOptions): string {
  const setting = ctx.config.setting("workspace")?.value;
  const workspace = setting ? resolve(expandHome(setting, ctx.env)) : join(ctx.config.home, ".openclaw", "workspace");
  const name = folderByTask ? join("mineru", job.taskId) : join("mineru-cache", job.key);
  if (makeWritable(join(workspace, name))) return join(workspace, name);
  const folder = ctx.store.folder(join(FALLBACK_FOLDER, folderByTask ? job.taskId : job.key));
  if (folder) {
    removeOldNeighbours(folder);
    return folder;
  }
  throw new Failure("config", `Neither ${workspace} nor the state folder can be written`, {
    hint: "Set OPENCLAW_WORKSPACE to a folder that can.",
  });
}

/** Nobody looks in the state folder, so results must not pile up there. */
function removeOldNeighbours(folder: string): void {
  const parent = dirname(folder);
  for (const other of readdirSync(parent).map((name) => join(parent, name))) {
    const written = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (other !== folder && Date.now() - written > FALLBACK_KEPT_MS) rmSync(other, { recursive: true, force: true });
  }
}

type Placement = Pick<JobResult, "out_dir" | "zip_path" | "markdown_path" | "extracted_files">;

export function unpack(folder: string, files: Files, zip: Buffer | undefined): Placement {
  writeFiles(folder, zip ? new Map([...files, [ZIP_NAME, zip]]) : files);
  return {
    out_dir: folder,
    zip_path: zip ? join(folder, ZIP_NAME) : null,
    markdown_path: join(folder, markdownNameIn(files) ?? ""),
    extracted_files: files.size,
  };
}

/** Each file is renamed into place, since two runs may unpack one job at once. */
export function writeFiles(folder: string, files: Files): void {
  try {
    for (const [name, bytes] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeAtomically(join(folder, name), bytes, 0o666);
    }
  } catch (cause) {
    throw new Failure("unavailable", `Cannot unpack in ${folder}: ${messageOf(cause)}`, {
      hint: "Free some space, or choose another folder.",
      cause,
    });
  }
}
