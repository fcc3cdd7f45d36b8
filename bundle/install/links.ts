import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../shared/failure.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { SKILLS } from "./hosts.ts";

export const SkillLink = z.object({
  skill: z.string(),
  path: z.string(),
  status: z.enum(["linked", "already_linked", "removed", "absent", "left_alone", "failed"]),
  reason: z.optional(z.string()),
});
export type SkillLink = z.infer<typeof SkillLink>;

export function realRoot(): string {
  return realpathSync(INSTALL_ROOT);
}

/** Whether this is one self-contained skill, which a host loads from where it lies. */
export function isLoneSkill(): boolean {
  return existsSync(join(INSTALL_ROOT, "SKILL.md"));
}

/** What stands at a skill's place in a folder: nothing, our link, or something that we did not make. */
export function occupantOf(folder: string, skill: string): "none" | "ours" | "other" {
  const path = join(folder, skill);
  const stats = existsSync(folder) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats) return "none";
  return stats.isSymbolicLink() && existsSync(path) && realpathSync(path) === join(realRoot(), skill)
    ? "ours"
    : "other";
}

function describeOther(path: string): string {
  if (!lstatSync(path).isSymbolicLink()) return "something else is there";
  return `a ${existsSync(path) ? "" : "broken "}link to ${readlinkSync(path)} is there`;
}

/** Links the four skills into a folder, or takes our links out. Anything else there is left as it is. */
export function changeLinks(
  folder: string,
  { uninstall, dryRun }: { uninstall: boolean; dryRun: boolean },
): SkillLink[] {
  return SKILLS.map((skill): SkillLink => {
    const path = join(folder, skill);
    try {
      const occupant = occupantOf(folder, skill);
      if (occupant === "other") return { skill, path, status: "left_alone", reason: describeOther(path) };
      if (occupant === (uninstall ? "none" : "ours"))
        return { skill, path, status: uninstall ? "absent" : "already_linked" };
      if (!dryRun && uninstall) unlinkSync(path);
      else if (!dryRun) {
        mkdirSync(dirname(path), { recursive: true });
        // On Windows a junction needs no administrator; elsewhere the type is ignored.
        symlinkSync(join(realRoot(), skill), path, "junction");
      }
      return { skill, path, status: uninstall ? "removed" : "linked" };
    } catch (error) {
      return { skill, path, status: "failed", reason: messageOf(error) };
    }
  });
}
