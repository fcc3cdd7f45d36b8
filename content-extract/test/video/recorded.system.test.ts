import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { json3, scriptedPage } from "../../../shared/test/fakes/video.ts";
import { subtitleCues } from "../../src/formats/recordings/cues.ts";
import { readSaved, VIDEO, withYtdlp } from "./setup.ts";

const bytesOf = (name) => readFileSync(join(INSTALL_ROOT, "../shared/recorded/media-and-code", name));
const recorded = (name) => JSON.parse(String(name.endsWith(".gz") ? gunzipSync(bytesOf(name)) : bytesOf(name)));
const textOf = async (name) => (await readSaved(name, bytesOf(name))).markdown;
const speakersIn = (markdown) => [...new Set(markdown.match(/(?<=^\[[\d:]+\] )[A-Z][\w ]{1,12}(?=: )/gm))];

test("YouTube's page gives its facts and ten chapters, as partial", async () => {
  const { ytInitialPlayerResponse, ytInitialData } = recorded("youtube-watch-data.json");
  const page = scriptedPage({
    "var ytInitialPlayerResponse": ytInitialPlayerResponse,
    "var ytInitialData": { ...ytInitialData, again: ytInitialData },
  });
  const { markdown, ...facts } = await readSaved("watch.html", page);
  expect(facts).toMatchObject({ status: "partial", author: "Dave2D", published: "2018-08-02T06:00:08-07:00" });
  const chapters = markdown.match(/^- \[.*/gm);
  expect([chapters.length, chapters[0], markdown.includes("5:16 long")]).toEqual([10, "- [0:39] Build Quality", true]);
});

test.each([
  ["request_blocked", "blocked"],
  ["age_restricted", "login_required"],
  ["video_unavailable", "gone"],
])("the player's %s is %s", async (name, kind) => {
  const page = scriptedPage({
    "var ytInitialPlayerResponse": { playabilityStatus: recorded("youtube-playability.json")[name] },
  });
  expect((await readSaved("watch.html", page)).failure.kind).toBe(kind);
});

test.each([
  ["zh_CN.UTF-8", {}, "zh"],
  ["fr_FR.UTF-8", {}, "en"],
  ["fr_FR.UTF-8", { subtitles: {} }, "en-orig"],
])("of yt-dlp's 165 tracks, LANG=%s and %j take %s", async (LANG, changes, key) => {
  const info = { ...recorded("ytdlp-info.json.gz"), ...changes };
  const result = await withYtdlp({ info, captions: { [key]: json3([[40, "Words."]]) } }, { LANG }).read(VIDEO);
  expect(result).toMatchObject({ status: "ok", published: "2018-08-02T13:00:08.000Z" });
  expect(result.markdown).toContain("## Build Quality\n\n[0:40] Words.");
  expect(result.markdown).not.toContain("Untitled");
});

test.each([
  ["bot_check", "blocked"],
  ["bot_check_with_ignore_no_formats_error", "blocked"],
  ["unavailable", "gone"],
  ["bilibili_412", "blocked"],
  ["other_site", "unavailable"],
  ["subtitles_429", "rate_limited"],
  ["po_token", "blocked"],
])("yt-dlp's %s is %s", async (name, kind) => {
  const { exit, lines } = recorded("ytdlp-stderr.json")[name];
  const stripped = recorded("ytdlp-info-bot-check-exit-0.json");
  const info = name === "po_token" ? { ...stripped, title: "A review" } : stripped;
  const { status, attempts, notes } = await withYtdlp({ info, list: { exit, stderr: lines.join("\n") } }).read(VIDEO);
  expect([status === "ok", attempts[0].failure?.kind ?? /\((\w+)\)/.exec(notes[0])[1]]).toEqual([false, kind]);
});

test("rolling captions say each line once", async () => {
  expect(await textOf("youtube-auto-rolling.vtt")).toBe("[4:46] yeah what this will happen is I'm telling");
});

test("the podcast namespace's examples keep every cue and speaker", async () => {
  const starts = (name) => new Set(subtitleCues(String(bytesOf(name))).map(({ start }) => start)).size;
  expect([starts("podcast-transcript.srt"), starts("podcast-transcript.vtt")]).toEqual([222, 7]);
  expect(speakersIn(await textOf("podcast-transcript.srt")).sort()).toEqual(["Gilon", "Sarah", "Travis"]);
  expect(speakersIn(await textOf("podcast-transcript.vtt"))).toEqual(["Sarah", "Gillian"]);
  expect(await textOf("podcast-transcript.json")).toBe("[0:00] Darth Vader: I am your father.\n\n[0:02] Luke: Nooooo");
});
