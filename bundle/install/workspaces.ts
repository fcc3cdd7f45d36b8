import * as z from "zod/mini";
import type { Context } from "../../shared/context.ts";
import type { Shelf } from "../../shared/state/store.ts";
import { changeList, editSettings } from "../settings-file.ts";
import { ALLOWED_TARGETS, openClawSettingsPath } from "./hosts.ts";
import { realRoot } from "./links.ts";

const Installed = z.object({ workspaces: z.array(z.string()), addedAllowance: z.boolean() });

/** By install root. It tells our entry in OpenClaw's settings from one that the user wrote. */
const INSTALLS: Shelf<z.infer<typeof Installed>> = {
  name: "installs",
  version: 1,
  schema: Installed,
  ttlMs: 100 * 365 * 86_400_000,
  maxBytes: 1_000_000,
  lasting: true,
};

export function linkedWorkspaces(ctx: Context): string[] {
  return ctx.store.get(INSTALLS, realRoot())?.workspaces ?? [];
}

/** Lets OpenClaw follow workspace links to us while any workspace has them. Returns whether its settings changed. */
export async function updateAllowance(
  ctx: Context,
  workspaces: readonly string[],
  { uninstall, dryRun }: { uninstall: boolean; dryRun: boolean },
): Promise<boolean> {
  const before = ctx.store.get(INSTALLS, realRoot()) ?? { workspaces: [], addedAllowance: false };
  const remaining = [
    ...before.workspaces.filter((known) => !workspaces.includes(known)),
    ...(uninstall ? [] : workspaces),
  ];
  const needed = remaining.length > 0;
  const changed =
    (!uninstall || (!needed && before.addedAllowance)) &&
    (await editSettings(
      ctx,
      openClawSettingsPath(ctx),
      (settings) => changeList(settings, ALLOWED_TARGETS, [realRoot()], needed),
      {
        secret: true,
        dryRun,
      },
    ));
  if (!dryRun)
    ctx.store.set(INSTALLS, realRoot(), {
      workspaces: remaining,
      addedAllowance: needed && (changed || before.addedAllowance),
    });
  return changed;
}
