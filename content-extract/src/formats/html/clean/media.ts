import { type Element, element, find, wordSet } from "../tree.ts";

const PLAYER =
  /^(?:https?:)?\/\/(?:[\w-]+\.)*(?:youtube(?:-nocookie)?\.com|youtu\.be|vimeo\.com|bilibili\.com|youku\.com|v\.qq\.com|dailymotion\.com|wistia\.(?:com|net)|loom\.com|twitch\.tv|brightcove\.net|ted\.com)\//i;
const DOCUMENT = /\.(?:pdf|docx?|pptx?|xlsx?|odt)(?:$|[?#])/i;
export const FRAME_TAGS = wordSet("iframe frame embed object");

/** What a frame shows. A viewer, such as pdf.js's or Google's, names its document in the query. */
export function frameSource(frame: Element): string | undefined {
  const { attrs } = frame;
  const parameter = find(frame, (node) => node.tag === "param" && node.attrs.name === "src")?.attrs.value;
  const source = [attrs["data-src"], attrs["data-lazy-src"], attrs["original-url"], attrs.src, attrs.data, parameter]
    .map((address) => address?.trim())
    .find((address) => address && !/^(?:about|javascript|data|blob):|^#/i.test(address));
  const query = new URLSearchParams(source?.split("#")[0]?.replace(/^[^?]*/, ""));
  const viewed = ["file", "url", "src"].map((name) => query.get(name) ?? "").find((value) => DOCUMENT.test(value));
  // Any other script's "file" is a name that only it understands.
  return viewed && (/^https?:/.test(viewed) || (viewed.startsWith("/") && /viewer\.html/.test(source ?? "")))
    ? viewed
    : source;
}

export function isPlayer(frame: Element): boolean {
  const source = frameSource(frame) ?? "";
  const { allowfullscreen, allow = "", title } = frame.attrs;
  // Sites allow their own frames everything.
  const names = `${source} ${title} ${source.includes("//") ? allow : ""}`;
  return PLAYER.test(source) || (allowfullscreen !== undefined && /video|player|autoplay/i.test(names));
}

export function holdsDocument(frame: Element): boolean {
  return /pdf/i.test(frame.attrs.type ?? "") || DOCUMENT.test(frameSource(frame) ?? "");
}

function labelled(label: string, href: string | undefined): Element | undefined {
  return href ? element("#media", { href, label }) : undefined;
}

/** A `#media` element, which is written as a link, for a video, a recording or an embedded document. */
export function asMedia(node: Element): Element | undefined {
  const { tag, attrs } = node;
  if (tag === "lite-youtube")
    return labelled("Video", attrs.videoid && `https://www.youtube.com/watch?v=${attrs.videoid}`);
  // Without controls it is a moving background.
  if ((tag === "video" || tag === "audio") && attrs.controls !== undefined) {
    const source = frameSource(node) ?? find(node, (inner) => inner.tag === "source")?.attrs.src;
    return labelled(tag === "audio" ? "Audio" : "Video", source);
  }
  if (!FRAME_TAGS.has(tag) || tag === "frame") return undefined;
  if (isPlayer(node)) return labelled("Video", frameSource(node));
  return holdsDocument(node) ? labelled("Embedded document", frameSource(node)) : undefined;
}
