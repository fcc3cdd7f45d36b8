import type { Span } from "./blocks.ts";

/** `[label](target "title")`, or the same after `!`. The span is all of it, and the target is without its `<>`. */
export interface MarkdownLink extends Span {
  label: Span;
  target: Span;
  isImage: boolean;
}

/** Where a paragraph, list item or row ends. No code span or label runs past it. */
const BREAK = String.raw`\n(?=[ \t>]{0,40}(?:\r?\n|[|#]|[-*+] |\d{1,9}[.)] ))`;
const MARK = String.raw`\\[^\n]|\x60+|!?\[|\]|${BREAK}`;
const TICKS_OR_BREAK = new RegExp(String.raw`\x60+|${BREAK}`, "g");
const LONGEST_CODE_SPAN = 2000;
const DEEPEST_BRACKETS = 32;
const DEEPEST_PARENTHESES = 6;
const SPACE = /[ \t]{0,20}\n?[ \t]{0,20}/y;
const ANGLED = /<[^<>\n]*>/y;
const TARGET_MARK = /\\\S|[ \t\r\n()]/g;
const TITLE_AND_CLOSE = /(?:\s{1,20}(?:"(?:[^"\\\n]|\\.){0,500}"|'[^'\n]{0,500}'|\([^()\n]{0,500}\)))?\s{0,20}\)/y;

function endOfMatch(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function endOfCodeSpan(text: string, from: number, ticks: string): number | undefined {
  const rest = text.slice(from, from + LONGEST_CODE_SPAN);
  TICKS_OR_BREAK.lastIndex = 0;
  for (let found = TICKS_OR_BREAK.exec(rest); found && found[0] !== "\n"; found = TICKS_OR_BREAK.exec(rest)) {
    if (found[0] === ticks) return from + TICKS_OR_BREAK.lastIndex;
  }
  return undefined;
}

function endOfBareTarget(text: string, from: number): number | undefined {
  let depth = 0;
  TARGET_MARK.lastIndex = from;
  for (let found = TARGET_MARK.exec(text); found && depth < DEEPEST_PARENTHESES; found = TARGET_MARK.exec(text)) {
    if (found[0].length > 1) continue;
    if (found[0] === "(") depth++;
    else if (depth === 0) return found.index;
    else if (found[0] === ")") depth--;
    else break;
  }
  return undefined;
}

/** What follows a label's `](`. */
function tailAt(text: string, from: number): { target: Span; end: number } | undefined {
  const start = endOfMatch(SPACE, text, from) ?? from;
  const angled = endOfMatch(ANGLED, text, start);
  const after = angled ?? endOfBareTarget(text, start);
  const end = after === undefined ? undefined : endOfMatch(TITLE_AND_CLOSE, text, after);
  if (after === undefined || end === undefined) return undefined;
  return { target: angled ? { start: start + 1, end: after - 1 } : { start, end: after }, end };
}

/**
 * The links and code spans of Markdown that holds no block of code, each in the order of their starts: an image that is
 * a link's label follows the link. `offset` is added to every place.
 */
export function inlinesOf(text: string, offset = 0): { links: MarkdownLink[]; code: Span[] } {
  const links: MarkdownLink[] = [];
  const code: Span[] = [];
  const span = (start: number, end: number): Span => ({ start: start + offset, end: end + offset });
  const marks = new RegExp(MARK, "g");
  const open: { start: number; isImage: boolean; linksBefore: number }[] = [];
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const [mark] = found;
    if (mark === "\n") open.length = 0;
    else if (mark[0] === "`") {
      const end = endOfCodeSpan(text, marks.lastIndex, mark);
      if (end === undefined) continue;
      code.push(span(found.index, end));
      marks.lastIndex = end;
    } else if (mark === "[" || mark === "![") {
      if (open.push({ start: found.index, isImage: mark === "![", linksBefore: links.length }) > DEEPEST_BRACKETS)
        open.shift();
    } else if (mark === "]") {
      const opener = open.pop();
      const tail = opener && text[marks.lastIndex] === "(" && tailAt(text, marks.lastIndex + 1);
      if (!opener || !tail) continue;
      const { start, isImage, linksBefore } = opener;
      // A link holds no other link.
      if (!isImage && links.slice(linksBefore).some((inner) => !inner.isImage)) continue;
      links.splice(linksBefore, 0, {
        start: start + offset,
        end: tail.end + offset,
        label: span(start + (isImage ? 2 : 1), found.index),
        target: span(tail.target.start, tail.target.end),
        isImage,
      });
      marks.lastIndex = tail.end;
    }
  }
  return { links, code };
}

export interface WrittenLink {
  /** With the links inside it already replaced. */
  label: string;
  target: string;
  isImage: boolean;
  /** The link as it stands, but for another label or target. */
  rewritten(parts?: { label?: string; target?: string }): string;
}

