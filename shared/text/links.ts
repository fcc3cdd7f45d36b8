import { parseWebUrl } from "./canonical-url.ts";

export interface Link {
  url: string;
  /** Where the URL starts in the text. */
  index: number;
}

const URL_RUN = /https?:\/\/[^\s<>"`\u2018-\u201d\u2026\u3000-\u303f\uff00-\uffef]{1,2000}/gi;
/** Chinese runs straight on from a bare URL. Only the target of a Markdown link may hold it. */
const FROM_CJK = /[\u3040-\u9fff\uac00-\ud7ff].*/;
const SENTENCE_MARKS = ".,;:!?'*_~";

/** Ends the URL at a bracket that it did not open, and before the sentence's own punctuation. */
function trimUrl(run: string): string {
  let depth = 0;
  let end = 0;
  for (; end < run.length; end++) {
    const character = run.charAt(end);
    if (character === "(" || character === "[") depth++;
    else if ((character === ")" || character === "]") && --depth < 0) break;
  }
  while (SENTENCE_MARKS.includes(run.charAt(end - 1))) end--;
  return run.slice(0, end);
}

/** The http and https URLs in prose or Markdown, in order. */
export function linksIn(text: string): Link[] {
  const links: Link[] = [];
  const runs = new RegExp(URL_RUN);
  for (let run = runs.exec(text); run; run = runs.exec(text)) {
    const url = trimUrl(text.endsWith("](", run.index) ? run[0] : run[0].replace(FROM_CJK, ""));
    if (parseWebUrl(url)) links.push({ url, index: run.index });
    // Links can touch, as in `[[1]](a)[[2]](b)`.
    runs.lastIndex = run.index + url.length;
  }
  return links;
}
