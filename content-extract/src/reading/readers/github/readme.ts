import { outsideCode, withHashHeadings, withoutComments } from "../../../../../shared/markdown/rewrite.ts";
import { fenced } from "../../../../../shared/markdown/write.ts";
import type { ConvertOptions } from "../../../formats/content.ts";
import { htmlToMarkdown } from "../../../formats/html/fragment.ts";
import { restyleLinks } from "../../../formats/markdown.ts";
import { type Repo, repoUrl } from "../repo-address.ts";
import { encodePath } from "./client.ts";

const PROSE_FILE = /(?:^|\/)readme$|\.(?:md|markdown|mdx|rst|txt|adoc)$/i;
const HTML_BLOCK = /^\n? {0,3}<\/?(?:center|details|div|h[1-6]|p|picture|summary|table|t[dr])\b/i;
/** After these, Markdown may go on in the same paragraph. */
const HTML_INLINE = /^\n? {0,3}<(?:a|br|img)\b/i;
/** Inline code, which is left alone, or what leads up to a link's target in Markdown, HTML or reStructuredText. */
const TARGET =
  /(`[^`\n<]{1,500}`(?!_))|(\]\(<?|^ {0,3}\[[^\]^\n]{1,200}\]: {0,9}<?|\b(?:href|src)=["']|^\.\. (?:_[^:\n]{1,200}:|(?:image|figure)::) +| <(?=[^<>\s]{1,500}>`_))([^\s<>"')]{1,2000})/gm;
const PICTURE =
  /\[!\[[^\]\n]{0,200}\]\(([^)\n]{1,500})\)\]\([^)\n]{0,500}\) ?|!\[[^\]\n]{0,200}\]\(([^)\n]{1,500})\) ?/g;
const BADGE = /shields\.io|badge|\.svg\?(?:branch|style)=/;

export interface FileAt extends Repo {
  ref: string;
  path: string;
}

/** GitHub reads a link against the file's folder, and one that starts with a slash against the repository. */
function absolute(target: string, file: FileAt): string {
  if (/^(?:[a-z][\w+.-]*:|#|\/\/)/i.test(target)) return target;
  const isPicture = /\.(?:png|jpe?g|gif|svg|webp|avif)(?:[?#]|$)/i.test(target);
  const view = isPicture ? "raw" : /[^/.]\.\w+(?:[?#]|$)/.test(target) ? "blob" : "tree";
  const root = `${repoUrl(file)}/${view}/${encodePath(file.ref)}/`;
  const [relative, base] = target.startsWith("/") ? [`.${target}`, root] : [target, root + encodePath(file.path)];
  return URL.canParse(relative, base) ? new URL(relative, base).href : target;
}

/** A README or a release's notes as Markdown whose links work from anywhere, with its headings below `level`. */
export function proseOf(text: string, file: FileAt, level: number, options: ConvertOptions): string {
  const url = repoUrl(file);
  return outsideCode(withHashHeadings(text.replace(/\r\n?/g, "\n")), (prose) =>
    withoutComments(prose)
      .replace(TARGET, (whole, code, lead: string, target: string) => (code ? whole : lead + absolute(target, file)))
      .split(/\n{2,}/)
      .map((block) =>
        HTML_BLOCK.test(block) || (HTML_INLINE.test(block) && !/\]\(|^#/m.test(block))
          ? htmlToMarkdown(block, { url }).trim()
          : block,
      )
      .join("\n\n")
      .replace(PICTURE, (whole, linked, bare) => (BADGE.test(linked ?? bare) ? "" : whole))
      .replace(/^#{1,6}(?= )/gm, (marks) => "#".repeat(Math.min(6, marks.length + level)))
      .replace(/^.*\]\(.*$/gm, (line) => restyleLinks(line, url, options))
      .replace(/\n{3,}/g, "\n\n"),
  ).trim();
}

/** Prose as prose, and any other file as code. */
export function fileText(text: string, file: FileAt, level: number, options: ConvertOptions): string {
  return PROSE_FILE.test(file.path) ? proseOf(text, file, level, options) : fenced(text, languageOf(file.path));
}

export const languageOf = (path: string): string => /\.(\w{1,10})$/.exec(path)?.[1] ?? "";
