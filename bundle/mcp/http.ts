import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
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
import { MAX_REQUEST_BYTES, SHORTEST_TOKEN } from "./limits.ts";
import { type Offer, SESSION_HEADER, withServers } from "./server.ts";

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

type Refusal = [status: number, why: string, headers?: Record<string, string>];

function strangerOf({ headers }: IncomingMessage, hosts: string[]): Refusal | undefined {
  if (!validateHostHeader(headers.host, hosts).ok)
    return [403, "Unknown Host. Start the server with --names to allow it."];
  if (!validateOriginHeader(headers.origin, hosts).ok)
    return [403, "Unknown Origin. Start the server with --names to allow it."];
  return undefined;
}

function refusalOf({ headers, method, url = "" }: IncomingMessage, token: string): Refusal | undefined {
  const given = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
  if (!timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(token))))
    return [401, "Send the header Authorization: Bearer TOKEN.", { "www-authenticate": "Bearer" }];
  const choice = `Choose the transport Streamable HTTP (often called "http"), not SSE, with the endpoint ${PATH}.`;
  if (![PATH, `${PATH}/`].includes(url.split("?")[0] ?? ""))
    return [404, method === "GET" ? choice : `The endpoint is ${PATH}.`];
  return method === "GET" ? [405, choice, { allow: "POST" }] : undefined;
}

function refuse(response: ServerResponse, [status, message, headers]: Refusal): void {
  response.writeHead(status, { "content-type": "application/json", connection: "close", ...headers });
  response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }));
}

/** Lets an allowed page read the reply. Returns whether this was its preflight, which carries no token. */
function answersPreflight({ headers, method }: IncomingMessage, response: ServerResponse): boolean {
  if (!headers.origin) return false;
  response.setHeader("access-control-allow-origin", headers.origin);
  response.setHeader("access-control-expose-headers", `${SESSION_HEADER}, www-authenticate`);
  response.setHeader("vary", "origin");
  if (method !== "OPTIONS") return false;
  response.writeHead(204, {
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": headers["access-control-request-headers"] ?? "authorization, content-type",
    "access-control-max-age": "600",
  });
  response.end();
  return true;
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
  return withServers(ctx, { ...offer, isShared: true }, async (createMcpServer) => {
    const handler = createMcpHandler(createMcpServer, { maxRequestBodySize: MAX_REQUEST_BYTES });
    const answer = toNodeHandler(handler, { maxRequestBodySize: MAX_REQUEST_BYTES });
    const server = createServer((request, response) => {
      const stranger = strangerOf(request, hosts);
      if (!stranger && answersPreflight(request, response)) return;
      const refusal = stranger ?? refusalOf(request, token);
      if (refusal) return refuse(response, refusal);
      // The id only tells clients apart, so none is kept. A protocol that sends Mcp-Method has no sessions.
      if (!request.headers[SESSION_HEADER] && !request.headers["mcp-method"])
        response.setHeader(SESSION_HEADER, randomBytes(16).toString("hex"));
      void answer(request, response);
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
