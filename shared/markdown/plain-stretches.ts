/** A line that may be a heading, a fence, a row, a page marker, an underline or a table's dashes. */
const MARKED_LINE = /^\ufeff?[-*+>\d.) \t]{0,400}(?:#{1,6}(?!\S)|```|~~~|\||<!-- page)|^[ \t>]*[-=:][-=:| \t]*$/gm;
/** The line break before a line at the margin that ends any list or quotation above it. */
const FRESH_START = /\n(?=(?:[-*+]|\d{1,9}[.)]) +\S)|\n\r?\n(?=\S)/g;
const SHORTEST = 2000;

function joined(stretch: string): string {
  const from = stretch.search(FRESH_START);
  const tail = stretch.length - SHORTEST;
  const last = [...stretch.slice(tail).matchAll(FRESH_START)].at(-1);
  if (from < 0 || !last || from + 3 >= tail + last.index) return stretch;
  const [start, end] = [from + (/^\n\r?\n/.exec(stretch.slice(from, from + 3))?.[0].length ?? 1), tail + last.index];
  return `${stretch.slice(0, start)}${"x".repeat(end - start - 1)}\n${stretch.slice(end)}`;
}

/**
 * A text of the same length and with the same headings, code, tables and pages, in which each long stretch that can hold
 * none of them is one line. markdown-it takes six times as long over a list as over the search for such lines.
 */
export function withPlainStretchesJoined(markdown: string): string {
  if (markdown.length < SHORTEST) return markdown;
  const parts: string[] = [];
  let [copied, from] = [0, 0];
  const endStretch = (to: number): void => {
    if (to - from <= SHORTEST) return;
    parts.push(markdown.slice(copied, from), joined(markdown.slice(from, to)));
    copied = to;
  };
  for (MARKED_LINE.lastIndex = 0; MARKED_LINE.test(markdown); from = MARKED_LINE.lastIndex) {
    if (MARKED_LINE.lastIndex - from <= SHORTEST) continue;
    endStretch(from + markdown.slice(from, MARKED_LINE.lastIndex).lastIndexOf("\n") + 1);
  }
  endStretch(markdown.length);
  return parts.join("") + markdown.slice(copied);
}
