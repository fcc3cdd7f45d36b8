import { createRequire } from "node:module";
import { join } from "node:path";
import * as z from "zod/mini";
import { flag } from "../../shared/cli/flags.ts";
import { userPath } from "../../shared/cli/user-file.ts";
import { statsOf } from "../../shared/config/layers.ts";
import type { Context } from "../../shared/context.ts";
import { Failure, FailureInfo } from "../../shared/failure.ts";
import { defineOperation } from "../../shared/operation.ts";
import { lines, paragraphs, renderFailure } from "../../shared/output/markdown.ts";
import { HOST_IDS, hostsOf, openClawSettingsPath } from "./hosts.ts";
import { changeLinks, isLoneSkill, realRoot, SkillLink } from "./links.ts";
import { McpRegistration, mcpRegistration, renderMcpRegistration } from "./mcp-registration.ts";
import { linkedWorkspaces, updateAllowance } from "./workspaces.ts";

const Input = z.strictObject({
  host: flag(z.optional(z.array(z.enum(HOST_IDS))), "Default: every host found on this machine", { list: "comma" }),
  workspace: flag(z.optional(z.string()), "Link into this OpenClaw agent's workspace, and allow the links", {
    value: "DIR",
  }),
  dry_run: flag(z._default(z.boolean(), false), "Say what would change, and change nothing"),
  uninstall: flag(z._default(z.boolean(), false), "Remove what install made"),
  mcp: flag(z._default(z.boolean(), false), "Only print how to register the MCP server"),
});

const Report = z.object({
  dry_run: z.boolean(),
  links: z.array(z.extend(SkillLink, { host: z.string() })),
  /** The host's settings file, if it changed. */
  changed_settings: z.optional(z.string()),
  mcp: z.optional(McpRegistration),
  failure: z.optional(FailureInfo),
});
type Report = z.infer<typeof Report>;

function workspacesFor({ workspace, host, uninstall }: z.output<typeof Input>, ctx: Context): string[] {
  if (workspace === undefined) return uninstall && (host?.includes("openclaw") ?? true) ? linkedWorkspaces(ctx) : [];
  // An unset shell variable would otherwise mean the working directory.
  if (!workspace.trim()) throw new Failure("usage", "--workspace must not be empty");
  const folder = userPath(ctx, workspace);
  if (uninstall || statsOf(folder)?.isDirectory()) return [folder];
  throw new Failure("usage", `There is no folder ${folder}`, {
    hint: "Name the agent's workspace, such as ~/.openclaw/workspace.",
  });
}

async function run(input: z.output<typeof Input>, ctx: Context): Promise<Report> {
  const { uninstall, dry_run } = input;
  if (input.mcp && uninstall) {
    throw new Failure("usage", "--mcp only prints the registration, so there is nothing to uninstall", {
      hint: "Run `claude mcp remove search-skills` or `codex mcp remove search-skills`, or edit the client's JSON.",
    });
  }
  if (input.mcp) return { dry_run, links: [], mcp: await mcpRegistration(ctx) };
  if (isLoneSkill()) {
    throw new Failure("usage", "This self-contained skill has nothing to link", {
      hint: `To ${uninstall ? "remove it, delete its folder" : "install it, put its folder in the host's skills folder"}.`,
    });
  }
  const options = { uninstall, dryRun: dry_run };
  const workspaces = workspacesFor(input, ctx);
  const hosts = hostsOf(ctx).filter(({ id, present }) =>
    input.host ? input.host.includes(id) : input.workspace === undefined && (present || uninstall),
  );
  if (hosts.length + workspaces.length === 0) {
    throw new Failure("not_configured", "Found none of OpenClaw, Claude Code and Codex", {
      hint: `Name one: --host ${HOST_IDS.join("|")}`,
    });
  }
  // Settings first: if they cannot be edited, no link is left that OpenClaw would silently refuse.
  const allowanceChanged = workspaces.length > 0 && (await updateAllowance(ctx, workspaces, options));
  const places = [
    ...hosts.filter(({ id }) => uninstall || id !== "openclaw" || workspaces.length === 0),
    ...workspaces.map((workspace) => ({ id: "openclaw", skillsFolder: join(workspace, "skills") })),
  ];
  const links = places.flatMap(({ id, skillsFolder }) =>
    changeLinks(skillsFolder, options).map((link) => ({ host: id, ...link })),
  );
  if (!dry_run && !uninstall) await warmLauncher(ctx);
  const undone = links.filter(({ status }) => status === "failed" || (status === "left_alone" && !uninstall));
  const failure = new Failure(
    "forbidden",
    `${undone.length} of ${links.length} links could not be ${uninstall ? "removed" : "made"}`,
    {
      hint: "Move what is in the way (an older copy of the skill?) or mend the folder's permissions, then run this again.",
    },
  );
  return {
    dry_run,
    links,
    changed_settings: allowanceChanged ? openClawSettingsPath(ctx) : undefined,
    failure: undone.length > 0 ? failure.toJSON() : undefined,
  };
}

async function warmLauncher(ctx: Context): Promise<void> {
  ctx.log.progress("Building the main commands, so that their first run is fast");
  // From disk, not from this bundle: the launcher finds the root by its own place.
  const launcher: { warm(): Promise<void> } = createRequire(join(realRoot(), "run.mjs"))(
    "./bundle/launcher/launch.cjs",
  );
  await launcher.warm().catch(() => ctx.log.progress("Could not build them here; each is built on its first run"));
}

function render({ dry_run, links, changed_settings, mcp, failure }: Report): string {
  if (mcp) return renderMcpRegistration(mcp);
  const shown = links.filter(({ status }) => status !== "absent");
  const wouldBe = dry_run ? "would be " : "";
  return paragraphs(
    failure && renderFailure(failure),
    dry_run && "Dry run: nothing was changed.",
    lines(
      ...shown.map(
        ({ host, status, path, reason }) =>
          `- ${host}: ${status === "linked" || status === "removed" ? wouldBe : ""}${status.replace("_", " ")} ${path}${reason ? ` (${reason})` : ""}`,
      ),
      changed_settings && `- ${wouldBe}updated: skills.load.allowSymlinkTargets in ${changed_settings}`,
    ) || "Nothing was installed.",
    !dry_run &&
      links.some(({ status }) => status === "linked") &&
      "Start a new agent session to load the skills. `doctor` checks the rest.",
  );
}

export const install = defineOperation({
  name: "install",
  summary: "Link the four skills into OpenClaw, Claude Code and Codex",
  effect: "write",
  mendsConfig: true,
  positionals: [],
  examples: ["", "--host claude-code --dry-run", "--workspace ~/.openclaw/workspace", "--mcp", "--uninstall"],
  input: Input,
  output: Report,
  run,
  render,
});
