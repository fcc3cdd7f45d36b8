import { onDomain } from "../../../../shared/text/canonical-url.ts";

export const VIDEO_DOMAINS = ["youtube.com", "youtu.be", "youtube-nocookie.com", "bilibili.com", "b23.tv"];

export const youtubeUrl = (id: string): string => `https://www.youtube.com/watch?v=${id}`;

export function bilibiliUrl(id: string, part = 1): string {
  return `https://www.bilibili.com/video/${id}${part > 1 ? `?p=${part}` : ""}`;
}

/** The one address of the video that a URL shows, built from its id alone: no playlist, and nothing else that was typed. */
export function videoUrlOf(url: URL): string | undefined {
  const { href, pathname, searchParams } = url;
  if (onDomain(href, "bilibili.com")) {
    const id = /^\/(?:s\/)?video\/(BV\w{10}|av\d{1,20})(?:\/|$)/i.exec(pathname)?.[1];
    return id && bilibiliUrl(id, Number(/^\d{1,4}$/.exec(searchParams.get("p") ?? "")?.[0]));
  }
  if (onDomain(href, "b23.tv") || !VIDEO_DOMAINS.some((domain) => onDomain(href, domain))) return undefined;
  const path = onDomain(href, "youtu.be") ? /^\/([^/]+)/ : /^\/(?:shorts|live|embed|v)\/([^/]+)/;
  const id = /^\/watch\/?$/.test(pathname) ? searchParams.get("v") : path.exec(pathname)?.[1];
  // An embedded playlist has a word of an id's length in its place.
  return id && /^[\w-]{11}$/.test(id) && id !== "videoseries" ? youtubeUrl(id) : undefined;
}
