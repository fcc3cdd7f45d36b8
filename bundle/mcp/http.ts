import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import type { Context } from "../../shared/context.ts";
import { onAbort } from "../../shared/deadline.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import { digest } from "../../shared/state/digest.ts";
import { MAX_CALLS_AT_ONCE, MAX_REQUEST_BYTES, SHORTEST_TOKEN } from "./limits.ts";
import { type Offer, withServers } from "./server.ts";
import { forManyUsers } from "./tools.ts";

const PATH = "/mcp";
export const MAX_CONNECTIONS = 512;

export interface Listening {
  port: number;
  address: string;
  /** Names, beyond its addresses, that clients may call it by and that pages may call it from. */
  names: readonly string[];
}

const asHost = (address: string): string => (isIPv6(address) ? `[${address}]` : address.toLowerCase());

/** A name that was not given could be an attacker's, pointed at this machine. */
function hostsOf({ address, names }: Listening): string[] {
  const everywhere = address === "0.0.0.0" || address === "::";
  const own = everywhere
    ? Object.values(networkInterfaces()).flatMap((list = []) => list.map((one) => one.address))
    : [address];
  return [...localhostAllowedHostnames(), ...[...own, ...names].map(asHost)];
}

function refusalOf(
  { headers, url = "" }: IncomingMessage,
  hosts: string[],
  token: string,
): [status: number, why: string] | undefined {
  if (!validateHostHeader(headers.host, hosts).ok)
    return [403, "Unknown Host. Start the server with --names to allow it."];
  if (!validateOriginHeader(headers.origin, hosts).ok)
    return [403, "Unknown Origin. Start the server with --names to allow it."];
  const given = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
  if (!timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(token))))
    return [401, "Send the header Authorization: Bearer TOKEN."];
  return [PATH, `${PATH}/`].includes(url.split("?")[0] ?? "") ? undefined : [404, `The endpoint is ${PATH}.`];
}

function tokenOf(ctx: Context): string {
  const set = ctx.env.SEARCH_SKILLS_MCP_TOKEN;
  if (!set) {
    const made = randomBytes(24).toString("hex");
    ctx.log.progress(`Bearer token for this run: ${made} (set SEARCH_SKILLS_MCP_TOKEN to keep one)`);
    return made;
  }
  if (set.length >= SHORTEST_TOKEN && /^[!-~]+$/.test(set)) return set;
  throw new Failure(
    "config",
    `SEARCH_SKILLS_MCP_TOKEN must be ${SHORTEST_TOKEN} or more ASCII characters, with no space`,
    {
      hint: "Set a longer one, or unset it and one is made for each run.",
    },
  );
}

/** Serves streamable HTTP until the process is told to stop. */
export function serveOnHttp(ctx: Context, offer: Offer, listening: Listening): Promise<void> {
  const [token, hosts] = [tokenOf(ctx), hostsOf(listening)];
  const shared = { ...offer, tools: forManyUsers(offer.tools), callsAtOnce: MAX_CALLS_AT_ONCE };
  return withServers(ctx, shared, async (createMcpServer) => {
    const handler = createMcpHandler(createMcpServer, { maxRequestBodySize: MAX_REQUEST_BYTES });
    const answer = toNodeHandler(handler, { maxRequestBodySize: MAX_REQUEST_BYTES });
    const server = createServer((request, response) => {
      const [status, message] = refusalOf(request, hosts, token) ?? [];
      if (!status) return void answer(request, response);
      const challenge = status === 401 && { "www-authenticate": "Bearer" };
      response.writeHead(status, { "content-type": "application/json", connection: "close", ...challenge });
      response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }));
    });
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(listening.port, listening.address), "listening").catch((error: unknown) => {
      throw new Failure("usage", `Cannot listen: ${messageOf(error)}`, {
        hint: "Give --http another port, or check --bind.",
      });
    });
    const bound = server.address();
    ctx.log.progress(
      `Serving MCP at http://${asHost(listening.address)}:${typeof bound === "object" ? bound?.port : ""}${PATH}`,
    );
    await new Promise((ended) => onAbort(ctx.signal, ended));
    server.close().closeAllConnections();
    await handler.close();
  });
}
