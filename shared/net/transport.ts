import type { Socket } from "node:net";
import { Agent, type Dispatcher, errors } from "undici";
import { onAbort } from "../deadline.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { hostOf } from "./address.ts";
import { gatherBody } from "./body.ts";
import { type Dialer, dial, dialProxy, isSocks, proxyFailure, secure } from "./dial.ts";
import { checkAddresses, checkUrl, knownAddresses, proxyFor, type Trust } from "./guard.ts";
import type { Hop, RawReply, Transport } from "./network.ts";
import { basicAuthOf, type ProxyServer } from "./proxy-rules.ts";
import { http2Only, MAX_HEAD_BYTES, tooLarge } from "./reply.ts";

type Forwarding = { path: string; headers: Record<string, string> };

export function createTransport(options: Omit<Dialer, "track">): Transport {
  const sockets = new Set<Socket>();
  let closed = false;
  const dialer: Dialer = {
    ...options,
    track(socket) {
      sockets.add(socket.once("close", () => sockets.delete(socket)));
      if (closed) socket.destroy();
    },
  };
  const { config } = dialer;
  const toOrigin = (trust: Trust) => async (origin: URL) => {
    const socket = await dial(dialer, origin, trust);
    return origin.protocol === "https:" ? secure(dialer, socket, hostOf(origin)) : socket;
  };
  // Pages have their own pool, or they could reuse a connection that only an endpoint was allowed to make.
  const pools = { endpoint: poolOver(toOrigin("endpoint")), page: poolOver(toOrigin("page")) };
  const { http: plainProxy } = config.proxy;
  const forwarder = plainProxy && !isSocks(plainProxy) ? poolOver(() => dialProxy(dialer, plainProxy)) : undefined;

  /** Many proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead. */
  const forwarding = async (proxy: ProxyServer, url: URL, trust: Trust): Promise<Forwarding> => {
    if (trust === "page") checkAddresses(config, url, await knownAddresses(config, url, dialer.resolve));
    const login = basicAuthOf(proxy.url);
    const headers = { host: url.host, ...(login && { "proxy-authorization": login }) };
    return { path: url.origin + url.pathname + url.search, headers };
  };

  return {
    dial: (url, trust) => dial(dialer, url, trust),
    async dialPlain(url, trust) {
      const proxy = proxyFor(config, url);
      if (!proxy || isSocks(proxy))
        return { socket: await dial(dialer, url, trust), path: url.pathname + url.search, headers: {} };
      checkUrl(config, url, trust);
      return { ...(await forwarding(proxy, url, trust)), socket: await dialProxy(dialer, proxy) };
    },
    async send(hop) {
      const { url, trust } = hop;
      const path = url.pathname + url.search;
      const proxy = url.protocol === "http:" ? proxyFor(config, url) : undefined;
      if (!proxy || !forwarder) return pools[trust].send({ origin: url.origin, path }, hop);
      const forwarded = await forwarding(proxy, url, trust);
      const reply = await forwarder.send(
        { origin: proxy.url.origin, path: forwarded.path },
        { ...hop, headers: { ...hop.headers, ...forwarded.headers } },
      );
      if (reply.status === 407) throw proxyFailure(proxy, "wants a valid user name and password");
      return reply;
    },
    async close() {
      closed = true;
      // A socket reads the stack of the error that ends it, and V8 would index the whole bundle's lines to write one.
      const reason = Object.assign(new Failure("cancelled", "The network was closed"), { stack: "" });
      const destroyed = [pools.endpoint, pools.page, forwarder].map((pool) => pool?.agent.destroy(reason));
      for (const socket of sockets) socket.destroy();
      await Promise.all(destroyed);
    },
  };
}

class MalformedHead extends Failure {}

type Open = (origin: URL) => Promise<Socket>;
type Target = { origin: string; path: string };

function poolOver(open: Open): { agent: Dispatcher; send(target: Target, hop: Hop): Promise<RawReply> } {
  const agent = agentOver(open);
  const sendLoosely = async (target: Target, hop: Hop): Promise<RawReply> => {
    const { withTidyHead } = await import("./loose-head.ts");
    // undici uses only the stream's side of a socket.
    const once = agentOver(async (origin) => withTidyHead(await open(origin), hop.url.host) as Socket);
    return dispatch(once, target, hop).finally(() => once.destroy());
  };
  return {
    agent,
    send: (target, hop) =>
      dispatch(agent, target, hop).catch((failure: Failure) => {
        // undici's parser has no lenient mode. Only a request that changes nothing may be sent again.
        const isMalformed = failure instanceof MalformedHead;
        if (isMalformed && (hop.method === "GET" || hop.method === "HEAD")) return sendLoosely(target, hop);
        throw failure;
      }),
  };
}

