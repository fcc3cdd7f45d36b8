import { codeSpan, escapedInline, escapedLabel } from "./write.ts";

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
export interface Run {
  kind: "text" | "code" | "markdown";
  text: string;
  style: Style;
}

const MARKS = [
  ["strong", "**"],
  ["emphasis", "*"],
  ["struck", "~~"],
] as const;

/** Wraps the text and leaves its outer white space outside, where Markdown needs it. */
function wrap(text: string, before: string, after: string): string {
  const core = text.trim();
  if (!core) return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + before + core + after + text.slice(start + core.length);
}

function joinAlike(runs: Run[], keyOf: (run: Run) => unknown, write: (alike: Run[], first: Run) => string): string {
  let text = "";
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    const first = runs[start];
    if (!first) break;
    for (let next = runs[end]; next && keyOf(next) === keyOf(first); next = runs[end]) end++;
    text += write(end - start === runs.length ? runs : runs.slice(start, end), first);
  }
  return text;
}

function writePlain(runs: Run[], inLink: boolean): string {
  return joinAlike(
    runs,
    (run) => run.kind,
    (alike, { kind }) => {
      const text = alike.map((run) => run.text).join("");
      if (kind === "markdown") return text;
      const line = text.replace(/\s{2,}|[^\S ]/g, " ");
      if (kind === "text") return inLink ? escapedLabel(escapedInline(line)) : escapedInline(line);
      return line.replace(/\S(?:.*\S)?/, codeSpan);
    },
  );
}

function writeMarked(runs: Run[], level: number, inLink: boolean): string {
  const [name, mark] = MARKS[level] ?? [];
  if (!name) return writePlain(runs, inLink);
  return joinAlike(
    runs,
    (run) => run.style[name],
    (alike, { style }) => {
      const text = writeMarked(alike, level + 1, inLink);
      if (!style[name]) return text;
      // A third tilde would open a block of code.
      return text
        .split("\n")
        .map((line) => wrap(mark === "~~" ? line.replace(/^( ?)~/, "$1\\~") : line, mark, mark))
        .join("\n");
    },
  );
}

/** One paragraph of Markdown. Line breaks are kept, and an empty line where the page has two in a row. */
export function writeRuns(runs: Run[]): string {
  const text = joinAlike(
    runs,
    (run) => run.style.link,
    (alike, { style: { link } }) => {
      const label = writeMarked(alike, 0, link !== undefined);
      return link ? wrap(label.replaceAll("\n", " "), "[", `](${link.href})`) : label;
    },
  );
  return text
    .replace(/ {2,}/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
