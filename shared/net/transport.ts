import type { Socket } from "node:net";
import { hostOf } from "./address.ts";
import { type Dialer, dial, dialProxy, isSocks, proxyFailure, secure } from "./dial.ts";
import { checkAddresses, checkUrl, knownAddresses, proxyFor, type Trust } from "./guard.ts";
import type { Transport } from "./network.ts";
import { basicAuthOf, type ProxyServer } from "./proxy-rules.ts";
import { sendOver } from "./send.ts";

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
  const toOrigin = (trust: Trust) => async (origin: URL, protocols: string[]) => {
    const socket = await dial(dialer, origin, trust);
    return origin.protocol === "https:" ? secure(dialer, socket, hostOf(origin), protocols) : socket;
  };
  // Pages have their own pool, or they could reuse a connection that only an endpoint was allowed to make.
  const pools = { endpoint: sendOver(toOrigin("endpoint")), page: sendOver(toOrigin("page")) };
  const { http: plainProxy } = config.proxy;
  const forwarder = plainProxy && !isSocks(plainProxy) ? sendOver(() => dialProxy(dialer, plainProxy)) : undefined;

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
      const proxy = url.protocol === "http:" ? proxyFor(config, url) : undefined;
      if (!proxy || !forwarder) return pools[trust](url, url.pathname + url.search, hop);
      const { path, headers } = await forwarding(proxy, url, trust);
      const reply = await forwarder(proxy.url, path, { ...hop, headers: { ...hop.headers, ...headers } });
      if (reply.status === 407) throw proxyFailure(proxy, "wants a valid user name and password");
      return reply;
    },
    async close() {
      closed = true;
      for (const socket of sockets) socket.destroy();
    },
  };
}
