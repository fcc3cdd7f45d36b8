import { attempt } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { codexEntry, codexSettingsPath, envVarsLine, variablesInForce } from "../install/codex-env.ts";
import { hostsOf } from "../install/hosts.ts";
import type { DoctorReport } from "./report.ts";

/** What our MCP server would lack under Codex. That is a fault only once the server is registered there. */
export async function reportOnCodex(ctx: Context): Promise<Pick<DoctorReport, "problems" | "codex_loses">> {
  if (!hostsOf(ctx).some(({ id, present }) => id === "codex" && present)) return { problems: [] };
  const { value: entry, failure } = await attempt(() => codexEntry(ctx));
  if (failure) return { problems: [{ message: `codex: ${failure.message}`, fix: "Mend that file." }] };
  const passed = entry ? [...entry.named, ...entry.given] : [];
  const lost = (await variablesInForce(ctx)).filter(({ variable }) => !passed.includes(variable));
  if (lost.length === 0) return { problems: [] };
  if (!entry) return { problems: [], codex_loses: lost };
  const names = lost.map(({ variable }) => variable);
  const line = envVarsLine([...entry.named, ...names]);
  const problem = {
    message: `codex: its MCP server does not get ${names.join(", ")}`,
    fix: `Put \`${line}\` under [mcp_servers.${entry.name}] in ${codexSettingsPath(ctx)}.`,
  };
  return { problems: [problem], codex_loses: lost };
}
