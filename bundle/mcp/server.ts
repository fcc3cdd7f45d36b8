import { McpServer, type ServerContext, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { statsOf } from "../../shared/config/layers.ts";
import { type Context, createContext } from "../../shared/context.ts";
import { onAbort, within } from "../../shared/deadline.ts";
import { isRunning } from "../../shared/state/claim.ts";
import { VERSION } from "../../shared/version.ts";
import { callTool } from "./call.ts";
import { annotationsOf, inputSchemaOf } from "./definition.ts";
import { INSTRUCTIONS, type Profile, type Tool, toolsOf } from "./tools.ts";

const PARENT_CHECK_MS = 1000;
/** Clients drop a call that stays silent for a minute, and a model's search can take two. */
const HEARTBEAT_MS = 10_000;
/** No operation's own limit is longer. */
const LONGEST_CALL_MS = 2 * 3_600_000;

/** Advertises a JSON Schema and accepts anything: the operation checks its input, and its errors name a next step. */
function advertised(schema: Record<string, unknown>): StandardSchemaWithJSON {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "search-skills", jsonSchema, validate: (value) => ({ value }) } };
}

/** One context serves all calls, so that they share connections and rates, until search.json changes. */
function reloading(first: Context): { current(): Promise<Context>; close(): Promise<void> } {
  const stamp = (): number | undefined => statsOf(first.config.credentialsPath)?.ctimeMs;
  let latest = { stamp: stamp(), ctx: Promise.resolve(first) };
  return {
    current() {
      // Calls still running keep the old network, whose connections close when they go idle.
      if (stamp() !== latest.stamp) latest = { stamp: stamp(), ctx: createContext(first) };
      return latest.ctx;
    },
    close: async () => (await latest.ctx).network.close(),
  };
}

function progressOf({ mcpReq }: ServerContext): (message: string) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    // A client that has gone cannot be told that either.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
}

function createServer(tools: readonly Tool[], contextNow: () => Promise<Context>): McpServer {
  const server = new McpServer({ name: "search-skills", version: VERSION }, { instructions: INSTRUCTIONS });
  for (const tool of tools) {
    const definition = {
      description: tool.description,
      inputSchema: advertised(inputSchemaOf(tool)),
      // The real shapes would cost more tokens than all the inputs; the library's types have them.
      outputSchema: advertised({ type: "object" }),
      annotations: annotationsOf(tool),
    };
    server.registerTool(tool.name, definition, async (args, request) =>
      within(await contextNow(), LONGEST_CALL_MS, async (ctx, stop) => {
        const report = progressOf(request);
        report(`${tool.name} started`);
        const heartbeat = setInterval(report, HEARTBEAT_MS, `${tool.name} is still working`);
        const stopListening = onAbort(request.mcpReq.signal, stop);
        const log = { ...ctx.log, progress: (message: string) => report(ctx.config.redact(message)) };
        return callTool(tool, tools, args, { ...ctx, deadline: Number.POSITIVE_INFINITY, log }).finally(() => {
          clearInterval(heartbeat);
          stopListening();
        });
      }),
    );
  }
  return server;
}

/** Serves until the client closes stdin, the parent exits or the process is told to stop. */
export async function serve(ctx: Context, profile: Profile): Promise<void> {
  const contexts = reloading(ctx);
  const transport = new StdioServerTransport();
  const connection = serveStdio(() => createServer(toolsOf(profile), contexts.current), { transport });
  const parent = process.ppid;
  let watch: NodeJS.Timeout | undefined;
  await new Promise<void>((ended) => {
    const closeServer = transport.onclose;
    transport.onclose = () => {
      closeServer?.();
      ended();
    };
    onAbort(ctx.signal, () => ended());
    // Another process may hold stdin open after the parent has died.
    watch = setInterval(() => (process.ppid === parent && isRunning(parent)) || ended(), PARENT_CHECK_MS);
  });
  clearInterval(watch);
  await connection.close();
  await contexts.close();
}