function agentOver(open: Open): Dispatcher {
  return new Agent({
    // The caller's deadline is the only clock.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxHeaderSize: MAX_HEAD_BYTES,
    connect({ protocol, host }, done) {
      open(new URL(`${protocol}//${host}`)).then(
        (socket) => done(null, socket),
        (error: unknown) => {
          const isHttp2 = /NO_APPLICATION_PROTOCOL/.test(codeOf(error) ?? "");
          done(isHttp2 ? http2Only(String(host)) : networkFailure(error, `Cannot connect to ${host}`, true), null);
        },
      );
    },
  });
}

function dispatch(agent: Dispatcher, target: Target, hop: Hop): Promise<RawReply> {
  let stopListening = (): void => {};
  return new Promise<RawReply>((resolve, reject) => {
    const reply: Omit<RawReply, "bytes"> = { status: 0, headers: {} };
    const body = gatherBody(hop.maxBytes);
    let request: Dispatcher.DispatchController | undefined;
    // undici cannot abort a request that is still connecting, so the promise does not wait for it.
    stopListening = onAbort(hop.signal, (failure) => {
      reject(failure);
      request?.abort(failure);
    });
    if (hop.signal.aborted) return;
    agent.dispatch(
      { ...target, method: hop.method, headers: hop.headers, body: hop.body },
      {
        onRequestStart(controller) {
          request = controller;
          if (hop.signal.aborted) controller.abort(new Error("aborted"));
        },
        onResponseStart(controller, status, headers) {
          reply.status = status;
          reply.headers = Object.fromEntries(
            Object.entries(headers).map(([name, value]) => [name, joined(name, value)]),
          );
          const declared = hop.method === "HEAD" || status >= 300 ? 0 : Number(reply.headers["content-length"]);
          if (declared > hop.maxBytes) controller.abort(tooLarge(hop.url, hop.maxBytes));
        },
        onResponseData(controller, chunk) {
          if (!body.add(chunk)) controller.abort(tooLarge(hop.url, hop.maxBytes));
        },
        onResponseEnd: () => resolve({ ...reply, bytes: body.bytes() }),
        onResponseError(_controller, error) {
          const isRefused =
            error instanceof errors.HTTPParserError || error instanceof errors.ResponseContentLengthMismatchError;
          if (isRefused && reply.status === 0)
            reject(new MalformedHead("bad_reply", `The reply from ${hop.url.host} is malformed: ${error.message}`));
          else reject(networkFailure(error, `The connection to ${hop.url.host} broke`, false));
        },
      },
    );
  }).finally(() => stopListening());
}

function joined(name: string, value: string | string[] | undefined): string {
  if (!Array.isArray(value)) return value ?? "";
  // A server and its proxy may each add one of these, and only one can hold.
  if (name === "location" || name === "content-length") return value[0] ?? "";
  return name === "content-type" ? (value.at(-1) ?? "") : value.join(name === "set-cookie" ? "\n" : ", ");
}

export function networkFailure(error: unknown, what: string, unsent: boolean): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error) ?? "";
  const { cause = messageOf(error) || code, hint } = CAUSES.find(({ codes }) => codes.test(code)) ?? {};
  return new Failure("network", `${what}: ${cause}`, { hint, unsent, cause: error });
}

/** By the error's code; the first that matches. */
const CAUSES: readonly { codes: RegExp; cause?: string; hint?: string }[] = [
  { codes: /ENOTFOUND|EAI_AGAIN/, cause: "the name does not resolve" },
  {
    codes: /UNABLE_TO_VERIFY_LEAF_SIGNATURE/,
    cause: "the server does not send the intermediate certificate that signed its own",
    hint: "A browser may fetch that by itself: try --engine browser. Or name the issuer's certificate, or that of a proxy that signs your traffic, in NODE_EXTRA_CA_CERTS.",
  },
  {
    codes: /CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/,
    hint: "Check this machine's clock. If it is right, use another source.",
  },
  { codes: /CERT_ALTNAME_INVALID/, hint: "Its certificate is for another name. Check the address." },
  {
    codes: /CERT|SELF_SIGNED|UNABLE_TO/,
    hint: "Its certificate is not trusted. If a proxy signs your traffic, set NODE_EXTRA_CA_CERTS.",
  },
  { codes: /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, cause: "it does not speak TLS there", hint: "Try http://." },
];
