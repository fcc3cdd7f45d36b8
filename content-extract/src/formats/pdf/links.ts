import { escapedLabel, link } from "../../../../shared/markdown/write.ts";
import type { Box } from "./geometry.ts";

export interface LinkArea extends Box {
  /** Its place in the page's list of addresses. */
  link: number;
}

// Until the layout is done, a link's words stand between two marks, since its address would upset every measure of
// the text. The second mark, from the last plane of Unicode, says which address.
export const LINK_START = "\ufdd0";
const FIRST_END = 0x100000;
export const MOST_ANNOTATIONS = 60_000;
const MARKS = /[\ufdd0\u{100000}-\u{10ffff}]/gu;
const LINK = /\ufdd0([^\ufdd0\u{100000}-\u{10ffff}]*)([\u{100000}-\u{10ffff}])/gu;
const END = /[\u{100000}-\u{10ffff}]/u;

export const linkEnd = (place: number): string => String.fromCodePoint(FIRST_END + place);

export const withoutLinks = (text: string): string => text.replace(MARKS, "");

/** Two lines without the marks between them, if one link runs on from the first to the second. */
export function bridgeLink(line: string, next: string): [string, string] {
  const end = next.startsWith(LINK_START) ? END.exec(next)?.[0] : undefined;
  return end && line.endsWith(end) ? [line.slice(0, -end.length), next.slice(1)] : [line, next];
}

/** The marks as Markdown links. Words that spell out their own address are left as they are. */
export function withLinks(text: string, addresses: readonly string[]): string {
  if (addresses.length === 0) return withoutLinks(text);
  const linked = text.replace(LINK, (_, words: string, end: string) => {
    const url = addresses[(end.codePointAt(0) ?? 0) - FIRST_END] ?? "";
    const [, label = "", tail = ""] = /^(.*?)([.,;:]?)$/s.exec(words) ?? [];
    const bare = label.replace(/\s|^[(<]|[)>]$/g, "");
    if (/:\/\/|^www\./.test(bare) || (/[./@]/.test(bare) && url.includes(bare)) || !/[\p{L}\p{N}]/u.test(label))
      return words;
    const target = url.replace(/[()|]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
    return link(escapedLabel(label), target) + tail;
  });
  return withoutLinks(linked);
}
