import type { InlineLink } from "../../../../../shared/markdown/runs.ts";
import { escapedInline, escapedLabel, image, link } from "../../../../../shared/markdown/write.ts";
import type { RenderOptions } from "../modes.ts";
import { collapseSpace, type Element } from "../tree.ts";
import { imageSource, linkTarget, MAX_BASE_CHARS, parseUrl, resolveAddress } from "./addresses.ts";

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

export function writeImage(picture: Element, linking: Linking): string {
  if (linking.images === "none") return "";
  const alt = escapedLabel(escapedInline(collapseSpace(picture.attrs.alt ?? "")));
  if (linking.images === "alt") return alt && ` [Image: ${alt}] `;
  const url = resolve(imageSource(picture), linking);
  return url ? image(alt, linkTarget(url)) : "";
}

export function linkOf({ attrs: { href } }: Element, linking: Linking): InlineLink | undefined {
  if (linking.links === "none" || href?.startsWith("#")) return undefined;
  const url = resolve(href, linking);
  if (!url || (linking.links === "external" && url.host === linking.host)) return undefined;
  return { href: linkTarget(url) };
}

export function writeMedia(media: Element, linking: Linking): string {
  const { label = "" } = media.attrs;
  const href = linkOf(media, linking)?.href;
  return ` ${href ? link(label, href) : `[${label}]`} `;
}
