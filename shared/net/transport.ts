import type { Socket } from "node:net";
import { Agent, type Dispatcher } from "undici";
import { onAbort } from "../deadline.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { hostOf } from "./address.ts";
import { gatherBody } from "./body.ts";
import { type Dialer, dial, dialProxy, isSocks, proxyFailure, secure } from "./dial.ts";
import { checkAddresses, checkUrl, knownAddresses, proxyFor, type Trust } from "./guard.ts";
import type { Hop, RawReply, Transport } from "./network.ts";
import { basicAuthOf, type ProxyServer } from "./proxy-rules.ts";
import { tooLarge } from "./reply.ts";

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
  const agents = { endpoint: agentOver(toOrigin("endpoint")), page: agentOver(toOrigin("page")) };
  const { http: plainProxy } = config.proxy;
  const forwarder = plainProxy && !isSocks(plainProxy) ? agentOver(() => dialProxy(dialer, plainProxy)) : undefined;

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
      if (!proxy || !forwarder) return dispatch(agents[trust], { origin: url.origin, path }, hop);
      const forwarded = await forwarding(proxy, url, trust);
      const reply = await dispatch(
        forwarder,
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
      const destroyed = [agents.endpoint, agents.page, forwarder].map((agent) => agent?.destroy(reason));
      for (const socket of sockets) socket.destroy();
      await Promise.all(destroyed);
    },
  };
}

function agentOver(open: (origin: URL) => Promise<Socket>): Dispatcher {
  return new Agent({
    // The caller's deadline is the only clock.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxHeaderSize: 128 * 1024,
    connect({ protocol, host }, done) {
      open(new URL(`${protocol}//${host}`)).then(
        (socket) => done(null, socket),
        (error: unknown) => done(networkFailure(error, `Cannot connect to ${host}`, true), null),
      );
    },
  });
}

function dispatch(agent: Dispatcher, target: { origin: string; path: string }, hop: Hop): Promise<RawReply> {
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
        onResponseError: (_controller, error) =>
          reject(networkFailure(error, `The connection to ${hop.url.host} broke`, false)),
      },
    );
  }).finally(() => stopListening());
}

function joined(name: string, value: string | string[] | undefined): string {
  return Array.isArray(value) ? value.join(name === "set-cookie" ? "\n" : ", ") : (value ?? "");
}

export function networkFailure(error: unknown, what: string, unsent: boolean): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error) ?? "";
  const cause = code === "ENOTFOUND" || code === "EAI_AGAIN" ? "the name does not resolve" : messageOf(error) || code;
  const hint = /CERT|SELF_SIGNED|UNABLE_TO/.test(code)
    ? "Its certificate is not trusted. If a proxy signs your traffic, set NODE_EXTRA_CA_CERTS."
    : undefined;
  return new Failure("network", `${what}: ${cause}`, { hint, unsent, cause: error });
}
