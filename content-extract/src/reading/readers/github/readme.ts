import { blocksOf } from "../../../../../shared/markdown/blocks.ts";
import { replaceLinks, type WrittenLink } from "../../../../../shared/markdown/inline.ts";
import { linksOf } from "../../../../../shared/markdown/links.ts";
import {
  outsideCode,
  replaceTargets,
  withHashHeadings,
  withHeadingsMoved,
  withoutComments,
} from "../../../../../shared/markdown/rewrite.ts";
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
/** Stands where a badge was, so that the link around it and the space after it go too. */
const GONE = "\ufdd2";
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

const isOnlyHtml = (block: string): boolean =>
  linksOf(block).length === 0 && blocksOf(block).every(({ kind }) => kind !== "heading");

/** A README or a release's notes as Markdown whose links work from anywhere, with its headings below `level`. */
export function proseOf(text: string, file: FileAt, level: number, options: ConvertOptions): string {
  const url = repoUrl(file);
  const asMarkdown = (block: string): string =>
    HTML_BLOCK.test(block) || (HTML_INLINE.test(block) && isOnlyHtml(block))
      ? htmlToMarkdown(block, { url }).trim()
      : block;
  const withoutBadge = ({ label, target, isImage, rewritten }: WrittenLink): string =>
    (isImage ? BADGE.test(target) : label === GONE) ? GONE : rewritten();
  const markdown = outsideCode(withHashHeadings(text.replace(/\r\n?/g, "\n")), (prose) => {
    const blocks = replaceTargets(withoutComments(prose), (target) => absolute(target, file)).split(/\n{2,}/);
    return replaceLinks(blocks.map(asMarkdown).join("\n\n"), withoutBadge)
      .replace(new RegExp(`${GONE} ?`, "g"), "")
      .replace(/\n{3,}/g, "\n\n");
  });
  return restyleLinks(withHeadingsMoved(markdown, level), url, options).trim();
}

/** Prose as prose, and any other file as code. */
export function fileText(text: string, file: FileAt, level: number, options: ConvertOptions): string {
  return PROSE_FILE.test(file.path) ? proseOf(text, file, level, options) : fenced(text, languageOf(file.path));
}

export const languageOf = (path: string): string => /\.(\w{1,10})$/.exec(path)?.[1] ?? "";
