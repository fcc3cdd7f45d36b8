import { weigh } from "../text/weight.ts";

/** What a page says in its own voice, in lower case. */
export interface Wording {
  /** Of the visible text: link targets and images weigh nothing. */
  weight: number;
  /** The title and the headings, each split where a site's name may be joined on. */
  labels: string[];
  sentences: string[];
  /** The rest of the line from the start of each clause. */
  openings: string[];
}

const LONGEST_OPENING = 80;
const NAMED_ENTITIES: Readonly<Record<string, string>> = { amp: "&", apos: "'", quot: '"', nbsp: " " };

/** Akamai writes even full stops as entities. */
export function decodePunctuation(text: string): string {
  return text.replace(/&(?:#(\d{2,3})|#x([2-7][\da-f])|(amp|apos|quot|nbsp));/gi, (_, decimal, hex, name) =>
    name ? (NAMED_ENTITIES[name.toLowerCase()] ?? "") : String.fromCharCode(Number(decimal ?? `0x${hex}`)),
  );
}

function visibleText(markdown: string): string {
  return decodePunctuation(markdown)
    .replace(/!\[[^[\]]{0,300}\]\([^()]*\)/g, "")
    .replace(/\]\([^()]*\)/g, "")
    .replace(/[[\]*\\\u200b\ufeff]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[^\S\n]+/g, " ")
    .toLowerCase();
}

/** An article about walls quotes them, in quotation marks, block quotes or code. */
function withoutQuotations(text: string): string {
  const prose = text.split("```").filter((_, index) => index % 2 === 0);
  return prose
    .join("\n")
    .replace(/^ ?>.*|"[^"\n]{1,200}"|“[^“”\n]{1,200}”|「[^「」\n]{1,200}」|`[^`\n]{1,200}`/gm, "¤");
}

function bare(text: string): string {
  return text.replace(/^[\s#>_.:：，,-]{1,12}/, "").replace(/[\s_.…!?:。！？：，]{1,12}$/, "");
}

function openingsOf(line: string): string[] {
  const starts = [...line.matchAll(/[.!?] |[。！？，]| [-|] /g)].map((stop) => stop.index + stop[0].length);
  return [0, ...starts].map((start) => bare(line.slice(start, start + LONGEST_OPENING)));
}

export function readWording(markdown: string, title = ""): Wording {
  const text = visibleText(markdown);
  const lines = withoutQuotations(text).split("\n");
  const heading = withoutQuotations(visibleText(title.slice(0, 300)));
  const headings = [heading, ...lines.filter((line) => line.startsWith("#"))];
  return {
    weight: weigh(text.replace(/[\s#]+/g, " ").trim()),
    labels: headings.flatMap((line) => line.split(/ [-|–—·] |[|_｜]/)).map(bare),
    sentences: lines.flatMap((line) => line.split(/[.!?] |[。！？，]/)).map(bare),
    openings: [heading, ...lines].flatMap(openingsOf),
  };
}

export function opensWith(wording: Wording, phrases: readonly string[] = []): boolean {
  return phrases.some((phrase) => wording.openings.some((opening) => opening.startsWith(phrase)));
}
