import { escapeText } from "entities";
import { Parser } from "htmlparser2";
import { Failure } from "../../../shared/failure.ts";
import { withHeadingsBelow } from "../../../shared/markdown/rewrite.ts";
import { heading } from "../../../shared/markdown/write.ts";
import { inline, lines, paragraphs } from "../../../shared/output/markdown.ts";
import { parseDate } from "../../../shared/text/dates.ts";
import type { Content } from "./content.ts";
import { htmlToMarkdown } from "./html/fragment.ts";
import type { RenderOptions } from "./html/modes.ts";
import type { PageSigns } from "./html/signs/signs.ts";
import type { Episode } from "./recordings/episodes.ts";

/** The direct children of a channel or an entry, by name. The first of each name counts. */
type Fields = Map<string, string>;

export const DEEPEST = 500;
const HOLDERS = /^(?:channel|feed|item|entry)$/;
/** Of an episode's several transcripts, one with times is preferred. */
const TIMED = /vtt|subrip|srt|json/;
const BODIES = ["content:encoded", "content", "description", "summary", "subtitle"];

/** The library's own feed reader drops full texts and authors, and takes an entry's first link whatever its `rel`. */
function parseFeed(xml: string): { channel: Fields; entries: Fields[]; complete: boolean } {
  const channel: Fields = new Map();
  const entries: Fields[] = [];
  const open: { name: string; fields?: Fields; type?: string; text: string; start: number }[] = [];
  let complete = false;
  const keep = (fields: Fields | undefined, name: string, value: string): void => {
    if (value.trim() && !fields?.has(name)) fields?.set(name, value.trim());
  };
  const parser: Parser = new Parser(
    {
      onopentag(tag, { href, rel = "alternate", type, url }) {
        if (open.length > DEEPEST) throw new Failure("too_large", `The feed is nested over ${DEEPEST} levels deep`);
        const name = tag.toLowerCase().replace(/^atom:/, "");
        if (name === "link" && href && rel === "alternate") keep(open.at(-1)?.fields, name, href);
        if (name === "enclosure" && url && type?.startsWith("audio")) keep(open.at(-1)?.fields, "audio-url", url);
        if (name === "podcast:transcript" && url)
          keep(open.at(-1)?.fields, TIMED.test(type ?? "") ? "timed-url" : "text-url", url);
        const fields = /^(?:item|entry)$/.test(name) ? new Map() : HOLDERS.test(name) ? channel : undefined;
        if (fields && fields !== channel) entries.push(fields);
        open.push({ name, fields, type, text: "", start: parser.endIndex + 1 });
      },
      ontext(text) {
        const element = open.at(-1);
        if (element) element.text += text;
      },
      onclosetag(_tag, implied) {
        const element = open.pop();
        if (!element) return;
        const { name, type, text, start } = element;
        const parent = open.at(-1);
        if (!parent) complete = !implied;
        if (name === "name" && parent?.name === "author") keep(open.at(-2)?.fields, "author", text);
        if (!BODIES.includes(name)) return keep(parent?.fields, name, text);
        const inner = xml.slice(start, parser.startIndex);
        const hasElements = type === "xhtml" || (/<[a-z]/i.test(inner) && !inner.includes("<![CDATA["));
        keep(parent?.fields, name, hasElements ? inner : type === "text" ? escapeText(text) : text);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return { channel, entries, complete };
}

function firstOf(fields: Fields, names: readonly string[]): string | undefined {
  return names.map((name) => fields.get(name)).find(Boolean);
}

function addressIn(entry: Fields, names: readonly string[], base: string): string | undefined {
  const address = firstOf(entry, names);
  return address && URL.canParse(address, base) ? new URL(address, base).href : undefined;
}

function episodeOf(entry: Fields, base: string): Omit<Episode, "transcript"> & Partial<Episode> {
  return {
    title: inline(entry.get("title") ?? "Untitled"),
    audio: addressIn(entry, ["audio-url"], base),
    transcript: addressIn(entry, ["timed-url", "text-url"], base),
  };
}

function renderEntry(entry: Fields, options: RenderOptions): string {
  const link = entry.get("link") ?? entry.get("guid")?.match(/^https?:.*/)?.[0];
  const url = link && URL.canParse(link, options.url) ? new URL(link, options.url).href : undefined;
  const date = firstOf(entry, ["pubdate", "published", "dc:date", "updated"]);
  const day = date && (parseDate(date, Date.now())?.slice(0, 10) ?? date);
  const body = htmlToMarkdown(firstOf(entry, BODIES) ?? "", { ...options, url: url ?? options.url });
  const { title, audio, transcript } = episodeOf(entry, options.url);
  return paragraphs(
    heading(2, title),
    inline([url, day, firstOf(entry, ["dc:creator", "author"])].filter(Boolean).join(" · ")),
    lines(audio && `Audio: ${audio}`, transcript && `Transcript: ${transcript}`),
    withHeadingsBelow(body, 2),
  );
}

/** An RSS or Atom feed, with a section for each entry. */
export function readFeed(xml: string, options: RenderOptions): Content & { signs: PageSigns } {
  const { channel, entries, complete } = parseFeed(xml);
  const title = channel.get("title");
  const about = htmlToMarkdown(firstOf(channel, BODIES) ?? "", options);
  const body = entries.map((entry) => renderEntry(entry, options)).join("\n\n");
  const episodes = entries.flatMap((entry) => {
    const { transcript, ...episode } = episodeOf(entry, options.url);
    return transcript ? { ...episode, transcript } : [];
  });
  return {
    signs: { isStub: false, frames: [], episodes },
    markdown: paragraphs(
      title && heading(1, inline(title)),
      withHeadingsBelow(about, 1),
      body || "The feed has no entries.",
    ),
    title,
    language: channel.get("language"),
    partial: !complete,
    notes: complete ? [] : ["The feed is cut short, so entries may be missing."],
  };
}
