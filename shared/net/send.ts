/// <reference path="./undici-agent.d.ts" />
import type { Socket } from "node:net";
import type { Dispatcher } from "undici";
// The package's index would also load fetch, WebSocket and the caches, and set the global dispatcher of a program that embeds us.
import Agent from "undici/lib/dispatcher/agent.js";
import { untilAborted } from "../deadline.ts";
import { messageOf } from "../failure.ts";
import { gatherBody } from "./body.ts";
import type { Hop, RawReply } from "./network.ts";
import { exchangeFailure, networkFailure } from "./network-failure.ts";
import { MAX_HEAD_BYTES, tooLarge } from "./reply.ts";

type Send = (origin: URL, path: string, hop: Hop) => Promise<RawReply>;
/** Makes a connection. `protocols` are those to offer in TLS. */
type Open = (origin: URL, protocols: string[]) => Promise<Socket>;

/**
 * Sends requests over the connections that `open` makes, which undici reuses.
 * undici drops a request when an HTTP/2 server says GOAWAY before it has answered, as some do every time. A GET is
 * then repeated over HTTP/1.1. Other requests may have cost money, so they use HTTP/2 only where nothing else is spoken.
 */
export function sendOver(open: Open): Send {
  const [either, http1] = [agentOver(open, ["h2", "http/1.1"]), agentOver(open, ["http/1.1"])];
  return (origin, path, hop) => {
    const through = (agent: Dispatcher): Promise<RawReply> => untilAborted(hop.signal, send(agent, origin, path, hop));
    const [first, second, refusal] = ["GET", "HEAD"].includes(hop.method)
      ? [either, http1, /"GOAWAY"/]
      : [http1, either, /no application protocol/];
    return through(first).catch((error: unknown) =>
      refusal.test(messageOf(error)) ? through(second) : Promise.reject(error),
    );
  };
}

function agentOver(open: Open, protocols: string[]): Dispatcher {
  return new Agent({
    allowH2: true,
    maxHeaderSize: MAX_HEAD_BYTES,
    // The caller's deadline is the only clock.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect({ protocol, host }, done) {
      open(new URL(`${protocol}//${host}`), protocols).then(
        (socket) => done(null, socket),
        (error: unknown) => done(networkFailure(error, `Cannot connect to ${host}`, true), null),
      );
    },
  });
}

function send(agent: Dispatcher, { origin }: URL, path: string, hop: Hop): Promise<RawReply> {
  const { url, method, headers, body, maxBytes, signal } = hop;
  const received = gatherBody(maxBytes);
  let head: Omit<RawReply, "bytes"> = { status: 0, headers: {} };
  let declared = 0;
  let abort = (): void => {};
  return new Promise<RawReply>((resolve, reject) => {
    signal.throwIfAborted();
    agent.dispatch(
      { origin, path, method, headers, body },
      {
        onRequestStart(request) {
          abort = () => request.abort(signal.reason);
          if (signal.aborted) abort();
          else signal.addEventListener("abort", abort, { once: true });
        },
        onResponseStart(request, status, fields) {
          head = { status, headers: Object.fromEntries(Object.entries(fields).map(oneValue)) };
          // These have no body. undici would miss one if they state a length, which a 304 may.
          if (status === 204 || status === 304) resolve({ ...head, bytes: Buffer.alloc(0) });
          declared = method === "HEAD" || status >= 300 ? 0 : Number(head.headers["content-length"]);
          if (declared > maxBytes) request.abort(tooLarge(url, maxBytes));
        },
        onResponseData(request, chunk) {
          if (!received.add(chunk)) request.abort(tooLarge(url, maxBytes));
        },
        onResponseEnd() {
          const bytes = received.bytes();
          // undici takes an HTTP/2 stream that the server cancelled for a finished one.
          if (bytes.length < declared) reject(exchangeFailure(new Error("the reply was cut short"), url.host, true));
          else resolve({ ...head, bytes });
        },
        onResponseError: (_request, error) => reject(exchangeFailure(error, url.host, head.status >= 200)),
      },
    );
  }).finally(() => signal.removeEventListener("abort", abort));
}

/** A header that came several times, as one text: cookies one a line, and of what can be said only once, the first. */
function oneValue([name, value]: [string, string | string[] | undefined]): [string, string | undefined] {
  if (!Array.isArray(value)) return [name, value];
  if (/^(?:location|content-type|etag|last-modified|retry-after)$/.test(name)) return [name, value[0]];
  return [name, value.join(name === "set-cookie" ? "\n" : ", ")];
}
