import { isTargetAt } from "../markdown/inline.ts";
import { parseWebUrl } from "./canonical-url.ts";

export interface Link {
  url: string;
  /** Where the URL starts in the text. */
  index: number;
}

export const MAX_URL_LENGTH = 2000;

// Chinese runs straight on from a URL, so a bare one ends at any CJK character. A link's target may hold them.
const BARE_URL =
  /[^\s<>"`\\\u2014\u2018-\u201f\u2026\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]{1,2001}/y;
const LINK_TARGET = /[^\s<>"]{1,2001}/y;
const CLOSERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };
const CJK_PAGE_NAME = /[\u4e00-\u9fff][\w%()\u4e00-\u9fff-]{0,200}/y;

/** How much of the text is the URL: up to a bracket that it did not open, and without the sentence's punctuation. */
function urlLength(text: string, inLink: boolean): number {
  const open: string[] = [];
  let end = 0;
  for (; end < text.length; end++) {
    const character = text.charAt(end);
    if ("([{".includes(character)) open.push(character);
    else if (CLOSERS[character] && open.pop() !== CLOSERS[character]) break;
  }
  if (!inLink) while (end > 0 && ".,;:!?'*~|([{".includes(text.charAt(end - 1))) end--;
  return end;
}

function matchAt(pattern: RegExp, text: string, index: number): string {
  const sticky = new RegExp(pattern);
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0] ?? "";
}

/** The URL that starts at `index`. `inLink` says that it is the target of a Markdown link. */
export function urlAt(text: string, index: number, inLink: boolean): string {
  let run = matchAt(inLink ? LINK_TARGET : BARE_URL, text, index);
  if (!inLink && /\/(?:wiki|item)\/$/.test(run)) run += matchAt(CJK_PAGE_NAME, text, index + run.length);
  const url = run.slice(0, urlLength(run, inLink));
  // Ids may end in an underscore, so only one that closes emphasis is dropped.
  return text[index - 1] === "_" ? url.replace(/_{1,3}$/, "") : url;
}

/** The http and https URLs in prose or Markdown, in order. */
export function linksIn(text: string): Link[] {
  const links: Link[] = [];
  const scheme = /https?:\/\//gi;
  for (let found = scheme.exec(text); found; found = scheme.exec(text)) {
    const url = urlAt(text, found.index, isTargetAt(text, found.index));
    if (url.length <= MAX_URL_LENGTH && parseWebUrl(url)) links.push({ url, index: found.index });
    // Links can touch, as in `[[1]](a)[[2]](b)`.
    scheme.lastIndex = found.index + Math.max(url.length, found[0].length);
  }
  return links;
}
