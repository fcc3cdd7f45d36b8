import type { RenderOptions } from "../modes.ts";
import { collapseSpace, type Element } from "../tree.ts";
import { imageSource, linkTarget, parseUrl, resolveAddress } from "./addresses.ts";
import { escapeLabel, escapeText, type InlineLink } from "./inline.ts";

/** A base this short may be repeated in any number of links. */
const SHORT_BASE_CHARS = 300;
/** What a longer one may add to a page in all, since every relative link repeats it. */
export const MAX_REPEATED_BASE_CHARS = 200_000;

/** How one page's links and images are written. */
export interface Linking extends RenderOptions {
  host: string | undefined;
  base: URL | undefined;
  /** Below zero, some relative addresses were left out. */
  spareChars: number;
}

export function linkingOf(options: RenderOptions, baseHref: string | undefined): Linking {
  const address = parseUrl(options.url);
  const base = resolveAddress(baseHref, address?.href) ?? address;
  return { ...options, host: address?.host, base, spareChars: MAX_REPEATED_BASE_CHARS };
}

function resolve(address: string | undefined, linking: Linking): URL | undefined {
  const { href, origin } = linking.base ?? {};
  if (!address || !href || !origin || href.length <= SHORT_BASE_CHARS) return resolveAddress(address, href);
  if (URL.canParse(address)) return resolveAddress(address, undefined);
  const base = address.startsWith("/") ? origin : href;
  if (base.length <= SHORT_BASE_CHARS) return resolveAddress(address, base);
  const url = linking.spareChars < 0 ? undefined : resolveAddress(address, base);
  // A long query is not repeated, so the path alone may be short after all.
  if (url && url.href.length - address.length > SHORT_BASE_CHARS) linking.spareChars -= url.href.length;
  return linking.spareChars < 0 ? undefined : url;
}

export function writeImage(image: Element, linking: Linking): string {
  if (linking.images === "none") return "";
  const alt = escapeLabel(escapeText(collapseSpace(image.attrs.alt ?? "")));
  if (linking.images === "alt") return alt && ` [Image: ${alt}] `;
  const url = resolve(imageSource(image), linking);
  return url ? `![${alt}](${linkTarget(url)})` : "";
}

export function linkOf({ attrs: { href } }: Element, linking: Linking): InlineLink | undefined {
  if (linking.links === "none" || href?.startsWith("#")) return undefined;
  const url = resolve(href, linking);
  if (!url || (linking.links === "external" && url.host === linking.host)) return undefined;
  return { href: linkTarget(url) };
}

export function writeMedia(media: Element, linking: Linking): string {
  const link = linkOf(media, linking);
  return ` [${media.attrs.label}]${link ? `(${link.href})` : ""} `;
}
