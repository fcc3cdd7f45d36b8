import { singleSpaced } from "../tree.ts";

/** Spans of one link share one record, so that they are written as one link. */
export interface InlineLink {
  href: string;
}

export interface Style {
  link?: InlineLink | undefined;
  strong?: boolean;
  emphasis?: boolean;
  struck?: boolean;
}

/** A stretch of a paragraph: the page's own text, inline code, or Markdown that is ready to print. */
export interface Span {
  kind: "text" | "code" | "markdown";
  text: string;
  style: Style;
}

const MARKS = [
  ["strong", "**"],
  ["emphasis", "*"],
  ["struck", "~~"],
] as const;

// Only what would be read as Markdown is escaped: every backslash costs the reader context.
const INLINE_SYNTAX = /[`*]|\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-zA-Z/!?])|\](?=[(:])|\[(?=\^)|~(?=~)|&(?=#?\w{1,8};)|_+/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const LINE_SYNTAX = /^(?:#{1,6}(?= |$)|>|[-+](?= |$)|[-=](?=[-= ]*$)|\|)/gm;

export function escapeText(text: string): string {
  return text.replace(INLINE_SYNTAX, (mark: string, at: number) => {
    if (mark[0] !== "_") return `\\${mark}`;
    const insideWord = WORD_CHARACTER.test(text[at - 1] ?? "") && WORD_CHARACTER.test(text[at + mark.length] ?? "");
    return insideWord ? mark : "\\_".repeat(mark.length);
  });
}

export function escapeLabel(text: string): string {
  return text.replace(/\\.|[[\]]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
}

/** Keeps a line of text from being read as a heading, a quotation, a list or a rule. */
export function escapeLineStarts(text: string): string {
  return text.replace(LINE_SYNTAX, "\\$&");
}

/** A run of backticks longer than any in the code. */
export function backticksAround(code: string, least: number): string {
  let length = least;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

/** Wraps the text and leaves its outer white space outside, where Markdown needs it. */
function wrap(text: string, before: string, after: string): string {
  const core = text.trim();
  if (!core) return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + before + core + after + text.slice(start + core.length);
}

function joinRuns(spans: Span[], keyOf: (span: Span) => unknown, write: (run: Span[], first: Span) => string): string {
  let text = "";
  for (let start = 0, end = 1; start < spans.length; start = end++) {
    const first = spans[start];
    if (!first) break;
    for (let next = spans[end]; next && keyOf(next) === keyOf(first); next = spans[end]) end++;
    text += write(end - start === spans.length ? spans : spans.slice(start, end), first);
  }
  return text;
}

function writePlain(spans: Span[], inLink: boolean): string {
  return joinRuns(
    spans,
    (span) => span.kind,
    (run, { kind }) => {
      const text = run.map((span) => span.text).join("");
      if (kind === "markdown") return text;
      const line = singleSpaced(text);
      if (kind === "text") return inLink ? escapeLabel(escapeText(line)) : escapeText(line);
      const ticks = backticksAround(line, 1);
      const pad = ticks.length > 1 ? " " : "";
      return wrap(line, ticks + pad, pad + ticks);
    },
  );
}

function writeMarked(spans: Span[], level: number, inLink: boolean): string {
  const [name, mark] = MARKS[level] ?? [];
  if (!name) return writePlain(spans, inLink);
  return joinRuns(
    spans,
    (span) => span.style[name],
    (run, { style }) => {
      const text = writeMarked(run, level + 1, inLink);
      if (!style[name]) return text;
      return text
        .split("\n")
        .map((line) => wrap(line, mark, mark))
        .join("\n");
    },
  );
}

/** One paragraph of Markdown. Line breaks are kept, and an empty line where the page has two in a row. */
export function writeSpans(spans: Span[]): string {
  const text = joinRuns(
    spans,
    (span) => span.style.link,
    (run, { style: { link } }) => {
      const label = writeMarked(run, 0, link !== undefined);
      return link ? wrap(label.replaceAll("\n", " "), "[", `](${link.href})`) : label;
    },
  );
  return text
    .replace(/ {2,}/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
