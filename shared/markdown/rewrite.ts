import { type Block, blocksOf } from "./blocks.ts";
import { heading } from "./write.ts";

const FENCE = /^\s*(?:```|~~~)/;
const UNDERLINE = /^([=\-~^*#+"])\1{2,}\s*$/;

/** Changes each stretch of Markdown between its blocks of code. */
export function outsideCode(markdown: string, change: (prose: string) => string): string {
  const parts: string[] = [];
  let at = 0;
  for (const { kind, start, end } of blocksOf(markdown)) {
    if (kind !== "code") continue;
    if (start > at) parts.push(change(markdown.slice(at, start - 1)));
    const lineBreak = markdown.indexOf("\n", end);
    at = (lineBreak < 0 ? markdown.length : lineBreak) + 1;
    parts.push(markdown.slice(start, at - 1));
  }
  if (at <= markdown.length) parts.push(change(markdown.slice(at)));
  return parts.join("\n");
}

const headingsIn = (markdown: string): (Block & { kind: "heading" })[] =>
  blocksOf(markdown).filter((block) => block.kind === "heading");

/** Moves all headings down together, as far as it takes for the highest to stand below this level. */
export function withHeadingsBelow(markdown: string, level: number): string {
  const headings = headingsIn(markdown);
  return withHeadingsMoved(
    markdown,
    headings.reduce((most, one) => Math.max(most, level + 1 - one.level), 0),
    headings,
  );
}

/** Moves every heading down by some levels. */
export function withHeadingsMoved(markdown: string, shift: number, headings = headingsIn(markdown)): string {
  if (shift === 0) return markdown;
  let [written, at] = ["", 0];
  for (const { start, end, text, level: own } of headings) {
    const marks = markdown.slice(start, text.start).indexOf("#");
    written +=
      markdown.slice(at, start + Math.max(0, marks)) + heading(own + shift, markdown.slice(text.start, text.end));
    at = end;
  }
  return written + markdown.slice(at);
}

/** Rewrites underlined headings, as older Markdown and reStructuredText have them, with `#`. */
export function withHashHeadings(text: string): string {
  const marks = ["=", "-"];
  const lines = text.split("\n");
  let inCode = false;
  for (const [index, line] of lines.entries()) {
    const [title = "", above = ""] = [lines[index - 1], lines[index - 2]];
    const mark = UNDERLINE.exec(line)?.[1];
    const standsAlone = above.trim() === "" || above === line || above.startsWith("#");
    const isTitle = /^ ?[^\s#|>]/.test(title) && !/^[-*+] /.test(title) && !FENCE.test(title) && !UNDERLINE.test(title);
    // A short row of tildes opens code, and of stars is a rule.
    if (!inCode && mark && isTitle && standsAlone && ("=-".includes(mark) || line.length >= title.trim().length)) {
      if (!marks.includes(mark)) marks.push(mark);
      lines[index - 1] = `${"#".repeat(Math.min(6, marks.indexOf(mark) + 1))} ${title.trim()}`;
      lines[index] = "";
      if (above === line) lines[index - 2] = "";
    } else if (FENCE.test(line)) inCode = !inCode;
  }
  return lines.join("\n");
}

/** Without what GitHub does not show. Within a line, a comment that its paragraph does not close is text. */
export function withoutComments(prose: string): string {
  return prose.replace(/(`[^`\n]*`)|(?<=^|\n) {0,3}<!--[\s\S]*?(?:-->|$)|<!--(?:(?!\n\n|<!--)[\s\S])*?-->/g, "$1");
}

/** Inline code, which is left alone, or what leads up to a link's target in Markdown, HTML or reStructuredText. */
const TARGET =
  /(`[^`\n<]{1,500}`(?!_))|(\]\(<?|^ {0,3}\[[^\]^\n]{1,200}\]: {0,9}<?|\b(?:href|src)=["']|^\.\. (?:_[^:\n]{1,200}:|(?:image|figure)::) +| <(?=[^<>\s]{1,500}>`_))([^\s<>"')]{1,2000})/gm;

/** Changes every address in a README's prose: of links, of definitions for references, and in the markup mixed with it. */
export function replaceTargets(prose: string, change: (target: string) => string): string {
  return prose.replace(TARGET, (whole, code, lead: string, target: string) => (code ? whole : lead + change(target)));
}
