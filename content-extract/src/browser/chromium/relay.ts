import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { portOf } from "../../../../shared/net/address.ts";
import type { Trust } from "../../../../shared/net/guard.ts";
import { networkFailure } from "../../../../shared/net/network-failure.ts";
import { digest } from "../../../../shared/state/digest.ts";

/**
 * The browser's only way out: a loopback proxy whose every connection obeys the user's proxy, offline mode and address
 * guard. Playwright's own request routing would miss redirects, WebSockets and a name's resolved address.
 */
export interface Relay {
  proxy: { server: string; username: string; password: string };
  /** Why the last connection to this URL's host failed, if it did. The browser itself only sees a closed socket. */
  failureAt(url: string): Failure | undefined;
  close(): void;
}

/** A host that the relay never dials. */
export const DEAD_END = "dead-end.invalid";

const MAX_REMEMBERED_FAILURES = 1000;
const CHALLENGE = 'Basic realm="search-skills"';
const HOP_HEADERS = /^(?:connection|keep-alive|proxy-[a-z]+|te|trailer|upgrade)$/i;

/** `endpoint` is a base URL from the user's settings, whose host is trusted like any other endpoint. */
export async function startRelay(ctx: Context, endpoint?: string): Promise<Relay> {
  const transport = await ctx.network.transport();
  const login = { username: "browser", password: randomBytes(24).toString("hex") };
  const expected = `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`;
  const failures = new Map<string, Failure>();
  const sockets = new Set<Duplex>();

  const isOurs = ({ headers }: IncomingMessage): boolean =>
    timingSafeEqual(Buffer.from(digest(headers["proxy-authorization"] ?? "")), Buffer.from(digest(expected)));
  const trustIn = (url: URL): Trust =>
    endpoint && authorityOf(new URL(endpoint)) === authorityOf(url) ? "endpoint" : "page";
  const record = (url: URL, error: unknown): void => {
    const failure = networkFailure(error, `Cannot connect to ${url.host}`, true);
    ctx.log.trace(`browser ${url.host} → ${failure.message}`);
    if (failures.size >= MAX_REMEMBERED_FAILURES) failures.clear();
    failures.set(authorityOf(url), failure);
  };

  async function forward(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    if (!isOurs(asked)) return void answer.writeHead(407, { "proxy-authenticate": CHALLENGE }).end();
    if (!asked.url?.startsWith("http://") || !URL.canParse(asked.url)) return void answer.writeHead(400).end();
    const url = new URL(asked.url);
    try {
      const { socket, path, headers } = await transport.dialPlain(url, trustIn(url));
      if (asked.socket.destroyed) return void socket.destroy();
      answer.once("close", () => socket.destroy());
      const onward = request({
        method: asked.method,
        path,
        headers: { ...endToEnd(asked), ...headers },
        maxHeaderSize: 128 * 1024,
        createConnection: () => socket,
      });
      asked.pipe(onward);
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        onward.once("response", resolve).on("error", reject);
      });
      if (reply.statusCode === 407) throw new Failure("proxy", "The proxy wants a valid user name and password");
      failures.delete(authorityOf(url));
      answer.writeHead(reply.statusCode ?? 502, endToEnd(reply)).flushHeaders();
      pipeline(reply, answer, () => socket.destroy());
    } catch (error) {
      if (!asked.socket.destroyed) record(url, error);
      // An error page of ours could pass for the site's own.
      asked.socket.destroy();
    }
  }

  async function tunnel(asked: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const refuse = (status: string): void => void client.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
    if (!isOurs(asked)) return refuse(`407 Proxy Authentication Required\r\nProxy-Authenticate: ${CHALLENGE}`);
    if (!URL.canParse(`https://${asked.url}`)) return refuse("400 Bad Request");
    const url = new URL(`https://${asked.url}`);
    if (url.hostname === DEAD_END) return refuse("403 Forbidden");
    try {
      const socket = await transport.dial(url, trustIn(url));
      if (client.destroyed) return void socket.destroy();
      failures.delete(authorityOf(url));
      client.once("close", () => socket.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
      socket.on("error", () => client.destroy()).write(head);
      client.pipe(socket).pipe(client);
    } catch (error) {
      record(url, error);
      refuse("502 Bad Gateway");
    }
  }

  const server = createServer({ maxHeaderSize: 128 * 1024, requestTimeout: 0 }, forward).on("connect", tunnel);
  server.on("connection", (socket) => {
    sockets.add(socket.on("error", () => socket.destroy()).once("close", () => sockets.delete(socket)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  return {
    proxy: { server: `http://127.0.0.1:${typeof address === "object" ? address?.port : ""}`, ...login },
    failureAt: (url) => (URL.canParse(url) ? failures.get(authorityOf(new URL(url))) : undefined),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** A tunnel names no scheme, so hosts are told apart by name and port alone. */
function authorityOf(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

/** The headers that a proxy passes on, spelled as they came. */
function endToEnd({ rawHeaders }: IncomingMessage): Record<string, string | string[]> {
  const headers = new Map<string, string | string[]>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name = "", value = ""] = rawHeaders.slice(index, index + 2);
    const earlier = headers.get(name);
    if (!HOP_HEADERS.test(name)) headers.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(headers);
}
