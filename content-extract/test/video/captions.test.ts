import { expect, test } from "vitest";
import { body, status } from "../../../shared/test/fakes/server.ts";
import { json3, scriptedPage } from "../../../shared/test/fakes/video.ts";
import { fake } from "../../../shared/test/harness.ts";
import { user } from "../extract/samples.ts";
import { readSaved } from "./setup.ts";

const srt = (...texts: string[]) =>
  texts.map((text, index) => `${index + 1}\n00:00:0${index},500 --> 00:00:0${index + 1},000\n${text}\n`).join("\n");
const SPOKEN = srt("<i>Kilns</i> cool", "slowly, if 2 < 3.", "{\\an8}42");

test.each([
  ["a.srt", SPOKEN],
  ["crlf.txt", `\ufeff${SPOKEN.replaceAll("\n", "\r\n")}`],
  ["doubled.srt", SPOKEN.replaceAll("\n", "\r\r\n")],
  ["packed.srt", SPOKEN.replaceAll("\n\n", "\n")],
  [
    "a.vtt",
    "WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n00:00.500 --> 00:01.000 line:0\n<c.red>Kilns</c> cool\n\nNOTE not said\nnor this\n\n00:01.000 --> 00:02.000\n \nslowly, if 2 &lt; 3.\n42",
  ],
  [
    "a.json",
    json3([
      [0, "Kilns cool"],
      [1, "slowly, if 2 < 3."],
      [2, "42"],
    ]),
  ],
])("%s is a paragraph with its time", async (name, content) => {
  expect((await readSaved(name, content)).markdown).toBe("[0:00] Kilns cool slowly, if 2 < 3. 42");
});

test.each([
  [srt("one", "one\ntwo", "two\nthree"), "[0:00] one two three"],
  [srt("No.", "No.", "Yes."), "[0:00] No. No. Yes."],
  [srt("窑炉要", "慢慢冷却", "用 Widget", "记录"), "[0:00] 窑炉要慢慢冷却用 Widget 记录"],
  [srt("Ann: Hello", "there.", "Bo Li: # Hi."), "[0:00] Ann: Hello there.\n\n[0:02] Bo Li: # Hi."],
])("rolling repeats go, and speakers and Chinese are kept as said (%#)", async (content, markdown) => {
  expect((await readSaved("a.srt", content)).markdown).toBe(markdown);
});

test("a passage has its time, and a quote may cross a paragraph's end", async () => {
  const talk = json3(Array.from({ length: 800 }, (_, n) => [n * 5, n === 750 ? "soak the kiln" : `filler line${n}`]));
  const { passages } = await readSaved("a.json3", talk, "--query", "soak kiln");
  expect(passages[0]).toMatchObject({ seconds: 3745, text: expect.stringContaining("[1:02:25]") });
  expect((await readSaved("a.json3", talk, "--find", "line6 filler line7")).found).toBe(true);
});

test("captions with no cue fail, and other JSON with segments stays JSON", async () => {
  expect((await readSaved("a.vtt", "WEBVTT\n\n")).failure.kind).toBe("unsupported");
  expect((await readSaved("a.json", '{"segments":[{"startTime":"x"}],"body":1}')).markdown).toContain("```json");
});

test("a podcast's feed names each episode's sound and transcripts", async () => {
  const item = `<title>Kilns</title><enclosure url="https://pod.example/1.mp3" type="audio/mpeg"/>
    <podcast:transcript url="https://pod.example/1.html" type="text/html"/><podcast:transcript url="https://pod.example/1.vtt" type="text/vtt"/>`;
  const { markdown } = await readSaved(
    "feed.xml",
    `<rss><channel><title>Pod</title><item>${item}</item></channel></rss>`,
  );
  expect(markdown).toContain("Audio: https://pod.example/1.mp3\nTranscript: https://pod.example/1.vtt");
});

test("one call asks a feed's transcripts, and tells of those that it did not read", async () => {
  const items = ["broken", "kilns", "a", "b", "c", "d"].map(
    (name) => `<item><title>On ${name}</title><enclosure url="/${name}.mp3" type="audio/mpeg"/>
      <podcast:transcript url="/${name}.srt" type="application/x-subrip"/></item>`,
  );
  const site = await fake({
    "GET /feed": body(`<rss><channel><title>Pod</title>${items.join("")}</channel></rss>`, "application/rss+xml"),
    "GET /kilns.srt": body("1\n00:01:35,000 --> 00:01:39,000\nThe soak lasts twenty minutes.\n", "text/plain"),
    "GET /broken.srt": status(404),
    "*": body(SPOKEN, "text/plain"),
  });
  expect((await user().run(`${site.url}/feed`, "--query", "how long is the soak")).json).toMatchObject({
    status: "partial",
    notes: ["/broken.srt was not read", "first 5 of 6", "guesses"].map((words) => expect.stringContaining(words)),
    passages: [{ seconds: 95, link: `${site.url}/kilns.mp3#t=95`, path: ["Pod", "Transcript: On kilns"] }],
  });
});

test("Bilibili's page gives its facts and the chapters of its description, as partial", async () => {
  const videoData = {
    bvid: "BV1xx411c7mD",
    title: "窑炉 } 入门",
    desc: "# 目录\n00:00 开场\n01:35 保温",
    pubdate: 1772619630,
    duration: 316,
  };
  const page = scriptedPage({ "window.__INITIAL_STATE__": { videoData, upData: { name: "甲" } } });
  expect(await readSaved("a.html", page)).toMatchObject({
    status: "partial",
    title: "窑炉 } 入门",
    author: "甲",
    published: "2026-03-04T10:20:30.000Z",
    markdown: expect.stringMatching(/> # 目录.*## Chapters\n\n- \[0:00\] 开场\n- \[1:35\] 保温/s),
    notes: [expect.stringContaining("SEARCH_SKILLS_YTDLP")],
  });
});

test.each([
  [scriptedPage({ "window.__INITIAL_STATE__": { error: { trueCode: -403 } } }), "login_required"],
  [scriptedPage({ "window.__INITIAL_STATE__": { error: { trueCode: -404 }, videoData: {} } }), "gone"],
  [scriptedPage({ "window._riskdata_": { v_voucher: "voucher_1" } }), "blocked"],
  [
    scriptedPage({
      "var ytInitialPlayerResponse": {
        playabilityStatus: { status: "LOGIN_REQUIRED", reason: "Confirm you’re not a bot" },
      },
    }),
    "blocked",
  ],
  [
    '<html><body><p>Before you continue</p><form action="https://consent.youtube.com/save"></form></body></html>',
    "blocked",
  ],
])("a video's wall is named (%#)", async (page, kind) => {
  expect((await readSaved("a.html", page)).failure.kind).toBe(kind);
});

test("an article that quotes YouTube's script is an article", async () => {
  const code = 'var ytInitialPlayerResponse = {"playabilityStatus":{"status":"ERROR"}}';
  const page = `<html><body><article><h1>Scraping</h1><p>${"The page assigns a variable. ".repeat(20)}</p><pre>${code}</pre></article></body></html>`;
  expect((await readSaved("a.html", page)).status).toBe("ok");
});
