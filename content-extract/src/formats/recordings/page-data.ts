import * as z from "zod/mini";
import { Failure } from "../../../../shared/failure.ts";
import { maybe, rows } from "../../../../shared/net/api-reply.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { jsonAt } from "../../../../shared/text/json-at.ts";
import { isRecord } from "../../../../shared/text/saved-json.ts";
import type { Content } from "../content.ts";
import { type Chapter, type Recording, recordingContent, secondsOf } from "./recording.ts";
import { bilibiliUrl, youtubeUrl } from "./video-address.ts";

const NO_TRANSCRIPT =
  "No transcript: this is the video's description, not what is said in it. Transcripts come only through the user's own yt-dlp, with SEARCH_SKILLS_YTDLP set to `on` or to its path.";
const DEEPEST = 40;

const [Text, Count] = [maybe(z.string()), maybe(z.coerce.number())];
const Player = z.object({
  playabilityStatus: maybe(z.object({ status: z.string(), reason: Text })),
  videoDetails: maybe(
    z.object({
      videoId: Text,
      title: z.string(),
      author: Text,
      lengthSeconds: Count,
      viewCount: Count,
      shortDescription: Text,
    }),
  ),
  microformat: maybe(z.object({ playerMicroformatRenderer: z.object({ publishDate: Text }) })),
});
const Simple = z.object({ simpleText: z.string() });
const Marker = z.object({ macroMarkersListItemRenderer: z.object({ title: Simple, timeDescription: Simple }) });
const State = z.object({
  p: Count,
  error: maybe(z.object({ trueCode: z.number() })),
  upData: maybe(z.object({ name: z.string() })),
  videoData: maybe(
    z.object({
      bvid: Text,
      title: z.string(),
      desc: Text,
      pubdate: Count,
      duration: Count,
      stat: maybe(z.object({ view: z.number() })),
      pages: maybe(rows(z.object({ page: z.number(), part: z.string(), duration: Count }))),
    }),
  ),
});

/** The object that a script assigns to a variable. It is parsed, never evaluated. */
function assigned<T>(html: string, name: string, schema: z.ZodMiniType<T>): T | undefined {
  const found = new RegExp(`\\b${name}(?:["']\\])?\\s{0,4}=\\s{0,4}(?=\\{)`).exec(html);
  return found ? schema.safeParse(jsonAt(html, found.index + found[0].length)).data : undefined;
}

function markersIn(value: unknown, depth = 0): Chapter[] {
  if (depth > DEEPEST || !(isRecord(value) || Array.isArray(value))) return [];
  const marker = "macroMarkersListItemRenderer" in value && Marker.safeParse(value).data?.macroMarkersListItemRenderer;
  if (marker) return [{ start: secondsOf(marker.timeDescription.simpleText), title: marker.title.simpleText }];
  return Object.values(value).flatMap((child) => markersIn(child, depth + 1));
}

function youtube(html: string): Recording | undefined {
  if (/<form\b[^<>]{0,300}\baction=["']https:\/\/consent\.youtube\.com/.test(html) && !html.includes("videoDetails")) {
    throw new Failure("blocked", "YouTube shows a consent form instead of the video");
  }
  const {
    playabilityStatus,
    videoDetails: video,
    microformat,
  } = assigned(html, "ytInitialPlayerResponse", Player) ?? {};
  const { status = "OK", reason = status } = playabilityStatus ?? {};
  const says = `YouTube says: ${inline(reason, 200)}`;
  if (status === "LOGIN_REQUIRED")
    throw new Failure(/not a bot|机器人/.test(reason) ? "blocked" : "login_required", says);
  if (status === "ERROR" || (status !== "OK" && !video)) throw new Failure("gone", says);
  if (!video) return undefined;
  // The markers recur in several panels.
  const markers = markersIn(assigned(html, "ytInitialData", z.unknown())).filter(({ start }) => start >= 0);
  return {
    url: video.videoId && youtubeUrl(encodeURIComponent(video.videoId)),
    title: video.title,
    author: video.author,
    published: microformat?.playerMicroformatRenderer.publishDate,
    duration: video.lengthSeconds,
    views: video.viewCount,
    description: video.shortDescription,
    chapters: [...new Map(markers.map((marker) => [marker.start, marker])).values()].sort((a, b) => a.start - b.start),
  };
}

function bilibili(html: string, pageUrl: string): Recording | undefined {
  const { p, error, upData, videoData: video } = assigned(html, "__INITIAL_STATE__", State) ?? {};
  if (error?.trueCode === -403) throw new Failure("login_required", "Bilibili shows this video only after signing in");
  if (error?.trueCode === -404) throw new Failure("gone", "Bilibili has no such video");
  if (!video && /\b_riskdata_[^<]{0,500}v_voucher/.test(html))
    throw new Failure("blocked", "Bilibili shows a bot check");
  if (!video) return undefined;
  const id = video.bvid ?? /\/video\/(\w+)/.exec(pageUrl)?.[1];
  const number = p ?? Number(/[?&]p=(\d{1,4})\b/.exec(pageUrl)?.[1] ?? 1);
  const parts = video.pages && video.pages.length > 1 ? video.pages : [];
  const listed = parts.map(({ page, part }) => `?p=${page} ${part}`);
  return {
    url: id && bilibiliUrl(encodeURIComponent(id), number),
    title: video.title,
    author: upData?.name,
    published: video.pubdate ? new Date(video.pubdate * 1000).toJSON() : undefined,
    duration: parts.find(({ page }) => page === number)?.duration ?? video.duration,
    views: video.stat?.view,
    description: [video.desc ?? "", ...listed].join("\n"),
  };
}

/** What the scripts of a video's page say of it. Throws when they say that it is walled or gone. */
export function readVideoPage(html: string, url: string): Content | undefined {
  const recording = youtube(html) ?? bilibili(html, url);
  return recording && { ...recordingContent(recording), partial: true, notes: [NO_TRANSCRIPT] };
}
