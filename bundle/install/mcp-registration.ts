import { join } from "node:path";
import * as z from "zod/mini";
import { shellWords } from "../../shared/cli/shell-words.ts";
import type { Context } from "../../shared/context.ts";
import { fenced } from "../../shared/markdown/write.ts";
import { lines, paragraphs } from "../../shared/output/markdown.ts";
import { codexSettingsPath, envVarsLine, LostVariable, SERVER_NAME, variablesInForce } from "./codex-env.ts";
import { realRoot } from "./links.ts";

export const McpRegistration = z.object({
  claude_code: z.string(),
  codex: z.string(),
  /** What is set in this environment and would not reach the server under Codex, and the line that passes it on. */
  codex_loses: z.optional(z.object({ variables: z.array(LostVariable), file: z.string(), env_vars: z.string() })),
  json: z.object({ mcpServers: z.record(z.string(), z.object({ command: z.string(), args: z.array(z.string()) })) }),
  note: z.string(),
});
type McpRegistration = z.infer<typeof McpRegistration>;

export async function mcpRegistration(ctx: Context): Promise<McpRegistration> {
  const args = [join(realRoot(), "run.mjs"), "mcp"];
  const variables = await variablesInForce(ctx);
  const env_vars = envVarsLine(variables.map(({ variable }) => variable));
  return {
    claude_code: shellWords(["claude", "mcp", "add", "--scope", "user", SERVER_NAME, "--", "node", ...args]),
    codex: shellWords(["codex", "mcp", "add", SERVER_NAME, "--", "node", ...args]),
    codex_loses: variables.length > 0 ? { variables, file: codexSettingsPath(ctx), env_vars } : undefined,
    json: { mcpServers: { [SERVER_NAME]: { command: "node", args } } },
    note: "After `mcp`, add `--allow-local-files FOLDER [FOLDER ...]` to let the tools use the files in those folders, and `--profile full` for every tool.",
  };
}

function renderLosses({ variables, file, env_vars }: NonNullable<McpRegistration["codex_loses"]>): string {
  const saved = variables.filter(({ keep_with }) => keep_with);
  return lines(
    `Codex does not pass your shell's variables to the server. To keep those set here, add this under [mcp_servers.${SERVER_NAME}] in ${file}:`,
    fenced(env_vars, "toml"),
    saved.length > 0 && "Or save a setting for every host. The command asks for the value:",
    ...saved.map(({ variable, keep_with }) => `- ${variable}: \`${keep_with}\``),
  );
}

export function renderMcpRegistration({ claude_code, codex, codex_loses, json, note }: McpRegistration): string {
  return paragraphs(
    `Claude Code:\n${fenced(claude_code, "sh")}`,
    `Codex:\n${fenced(codex, "sh")}`,
    codex_loses && renderLosses(codex_loses),
    `Clients configured by JSON:\n${fenced(JSON.stringify(json, null, 2), "json")}`,
    note,
  );
}
