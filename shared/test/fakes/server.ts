import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { parseJson } from "../../net/api-reply.ts";

export interface Call {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  bearer: string | undefined;
  bytes: Buffer;
  text: string;
  json: unknown;
  /** This server's own origin, for links in replies. */
  origin: string;
  at: number;
}

export type Handler = (call: Call, response: ServerResponse) => void | Promise<void>;

/** By "METHOD /path", where a final * matches any rest, or by "*". A list is played in order, and its last repeats. */
export type Routes = Record<string, Handler | Handler[]>;

export interface Fake {
  url: string;
  calls: Call[];
  close(): Promise<void>;
}

/** A real HTTP server on a loopback port of its own. */
export async function startFake(routes: Routes, host = "127.0.0.1"): Promise<Fake> {
  const calls: Call[] = [];
  const played = new Map<string, number>();
  const sockets = new Set<Socket>();
  let origin = "";
  const server = createServer(async (request, response) => {
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of request) chunks.push(chunk);
    } catch {
      return;
    }
    const url = new URL(request.url?.startsWith("/") ? origin + request.url : (request.url ?? ""), origin);
    const bytes = Buffer.concat(chunks);
    const text = bytes.toString();
    const { method = "GET", headers } = request;
    const bearer = /^bearer (.*)/i.exec(headers.authorization ?? "")?.[1];
    const call = {
      method,
      path: url.pathname,
      query: url.searchParams,
      headers,
      bearer,
      bytes,
      text,
      json: parseJson(text),
      origin,
      at: Date.now(),
    };
    calls.push(call);
    const route = routeOf(routes, `${method} ${url.pathname}`);
    const script = [routes[route] ?? json({ error: `No route for ${method} ${url.pathname}` }, 404)].flat();
    const turn = played.get(route) ?? 0;
    played.set(route, turn + 1);
    await script[Math.min(turn, script.length - 1)]?.(call, response);
  });
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
  await new Promise<void>((resolve) => server.listen(0, host, resolve));
  const address = server.address();
  origin = `http://${host}:${typeof address === "object" ? address?.port : ""}`;
  return {
    url: origin,
    calls,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}

function routeOf(routes: Routes, request: string): string {
  if (request in routes) return request;
  const prefixes = Object.keys(routes).filter((route) => route.endsWith("*") && request.startsWith(route.slice(0, -1)));
  return prefixes.sort((a, b) => b.length - a.length)[0] ?? "";
}

type Headers = Record<string, string>;

export function body(content: string | Uint8Array, type: string, code = 200, headers: Headers = {}): Handler {
  return (_call, response) => void response.writeHead(code, { "content-type": type, ...headers }).end(content);
}

export function json(value: unknown, code = 200, headers: Headers = {}): Handler {
  return body(JSON.stringify(value), "application/json", code, headers);
}

export function html(markup: string, code = 200, headers: Headers = {}): Handler {
  return body(markup, "text/html; charset=utf-8", code, headers);
}

export function status(code: number, headers: Headers = {}): Handler {
  return body("", "text/plain", code, headers);
}

export function redirect(location: string, code = 302): Handler {
  return status(code, { location });
}

/** Chooses the reply from the request. */
export function respond(choose: (call: Call) => Handler): Handler {
  return (call, response) => choose(call)(call, response);
}

export function delayed(ms: number, handler: Handler): Handler {
  return (call, response) => {
    const timer = setTimeout(() => handler(call, response), ms);
    response.once("close", () => clearTimeout(timer));
  };
}
