import { linksIn } from "../../../../shared/text/links.ts";

/** A draft without its list of sources, and what each label there stands for. */
export interface SourceList {
  /** The entries are blanked, so that line numbers hold. */
  body: string;
  /** By `labelOf`. An entry that names no address has none. */
  targets: Map<string, string[]>;
}

const HEADING =
  /^(?:#+\s*)?[*_\s]*(?:\d+\.\s*|[一二三四五六七八九十]、)?(?:(?:sources?|references?)(?: cited| consulted| used| (?:and|&) [a-z ]{1,20})?|citations?|footnotes?|bibliography|works cited|links|further reading|(?:参考|引用)(?:资料|文献|来源|链接)?|(?:资料|信息|数据)?来源|出处)[*_\s]*[:：]?[*_\s]*$/i;
/** `[1] …`, `- [1] …`, `[^a]: …`, `[label]: …` and `【1】…`, but not a link that opens a line. */
const LABELLED =
  /^(?:[-*+]\s+)?\**(?:\\?[[［【](?:source |来源 ?)?(\^?[a-z]?\d{1,4}|[a-z])\\?[\]］】](?!\()|([⁰¹²³⁴-⁹]{1,3}|[①-⑳])|source (\d{1,4})(?=:)|\[([^\]]{1,200})\](?=:))\**[:：.]?\s*/i;
const NUMBERED = /^(?:[-*+]\s+)?\**(?:(\d{1,4})[.)、]|[(（](\d{1,4})[)）]|\|\s*\[?(\d{1,4})\]?\s*\|)\**\s*/;
/** `Sources: [1] … [2] …` */
const ON_ONE_LINE =
  /^\W*(?:sources?|references?|(?:资料|数据)?来源|参考\S{0,2})[*_]*[:：][*_\s]*[[【]\d+[\]】](?!\().*:\/\//i;
const INLINE_ENTRY = /[[【](\d+)[\]】](.*?)(?=[[【]\d+[\]】]|$)/g;
const PATH = /^<?(file:\/\/\S+?|[^\s<>]+\.[a-z]\w{1,4}(?:[/#]\S*?)?)>?(?:\s|$)|\]\(<?([^\s()<>]+)/i;

export function labelOf(typed: string): string {
  return typed.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
}

function targetsIn(entry: string): string[] {
  const urls = linksIn(entry).map(({ url }) => url);
  const [, bare, linked] = PATH.exec(entry) ?? [];
  return urls.length > 0 ? [...new Set(urls)] : [bare ?? linked].filter((path) => path !== undefined);
}

/** A numbered list with no heading is a list of sources if it ends the draft, and the text cites by number. */
function startOfClosingList(lines: readonly string[]): number {
  const isEntry = (line: string): boolean => line.trim() === "" || (NUMBERED.test(line) && line.includes("://"));
  const start = lines.findLastIndex((line) => !isEntry(line)) + 1;
  return lines.slice(0, start).some((line) => /[[［【]\d[^\]］】]*[\]］】](?!\()/.test(line)) ? start : lines.length;
}

export function splitSourceList(draft: string): SourceList {
  const lines = draft.split("\n");
  const closingList = startOfClosingList(lines);
  const entries = new Map<string, string>();
  let [inList, inFence] = [false, false];
  let open: string | undefined;
  const body = lines.map((raw, index) => {
    const line = raw.trim();
    if (/^(?:```|~~~)/.test(line)) inFence = !inFence;
    if (inFence || line === "") return raw;
    if (HEADING.test(line) || line.startsWith("#")) {
      [inList, open] = [HEADING.test(line), undefined];
      return inList ? "" : raw;
    }
    if (ON_ONE_LINE.test(line)) {
      for (const [, label = "", entry = ""] of line.matchAll(INLINE_ENTRY)) entries.set(label, entry);
      return "";
    }
    const listed = inList || index >= closingList;
    const [marker, ...labels] = LABELLED.exec(line) ?? (listed ? NUMBERED.exec(line) : undefined) ?? [];
    const follows = lines[index + 1] ?? "";
    const isEntry = marker && (listed || marker.includes(":") || line.includes("://") || /^\s*<?http/.test(follows));
    if (isEntry) {
      open = labelOf(labels.find(Boolean) ?? "");
      entries.set(open, line.slice(marker.length));
      return "";
    }
    // An entry's address is often on a line of its own.
    if (open !== undefined && /^(?:\s{2}|\t|<?https?:|URL:)/i.test(raw)) {
      entries.set(open, `${entries.get(open)} ${line}`);
      return "";
    }
    open = undefined;
    inList &&= /^[-*+|]|:\/\//.test(line);
    return inList ? "" : raw;
  });
  return { body: body.join("\n"), targets: new Map([...entries].map(([label, entry]) => [label, targetsIn(entry)])) };
}
