import { parseWebUrl } from "./canonical-url.ts";

const MOST_WRAPPERS = 3;

/** Bing writes the target as "a1" and its base64url. */
const bingTarget = (u: string): string => Buffer.from(u.slice(2), "base64url").toString();

/** By host and path, the parameters that hold a click counter's or a leaving notice's target. */
const WRAPPERS: readonly (readonly [place: RegExp, names: readonly string[], decode?: (value: string) => string])[] = [
  [/^(?:\w+\.)?bing\.com\/ck\/a$/, ["u"], bingTarget],
  [/^(?:\w+\.)?bing\.com\/news\/apiclick\.aspx$/, ["url"]],
  [/^(?:\w+\.)?google\.(?:com?\.)?[a-z]{2,3}\/url$/, ["q", "url"]],
  [/^(?:\w+\.)?duckduckgo\.com\/l\/?$/, ["uddg"]],
  [/^(?:www\.)?youtube\.com\/redirect$/, ["q"]],
  [/^(?:lm?\.facebook\.com\/l\.php|l\.instagram\.com\/|out\.reddit\.com\/.*)$/, ["u", "url"]],
  [/^link\.(?:zhihu\.com|juejin\.cn|csdn\.net)\/$/, ["target"]],
];

function targetOf(url: URL): string | undefined {
  const yahoo = url.hostname === "r.search.yahoo.com" ? /\/RU=([^/]+)\//.exec(url.pathname)?.[1] : undefined;
  if (yahoo) return new URLSearchParams(`u=${yahoo}`).get("u") ?? undefined;
  const [, names = [], decode = String] = WRAPPERS.find(([place]) => place.test(url.hostname + url.pathname)) ?? [];
  return names.map((name) => decode(url.searchParams.get(name) ?? "")).find(parseWebUrl);
}

/** The page behind a redirect that spells out its target; any other address as it is. */
export function unwrapRedirect(address: string, wrappers = MOST_WRAPPERS): string {
  const url = wrappers > 0 ? parseWebUrl(address) : undefined;
  const target = url && targetOf(url);
  return target && parseWebUrl(target) ? unwrapRedirect(target, wrappers - 1) : address;
}
