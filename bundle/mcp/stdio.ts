import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Context } from "../../shared/context.ts";
import { onAbort } from "../../shared/deadline.ts";
import { isRunning } from "../../shared/state/claim.ts";
import { type Offer, withServers } from "./server.ts";

const PARENT_CHECK_MS = 1000;

/** Serves until the client closes stdin, the parent exits or the process is told to stop. */
export function serveOnStdio(ctx: Context, offer: Offer): Promise<void> {
  return withServers(ctx, offer, async (createServer) => {
    const transport = new StdioServerTransport();
    const connection = serveStdio(createServer, { transport });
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
  });
}
