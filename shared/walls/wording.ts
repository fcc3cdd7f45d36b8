import { blocksOf } from "../markdown/blocks.ts";
import { codeOf, replaceSpans } from "../markdown/code.ts";
import { replaceLinks, withoutLinks } from "../markdown/inline.ts";
import { weigh } from "../text/weight.ts";

/** What a page says in its own voice, in lower case. */
export interface PageVoice {
  /** Of the visible text: link targets and images weigh nothing. */
  weight: number;
  /** Of the text that is no link's. */
  proseWeight: number;
  /** The first words. */
  start: string;
  /** The title, the headline and the first heading: whole, by sentence, and without a site's name. */
  titles: string[];
  /** The title and the headings, each split where a site's name may be joined on. */
  labels: string[];
  sentences: string[];
  /** The rest of the line from the start of each clause. */
  openings: string[];
}

const LONGEST_OPENING = 80;
const PROSE_READ = 50_000;
const SITE_SEPARATOR = / [-|–—·] |[|_｜]/;
const SENTENCE_END = /[.!?] |[。！？，]/;
const NAMED_ENTITIES: Readonly<Record<string, string>> = { amp: "&", apos: "'", quot: '"', nbsp: " " };

/** Akamai writes even full stops as entities. */
export function decodePunctuation(text: string): string {
  return text.replace(/&(?:#(\d{2,3})|#x([2-7][\da-f])|(amp|apos|quot|nbsp));/gi, (_, decimal, hex, name) =>
    name ? (NAMED_ENTITIES[name.toLowerCase()] ?? "") : String.fromCharCode(Number(decimal ?? `0x${hex}`)),
  );
}

function visibleText(markdown: string): string {
  return withoutLinks(decodePunctuation(markdown))
    .replace(/[[\]*\\\u200b\ufeff]/g, "")
    .replace(/[‘’]|&[lr]squo;|&#821[67];/g, "'")
    .replace(/[^\S\n]+/g, " ")
    .toLowerCase();
}

/** An article about walls quotes them, in quotation marks, block quotes or code. */
function withoutQuotations(text: string): string {
  return replaceSpans(text, codeOf(text), () => "¤").replace(
    /^ ?>.*|"[^"\n]{1,200}"|“[^“”\n]{1,200}”|「[^「」\n]{1,200}」/gm,
    "¤",
  );
}

function bare(text: string): string {
  return text.replace(/^[\s#>_.:：，,-]{1,12}/, "").replace(/[\s_.…!?:。！？：，]{1,12}$/, "");
}

function openingsOf(line: string): string[] {
  const starts = [...line.matchAll(/[.!?] |[。！？，]| [-|] /g)].map((stop) => stop.index + stop[0].length);
  return [0, ...starts].map((start) => bare(line.slice(start, start + LONGEST_OPENING)));
}

/** How much a text says in its own words, without links and images. Only its start is weighed. */
export function proseWeight(markdown: string): number {
  const prose = replaceLinks(markdown.slice(0, PROSE_READ), () => "");
  return weigh(prose.replace(/[\s#*|>-]+/g, " ").trim());
}

export function readWording(markdown: string, title = "", headline = ""): PageVoice {
  const text = visibleText(markdown);
  const lines = withoutQuotations(text).split("\n");
  const heading = withoutQuotations(visibleText(title.slice(0, 300)));
  const headings = [
    heading,
    ...blocksOf(markdown).flatMap((block) =>
      block.kind === "heading" ? withoutQuotations(visibleText(block.title)) : [],
    ),
  ];
  const titles = [...headings.slice(0, 2), withoutQuotations(visibleText(headline))];
  return {
    proseWeight: proseWeight(markdown),
    start: text.trimStart().slice(0, 500),
    titles: titles
      .flatMap((line) => line.split(SITE_SEPARATOR))
      .flatMap((part) => [part, ...part.split(SENTENCE_END)])
      .map(bare),
    weight: weigh(text.replace(/[\s#]+/g, " ").trim()),
    labels: headings.flatMap((line) => line.split(SITE_SEPARATOR)).map(bare),
    sentences: lines.flatMap((line) => line.split(SENTENCE_END)).map(bare),
    openings: [heading, ...lines].flatMap(openingsOf),
  };
}

export function opensWith(wording: PageVoice, phrases: readonly string[] = []): boolean {
  return phrases.some((phrase) => wording.openings.some((opening) => opening.startsWith(phrase)));
}
