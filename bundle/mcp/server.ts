import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  INVALID_PARAMS,
  type McpRequestContext,
  ProtocolError,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import { statsOf } from "../../shared/config/layers.ts";
import { type Context, createContext } from "../../shared/context.ts";
import { onAbort, within } from "../../shared/deadline.ts";
import { Failure } from "../../shared/failure.ts";
import { inline } from "../../shared/output/markdown.ts";
import { VERSION } from "../../shared/version.ts";
import { type Call, callTool } from "./call.ts";
import { type Client, clientNamed, type Structured } from "./clients.ts";
import { definitionOf } from "./definition.ts";
import { LONGEST_CALL_MS } from "./limits.ts";
import { type Arguments, INSTRUCTIONS, type Tool } from "./tools.ts";

/** Clients drop a call that stays silent for a minute, and a model's search can take two. */
const HEARTBEAT_MS = 10_000;

/** What a server offers, on either transport. */
export interface Offer {
  tools: readonly Tool[];
  structured: Structured;
  callsAtOnce?: number;
}

const Envelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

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

function answer(call: Call, request: ServerContext, current: Context): Promise<CallToolResult> {
  return within(current, LONGEST_CALL_MS, async (ctx, stop) => {
    const report = progressOf(request);
    report(`${call.tool.name} started`);
    const heartbeat = setInterval(report, HEARTBEAT_MS, `${call.tool.name} is still working`);
    const stopListening = onAbort(request.mcpReq.signal, stop);
    const log = { ...ctx.log, progress: (message: string) => report(ctx.config.redact(message)) };
    return callTool(call, { ...ctx, deadline: Number.POSITIVE_INFINITY, log }).finally(() => {
      clearInterval(heartbeat);
      stopListening();
    });
  });
}

/** Gives a transport the means to make a server for each connection or request, until `serve` ends. */
export async function withServers(
  ctx: Context,
  { tools, structured, callsAtOnce = Number.POSITIVE_INFINITY }: Offer,
  serve: (createServer: (origin: McpRequestContext) => Server) => Promise<void>,
): Promise<void> {
  const contexts = reloading(ctx);
  let running = 0;
  // The SDK's low-level server, since the list of tools depends on who asks, and operations check their own input.
  const createServer = ({ requestInfo }: McpRequestContext): Server => {
    const options = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };
    const server = new Server({ name: "search-skills", version: VERSION }, options);
    // A client names itself in each request, or once at the start; over HTTP, that start was another server's.
    const clientOf = ({ mcpReq }: ServerContext): Client => {
      const named = Envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      return clientNamed(named?.name ?? requestInfo?.headers.get("user-agent") ?? "", structured);
    };
    server.setRequestHandler("tools/list", (_message, request) => ({
      tools: tools.map((tool) => definitionOf(tool, clientOf(request))),
    }));
    server.setRequestHandler("tools/call", async ({ params }, request) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new ProtocolError(INVALID_PARAMS, `Tool ${inline(params.name, 60)} not found`);
      const isOneTooMany = ++running > callsAtOnce;
      const admit = (input: Arguments): void => {
        if (isOneTooMany) throw new Failure("rate_limited", `This server runs ${callsAtOnce} calls at once`);
        tool.admit?.(input);
      };
      try {
        const call = { tool, tools, args: params.arguments, client: clientOf(request), admit };
        return await answer(call, request, await contexts.current());
      } finally {
        running--;
      }
    });
    return server;
  };
  await serve(createServer).finally(contexts.close);
}
