import { createContext } from "../../shared/context.ts";
import type { CallNews, CallOrder } from "./apart.ts";
import { callTool } from "./call.ts";
import { createSharedContext, forClient } from "./shared-server.ts";
import { type Arguments, toolsOffered } from "./tools.ts";

async function make(order: CallOrder, signal: AbortSignal, tell: (news: CallNews) => void): Promise<void> {
  const { profile, args, client, session, context } = order;
  const tools = toolsOffered(profile, context);
  const tool = tools.find(({ name }) => name === order.tool);
  if (!tool) throw new Error(`The server asked for ${order.tool}, which is no tool`);
  const log = { progress: (progress: string) => tell({ progress }), trace: (trace: string) => tell({ trace }) };
  const options = { ...context, signal, log };
  const ctx = context.isShared
    ? forClient(await createSharedContext(options), session, args)
    : await createContext(options);
  const admit = (input: Arguments): void => tool.admit?.(input);
  tell({ result: await callTool({ tool, tools, args, client, admit }, ctx) });
  await ctx.network.close();
}

/** The other end of apart.ts. */
export function serveCalls(self: NodeJS.Process): void {
  const dismissed = new AbortController();
  self.on("disconnect", () => dismissed.abort());
  // A terminal signals the whole group, and the server then dismisses its helpers.
  self.on("SIGINT", () => {});
  self.on("message", (order: CallOrder) => make(order, dismissed.signal, (news) => self.send?.(news, () => {})));
}
