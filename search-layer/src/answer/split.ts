import { blanked, codeOf } from "../../../shared/markdown/code.ts";
import { replaceLinks, type WrittenLink, writtenLinksOf } from "../../../shared/markdown/inline.ts";
import { linksOf } from "../../../shared/markdown/links.ts";
import { canonicalUrl } from "../../../shared/text/canonical-url.ts";
import { linksIn } from "../../../shared/text/links.ts";

export interface NamedLink {
  url: string;
  title?: string;
}

const SOURCES_HEADING =
  /^(?:<details>)?(?:<summary>)?[#*_ ]{0,10}(?:sources?|references?|citations?|(?:信息|资料)?来源|信源|参考(?:资料|来源|文献|链接)?|引用(?:来源)?)(?: ?[(（][^)）]{0,30}[)）])?[*_ :：]{0,8}(?:<\/summary>)?(?:$|(?<=[:：*] ?)(?=\[|https?:))/i;
const LIST_MARK = /^\s{0,8}(?:[-*•] ?)?(?:\[\d{1,3}\]:?|\d{1,3}[.)、])?/;

const isCited = ({ isImage, target }: Pick<WrittenLink, "isImage" | "target">): boolean =>
  !isImage && /^https?:\/\//.test(target);

/** The text, and apart from it the list of sources that it ends with, under a heading or as lines of bare links. */
function cutList(text: string): { body: string; list: string[] } {
  const lines = text.split("\n");
  const isFiller = (line: string): boolean => /^\s*(?:-{3,}|<\/?details>)?$/.test(line.trim());
  const isBareLink = (line: string): boolean =>
    /^(?:https?:\S+)?$/.test(
      replaceLinks(line, (link) => (isCited(link) ? "" : link.rewritten()))
        .replace(LIST_MARK, "")
        .trim(),
    );
  const hasLink = (line: string): boolean => linksIn(line).length > 0;

  const heading = lines.findLastIndex((line) => SOURCES_HEADING.test(line.trim()));
  // Prose after the list is part of the answer.
  const prose = lines.findIndex(
    (line, index) => index > heading && !isFiller(line) && !hasLink(line) && !/^\s/.test(line),
  );
  let [start, end] = [heading, prose < 0 ? lines.length : prose];
  if (heading < 0 || !lines.slice(start, end).some(hasLink)) {
    [start, end] = [lines.findLastIndex((line) => !isFiller(line) && !isBareLink(line)) + 1, lines.length];
    // Links after "See:" are the answer itself.
    if (start === 0 || /[:：]\W{0,4}$/.test(lines[start - 1] ?? "")) return { body: text, list: [] };
  }
  const before = lines.slice(0, lines.slice(0, start).findLastIndex((line) => !isFiller(line)) + 1);
  return { body: [...before, "", ...lines.slice(end)].join("\n").trim(), list: lines.slice(start, end) };
}

function titleOf(label: string): string | undefined {
  const title = label.slice(0, 300).replace(/^[\s*]+|[\s*:：(（<–—-]+$/g, "");
  return /^\[?\d*\]?$|^https?:/.test(title) ? undefined : title;
}

function listedIn(line: string): NamedLink[] {
  const linked = writtenLinksOf(line)
    .filter(isCited)
    .map(({ label, target }) => ({ url: target, title: titleOf(label) }));
  if (linked.length > 0) return linked;
  return linksIn(line).map(({ url, index }, place) => ({
    url,
    title: place === 0 ? titleOf(line.slice(0, index).replace(SOURCES_HEADING, "").replace(LIST_MARK, "")) : undefined,
  }));
}

/**
 * Takes the sources out of a model's answer. In the content a link becomes `[n]`, its place in `links` from 1.
 * Code is left alone, and so is a bare URL in a sentence, which may be what was asked for.
 */
export function splitSources(text: string): { content: string; links: NamedLink[] } {
  const links = new Map<string, NamedLink & { number: number }>();
  const numberOf = ({ url, title }: NamedLink): number => {
    const key = canonicalUrl(url);
    const known = links.get(key) ?? { url, title, number: links.size + 1 };
    links.set(key, { ...known, title: known.title ?? title });
    return known.number;
  };
  const { body, list } = cutList(text);
  // The list is numbered first, so that the model's own [1] and [2] keep their meaning.
  for (const link of list.flatMap(listedIn)) numberOf(link);
  const numbered = (link: WrittenLink): string => {
    if (!isCited(link)) return link.rewritten();
    const title = titleOf(link.label);
    return `${title ? `${link.label} ` : ""}[${numberOf({ url: link.target, title })}]`;
  };
  const content = replaceLinks(body, numbered, linksOf(body));
  for (const { url } of linksIn(blanked(content, codeOf(content)))) numberOf({ url });
  return { content, links: [...links.values()].map(({ url, title }) => ({ url, title })) };
}
