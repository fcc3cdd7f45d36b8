import type { Slice } from "../../shared/passages/select.ts";
import { endWithin, weigh } from "../../shared/text/weight.ts";

const K1 = 1.2;
const B = 0.75;
const STOP_WORDS = new Set(
  `a an and are as at be by did do does for from how in is it of on or that the this to was were what when where which
  who why with`.split(/\s+/),
);

/** Lower-cased words, and pairs of characters for Chinese. */
function termsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{sc=Han}+|[^\P{L}\p{sc=Han}]+|\p{N}+/gu) ?? [];
  return words.flatMap((word) => {
    if (!/\p{sc=Han}{2}/u.test(word)) return STOP_WORDS.has(word) ? [] : word;
    return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
  });
}

/** The baseline: paragraphs by BM25, best first, with the last cut to fit. */
export function selectByBm25(markdown: string, query: string, budget: number): Slice[] {
  const paragraphs = Array.from(markdown.matchAll(/^(?:(?!<!-- page \d+ -->).*\S.*\n?)+/gm), (match) => ({
    text: match[0].trimEnd(),
    offset: match.index,
    terms: termsOf(match[0]),
    score: 0,
  }));
  const usualLength = paragraphs.reduce((sum, { terms }) => sum + terms.length, 0) / paragraphs.length;
  for (const term of new Set(termsOf(query))) {
    const holders = paragraphs.filter(({ terms }) => terms.includes(term));
    const rarity = Math.log(1 + (paragraphs.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const holder of holders) {
      const count = holder.terms.filter((other) => other === term).length;
      holder.score += (rarity * count) / (count + K1 * (1 - B + (B * holder.terms.length) / usualLength));
    }
  }
  const passages: Slice[] = [];
  let left = budget;
  for (const { text, offset } of paragraphs.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)) {
    const part = text.slice(0, endWithin(text, left));
    passages.push({ text: part, offset });
    left -= weigh(part);
    if (part !== text) break;
  }
  return passages;
}
