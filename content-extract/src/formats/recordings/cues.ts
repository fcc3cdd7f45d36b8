import { decodeHTML } from "entities/decode";
import * as z from "zod/mini";
import { maybe, parseJson, rows } from "../../../../shared/net/api-reply.ts";

/** Some words, and when they are said, in seconds. */
export interface Cue {
  start: number;
  text: string;
  speaker?: string;
}

const TIMING = /^\s*(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?\s*-->/;
const MARKUP =
  /<\/?(?:[cibuv]|ruby|lang|font)(?=[\s.>])[^<>]{0,200}>|<rt>[^<>]{0,200}<\/rt>|<\d[\d:.]{4,15}>|\{\\[^{}]{0,100}\}/gi;
const VOICE = /<v(?:\.\S{1,40})? ([^<>]{1,80})>/;
/** In SRT, a speaker is only a name at a cue's start. */
const NAME = /^((?:\p{Lu}[\p{L}.'-]{0,20})(?: [\p{Lu}\d][\p{L}.'-]{0,20}){0,2}): (?=\S)/u;

interface Block {
  start: number;
  lines: string[];
}

/** By timing lines and not by blank ones, which real files omit, double or fill with a space. */
function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  const lines = text.split(/\r*\n|\r/);
  const isVtt = /^\s*WEBVTT/.test(text);
  let isAside = false;
  for (const [index, line] of lines.entries()) {
    const [timing, hours = 0, minutes, seconds, fraction = 0] = TIMING.exec(line) ?? [];
    const opensBlock = lines[index - 1] === "";
    if (timing || opensBlock) isAside = isVtt && /^(?:NOTE|STYLE|REGION)(?:\s|$)/.test(line);
    const isId = TIMING.test(lines[index + 1] ?? "") && (/^\s*\d+\s*$/.test(line) || (isVtt && opensBlock));
    const start = Number(hours) * 3600 + Number(minutes) * 60 + Number(`${seconds}.${fraction}`);
    if (timing) blocks.push({ start, lines: [] });
    else if (!isAside && !isId && line.trim()) blocks.at(-1)?.lines.push(line);
  }
  return blocks;
}

/** Automatic captions roll: each cue opens with the line that ended the one before. People repeat themselves far less. */
function rolls(text: string, blocks: readonly Block[]): boolean {
  const repeats = blocks.filter(({ lines }, index) => lines.length > 1 && lines[0] === blocks[index - 1]?.lines.at(-1));
  return /<\d[\d:.]{4,15}><c[.>]/.test(text) || repeats.length > blocks.length / 4;
}

/** The cues of a WebVTT or SRT file. */
export function subtitleCues(text: string, isAutomatic = false): Cue[] {
  const blocks = blocksOf(text);
  const dropsRepeats = isAutomatic || rolls(text, blocks);
  const cues: Cue[] = [];
  let last = "";
  for (const { start, lines } of blocks) {
    for (const [index, line] of lines.entries()) {
      const words = decodeHTML(line.replace(MARKUP, "")).trim();
      if (words === "" || (dropsRepeats && words === last)) continue;
      last = words;
      const [label = "", name] = (index === 0 && !VOICE.test(line) && NAME.exec(words)) || [];
      const speaker = name ?? VOICE.exec(line)?.[1];
      cues.push({ start, text: words.slice(label.length), speaker: speaker && decodeHTML(speaker).trim() });
    }
  }
  return cues;
}

const Json3 = z.object({
  events: rows(z.object({ tStartMs: z.number(), segs: maybe(rows(z.object({ utf8: z.string() }))) })),
});
const Podcast = z.object({
  segments: rows(z.object({ startTime: maybe(z.coerce.number()), body: z.string(), speaker: maybe(z.string()) })),
});

/** The cues of YouTube's json3, or of a podcast's JSON transcript. Undefined for any other text. */
export function jsonCues(text: string): Cue[] | undefined {
  const value = parseJson(text);
  const events = Json3.safeParse(value).data?.events;
  const segments = Podcast.safeParse(value).data?.segments;
  // A segment that has lost its time keeps its words, and its place.
  let start = 0;
  const cues = events
    ? events.map(({ tStartMs, segs = [] }) => ({ start: tStartMs / 1000, text: segs.map(({ utf8 }) => utf8).join("") }))
    : segments?.map(({ startTime, body, speaker }) => {
        start = startTime || start;
        return { start, text: body, speaker };
      });
  return cues?.filter((cue) => cue.text.trim() !== "");
}
