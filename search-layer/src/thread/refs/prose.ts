import { withCodeBlanked } from "../../../../shared/markdown/code.ts";

function blankBetween(text: string, start: string, end: string): string {
  let result = "";
  for (let from = text.indexOf(start); from >= 0; from = text.indexOf(start, result.length)) {
    const to = text.indexOf(end, from);
    if (to < 0) break;
    result += text.slice(result.length, from) + " ".repeat(to + end.length - from);
  }
  return result + text.slice(result.length);
}

/** Markdown with its code and HTML comments turned to spaces, so that offsets still hold. Nothing links in those. */
export function proseOf(markdown: string): string {
  const prose = withCodeBlanked(markdown);
  if (!prose.includes("<")) return prose;
  return blankBetween(blankBetween(blankBetween(prose, "<!--", "-->"), "<pre", "</pre>"), "<code", "</code>");
}
