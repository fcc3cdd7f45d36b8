import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { startWorld } from "../../bench/world/world.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";

export async function world() {
  const started = await startWorld();
  onTestFinished(started.close);
  return started;
}

/** The official client, connected to a real server process. */
export async function mcpClient(env, ...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const args = [join(INSTALL_ROOT, "run.mjs"), "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: env.HOME }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}, options?) => {
    const result: any = await client.callTool({ name, arguments: input }, options);
    return { isError: result.isError, text: result.content[0].text, data: result.structuredContent };
  };
  return { client, call };
}
