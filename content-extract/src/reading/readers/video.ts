import type { Context } from "../../../../shared/context.ts";
import { fetchPage } from "../../../../shared/net/page.ts";
import { onDomain, parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import type { Content, ConvertOptions } from "../../formats/content.ts";
import { videoUrlOf } from "../../formats/recordings/video-address.ts";
import { captionLanguages } from "../video/languages.ts";
import { ytdlpOf } from "../video/ytdlp.ts";
import type { Reader } from "./reader.ts";

/** Bilibili's short links say nothing of their video. */
async function behindShortLink(ctx: Context, url: URL): Promise<string | undefined> {
  const target = parseWebUrl((await fetchPage(ctx, url, { manualRedirects: true })).headers.location ?? "");
  return target && videoUrlOf(target);
}

/** Without yt-dlp the ladder reads the page, whose scripts formats/video-page.ts understands. */
async function read(ctx: Context, url: URL, options: ConvertOptions): Promise<Content | undefined> {
  const program = ytdlpOf(ctx);
  const video = program && (videoUrlOf(url) ?? (await behindShortLink(ctx, url)));
  if (!video) return undefined;
  ctx.log.progress("Asking yt-dlp for the captions");
  return (await import("../video/transcript.ts")).readTranscript(ctx, program, video, captionLanguages(ctx, options));
}

export const reader: Reader = {
  id: "yt-dlp",
  examples: [
    "https://www.youtube.com/watch?v=abcDEF12345&list=PL1",
    "https://youtu.be/abcDEF12345?t=95",
    "https://m.youtube.com/shorts/abcDEF12345",
    "https://www.bilibili.com/video/BV1xx411c7mD/?p=2",
    "https://b23.tv/a1B2c3",
  ],
  locate(url) {
    const video = videoUrlOf(url);
    if (!video && !onDomain(url.href, "b23.tv")) return undefined;
    return {
      kind: "document",
      route: { address: video ? new URL(video) : url },
      seesPage: true,
      read: (ctx, options) => read(ctx, url, options),
    };
  },
};
