import { inline } from "../../../../../shared/output/markdown.ts";
import { proseWeight } from "../../../../../shared/walls/wording.ts";
import type { Episode } from "../../recordings/episodes.ts";
import { parseUrl, resolveAddress } from "../markdown/addresses.ts";
import type { Head } from "../metadata.ts";
import type { Element } from "../tree.ts";
import { findCover } from "./cover.ts";
import { type Frame, findFrames } from "./frames.ts";
import { findNextPage } from "./next-page.ts";
import { findRefresh } from "./refresh.ts";

/** What a page's structure says of whether it is the document, for the ladder to act on. */
export interface PageSigns {
  /** All that the page shows. */
  cover?: "consent" | "splash" | undefined;
  /** It has little text of its own. */
  isStub: boolean;
  /** Where a stub sends its reader. */
  refresh?: string | undefined;
  /** The frames of a cover page, likeliest first. */
  frames: string[];
  /** In a podcast's feed. */
  episodes?: Episode[];
}

// Weights of a page's own text. Below these it may be only the wrapping of something else.
export const STUB_WEIGHT = 600;
export const COVER_PAGE_WEIGHT = 2000;
export const MAX_FRAMES = 4;

function frameNote(addresses: readonly string[]): string {
  return `The page shows more in ${addresses.length > 1 ? "frames that were" : "a frame that was"} not read: ${addresses.join(" , ")}`;
}

/** The signs, and notes on where the document goes on. */
export function readSigns(
  root: Element,
  head: Head,
  url: string,
  markdown: string,
): { signs: PageSigns; notes: string[] } {
  const weight = proseWeight(markdown);
  const address = parseUrl(url);
  const base = resolveAddress(head.base, address?.href)?.href ?? address?.href;
  // The relative links of a saved page lead nowhere that we may read, and are named as they stand.
  const absolute = (href: string): string => resolveAddress(href, base)?.href ?? inline(href, 300);
  const isElsewhere = (href: string): boolean =>
    parseUrl(href, base)?.href.split("#")[0] !== address?.href.split("#")[0];
  const isOwn = (href: string): boolean => parseUrl(href, base)?.host === address?.host;

  // The smaller or the more foreign a frame is, the less a page must say for the frame to be its point.
  const matters = ({ source, size, isWidget }: Frame): boolean => {
    if (size === "document") return weight < COVER_PAGE_WEIGHT;
    if (isWidget) return isOwn(source) && weight < STUB_WEIGHT / 4;
    if (isOwn(source)) return size === "large" || weight < STUB_WEIGHT;
    return weight < (size === "large" ? STUB_WEIGHT : STUB_WEIGHT / 4);
  };
  const framed = findFrames(root)
    .filter((frame) => isElsewhere(frame.source) && matters(frame))
    .map(({ source }) => absolute(source));
  const frames = [...new Set(framed)].slice(0, MAX_FRAMES);
  const leaves = findRefresh(root);
  const refresh = leaves && isElsewhere(leaves) ? absolute(leaves) : undefined;
  const next = address && base && address.href.length < 2000 ? findNextPage(root, address, base) : undefined;
  const cover = findCover(root, markdown);
  const notes = [
    frames.length > 0 && frameNote(frames),
    refresh && `The page sends its reader on to ${refresh}`,
    next && `This is one page of several. The next is ${absolute(next)}`,
  ];
  return {
    signs: {
      cover,
      isStub: weight < STUB_WEIGHT,
      refresh: weight < STUB_WEIGHT ? refresh : undefined,
      frames: weight < COVER_PAGE_WEIGHT ? frames : [],
    },
    notes: notes.filter((note) => typeof note === "string"),
  };
}
