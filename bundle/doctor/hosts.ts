import { existsSync, lstatSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod/mini";
import { attempt } from "../../shared/attempt.ts";
import { shellWords } from "../../shared/cli/shell-words.ts";
import type { Settings } from "../../shared/config/layers.ts";
import type { Context } from "../../shared/context.ts";
import { expandHome } from "../../shared/state/folders.cjs";
import {
  ALLOWED_TARGETS,
  defaultWorkspace,
  type Host,
  hostsOf,
  openClawSettingsPath,
  SKILLS,
} from "../install/hosts.ts";
import { isLoneSkill, occupantOf, realRoot } from "../install/links.ts";
import { linkedWorkspaces } from "../install/workspaces.ts";
import { listAt, readSettings } from "../settings-file.ts";

export const HostReport = z.object({
  host: z.string(),
  status: z.enum(["loads", "not_installed", "refused", "shadowed", "absent"]),
  note: z.optional(z.string()),
  fix: z.optional(z.string()),
});
export type HostReport = z.infer<typeof HostReport>;

/** Whether one of the folders that a list in OpenClaw's settings names holds this install. */
function openClawLists(ctx: Context, settings: Settings, path: readonly string[]): boolean {
  const folders = listAt(settings, path).map((folder) => expandHome(folder, ctx.env));
  return folders.filter(existsSync).some((folder) => `${realRoot()}${sep}`.startsWith(`${realpathSync(folder)}${sep}`));
}

async function reportOnOpenClaw(ctx: Context, host: Host): Promise<HostReport> {
  const { value: settings, failure } = await attempt(() => readSettings(openClawSettingsPath(ctx)));
  if (failure) {
    return {
      host: host.id,
      status: "refused",
      note: failure.message,
      fix: "Mend that file: OpenClaw does not start with it.",
    };
  }
  const allowed = openClawLists(ctx, settings, ALLOWED_TARGETS);
  const workspaces = [...new Set([defaultWorkspace(ctx), ...linkedWorkspaces(ctx)])];
  const folders = workspaces.map((workspace) => join(workspace, "skills"));
  // A workspace's own skill wins over one of the same name elsewhere.
  const rival = folders
    .flatMap((folder) =>
      SKILLS.filter((skill) => occupantOf(folder, skill) === "other").map((skill) => join(folder, skill)),
    )
    .find((path) => lstatSync(path).isDirectory());
  if (rival)
    return { host: host.id, status: "shadowed", note: `${rival} is loaded instead`, fix: "Move that folder away." };
  if (openClawLists(ctx, settings, ["skills", "load", "extraDirs"])) return { host: host.id, status: "loads" };
  const report = reportOn({ ...host, alsoLoads: [...host.alsoLoads, ...(allowed ? folders : [])] });
  const linked = workspaces.find((workspace) =>
    SKILLS.some((skill) => occupantOf(join(workspace, "skills"), skill) === "ours"),
  );
  if (report.status === "loads" || allowed || !linked) return report;
  const note = `OpenClaw silently ignores the links in ${join(linked, "skills")}`;
  return { host: host.id, status: "refused", note, fix: `Run \`${shellWords(["install", "--workspace", linked])}\`.` };
}

function reportOn({ id, present, skillsFolder, alsoLoads }: Host): HostReport {
  const missing = SKILLS.filter(
    (skill) => ![skillsFolder, ...alsoLoads].some((folder) => occupantOf(folder, skill) === "ours"),
  );
  if (missing.length === 0) return { host: id, status: "loads" };
  if (!present) return { host: id, status: "absent" };
  const note = `${missing.length === SKILLS.length ? "no skill is" : `${missing.join(", ")} not`} linked in ${skillsFolder}`;
  const inTheWay = missing.filter((skill) => occupantOf(skillsFolder, skill) === "other");
  const first = inTheWay.length > 0 ? `Move ${inTheWay.join(", ")} out of that folder, then run` : "Run";
  return {
    host: id,
    status: "not_installed",
    note,
    fix: `${first} \`install --host ${id}\`, unless you use the plugin or MCP.`,
  };
}

export async function reportOnHosts(ctx: Context): Promise<HostReport[]> {
  if (isLoneSkill()) return [];
  return Promise.all(
    hostsOf(ctx).map((host) => (host.id === "openclaw" ? reportOnOpenClaw(ctx, host) : reportOn(host))),
  );
}
