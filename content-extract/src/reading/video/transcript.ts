import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { maybe, parseJson, rows } from "../../../../shared/net/api-reply.ts";
import type { Content } from "../../formats/content.ts";
import { type Cue, jsonCues, subtitleCues } from "../../formats/recordings/cues.ts";
import { type Recording, recordingContent } from "../../formats/recordings/recording.ts";
import { COOKIES_HINT, complaintIn, NoVideoFormat, runYtdlp, type YtdlpRun } from "./ytdlp.ts";

const [Text, Count] = [maybe(z.string()), maybe(z.number())];
const Tracks = maybe(z.record(z.string(), z.catch(rows(z.object({ ext: z.string(), url: Text, data: Text })), [])));
const Info = z.object({
  title: z.string(),
  description: Text,
  channel: Text,
  uploader: Text,
  duration: Count,
  timestamp: Count,
  upload_date: Text,
  view_count: Count,
  language: Text,
  age_limit: Count,
  chapters: maybe(rows(z.object({ start_time: z.number(), title: z.string() }))),
  subtitles: Tracks,
  automatic_captions: Tracks,
});
type Info = z.infer<typeof Info>;

interface Track {
  key: string;
  language: string;
  isAutomatic: boolean;
  flag: "--write-subs" | "--write-auto-subs";
  /** Bilibili's come inline. */
  data?: string;
}

const LIST = ["--extractor-args", "youtube:skip=hls,dash,translated_subs", "--write-subs", "--write-auto-subs", "-J"];
/** json3 repeats no text. */
const FORMATS = ["json3", "srt", "vtt"];
const ADULT_AGE = 18;

/** The tracks that hold the video's words: no chat, no viewers' comments and no machine translation. */
function tracksOf({ subtitles = {}, automatic_captions: automatic = {} }: Info): Track[] {
  const lists = [
    ["--write-subs", subtitles],
    ["--write-auto-subs", automatic],
  ] as const;
  return lists.flatMap(([flag, tracks]) =>
    Object.entries(tracks).flatMap(([key, files]): Track[] => {
      const usable = files.filter(({ ext, url = "" }) => FORMATS.includes(ext) && !/[?&]tlang=/.test(url));
      const isTwin = flag === "--write-auto-subs" && `${key}-orig` in tracks;
      // A key is passed on as a pattern, in which "all" means every track.
      if (usable.length === 0 || isTwin || !/^(?!all$|live_chat$|danmaku$)\w[\w-]{0,60}$/.test(key)) return [];
      const isAutomatic = flag === "--write-auto-subs" || key.startsWith("ai-");
      return [
        {
          key,
          language: key.replace(/^ai-|-orig$/g, ""),
          isAutomatic,
          flag,
          data: usable.find(({ data }) => data)?.data,
        },
      ];
    }),
  );
}

/** People's captions before a machine's, then by language: the user's, the video's own, English. */
function bestOf(tracks: readonly Track[], languages: readonly string[], spoken = "en"): Track | undefined {
  const placeOf = ({ language, isAutomatic }: Track): number => {
    // A dubbed video has automatic captions for each dub, which are translations too.
    const wanted = (isAutomatic ? [spoken, ...languages] : [...languages, spoken]).concat("en");
    const place = wanted.findIndex((name) => name.split("-")[0] === language.split("-")[0]);
    return (isAutomatic ? 100 : 0) + (place < 0 ? wanted.length : place) + (wanted.includes(language) ? 0 : 0.5);
  };
  return tracks.toSorted((a, b) => placeOf(a) - placeOf(b))[0];
}

async function download(ctx: Context, run: YtdlpRun, infoJson: string, { key, flag }: Track): Promise<string> {
  const saved = join(run.folder, "info.json");
  await writeFile(saved, infoJson);
  const wanted = [flag, "--sub-langs", key, "--sub-format", FORMATS.join("/")];
  const { stderr } = await runYtdlp(ctx, run, [
    "--skip-download",
    "--load-info-json",
    saved,
    ...wanted,
    "-P",
    run.folder,
    "-o",
    "sub",
  ]);
  const name = (await readdir(run.folder)).find((file) => file.startsWith("sub."));
  if (!name)
    throw (
      complaintIn(stderr) ??
      new Failure("bad_reply", "yt-dlp wrote no captions", { hint: "A newer yt-dlp may get them." })
    );
  return readFile(join(run.folder, name), "utf8");
}

async function cuesOf(ctx: Context, run: YtdlpRun, infoJson: string, track: Track): Promise<Cue[]> {
  const text = track.data ?? (await download(ctx, run, infoJson, track));
  const cues = jsonCues(text) ?? subtitleCues(text, track.flag === "--write-auto-subs");
  if (cues.length === 0) throw new Failure("blocked", "yt-dlp was sent empty captions");
  return cues;
}

function recordingOf(info: Info, url: string): Recording {
  return {
    url,
    title: info.title,
    author: info.channel ?? info.uploader,
    published: info.timestamp
      ? new Date(info.timestamp * 1000).toJSON()
      : info.upload_date?.replace(/^(\d{4})(\d\d)/, "$1-$2-"),
    duration: info.duration,
    views: info.view_count,
    description: info.description,
    chapters: info.chapters
      ?.filter(({ title }) => !title.startsWith("<Untitled Chapter"))
      .map(({ start_time, title }) => ({ start: start_time, title })),
  };
}

async function read(ctx: Context, run: YtdlpRun, languages: readonly string[]): Promise<Content> {
  const { stdout, stderr } = await runYtdlp(ctx, run, [...LIST, "--", run.url]);
  const info = Info.safeParse(parseJson(stdout)).data;
  const track = info && bestOf(tracksOf(info), languages, info.language);
  const complaint = track ? undefined : complaintIn(stderr);
  if (!info) throw complaint ?? new Failure("bad_reply", "yt-dlp printed no description of the video");
  // After a bot check it may still exit 0, with a made-up title.
  if (!track && (/^youtube video #/.test(info.title) || /not a bot/.test(stderr)))
    throw new Failure("blocked", "yt-dlp met a bot check");
  // It gets around an age gate by itself, which is not ours to use.
  if ((info.age_limit ?? 0) >= ADULT_AGE && !ctx.config.setting("ytdlpCookies")) {
    throw new Failure("login_required", "The video is for adults who have signed in", { hint: COOKIES_HINT });
  }

  const { value: cues, failure = complaint } = await attempt(async () => track && cuesOf(ctx, run, stdout, track));
  const content = recordingContent({
    ...recordingOf(info, run.url),
    language: (cues && track?.language) || info.language,
    cues,
  });
  if (cues)
    return {
      ...content,
      notes: track?.isAutomatic ? ["The captions are automatic, so names and numbers may be misheard."] : [],
    };
  const cause = failure ? ` (${failure.kind}): ${failure.message}. ${failure.hint}` : ": the video has no captions.";
  return {
    ...content,
    partial: true,
    notes: [`No transcript${cause} This is its description, not what is said in it.`],
  };
}

/** A video with its words, through the user's yt-dlp. `languages` are the user's, the preferred first. */
export async function readTranscript(
  ctx: Context,
  program: string,
  url: string,
  languages: readonly string[],
): Promise<Content> {
  const folder = await mkdtemp(join(tmpdir(), "search-skills-captions-"));
  const run = { program, url, folder };
  try {
    return await read(ctx, run, languages).catch((error: unknown) => {
      if (error instanceof NoVideoFormat) return read(ctx, { ...run, needsNoFormat: true }, languages);
      throw error;
    });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
