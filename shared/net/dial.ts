import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import type { Config } from "../config/config.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { hostOf, isLoopback, portOf } from "./address.ts";
import { checkAddresses, checkUrl, knownAddresses, proxyFor, type Resolver, type Trust } from "./guard.ts";
import { basicAuthOf, credentialsOf, type ProxyServer } from "./proxy-rules.ts";

export interface Dialer {
  config: Config;
  resolve: Resolver;
  connectMs: number;
  /** Told of each socket as it is made, so that closing the network also ends those still connecting. */
  track(socket: Socket): void;
}

/** A TCP stream to the URL's host, through the proxy if there is one, with the address rules applied. */
export async function dial(dialer: Dialer, url: URL, trust: Trust): Promise<Socket> {
  const { config, resolve } = dialer;
  checkUrl(config, url, trust);
  const proxy = proxyFor(config, url);
  if (proxy) {
    if (trust === "page") checkAddresses(config, url, await knownAddresses(config, url, resolve));
    return tunnel(dialer, proxy, url);
  }
  // The socket gets the very addresses that were checked, so a second answer from DNS cannot differ.
  return openTcp(dialer, hostOf(url), portOf(url), async (host) => {
    const addresses = await resolve(host);
    if (trust === "page") checkAddresses(config, url, addresses);
    return addresses;
  });
}

export async function secure(dialer: Dialer, socket: Socket, host: string, ALPNProtocols: string[]): Promise<Socket> {
  const tls = await import("node:tls");
  const servername = isIP(host) ? undefined : host;
  return ready(dialer, tls.connect({ socket, host, servername, ALPNProtocols }), "secureConnect");
}

export function isSocks(proxy: ProxyServer): boolean {
  return proxy.url.protocol.startsWith("socks");
}

export function proxyFailure(proxy: ProxyServer, cause: string): Failure {
  return new Failure("proxy", `The proxy ${proxy.url.host} (${proxy.origin}) ${cause}`, { unsent: true });
}

export async function dialProxy(dialer: Dialer, proxy: ProxyServer): Promise<Socket> {
  const host = hostOf(proxy.url);
  if (dialer.config.offline && !isLoopback(host))
    throw new Failure("offline", `Offline mode does not reach the proxy ${host}`);
  const port = isSocks(proxy) ? Number(proxy.url.port) || 1080 : portOf(proxy.url);
  try {
    const socket = await openTcp(dialer, host, port, dialer.resolve);
    return proxy.url.protocol === "https:" ? await secure(dialer, socket, host, ["http/1.1"]) : socket;
  } catch (error) {
    throw proxyFailure(proxy, `cannot be reached: ${codeOf(error) ?? messageOf(error)}`);
  }
}

async function tunnel(dialer: Dialer, proxy: ProxyServer, url: URL): Promise<Socket> {
  const socket = await dialProxy(dialer, proxy);
  try {
    await (isSocks(proxy) ? socksHandshake(dialer, socket, proxy, url) : connectHandshake(dialer, socket, proxy, url));
    return socket;
  } catch (error) {
    socket.destroy();
    throw proxyFailure(proxy, `did not connect to ${url.host}: ${messageOf(error)}`);
  }
}

/** The proxy always resolves the name, for socks5 as for socks5h: local DNS is often what is broken. */
async function socksHandshake(dialer: Dialer, socket: Socket, proxy: ProxyServer, url: URL): Promise<void> {
  const { SocksClient } = await import("socks");
  const login = credentialsOf(proxy.url);
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: {
      type: 5,
      host: hostOf(proxy.url),
      port: socket.remotePort ?? 0,
      userId: login?.user,
      password: login?.password,
    },
    destination: { host: hostOf(url), port: portOf(url) },
    timeout: dialer.connectMs,
  });
}

async function connectHandshake(dialer: Dialer, socket: Socket, proxy: ProxyServer, url: URL): Promise<void> {
  const { request } = await import("node:http");
  const target = `${url.hostname}:${portOf(url)}`;
  const login = basicAuthOf(proxy.url);
  const headers = { host: target, connection: "keep-alive", ...(login && { "proxy-authorization": login }) };
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve, reject) => {
    // The caller's deadline does not reach a socket that is still connecting, and a server would keep it for ever.
    timer = setTimeout(() => reject(new Error("it did not answer")), dialer.connectMs);
    request({ method: "CONNECT", path: target, headers, createConnection: () => socket })
      .once("connect", ({ statusCode }) => (statusCode === 200 ? resolve() : reject(new Error(`HTTP ${statusCode}`))))
      .once("error", reject)
      .end();
  }).finally(() => clearTimeout(timer));
}

function openTcp(dialer: Dialer, host: string, port: number, resolve: Resolver): Promise<Socket> {
  const lookup: LookupFunction = (name, _options, done) => {
    resolve(name).then(
      (addresses) =>
        done(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: NodeJS.ErrnoException) => done(error, []),
    );
  };
  // Node's default of 250 ms an address gives up on distant servers that would have answered.
  const options = { host, port, lookup, noDelay: true, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 2000 };
  return ready(dialer, connect(options), "connect");
}

function ready(dialer: Dialer, socket: Socket, event: "connect" | "secureConnect"): Promise<Socket> {
  dialer.track(socket);
  return new Promise<Socket>((resolve, reject) => {
    const timer = setTimeout(() => socket.destroy(new Error("the connection timed out")), dialer.connectMs);
    socket.once(event, () => {
      clearTimeout(timer);
      resolve(socket);
    });
    socket.on("error", reject).once("close", () => {
      clearTimeout(timer);
      reject(new Error("the connection was closed"));
    });
  });
}
