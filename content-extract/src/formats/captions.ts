import { Failure } from "../../../shared/failure.ts";
import type { Format } from "./format.ts";
import { json } from "./json.ts";

const VTT_OR_SRT = /^\s*(?:WEBVTT(?:\s|$)|(?:\d+\s*[\r\n])?\s*\d{1,3}:\d\d:\d\d[.,]\d{1,3} *-->)/;
const JSON_CUES = /^\s*\{(?=.*"(?:events|segments)"\s*:\s*\[)(?=.*"tStartMs"|(?=.*"startTime").*"body")/s;
const HEAD_CHARS = 8000;

/** WebVTT, SRT, YouTube's json3, and the JSON transcripts of podcasts. */
export const captions: Format = {
  name: "captions",
  signature: ({ text }) => [VTT_OR_SRT, JSON_CUES].some((sign) => sign.test(text.slice(0, HEAD_CHARS))),
  extensions: ["vtt", "srt", "json3"],
  async convert(source, options) {
    const [{ jsonCues, subtitleCues }, { recordingContent }] = await Promise.all([
      import("./recordings/cues.ts"),
      import("./recordings/recording.ts"),
    ]);
    const cues = /^\s*\{/.test(source.text) ? jsonCues(source.text) : subtitleCues(source.text);
    if (!cues) return json.convert(source, options);
    if (cues.length === 0)
      throw new Failure("unsupported", "The captions hold no timed text", { hint: "Check that the file is whole." });
    return recordingContent({ cues });
  },
};
