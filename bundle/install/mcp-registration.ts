import { join } from "node:path";
import * as z from "zod/mini";
import { shellWords } from "../../shared/cli/shell-words.ts";
import { fenced } from "../../shared/markdown/write.ts";
import { paragraphs } from "../../shared/output/markdown.ts";
import { realRoot } from "./links.ts";

export const McpRegistration = z.object({
  claude_code: z.string(),
  codex: z.string(),
  json: z.object({ mcpServers: z.record(z.string(), z.object({ command: z.string(), args: z.array(z.string()) })) }),
});
type McpRegistration = z.infer<typeof McpRegistration>;

export function mcpRegistration(): McpRegistration {
  const args = [join(realRoot(), "run.mjs"), "mcp"];
  return {
    claude_code: shellWords(["claude", "mcp", "add", "--scope", "user", "search-skills", "--", "node", ...args]),
    codex: shellWords(["codex", "mcp", "add", "search-skills", "--", "node", ...args]),
    json: { mcpServers: { "search-skills": { command: "node", args } } },
  };
}

export function renderMcpRegistration({ claude_code, codex, json }: McpRegistration): string {
  return paragraphs(
    `Claude Code:\n${fenced(claude_code, "sh")}`,
    `Codex:\n${fenced(codex, "sh")}`,
    `Clients configured by JSON:\n${fenced(JSON.stringify(json, null, 2), "json")}`,
    "After `mcp`, add `--profile full` for every tool, and `--allow-local-files FOLDER` to let it read the files in one or more folders.",
  );
}
