import { printable } from "../output/markdown.ts";

// Only what would be read as Markdown is escaped: every backslash costs the reader context.
const INLINE_SYNTAX = /[`*]|\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-zA-Z/!?])|\](?=[(:])|\[(?=\^)|~(?=~)|&(?=#?\w{1,8};)|_+/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const LINE_SYNTAX = /^(?:#{1,6}(?= |$)|>|[-+](?= |$)|[-=](?=[-= ]*$)|\|)/gm;
const BLOCK_SYNTAX = /^([ \t]*)(?=#{1,6}(?:\s|$)|```|~~~|<!-- page|\|.*\|[ \t]*$|(?:-{3,}|={3,})[ \t]*$)/gm;

/** Keeps text within a line from being read as emphasis, code, a link or a tag. */
export function escapedInline(text: string): string {
  return text.replace(INLINE_SYNTAX, (mark: string, at: number) => {
    if (mark[0] !== "_") return `\\${mark}`;
    const insideWord = WORD_CHARACTER.test(text[at - 1] ?? "") && WORD_CHARACTER.test(text[at + mark.length] ?? "");
    return insideWord ? mark : "\\_".repeat(mark.length);
  });
}

/** Keeps each line from being read as a heading, a quotation, a list, a row or a rule. */
export function escapedLineStarts(text: string): string {
  return text.replace(LINE_SYNTAX, "\\$&");
}

/** Plain text as Markdown that reads the same. */
export function escaped(text: string): string {
  return escapedLineStarts(escapedInline(text));
}

/** Keeps lines from opening a heading, code, a table or a page. Their lists, links and emphasis stay. */
export function asProse(markdown: string): string {
  return markdown.replace(BLOCK_SYNTAX, "$1\\");
}

/** Markdown as the words of a link. */
export function escapedLabel(markdown: string): string {
  return markdown.replace(/\\.|[[\]]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
}

/** A run of backticks longer than any in the code. */
export function backticksAround(code: string, least: number): string {
  let length = least;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

/** Outside text, unchanged, inside a fence that nothing in it can close. */
export function fenced(text: string, language = "markdown"): string {
  const body = printable(text);
  const fence = backticksAround(body, 4);
  return `${fence}${language}\n${body.endsWith("\n") ? body : `${body}\n`}${fence}`;
}

/** `title` is one line of Markdown. A level past the sixth is the sixth. */
export function heading(level: number, title: string): string {
  return `${"#".repeat(Math.min(6, level))} ${title.replace(/(?<=^|\s)#+$/, "\\$&")}`;
}

/** Rows of cells, which may hold inline Markdown, as a table. The first row is the header, and is made as wide as any. */
export function table(grid: readonly (readonly string[])[]): string {
  const [header] = grid;
  if (!header) return "";
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const cell = (text: string): string => text.trim().replace(/\||[\r\n]+/g, (mark) => (mark === "|" ? "\\|" : "<br>"));
  const line = (cells: readonly string[]): string => ["|", cells.map(cell).join(" | "), "|"].join(" ");
  const columns = Array.from({ length: width }, (_, column) => header[column] ?? "");
  return [line(columns), line(columns.map(() => "---")), ...grid.slice(1).map(line)].join("\n");
}
