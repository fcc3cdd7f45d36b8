import { printable } from "../output/markdown.ts";
import { inlinesOf } from "./inline.ts";

// Only what would be read as Markdown is escaped: every backslash costs the reader context.
const INLINE_SYNTAX = /[`*]|\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-zA-Z/!?])|\](?=[(:])|\[(?=\^)|~(?=~)|&(?=#?\w{1,8};)|_+/gm;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** A number is left to start a list, so what follows it starts a line too. */
const LINE_SYNTAX = /^((?:\d{1,9}[.)] +){0,20})(#{1,6}(?= |$)|>|[-+](?= |$)|[-=:](?=[-=:| ]*$)|\||~(?=~~))/gm;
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
  return text.replace(LINE_SYNTAX, "$1\\$2");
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
function backticksAround(code: string, least: number): string {
  let length = least;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

/** One line as inline code. */
export function codeSpan(line: string): string {
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

/** A document's code, in the shortest fence that holds it. */
export function codeBlock(code: string, language = ""): string {
  const fence = backticksAround(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** One line of LaTeX as a displayed formula. A backslash before a leading `|` or `-` would change it, and braces do not. */
export function formulaBlock(latex: string): string {
  return `$$\n${escapedLineStarts(latex) === latex && asProse(latex) === latex ? "" : "{}"}${latex}\n$$`;
}

/** `label` is Markdown, and `target` an address without spaces or unpaired brackets. */
export const link = (label: string, target: string): string => `[${label}](${target})`;
export const image = (alt: string, target: string): string => `!${link(alt, target)}`;

function indented(text: string, first: string, rest: string): string {
  return first + text.replace(/\n(?=(.?))/g, (_, next: string) => `\n${next ? rest : rest.trimEnd()}`);
}

export const blockquote = (markdown: string): string => indented(markdown, "> ", "> ");

/** After a mark that Markdown does not know, such as "a.", a fence or a table would be read as text. */
const onItsOwnLine = (markdown: string): string =>
  /^(?:```|\||#|>|- |\d+\. )/.test(markdown) ? `\n\n${markdown}` : markdown;

/** A list that may follow a line of text directly. Parsers disagree about one that opens with another. */
const PLAIN_LIST = /^(?:-|[1aAiI一]\.) (?!- |\d+\. )/;

/** `marker` is "- ", "3. ", or the page's own, such as "b. ". */
export function listItem(marker: string, blocks: readonly string[]): string {
  const text = blocks.map((block, at) => (at === 0 ? "" : PLAIN_LIST.test(block) ? "\n" : "\n\n") + block).join("");
  if (/^[-\d]/.test(marker)) return indented(text, marker, " ".repeat(marker.length));
  // Deeper than three spaces, the item's blocks would be read as code. The next item must not run into the last of them.
  const end = /^(?:[|>]|- |\d+\. )/m.test(text) ? "\n" : "";
  return indented(onItsOwnLine(text), marker, " ".repeat(Math.min(3, marker.length))) + end;
}

export const footnoteMark = (label: string): string => `[^${label}]`;
export const footnote = (label: string, markdown: string): string =>
  indented(onItsOwnLine(markdown), `${footnoteMark(label)}: `, "    ");

/** Outside text, unchanged, inside a fence that nothing in it can close. */
export function fenced(text: string, language = "markdown"): string {
  const body = printable(text);
  const fence = backticksAround(body, 4);
  return `${fence}${language}\n${body.endsWith("\n") ? body : `${body}\n`}${fence}`;
}

/** The line that ends the block which `fenced` began, where our output is cut short inside it. */
export function closingFence(output: string): string {
  let open = "";
  for (const [fence] of output.matchAll(/^`{3,}/gm)) open = open ? (fence.length >= open.length ? "" : open) : fence;
  return open && `\n${open}`;
}

/** `title` is one line of Markdown. A level past the sixth is the sixth. */
export function heading(level: number, title: string): string {
  return `${"#".repeat(Math.min(6, level))} ${title.replace(/(?<=^|\s)#+$/, "\\$&")}`;
}

/** A pipe that is escaped already needs no second backslash, except in code, where the first is text. */
function cell(markdown: string): string {
  const text = markdown.trim();
  const code = text.includes("\\|") ? inlinesOf(text).code : [];
  return text.replace(/\\[\\|]|\||[\r\n]+/g, (mark, at: number) => {
    if (mark === "\\|") return code.some(({ start, end }) => start < at && at < end) ? "\\\\|" : mark;
    return mark === "|" ? "\\|" : mark === "\\\\" ? mark : "<br>";
  });
}

export const tableRow = (cells: readonly string[]): string => ["|", cells.map(cell).join(" | "), "|"].join(" ");

/** Rows of cells, which may hold inline Markdown, as a table. The first row is the header, and is made as wide as any. */
export function table(grid: readonly (readonly string[])[]): string {
  const [header] = grid;
  if (!header) return "";
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const columns = Array.from({ length: width }, (_, column) => header[column] ?? "");
  return [columns, columns.map(() => "---"), ...grid.slice(1)].map(tableRow).join("\n");
}
