import { inlinesOf, plainText } from "../../../../shared/markdown/inline.ts";
import type { TextLine } from "../../../../shared/markdown/lines.ts";
import { linksIn } from "../../../../shared/text/links.ts";

/** What the marks in a draft's text stand for. An entry that names no address has no targets. */
export interface SourceList {
  /** By `labelOf`. */
  targets: Map<string, string[]>;
  /** By the year of each. */
  works: Map<string, { author: string; targets: string[] }[]>;
}

const HEADING =
  /^(?:\d+\.\s*|[一二三四五六七八九十]、)?(?:(?:sources?|references?)(?: cited| consulted| used| (?:and|&) [a-z ]{1,20})?|citations?|footnotes?|bibliography|works cited|links|further reading|(?:参考|引用)(?:资料|文献|来源|链接)?|(?:资料|信息|数据)?来源|出处)\s*[:：]?$/i;
/** `[1] …`, `[^a]: …`, `[label]: …` and `【1】…`. */
const LABELLED =
  /^(?:[[［【](?:source |来源 ?)?(\^?[a-z]?\d{1,4}|[a-z])[\]］】]|([⁰¹²³⁴-⁹]{1,3}|[①-⑳])|source (\d{1,4})(?=:)|\[([^\]]{1,200})\](?=:))[:：.]?\s*/i;
const NUMBERED = /^[\s(（[]*(\d{1,4})(?:[.)、）]|\]?$)/;
/** `Sources: [1] … [2] …` */
const ON_ONE_LINE = /^(?:sources?|references?|(?:资料|数据)?来源|参考\S{0,2})[:：]\s*[[【]\d+[\]】]/i;
const INLINE_ENTRY = /[[【](\d+)[\]】](.*?)(?=[[【]\d+[\]】]|$)/g;
const PATH = /^<?(file:\/\/\S+?|[^\s<>]+\.[a-z]\w{1,4}(?:[/#]\S*?)?)>?(?:\s|$)/i;
const WORK = /^(?:\p{Lu}\. ?)*(\p{sc=Han}{2,12}|\p{Lu}[\p{L}'’-]+).{0,300}?\b((?:19|20)\d\d[a-z]?)\b/u;

export function labelOf(typed: string): string {
  return typed.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
}

function targetsIn(entry: string, words: string): string[] {
  const urls = linksIn(entry.replace(/\bdoi: ?(?=10\.)/i, "https://doi.org/")).map(({ url }) => url);
  const linked = inlinesOf(entry).links.map(({ target }) => entry.slice(target.start, target.end));
  return urls.length > 0 ? [...new Set(urls)] : linked.concat(PATH.exec(words)?.[1] ?? []).slice(0, 1);
}

const numberOf = ({ marks, text, cells }: TextLine): string | undefined =>
  NUMBERED.exec(cells?.[0] ?? marks + text)?.[1];

/** A numbered list with no heading is a list of sources if it ends the draft, and the text cites by number. */
function startOfClosingList(lines: readonly TextLine[]): number {
  const start = lines.findLastIndex((line) => !numberOf(line) || !line.text.includes("://")) + 1;
  const isCitedByNumber = lines.slice(0, start).some(({ text }) => /[[［【]\d[^\]］】]{0,50}[\]］】](?!\()/.test(text));
  return isCitedByNumber ? start : lines.length;
}

/** Parts the lines of a draft into its list of sources and the rest. */
export function splitSourceList(lines: readonly TextLine[]): SourceList & { body: TextLine[] } {
  const closingList = startOfClosingList(lines);
  const entries: { label?: string; text: string; words: string }[] = [];
  let [inList, isOpen] = [false, false];
  const body = lines.filter((line, index) => {
    const { kind, text, marks } = line;
    const words = plainText(text);
    if (HEADING.test(words) || kind === "heading") {
      [inList, isOpen] = [HEADING.test(words), false];
      return !inList;
    }
    if (ON_ONE_LINE.test(words) && words.includes("://")) {
      for (const [, label, entry = ""] of words.matchAll(INLINE_ENTRY))
        entries.push({ label, text: entry, words: entry });
      return false;
    }
    const isListed = inList || index >= closingList;
    const [marker = "", ...labels] = LABELLED.exec(words) ?? [];
    const isAddressed = marker.includes(":") || words.includes("://") || /^<?http/.test(lines[index + 1]?.text ?? "");
    const label = marker && (isListed || isAddressed) ? labels.find(Boolean) : isListed ? numberOf(line) : undefined;
    const last = entries.at(-1);
    // An entry's address is often on a line of its own.
    if (!label && last && isOpen && (/^\s{2}|\t/.test(marks) || /^<?https?:|^URL:/i.test(text))) {
      last.text += ` ${text}`;
      return false;
    }
    inList &&= !!label || kind !== "prose" || text.includes("://") || WORK.test(words);
    isOpen = inList || !!label;
    if (isOpen) entries.push({ label, text, words: words.slice(marker.length) });
    return !isOpen;
  });
  const list: SourceList = { targets: new Map(), works: new Map() };
  for (const { label, text, words } of entries) {
    const targets = targetsIn(text, words);
    const [, author, year = ""] = WORK.exec(words) ?? [];
    if (label) list.targets.set(labelOf(label), targets);
    if (author && !list.works.get(year)?.push({ author, targets })) list.works.set(year, [{ author, targets }]);
  }
  return { ...list, body };
}
