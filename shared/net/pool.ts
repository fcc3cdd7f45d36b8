import { Agent, type IncomingMessage, request } from "node:http";
import type { Duplex } from "node:stream";
import { onAbort } from "../deadline.ts";
import { codeOf, Failure } from "../failure.ts";
import { gatherBody } from "./body.ts";
import type { Hop, RawReply } from "./network.ts";
import { networkFailure } from "./network-failure.ts";
import { http2Only, MAX_HEAD_BYTES, tooLarge } from "./reply.ts";

/** Shorter than most servers keep a connection, so that none is reused just as it closes. */
const IDLE_MS = 4000;

class Malformed extends Failure {}

type Pool = (origin: URL, path: string, hop: Hop) => Promise<RawReply>;

/** Sends requests over the connections that `open` makes, and reuses them. */
export function poolOver(open: (origin: URL) => Promise<Duplex>): Pool {
  const agents = new Map<string, Agent>();
  return async (origin, path, hop) => {
    const agent = agents.get(origin.origin) ?? agentOver(origin, open, true);
    agents.set(origin.origin, agent);
    try {
      return await send(agent, path, hop);
    } catch (failure) {
      // Node's lenient parser still refuses much that curl accepts. Only a request that changes nothing is sent again.
      if (!(failure instanceof Malformed) || !["GET", "HEAD"].includes(hop.method)) throw failure;
      const { withTidyHead } = await import("./loose-head.ts");
      const tidily = async (): Promise<Duplex> => withTidyHead(await open(origin), hop.url.host);
      return await send(agentOver(origin, tidily, false), path, hop, true);
    } finally {
      // A server that runs for weeks meets many origins.
      if (agents.size > 1000) agents.clear();
    }
  };
}

function agentOver({ origin, host }: URL, open: (origin: URL) => Promise<Duplex>, keepAlive: boolean): Agent {
  return Object.assign(new Agent(keepAlive ? { keepAlive, timeout: IDLE_MS } : {}), {
    createConnection(_options: unknown, done: (error: Failure | null, socket?: Duplex) => void): void {
      open(new URL(origin)).then(
        (socket) => done(null, socket),
        (error: unknown) => {
          const isHttp2 = /NO_APPLICATION_PROTOCOL/.test(codeOf(error) ?? "");
          done(isHttp2 ? http2Only(host) : networkFailure(error, `Cannot connect to ${host}`, true));
        },
      );
    },
  });
}

/** A lenient parser may misjudge where a reply ends, so it is only for a connection that is not used again. */
function send(agent: Agent, path: string, hop: Hop, isLenient = false): Promise<RawReply> {
  const { url, method, headers, body, maxBytes, signal } = hop;
  let stopListening = (): void => {};
  const broke = (error: unknown): Failure => networkFailure(error, `The connection to ${url.host} broke`, false);
  return new Promise<RawReply>((resolve, reject) => {
    const options = { agent, path, method, headers: { host: url.host, ...headers }, maxHeaderSize: MAX_HEAD_BYTES };
    const sent = signal.aborted ? undefined : request({ ...options, insecureHTTPParser: isLenient });
    const fail = (failure: Failure): void => {
      reject(failure);
      sent?.destroy();
    };
    stopListening = onAbort(signal, fail);
    let reply: IncomingMessage | undefined;
    sent?.on("error", (error) => {
      // Bytes after a whole reply do it no harm.
      if (reply?.complete) return;
      const isMalformed = (reply ? /^HPE_(?!INVALID_EOF)/ : /^HPE_/).test(codeOf(error) ?? "");
      fail(isMalformed ? new Malformed("bad_reply", `The reply from ${url.host} is malformed`) : broke(error));
    });
    sent?.once("close", () => reply ?? fail(broke("it was closed with no reply")));
    sent?.once("response", (response) => {
      reply = response;
      const { statusCode: status = 0 } = response;
      const received = gatherBody(maxBytes);
      const replyHeaders = Object.fromEntries(
        Object.entries(response.headers).map(([name, value]) => [name, [value].flat().join("\n")]),
      );
      response.on("error", () => fail(broke("the reply was cut short")));
      response.on("data", (chunk) => received.add(chunk) || fail(tooLarge(url, maxBytes)));
      response.once("end", () => resolve({ status, headers: replyHeaders, bytes: received.bytes() }));
      const declared = method === "HEAD" || status >= 300 ? 0 : Number(replyHeaders["content-length"]);
      if (declared > maxBytes) fail(tooLarge(url, maxBytes));
    });
    sent?.end(body);
  })
    .catch((error: unknown) => Promise.reject(networkFailure(error, `Cannot send a request to ${url.host}`, true)))
    .finally(() => stopListening());
}
