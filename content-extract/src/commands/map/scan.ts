import { Parser } from "htmlparser2";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { plainText, replaceLinks } from "../../../../shared/markdown/inline.ts";
import { linksOf } from "../../../../shared/markdown/links.ts";

const UNSEEN = new Set(["script", "style", "noscript", "template", "svg"]);
const FURNITURE = new Set(["nav", "footer", "aside"]);
const BLOCKS = /^(?:p|div|li|td|th|dt|dd|br|pre|h[1-6]|section|article)$/;
/** A link that opens one of these is described by the rest, as in an index of modules. */
const ENTRY = { opens: /^(?:li|dt|tr)$/, closes: /^(?:li|dd|dl|tr)$/ };
const NAMED_INDEX = /searchindex_js = "([^"]{1,300})"/;
const LONGEST_LABEL = 300;
export const MAX_LINKS = 50_000;

export interface ScannedLink {
  href: string;
  text: string;
  /** What an index says about it. */
  notes?: string;
}

/** What a crawl needs of a page. It is far cheaper than extracting the article. */
export interface PageSketch {
  title: string;
  headings: string[];
  /** The page's own words: no link texts, menus or footers. */
  prose: string;
  links: ScannedLink[];
  base?: string | undefined;
  /** The addresses of its scripts, and of a search index that one names. */
  scripts: string[];
  /** It asks search engines to leave it out. */
  isUnlisted?: boolean;
}

export function scanHtml(html: string): PageSketch {
  const scan: PageSketch = { title: "", headings: [], prose: "", links: [], scripts: [] };
  let [unseen, furniture, follows] = [0, 0, true];
  let link: ScannedLink | undefined;
  let label: string | undefined;
  let entry: { link?: ScannedLink } | undefined;
  const parser = new Parser({
    onopentag(name, { href, rel = "", title = "", src, ...attributes }) {
      if (name === "script" && src) scan.scripts.push(src.slice(0, LONGEST_LABEL));
      if (UNSEEN.has(name)) unseen++;
      else if (FURNITURE.has(name)) furniture++;
      else if (unseen === 0 && /^(?:title|h[1-4])$/.test(name)) label = "";
      else if (name === "base") scan.base ??= href;
      else if (name === "meta" && attributes.name?.toLowerCase() === "robots") {
        follows &&= !/nofollow|\bnone\b/i.test(attributes.content ?? "");
        scan.isUnlisted ||= /noindex|\bnone\b/i.test(attributes.content ?? "");
      }
      const target = name === "a" || name === "area" ? href : name === "frame" ? src : undefined;
      if (target && !/nofollow/i.test(rel) && scan.links.length < MAX_LINKS) {
        link = { href: target.trim(), text: "", notes: title.slice(0, LONGEST_LABEL) };
        scan.links.push(link);
        if (entry) entry.link ??= link;
      }
      if (ENTRY.opens.test(name)) entry = {};
      if (BLOCKS.test(name)) scan.prose += "\n";
    },
    ontext(text) {
      if (unseen > 0) {
        scan.scripts.push(...(NAMED_INDEX.exec(text)?.slice(1) ?? []));
        return;
      }
      if (label !== undefined && label.length < LONGEST_LABEL) label += text;
      if (link) link.text += link.text.length < LONGEST_LABEL ? text : "";
      else if (furniture === 0) scan.prose += text;
      const described = link ? undefined : entry?.link;
      if (described) described.notes = `${described.notes}${text}`.slice(0, LONGEST_LABEL);
      else if (!link && text.trim()) entry = undefined;
    },
    onclosetag(name) {
      if (ENTRY.closes.test(name)) entry = undefined;
      if (UNSEEN.has(name)) unseen--;
      else if (FURNITURE.has(name)) furniture--;
      else if (name === "a" || name === "area" || name === "frame") link = undefined;
      else if (label !== undefined && /^(?:title|h[1-4])$/.test(name)) {
        if (name === "title") scan.title ||= label;
        else if (furniture === 0) scan.headings.push(label);
        label = undefined;
      }
    },
  });
  parser.end(html);
  return follows ? scan : { ...scan, links: [] };
}

/** The links of Markdown such as llms.txt, where a list item reads `- [name](url): notes`. */
export function scanMarkdown(markdown: string): PageSketch {
  const blocks = blocksOf(markdown);
  const headings = blocks.flatMap((block) =>
    block.kind === "heading" && block.level <= 4 ? block.title.slice(0, LONGEST_LABEL) : [],
  );
  const found = linksOf(markdown, blocks);
  const links = found
    .filter(({ isImage, target }) => !isImage && target.end > target.start)
    .slice(0, MAX_LINKS)
    .map(({ label, target, end }) => ({
      href: markdown.slice(target.start, target.end),
      text: plainText(markdown.slice(label.start, label.end)).slice(0, LONGEST_LABEL),
      notes: /^:([^\n[]+)/.exec(markdown.slice(end, end + LONGEST_LABEL + 1))?.[1],
    }));
  return { title: headings[0] ?? "", headings, prose: replaceLinks(markdown, () => "", found), links, scripts: [] };
}
