import type { Element } from "../tree.ts";

const LINK_PROTOCOLS = new Set(["http:", "https:", "mailto:", "ftp:"]);
const MAX_ADDRESS_CHARS = 4000;
/** Against a longer address, a page of relative links would grow a thousandfold. */
export const MAX_BASE_CHARS = 1000;

// Lazy loaders leave a placeholder in `src` and the picture in one of these.
const SOURCE_ATTRIBUTES = [
  "data-src",
  "data-original",
  "data-actualsrc",
  "data-lazy-src",
  "data-original-src",
  "data-lazy",
  "data-echo",
  "zoomfile",
  "file",
];
const SOURCE_SET_ATTRIBUTES = ["data-srcset", "data-lazy-srcset", "srcset"];
const PLACEHOLDER = /^data:|\b(?:blank|spacer|pixel|placeholder|transparent|loading|lazy|none|1x1)\.(?:gif|png|svg)/i;

export function parseUrl(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

/** Without its query, which only a link to the page itself keeps. Nothing if that is still too long. */
function shortBase(base: string, address: string): string | undefined {
  const end = base.slice(0, MAX_BASE_CHARS).search(/[?#]/);
  if (address.startsWith("/")) return /^[^/]*\/\/[^/?#]{1,300}/.exec(base)?.[0];
  return end < 0 || address.startsWith("#") ? undefined : base.slice(0, end);
}

/** An absolute address that is safe to follow, or nothing: scripts and inline data are no use to a reader. */
export function resolveAddress(address: string | undefined, base: string | undefined): URL | undefined {
  if (!address?.trim() || address.length > MAX_ADDRESS_CHARS) return undefined;
  const url = parseUrl(address, base && base.length > MAX_BASE_CHARS ? shortBase(base, address) : base);
  return url && LINK_PROTOCOLS.has(url.protocol) ? url : undefined;
}

/** The address with the characters encoded that would end a Markdown link or a table cell. */
export function linkTarget(url: URL): string {
  return url.href.replace(/[()|\\ <>`]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

function largestInSourceSet(sourceSet: string): string | undefined {
  let best: string | undefined;
  let bestSize = -1;
  for (const [, address = "", size] of sourceSet.matchAll(/([^\s,]\S*)(?:\s+([\d.]+)[wx])?/g)) {
    if (Number(size ?? 1) <= bestSize) continue;
    best = address.endsWith(",") ? address.slice(0, -1) : address;
    bestSize = Number(size ?? 1);
  }
  return best;
}

/** Where an image's picture really is. Tracking pixels and placeholders have none. */
export function imageSource({ attrs }: Element): string | undefined {
  const isReal = (address: string | undefined): boolean => Boolean(address) && !PLACEHOLDER.test(address ?? "");
  const lazy = SOURCE_ATTRIBUTES.map((name) => attrs[name]).find(isReal);
  if (lazy) return lazy;
  if (Number.parseInt(attrs.width ?? "", 10) <= 2 || Number.parseInt(attrs.height ?? "", 10) <= 2) return undefined;
  if (isReal(attrs.src)) return attrs.src;
  const sourceSet = SOURCE_SET_ATTRIBUTES.map((name) => attrs[name]).find(isReal);
  return sourceSet && largestInSourceSet(sourceSet);
}
