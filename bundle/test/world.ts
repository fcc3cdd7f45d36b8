import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { startWorld } from "../../bench/world/world.ts";
import { runCli } from "../../shared/cli/run-cli.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { sandbox } from "../../shared/test/harness.ts";
import { mcp } from "../mcp/operation.ts";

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

/** `mcp --http` in this process, on a free port, until `stop`. */
export async function mcpOverHttp(settings, ...flags: string[]) {
  const HOME = mkdtempSync(join(tmpdir(), "search-skills-test-"));
  const interrupt = new AbortController();
  let said = "";
  let ended: Promise<unknown> | undefined;
  const url = await new Promise<string>((resolve, reject) => {
    const write = (text) => {
      said += text;
      const [, address] = /Serving MCP at (\S+)/.exec(said) ?? [];
      if (address) resolve(address);
    };
    const terminal = { env: sandbox({ ...settings, HOME }), cwd: HOME, stdout: { write }, stderr: { write } };
    ended = runCli(mcp, { ...terminal, argv: ["--http", "0", ...flags], signal: interrupt.signal }).then(() =>
      reject(new Error(said)),
    );
  });
  const stop = async () => {
    interrupt.abort();
    await ended;
    rmSync(HOME, { recursive: true, force: true });
  };
  return {
    url,
    token: settings.SEARCH_SKILLS_MCP_TOKEN ?? /for this run: (\w+)/.exec(said)?.[1],
    stop,
    HOME,
    said: () => said,
  };
}
