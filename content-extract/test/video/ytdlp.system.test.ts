import { expect, test } from "vitest";
import { body } from "../../../shared/test/fakes/server.ts";
import { json3 } from "../../../shared/test/fakes/video.ts";
import { fake, run } from "../../../shared/test/harness.ts";
import { VIDEO, withYtdlp } from "./setup.ts";

const real = process.env.YTDLP ?? "yt-dlp";

// In offline mode its proxy is our own dead end, which it reaches only with every argument accepted and its extractor chosen.
test.each([VIDEO, "https://www.bilibili.com/video/BV1xx411c7mD?p=2"])(
  "a real yt-dlp accepts our arguments for %s",
  async (url) => {
    const { attempts } = (await run(["extract", url], { SEARCH_SKILLS_YTDLP: real })).json;
    expect(attempts[0]).toMatchObject({ engine: "yt-dlp", failure: { kind: "offline" } });
  },
);

test.each([false, true])(
  "a real yt-dlp fetches the one track that we choose (no video on offer: %s)",
  async (offersNoVideo) => {
    const site = await fake({ "GET /json3": body(json3([[95, "Soak the kiln."]]), "application/json") });
    const files = ["vtt", "json3"].map((ext) => ({ ext, url: `${site.url}/${ext}` }));
    const thumbnails = { format_id: "sb0", ext: "mhtml", protocol: "mhtml", vcodec: "none", acodec: "none" };
    const formats = [{ ...(offersNoVideo ? thumbnails : { format_id: "18", ext: "mp4" }), url: `${site.url}/video` }];
    const about = { id: "abcDEF12345", title: "Kilns", extractor: "youtube", extractor_key: "Youtube", language: "en" };
    const { read } = withYtdlp(
      { real, offersNoVideo, info: { ...about, formats, automatic_captions: { "en-orig": files, en: files } } },
      { PATH: process.env.PATH },
    );
    expect((await read(VIDEO)).markdown).toContain("[1:35] Soak the kiln.");
    expect(site.calls.map(({ path }) => path)).toEqual(["/json3"]);
  },
);
