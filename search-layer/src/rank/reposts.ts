import { termsOf } from "../../../shared/text/terms.ts";
import type { MergedPage } from "./pages.ts";

interface Fingerprint {
  site: string;
  headline: Set<string>;
  numbers: string;
  /** Runs of three terms of the snippet, as hashes: there are hundreds a page, and numbers are far cheaper to index. */
  phrases: Set<number>;
}

const LEAST_HEADLINE = 5;
const LEAST_PHRASES = 8;
/** With this much text in common, a page is a copy whatever it was retitled. */
const AMPLE_PHRASES = 30;
/** A phrase that more stories than this share is boilerplate. The bound keeps the time linear. */
const MOST_RIVALS = 8;

/** The title without the site's name, which reposts put after a separator, or a 【tag】 before it. */
function headlineOf(title: string): string {
  const [first = "", ...rest] = title.replace(/^[【[][^】\]]{1,8}[】\]]/, "").split(/ [-–—|] |[_｜|]|(?<![ -~])-/);
  return first.length >= rest.join("").length ? first : title;
}

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

function phrasesOf(terms: readonly string[]): Set<number> {
  const hashes = terms.map(hashOf);
  const mixed = (hash: number, index: number): number =>
    (Math.imul(hashes[index] ?? 0, 961) + Math.imul(hashes[index + 1] ?? 0, 31) + hash) >> 1;
  return new Set(hashes.slice(2).map(mixed));
}

function fingerprintOf({ key, title, snippetTerms: terms }: MergedPage): Fingerprint {
  const headline = new Set(termsOf(headlineOf(title)));
  return {
    site: key.split("/")[2] ?? "",
    headline,
    numbers: [...headline]
      .filter((term) => /\d/.test(term))
      .sort()
      .join(" "),
    phrases: phrasesOf(terms),
  };
}

function countShared<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  let count = 0;
  for (const item of a) if (b.has(item)) count++;
  return count;
}

function isSameStory(a: Fingerprint, b: Fingerprint): boolean {
  // Pages of one site share its boilerplate, and notices of two versions differ in little but the number.
  if (a.site === b.site || (a.numbers && b.numbers && a.numbers !== b.numbers)) return false;
  const headlineSize = Math.max(a.headline.size, b.headline.size);
  const sameHeadline = countShared(a.headline, b.headline) / (headlineSize || 1);
  const fewest = Math.min(a.phrases.size, b.phrases.size);
  if (sameHeadline < 0.5 && fewest < AMPLE_PHRASES) return false;
  // Snippets are cut at different lengths, so the shorter one is the measure.
  const sameText = countShared(a.phrases, b.phrases) / (fewest || 1);
  if (sameHeadline === 1 && headlineSize >= LEAST_HEADLINE) {
    return sameText >= 0.4 || (fewest === 0 && headlineSize >= 2 * LEAST_HEADLINE);
  }
  return fewest >= LEAST_PHRASES && sameText >= 0.8;
}

/** Groups the items that tell one story on different sites. The first of each group is its first in `items`. */
export function groupReposts<T extends { page: MergedPage }>(items: readonly T[]): [T, ...T[]][] {
  type Group = { print: Fingerprint; members: [T, ...T[]] };
  const groups: Group[] = [];
  // Copies share a phrase or the whole headline, so a page is compared only with the groups found by most of those.
  const byClue = new Map<string | number, Group[]>();
  for (const item of items) {
    const print = fingerprintOf(item.page);
    const clues = [[...print.headline].sort().join("|"), ...print.phrases];
    const votes = new Map<Group, number>();
    for (const [index, clue] of clues.entries()) {
      for (const group of byClue.get(clue) ?? [])
        votes.set(group, (votes.get(group) ?? 0) + (index ? 1 : clues.length));
    }
    const known = [...votes]
      .filter(([group]) => group.print.site !== print.site)
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_RIVALS)
      .find(([group]) => isSameStory(group.print, print))?.[0];
    if (known) {
      known.members.push(item);
      continue;
    }
    const group: Group = { print, members: [item] };
    groups.push(group);
    for (const clue of clues) {
      const holders = byClue.get(clue);
      if (!holders) byClue.set(clue, [group]);
      else if (holders.length < MOST_RIVALS) holders.push(group);
    }
  }
  return groups.map(({ members }) => members);
}
