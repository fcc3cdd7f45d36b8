import ipaddr from "ipaddr.js";

const FAKE_IP_RANGE = "198.18.0.0/15";
const PRIVATE_NAME = /(?:^|\.)(?:localhost|local|internal|lan|home\.arpa)$|^[^.]*$/;

/** A URL's host as sockets want it: no brackets, no trailing dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.$/g, "");
}

export function isAddress(host: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(host) || (host.includes(":") && ipaddr.IPv6.isValid(host));
}

/** An IPv4 address inside an IPv6 one (mapped, or behind NAT64) is judged as that IPv4 address. */
function parseAddress(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.process(address);
  return parsed.range() === "rfc6052" ? ipaddr.fromByteArray(parsed.toByteArray().slice(12)) : parsed;
}

function inRange(address: string, cidr: string): boolean {
  const [base, bits] = ipaddr.parseCIDR(cidr);
  const parsed = parseAddress(address);
  return parsed.kind() === base.kind() && parsed.match(base, bits);
}

export function isLoopback(host: string): boolean {
  return isAddress(host) ? parseAddress(host).range() === "loopback" : /(?:^|\.)localhost$/.test(host);
}

/** An address that the internet does not route, or a name that only a local network knows. */
export function isPrivateHost(host: string): boolean {
  if (!isAddress(host)) return PRIVATE_NAME.test(host);
  const parsed = parseAddress(host);
  return parsed.range() !== "unicast" || (parsed.kind() === "ipv6" && !inRange(host, "2000::/3"));
}

/** Proxies in fake-IP mode resolve every name into 198.18.0.0/15, so a name that lands there is not private. */
export function resolvesPrivately(address: string): boolean {
  return isPrivateHost(address) && !inRange(address, FAKE_IP_RANGE);
}

/** Whether a list of names (with their subdomains), addresses and ranges, each with an optional port, holds the host. */
export function isListed(list: readonly string[], host: string, port: number): boolean {
  return list.some((entry) => {
    if (entry === "*") return true;
    if (ipaddr.isValidCIDR(entry)) return isAddress(host) && inRange(host, entry);
    const [, name = entry, onlyPort] = /^(?:https?:\/\/)?(\[.*\]|[^:/]+)(?::(\d+))?\/?$/.exec(entry) ?? [];
    if (onlyPort && Number(onlyPort) !== port) return false;
    const listed = name.toLowerCase().replace(/^\*?\.|^\[|\]$/g, "");
    if (!isAddress(listed)) return !isAddress(host) && (host === listed || host.endsWith(`.${listed}`));
    return isAddress(host) && parseAddress(host).toString() === parseAddress(listed).toString();
  });
}

export function portOf(url: URL): number {
  return Number(url.port) || (/^(?:https|wss):$/.test(url.protocol) ? 443 : 80);
}
