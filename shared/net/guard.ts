import type { Config } from "../config/config.ts";
import { Failure } from "../failure.ts";
import { hostOf, isAddress, isListed, isLoopback, isPrivateHost, portOf, resolvesPrivately } from "./address.ts";
import { isCredential } from "./credential-address.ts";
import type { ProxyServer } from "./proxy-rules.ts";

/** Whose URL it is. An endpoint comes from the user's settings; a page's URL could come from anyone. */
export type Trust = "endpoint" | "page";

/** Every address of a name. Tests inject one, to try address rules without connecting anywhere. */
export type Resolver = (host: string) => Promise<string[]>;

/** Behind a proxy, local DNS may be slow or dead; it is asked only as a precaution. */
const COURTESY_LOOKUP_MS = 1500;

export const systemResolver: Resolver = async (host) => {
  if (isLoopback(host)) return ["127.0.0.1", "::1"];
  const { lookup } = await import("node:dns/promises");
  return (await lookup(host, { all: true })).map(({ address }) => address);
};

export function proxyFor({ proxy }: Config, url: URL): ProxyServer | undefined {
  const server = url.protocol === "https:" ? proxy.https : proxy.http;
  if (!server || isListed(proxy.bypass, hostOf(url), portOf(url))) return undefined;
  // A proxy on another machine would reach its own loopback, not ours.
  return isLoopback(hostOf(url)) && !isLoopback(hostOf(server.url)) ? undefined : server;
}

function refusal(host: string, address = host): Failure {
  const what = address === host ? `${host} is` : `${host} resolves to ${address},`;
  return new Failure("refused_address", `${what} a private or local address`);
}

/** What can be decided from the URL alone, before any look-up. Runs on every hop. */
export function checkUrl(config: Config, url: URL, trust: Trust): void {
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Failure("refused_address", `${url.protocol} addresses are not read`, {
      hint: "Use an http or https URL.",
    });
  }
  const host = hostOf(url);
  if (trust === "page" && isAddress(host)) checkAddresses(config, url, []);
  if (config.offline && !isLoopback(host)) throw new Failure("offline", `Offline mode does not reach ${host}`);
}

/** Refuses a page whose host, or any address that it resolved to, is private and not allowed. */
export function checkAddresses(config: Config, url: URL, addresses: readonly string[]): void {
  const [host, port] = [hostOf(url), portOf(url)];
  const allowed = (name: string): boolean => isListed(config.allowHosts, name, port);
  if (allowed(host) || (isLoopback(host) && !isAddress(host) && allowed("127.0.0.1"))) return;
  if (addresses.length === 0 && isPrivateHost(host)) throw refusal(host);
  const barred = addresses.find((address) => resolvesPrivately(address) && !allowed(address));
  if (barred) throw refusal(host, barred);
}

/** The name's addresses if local DNS knows them soon, else none: a proxy or hosted reader resolves it by itself. */
export async function knownAddresses(config: Config, url: URL, resolve: Resolver): Promise<string[]> {
  const host = hostOf(url);
  if (isAddress(host) || (config.offline && !isLoopback(host))) return [];
  return new Promise((settle) => {
    const timer = setTimeout(settle, COURTESY_LOOKUP_MS, []);
    resolve(host)
      .then(settle, () => settle([]))
      .finally(() => clearTimeout(timer));
  });
}

/** A private address or name, or a host that the user listed as private. `*` names no host. */
export function isOwnHost({ allowHosts }: Config, url: URL): boolean {
  const named = allowHosts.filter((entry) => entry !== "*");
  return isPrivateHost(hostOf(url)) || isListed(named, hostOf(url), portOf(url));
}

/** Whether a third party may be told this URL. */
export async function isPublicUrl(config: Config, url: URL, resolve: Resolver): Promise<boolean> {
  if (!/^https?:$/.test(url.protocol) || isCredential(url) || isOwnHost(config, url)) return false;
  return !(await knownAddresses(config, url, resolve)).some(resolvesPrivately);
}
