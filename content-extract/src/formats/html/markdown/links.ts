import type { RenderOptions } from "../modes.ts";
import { collapseSpace, type Element } from "../tree.ts";
import { imageSource, linkTarget, MAX_BASE_CHARS, parseUrl, resolveAddress } from "./addresses.ts";
import { escapeLabel, escapeText, type InlineLink } from "./inline.ts";

/** How one page's links and images are written. */
export interface Linking extends RenderOptions {
  host: string | undefined;
  base: string | undefined;
  /** The base is too long to repeat, so some address was left out. */
  hasLostLinks: boolean;
}

export function linkingOf(options: RenderOptions, baseHref: string | undefined): Linking {
  const address = parseUrl(options.url);
  const base = resolveAddress(baseHref, address?.href) ?? address;
  return { ...options, host: address?.host, base: base?.href, hasLostLinks: false };
}

function resolve(address: string | undefined, linking: Linking): URL | undefined {
  const url = resolveAddress(address, linking.base);
  if (address && !url && (linking.base?.length ?? 0) > MAX_BASE_CHARS) linking.hasLostLinks ||= !address.includes(":");
  return url;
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
