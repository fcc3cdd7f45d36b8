import { existsSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { test as anywhere, expect } from "vitest";
import { TALK, talkScenario } from "../../../bench/world/talk.ts";
import { json3 } from "../../../shared/test/fakes/video.ts";
import { cli } from "../../../shared/test/harness.ts";
import { extract } from "../../src/index.ts";
import { VIDEO, withYtdlp } from "./setup.ts";

// The stand-in for yt-dlp is a script, which Windows does not run as a program.
const test = anywhere.skipIf(process.platform === "win32");

const track = (query = "") => [{ ext: "json3", url: `https://www.youtube.com/api/timedtext?v=1${query}` }];
const automatic_captions = { "en-orig": track(), en: track(), zh: track("&tlang=zh") };
const chapters = [
  { start_time: 0, title: "<Untitled Chapter 1>" },
  { start_time: 90, title: "Cooling" },
];
const info = {
  title: "Kilns",
  channel: "Acme",
  duration: 316,
  language: "en",
  chapters,
  subtitles: {},
  automatic_captions,
};
const captions = Object.fromEntries(
  ["en-orig", "en", "de", "zh-Hans", "zh-Hant"].map((key) => [
    key,
    json3([
      [1, `Track ${key}.`],
      [95, "Soak the kiln for an hour."],
    ]),
  ]),
);

test("a transcript is paragraphs under chapters, and a passage links to its moment", async () => {
  const { read, calls } = withYtdlp({ info, captions });
  const whole = await read("https://youtu.be/abcDEF12345?list=PL1&t=3");
  expect(whole).toMatchObject({ status: "ok", engine: "yt-dlp", notes: [expect.stringContaining("automatic")] });
  expect(whole.markdown).toContain("## Transcript\n\n[0:01] Track en-orig.\n\n## Cooling\n\n[1:35] Soak the kiln");
  const [list, download] = calls();
  expect([list.args[0], ...list.args.slice(-2)]).toEqual(["--ignore-config", "--", VIDEO]);
  expect(existsSync(download.args[download.args.indexOf("-P") + 1])).toBe(false);
  const { passages } = await read(VIDEO, "--query", "how long to soak");
  expect(passages[0]).toMatchObject({ seconds: 95, link: `${VIDEO}&t=95s`, path: ["Kilns", "Cooling"] });
});

test("with no video on offer the captions still come, by a flag that the first try lacks", async () => {
  const { read, calls } = withYtdlp({ info, captions, offersNoVideo: true });
  expect(await read(VIDEO)).toMatchObject({ status: "ok", markdown: expect.stringContaining("Soak the kiln") });
  expect(calls().map(({ args }) => args.includes("--ignore-no-formats-error"))).toEqual([false, true, true]);
});

test("a wall that exits 0 under that flag is still a wall", async () => {
  const list = { stderr: "WARNING: [youtube] Sign in to confirm you’re not a bot" };
  const { read } = withYtdlp({ info: { title: "youtube video #abcDEF12345" }, list, offersNoVideo: true });
  expect(await read(VIDEO)).toMatchObject({ status: "failed", failure: { kind: "blocked" } });
});

test.each([
  ["en_US.UTF-8", [], ["de", "en", "zh-Hans"], "en"],
  ["de_DE.UTF-8", [], ["en", "de"], "de"],
  ["zh_TW.UTF-8", [], ["en", "zh-Hans", "zh-Hant"], "zh-Hant"],
  ["C", ["--query", "窑炉保温 Track"], ["en", "zh-Hans"], "zh-Hans"],
  ["zh_CN.UTF-8", [], ["de", "live_chat"], "de"],
  ["zh_CN.UTF-8", [], ["live_chat"], "en-orig"],
])("with LANG=%s and %j, of %j it takes %s", async (LANG, argv, keys, chosen) => {
  const subtitles = Object.fromEntries(keys.map((key) => [key, track()]));
  const { read } = withYtdlp({ info: { ...info, subtitles }, captions }, { LANG });
  expect(JSON.stringify(await read(VIDEO, ...argv))).toContain(`Track ${chosen}.`);
});

test("Bilibili's captions come inline with the user's cookies, and viewers' comments are none", async () => {
  const data = "1\n00:01:35,000 --> 00:01:36,000\n保温一小时\n";
  const subtitles = {
    danmaku: [{ ext: "xml", url: "https://comment.bilibili.com/1.xml" }],
    "ai-zh": [{ ext: "srt", data }],
  };
  const { read, calls } = withYtdlp({ info: { title: "窑炉", subtitles } }, { SEARCH_SKILLS_YTDLP_COOKIES: "firefox" });
  const { passages } = await read("https://m.bilibili.com/video/BV1xx411c7mD/?p=2&spm_id_from=1", "--query", "保温");
  expect(passages[0].link).toBe("https://www.bilibili.com/video/BV1xx411c7mD?p=2&t=95");
  expect(calls().map(({ args }) => args.join(" "))).toEqual([
    expect.stringContaining("--cookies-from-browser firefox"),
  ]);
});

const bare = { ...info, automatic_captions: {} };

test.each([
  [{ list: { exit: 1, stderr: "ERROR: [youtube] a: Sign in to confirm you’re not a bot. Use --cookies" } }, "blocked"],
  [{ info: { ...bare, title: "youtube video #abcDEF12345" } }, "blocked"],
  [{ list: { exit: 1, stderr: "ERROR: [youtube] a: Sign in to confirm your age. Use --cookies" } }, "login_required"],
  [{ info: { ...info, age_limit: 18 }, captions }, "login_required"],
  [{ list: { exit: 1, stderr: "ERROR: [youtube] a: This video is unavailable" } }, "gone"],
])("what yt-dlp learns of a wall is the failure (%#)", async (scenario, kind) => {
  const { failure } = await withYtdlp(scenario).read(VIDEO);
  expect([failure.kind, failure.message.includes("--cookies")]).toEqual([kind, false]);
});

test.each([
  [{ info: bare }, /has no captions/],
  [
    { info: bare, list: { stderr: "WARNING: There are missing subtitles languages because a PO token" } },
    /blocked.*they exist/,
  ],
  [
    { info: bare, list: { stderr: "WARNING: Subtitles are only available when logged in" } },
    /SEARCH_SKILLS_YTDLP_COOKIES/,
  ],
  [{ info, download: { exit: 1, stderr: "ERROR: Unable to download: HTTP Error 429" } }, /rate_limited/],
  [{ info }, /wrote no captions/],
])("a description without its words is partial, and says why (%#)", async (scenario, why) => {
  const { status, notes, markdown } = await withYtdlp(scenario).read(VIDEO);
  expect([status, notes, markdown]).toEqual([
    "partial",
    [expect.stringMatching(why)],
    expect.stringContaining("[1:30] Cooling"),
  ]);
});

test("it runs only when turned on, ends at the deadline, and is named when missing", async () => {
  const { user } = withYtdlp({ list: { hangs: true } });
  const first = async (SEARCH_SKILLS_YTDLP) => {
    const env = { ...user, PATH: join(user.HOME, "bin"), SEARCH_SKILLS_YTDLP };
    const timeout = SEARCH_SKILLS_YTDLP === "on" ? "1" : "120";
    const { engine, failure } = (await cli(extract, [VIDEO, "--timeout", timeout], env)).json.attempts[0];
    return `${engine} ${failure.kind}`;
  };
  expect(await Promise.all([undefined, "off", "on", "/nowhere/yt-dlp"].map(first))).toEqual([
    "local offline",
    "local offline",
    "yt-dlp timeout",
    "yt-dlp config",
  ]);
});

test("a question about an hour's talk takes one call and under 4,000 tokens", async () => {
  const { stdout } = await cli(
    extract,
    [TALK.url, "--query", TALK.question, "--format=markdown"],
    withYtdlp(talkScenario()).user,
  );
  expect(stdout).toMatch(/&t=25\d\ds.*held every upload twice/s);
  expect(countTokens(stdout)).toBeLessThan(4000);
});
