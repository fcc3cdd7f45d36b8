import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../shared/context.ts";
import { changeList, editSettings, listAt, readSettings } from "../settings-file.ts";

const TOOLS = ["WebSearch", "WebFetch"];
const DENY_LIST = ["permissions", "deny"];

/** The nearest repository, else the working directory. The search stops below the home folder, whose .claude is every project's. */
function projectRoot({ cwd, config }: Context): string {
  for (let folder = cwd; folder !== dirname(folder) && folder !== config.home; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return cwd;
}

/** Turns Claude Code's own web tools on or off for this project, or with undefined only looks. */
export async function switchBuiltinTools(
  ctx: Context,
  on: boolean | undefined,
): Promise<{ path: string; denied: string[] }> {
  const path = join(projectRoot(ctx), ".claude", "settings.json");
  if (on !== undefined) await editSettings(ctx, path, (settings) => changeList(settings, DENY_LIST, TOOLS, !on));
  const denied = listAt(await readSettings(path), DENY_LIST);
  return { path, denied: TOOLS.filter((tool) => denied.includes(tool)) };
}
