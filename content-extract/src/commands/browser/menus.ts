const MENU = /^\s*(?:navigation|complementary|contentinfo)\b/;
const LINK = /^\s*link\b/;
export const LINKS_KEPT = 15;

const indentOf = (line: string): number => line.search(/\S|$/);

/**
 * An outline's lines by their index, with only the first links of each menu, sidebar and footer.
 * A site's menus can fill the whole budget before the page's own content begins.
 */
export function withShortMenus(outline: readonly string[]): Map<number, string> {
  const lines = new Map(outline.entries());
  for (let start = 0, end = 1; start < outline.length; start = end++) {
    const opening = outline[start] ?? "";
    if (!MENU.test(opening)) continue;
    const links: number[] = [];
    for (; indentOf(outline[end] ?? "") > indentOf(opening); end++) if (LINK.test(outline[end] ?? "")) links.push(end);
    const [first, ...others] = links.slice(LINKS_KEPT);
    if (first === undefined || others.length < LINKS_KEPT) continue;
    const indent = " ".repeat(indentOf(outline[first] ?? ""));
    lines.set(first, `${indent}… ${others.length + 1} more links: browser snapshot --offset ${first}`);
    for (const index of others) lines.delete(index);
  }
  return lines;
}
