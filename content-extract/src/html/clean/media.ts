import { type Element, element, find } from "../tree.ts";
import { asLabel } from "./labels.ts";

const PLAYER =
  /^(?:https?:)?\/\/(?:[\w-]+\.)*(?:youtube(?:-nocookie)?\.com|youtu\.be|vimeo\.com|bilibili\.com|youku\.com|v\.qq\.com|dailymotion\.com|wistia\.(?:com|net)|loom\.com|twitch\.tv|brightcove\.net|ted\.com)\//i;

export function frameSource({ tag, attrs }: Element): string | undefined {
  return [attrs["data-src"], attrs["data-lazy-src"], tag === "object" ? attrs.data : attrs.src].find(
    (address) => address && !/^\s*(?:about|javascript|data|blob):/i.test(address),
  );
}

export function isPlayer(frame: Element): boolean {
  const source = frameSource(frame) ?? "";
  return PLAYER.test(source) || (frame.attrs.allowfullscreen !== undefined && /video|player/i.test(source));
}

/** The page to watch it on, which `extract` can read, where the player's address tells. */
function watchAddress(source: string): string {
  const youtube = /youtube(?:-nocookie)?\.com\/embed\/(?!videoseries)([\w-]{11})/.exec(source)?.[1];
  const bilibili = /player\.bilibili\.com\/.*[?&]bvid=(\w+)/.exec(source)?.[1];
  return youtube
    ? `https://www.youtube.com/watch?v=${youtube}`
    : bilibili
      ? `https://www.bilibili.com/video/${bilibili}`
      : source;
}

/** A `#media` element for a video or a recording, or nothing for any other element. */
export function asMedia(node: Element): Element | undefined {
  const { tag, attrs } = node;
  let source: string | undefined;
  if (tag === "iframe") source = isPlayer(node) ? frameSource(node) : undefined;
  else if (tag === "lite-youtube") source = attrs.videoid && `https://www.youtube.com/embed/${attrs.videoid}`;
  // Without controls it is a moving background.
  else if ((tag === "video" || tag === "audio") && attrs.controls !== undefined) {
    source = frameSource(node) ?? find(node, (inner) => inner.tag === "source")?.attrs.src;
  }
  const title = asLabel(attrs.title ?? attrs["aria-label"] ?? "").replace(/^youtube video player$/i, "");
  const kind = tag === "audio" ? "Audio" : "Video";
  return source
    ? element("#media", { href: watchAddress(source), label: title ? `${kind}: ${title}` : kind })
    : undefined;
}
