import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Context } from "../../shared/context.ts";
import { expandHome } from "../../shared/state/folders.cjs";

export const SKILLS = ["search-layer", "content-extract", "mineru-extract", "x-search"] as const;
export const HOST_IDS = ["openclaw", "claude-code", "codex"] as const;
export type HostId = (typeof HOST_IDS)[number];

export interface Host {
  id: HostId;
  /** Whether it seems to be on this machine. */
  present: boolean;
  /** Where `install` links the skills. */
  skillsFolder: string;
  /** Other folders from which it loads linked skills. */
  alsoLoads: string[];
}

function folderFrom({ env, config }: Context, variable: string, fallback: string): string {
  const named = env[variable];
  return named ? expandHome(named, env) : join(config.home, fallback);
}

function isOnPath({ env }: Context, program: string): boolean {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) => ["", ".cmd", ".exe"].some((suffix) => existsSync(join(folder, program + suffix))));
}

/** What our own commands write under ~/.openclaw, on machines without OpenClaw too. */
const OUR_FILES: Record<string, readonly string[]> = {
  credentials: ["search.json"],
  workspace: ["mineru", "mineru-cache"],
};

function holdsOnlyOurs(folder: string): boolean {
  const holdsOnly = (path: string, isOurs: (name: string) => boolean): boolean => {
    const names = readdirSync(path);
    return names.length > 0 && names.every(isOurs);
  };
  try {
    return holdsOnly(
      folder,
      (sub) => sub in OUR_FILES && holdsOnly(join(folder, sub), (name) => OUR_FILES[sub]?.includes(name) ?? false),
    );
  } catch {
    // What cannot be listed was not made by us.
    return false;
  }
}

function openClawFolder(ctx: Context): string {
  return folderFrom(ctx, "OPENCLAW_STATE_DIR", ".openclaw");
}

export function openClawSettingsPath(ctx: Context): string {
  const named = ctx.env.OPENCLAW_CONFIG_PATH;
  return named ? expandHome(named, ctx.env) : join(openClawFolder(ctx), "openclaw.json");
}

/** OpenClaw refuses links in a workspace's skills folder unless their target is in this list. */
export const ALLOWED_TARGETS = ["skills", "load", "allowSymlinkTargets"];

export function defaultWorkspace(ctx: Context): string {
  const named = ctx.config.setting("workspace")?.value;
  return named ? expandHome(named, ctx.env) : join(openClawFolder(ctx), "workspace");
}

export function codexFolder(ctx: Context): string {
  return folderFrom(ctx, "CODEX_HOME", ".codex");
}

export function hostsOf(ctx: Context): Host[] {
  const agents = join(ctx.config.home, ".agents", "skills");
  const host = (id: HostId, program: string, folder: string, skillsFolder = join(folder, "skills")): Host => ({
    id,
    present: (existsSync(folder) && !holdsOnlyOurs(folder)) || isOnPath(ctx, program),
    skillsFolder,
    alsoLoads: id === "openclaw" ? [agents] : [],
  });
  return [
    host("openclaw", "openclaw", openClawFolder(ctx)),
    host("claude-code", "claude", folderFrom(ctx, "CLAUDE_CONFIG_DIR", ".claude")),
    host("codex", "codex", codexFolder(ctx), agents),
  ];
}
