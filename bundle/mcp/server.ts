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
import { asFailure, Failure } from "../../shared/failure.ts";
import { inline } from "../../shared/output/markdown.ts";
import { VERSION } from "../../shared/version.ts";
import { createHelpers, mayHoldTheCore } from "./apart.ts";
import { callTool } from "./call.ts";
import { createCancellations } from "./cancellations.ts";
import { clientNamed, type McpClient, type Structured } from "./clients.ts";
import { definitionOf } from "./definition.ts";
import { LONGEST_CALL_MS, MAX_CALLS_AT_ONCE } from "./limits.ts";
import { createSharedContext, forClient, reachOf } from "./shared-server.ts";
import { type Arguments, INSTRUCTIONS, type Profile, toolsOffered } from "./tools.ts";

/** Clients drop a call that stays silent for a minute, and a model's search can take two. */
const HEARTBEAT_MS = 10_000;

export const SESSION_HEADER = "mcp-session-id";

/** What a server offers, on either transport. */
export interface Offer {
  profile: Profile;
  structured: Structured;
  /** Others reach it, and not only its owner. */
  isShared?: boolean;
}

const Envelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

/** One context serves all calls, so that they share connections and rates, until search.json changes. */
function reloading(first: Context, isShared: boolean): { current(): Promise<Context>; close(): Promise<void> } {
  const stamp = (): number | undefined => statsOf(first.config.credentialsPath)?.ctimeMs;
  const load = async (): Promise<Context> => {
    if (!isShared) return createContext(first);
    const ctx = await createSharedContext(first);
    first.log.progress(reachOf(ctx.config));
    return ctx;
  };
  let latest = { stamp: stamp(), ctx: isShared ? load() : Promise.resolve(first) };
  return {
    current() {
      // Calls still running keep the old network, whose connections close when they go idle.
      if (stamp() !== latest.stamp) latest = { stamp: stamp(), ctx: load() };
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

/** Runs a call until it ends or is cancelled, and tells its client meanwhile that it goes on. */
function attended(
  name: string,
  request: ServerContext,
  current: Context,
  work: (ctx: Context) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  return within(current, LONGEST_CALL_MS, async (ctx, stop) => {
    const report = progressOf(request);
    report(`${name} started`);
    const heartbeat = setInterval(report, HEARTBEAT_MS, `${name} is still working`);
    const stopListening = onAbort(request.mcpReq.signal, stop);
    const log = { ...ctx.log, progress: (message: string) => report(ctx.config.redact(message)) };
    return work({ ...ctx, deadline: Number.POSITIVE_INFINITY, log }).finally(() => {
      clearInterval(heartbeat);
      stopListening();
    });
  });
}

/** Gives a transport the means to make a server for each connection or request, until `serve` ends. */
export async function withServers(
  ctx: Context,
  { profile, structured, isShared = false }: Offer,
  serve: (createServer: (origin: McpRequestContext) => Server) => Promise<void>,
): Promise<void> {
  const tools = toolsOffered(profile, { ...ctx, isShared });
  const [contexts, helpers, cancellations] = [reloading(ctx, isShared), createHelpers(), createCancellations()];
  await contexts.current();
  let running = 0;
  // The SDK's low-level server, since the list of tools depends on who asks, and operations check their own input.
  const createServer = ({ requestInfo }: McpRequestContext): Server => {
    const options = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };
    const server = new Server({ name: "search-skills", version: VERSION }, options);
    // A client names itself in each request, or once at the start; over HTTP, that start was another server's.
    const clientOf = ({ mcpReq }: ServerContext): McpClient => {
      const named = Envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      return clientNamed(named?.name ?? requestInfo?.headers.get("user-agent") ?? "", structured);
    };
    const session = requestInfo?.headers.get(SESSION_HEADER) || undefined;
    if (session) {
      server.setNotificationHandler("notifications/cancelled", ({ params: { requestId } }) => {
        if (requestId !== undefined) cancellations.cancel(session, requestId);
      });
    }
    server.setRequestHandler("tools/list", (_message, request) => ({
      tools: tools.map((tool) => definitionOf(tool, clientOf(request))),
    }));
    server.setRequestHandler("tools/call", async ({ params }, request) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new ProtocolError(INVALID_PARAMS, `Tool ${inline(params.name, 60)} not found`);
      const [args, client] = [params.arguments, clientOf(request)];
      const refuse = (failure: Failure, here: Context): Promise<CallToolResult> => {
        const admit = (): never => {
          throw failure;
        };
        return callTool({ tool, tools, args, client, admit }, here);
      };
      if (isShared && running >= MAX_CALLS_AT_ONCE)
        return refuse(new Failure("rate_limited", `This server runs ${MAX_CALLS_AT_ONCE} calls at once`), ctx);
      const work = (here: Context): Promise<CallToolResult> => {
        if (mayHoldTheCore(tool, args)) {
          const { env, cwd, localFiles, localFolders } = here;
          const context = { env, cwd, localFiles, localFolders, isShared };
          const order = { profile, tool: tool.name, args, client, session, context };
          return helpers.run(here, order).catch((error: unknown) => refuse(asFailure(error), here));
        }
        const admit = (input: Arguments): void => tool.admit?.(input);
        return callTool({ tool, tools, args, client, admit }, isShared ? forClient(here, session, args) : here);
      };
      running++;
      // Closing this request's server aborts the call, and sends no answer.
      const unwatch = session && cancellations.watch(session, request.mcpReq.id, () => void server.close());
      try {
        return await attended(tool.name, request, await contexts.current(), work);
      } finally {
        running--;
        if (unwatch) unwatch();
      }
    });
    return server;
  };
  await serve(createServer).finally(() => {
    helpers.close();
    return contexts.close();
  });
}