/** Replaces the given links of a text: by default all, if it holds no block of code. */
export function replaceLinks(
  text: string,
  replace: (link: WrittenLink) => string,
  links: readonly MarkdownLink[] = text.includes("](") ? inlinesOf(text).links : [],
): string {
  let next = 0;
  const within = ({ start, end }: Span): string => {
    let [written, at] = ["", start];
    for (let link = links[next]; link && link.start < end; link = links[next]) {
      next++;
      const { start: from, end: to, label, target, isImage } = link;
      const own = { label: within(label), target: text.slice(target.start, target.end) };
      const rewritten: WrittenLink["rewritten"] = (parts) =>
        text.slice(from, label.start) +
        (parts?.label ?? own.label) +
        text.slice(label.end, target.start) +
        (parts?.target ?? own.target) +
        text.slice(target.end, to);
      written += text.slice(at, from) + replace({ ...own, isImage, rewritten });
      at = to;
    }
    return written + text.slice(at, end);
  };
  return within({ start: 0, end: text.length });
}

/** The links of a text that holds no block of code, each with its label and target as they are written. */
export function writtenLinksOf(text: string): (Span & Omit<WrittenLink, "rewritten">)[] {
  return (text.includes("](") ? inlinesOf(text).links : []).map(({ label, target, ...link }) => ({
    ...link,
    label: text.slice(label.start, label.end),
    target: text.slice(target.start, target.end),
  }));
}

/** Whether what starts at this place is a link's target. */
export const isTargetAt = (text: string, index: number): boolean => text.endsWith("](", index);

/** Links as their words, and no images. */
export const withoutLinks = (text: string): string =>
  replaceLinks(text, ({ label, isImage }) => (isImage ? "" : label));

/** What stands between a code span's backticks. */
export function codeIn(span: string): string {
  const ticks = span.search(/[^`]/);
  return span.slice(ticks, -ticks).replace(/^ (.*\S.*) $/s, "$1");
}

const ESCAPE = /\\([!-/:-@[-`{-~])/g;
// Double underscores stay: `__init__` is a name far more often than it is bold.
const EMPHASIS =
  /(\*\*|~~)(?=\S)(.{1,2000}?)(?<=\S)\1|(?<![a-z\d*])\*(?=[^\s*])([^*\n]{1,2000})(?<=\S)\*(?![a-z\d*])|(?<![\p{L}\d_])_(?=[^\s_])([^_\n]{1,2000})(?<=\S)_(?![\p{L}\d_])/giu;
/** Not any tag: `Vec<T>` is often written bare. Without `<sup>`, 10⁶ would read as 106. */
const TAG = /<\/?(?:a|b|i|u|em|strong|code|kbd|samp|tt|span|small|font|img|div|p)(?:\s[^<>]{0,2000})?\/?>/g;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " }));
/** Noncharacters, which stand for what is literal while the marks around it are taken away. */
const LITERAL = /\ufdd0(\d+)\ufdd1/g;

export const unescaped = (text: string): string => text.replace(ESCAPE, "$1");

/** A heading, cell or paragraph as a reader sees it: no emphasis, backticks, escapes, tags, images or addresses of links. */
export function plainText(markdown: string): string {
  if (!/[\\`*_~\]<&]/.test(markdown)) return markdown;
  const text = withoutLinks(markdown);
  const literals: string[] = [];
  const literal = (kept: string): string => `\ufdd0${literals.push(kept) - 1}\ufdd1`;
  const prose = (part: string): string => part.replace(ESCAPE, (_, mark: string) => literal(mark));
  let [marked, at] = ["", 0];
  for (const { start, end } of text.includes("`") ? inlinesOf(text).code : []) {
    marked += prose(text.slice(at, start)) + literal(codeIn(text.slice(start, end)));
    at = end;
  }
  const bare = (part: string): string =>
    part.replace(EMPHASIS, (_, _mark, strong?: string, starred?: string, lined?: string) =>
      bare(strong ?? starred ?? lined ?? ""),
    );
  return bare(bare(marked + prose(text.slice(at))))
    .replace(/<br ?\/?>/gi, "\n")
    .replace(TAG, "")
    .replace(/&(\w{2,4});/g, (entity, name: string) => ENTITIES.get(name) ?? entity)
    .replace(LITERAL, (_, index: string) => literals[Number(index)] ?? "");
}

/** The plain text of a line, without the marks of the list, quotation, heading or row that it is. */
export const wordsOfLine = (line: string): string =>
  plainText(line)
    .replace(/^(?:\s*(?:[>|]|(?:[-*+]|#{1,6})(?=\s)))+/, "")
    .replace(/\n[ \t>]{1,200}| \|(?=\n|$)/g, "\n");
