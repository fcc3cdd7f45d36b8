import { heading } from "../../../../shared/markdown/write.ts";
import { inline, quoted } from "../../../../shared/output/markdown.ts";
import type { Anchor, Content } from "../content.ts";
import type { Cue } from "./cues.ts";

export interface Chapter {
  start: number;
  title: string;
}

/** What is known of a video or a sound recording. Times are in seconds. */
export interface Recording {
  /** Its page, to which a moment can be added. */
  url?: string;
  title?: string;
  author?: string;
  published?: string;
  language?: string;
  duration?: number;
  views?: number;
  description?: string;
  chapters?: Chapter[];
  cues?: Cue[];
}

/** A paragraph ends with the first sentence after the shorter time, so that its link opens near any of its words. */
const PARAGRAPH_SECONDS = { least: 20, most: 35 };
const SENTENCE_END = /[.!?。！？…]["'”’」)]?$/;
const UNSPACED = /[\u2e80-\u30ff\u3400-\u9fff\uff00-\uffef]/;
const LISTED_CHAPTER = /^\W{0,4}((?:\d{1,2}:)?\d{1,3}:\d\d)[\s\])|:：–—-]+(\S.*)$/gm;

export function secondsOf(clock: string): number {
  return clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}

function clockOf(time: number): string {
  const [hours, minutes, seconds] = [time / 3600, (time / 60) % 60, time % 60].map(Math.floor);
  const padded = (part?: number): string => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}

function momentUrl(url: string, seconds: number): string {
  const moment = new URL(url);
  moment.searchParams.set("t", `${seconds}${moment.hostname.endsWith("youtube.com") ? "s" : ""}`);
  return moment.href;
}

/** Authors list chapters in the description, one a line. */
function chaptersIn(description = ""): Chapter[] {
  const listed = [...description.matchAll(LISTED_CHAPTER)].map(([, clock = "", title = ""]) => ({
    start: secondsOf(clock),
    title,
  }));
  return listed.length > 1 ? listed : [];
}

type Piece = { start: number; chapter?: string; text: string };

/** The cues as paragraphs, each chapter's heading before its first. */
function piecesOf(cues: readonly Cue[], chapters: readonly Chapter[]): Piece[] {
  const pieces: Piece[] = [];
  const due = chapters.toSorted((a, b) => b.start - a.start);
  let speaker: string | undefined;
  let ending = "";
  for (const cue of cues.toSorted((a, b) => a.start - b.start)) {
    // Chapters are timed to the second.
    for (let next = due.at(-1); next && next.start <= cue.start + 0.5; next = due.at(-1)) {
      pieces.push({ start: next.start, chapter: due.pop()?.title, text: "" });
    }
    const [open, text] = [pieces.at(-1), inline(cue.text)];
    const voice = inline(cue.speaker ?? "", 80) || speaker;
    const isNewVoice = voice !== speaker;
    const longest = SENTENCE_END.test(ending) ? PARAGRAPH_SECONDS.least : PARAGRAPH_SECONDS.most;
    speaker = voice;
    if (!open || open.chapter !== undefined || isNewVoice || cue.start - open.start >= longest) {
      pieces.push({ start: cue.start, text: isNewVoice ? `${voice}: ${text}` : text });
    } else open.text += UNSPACED.test(ending.slice(-1)) && UNSPACED.test(text.charAt(0)) ? text : ` ${text}`;
    ending = text.slice(-2);
  }
  return [...pieces, ...due.reverse().map(({ start, title }) => ({ start, chapter: title, text: "" }))];
}

/** A recording as a document: what it is, then its words under its chapters, or with no words the chapters alone. */
export function recordingContent(recording: Recording): Content {
  const { url, title, author, published, language, duration, views, description, cues = [] } = recording;
  const chapters = recording.chapters?.length ? recording.chapters : chaptersIn(description);
  const anchors: Anchor[] = [];
  let markdown = "";
  const add = (block: string | false | undefined, start?: number, gap = "\n\n"): void => {
    if (!block) return;
    if (markdown) markdown += gap;
    const seconds = start === undefined ? start : Math.floor(start);
    if (seconds !== undefined) anchors.push({ offset: markdown.length, seconds, url: url && momentUrl(url, seconds) });
    markdown += block;
  };
  add(title && heading(1, inline(title)));
  const facts = [
    author && `by ${inline(author)}`,
    duration && `${clockOf(duration)} long`,
    views && `${views} views`,
  ].filter(Boolean);
  add(facts.length > 0 && `A video, ${facts.join(", ")}.`);
  add(description?.trim() && `## Description\n\n${quoted(description)}`);
  if (cues.length === 0) {
    add(chapters.length > 0 && "## Chapters");
    for (const [index, { start, title }] of chapters.entries())
      add(`- [${clockOf(start)}] ${inline(title)}`, start, index ? "\n" : "\n\n");
  } else {
    const pieces = piecesOf(cues, chapters);
    add(markdown !== "" && pieces[0]?.chapter === undefined && "## Transcript");
    for (const { start, chapter, text } of pieces)
      add(chapter === undefined ? `[${clockOf(start)}] ${text}` : heading(2, inline(chapter)), start);
  }
  return { markdown, title, author, published, language, canonical_url: url, anchors };
}
