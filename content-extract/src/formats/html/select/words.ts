/** Log-odds that each term adds to a text's being main content. Unlisted terms add nothing. */
export type WordWeights = ReadonlyMap<string, number>;

const OPENING_CHARS = 160;
const TERM = /[\u3040-\u9FFF]+|[a-z\u00C0-\u1FFF\uAC00-\uD7AF]+|\d+|[©$€£¥%@|»→?:：…]/g;

/** The distinct words that a text opens with: pairs of characters in Chinese and Japanese, and numbers by length. */
export function textTerms(text: string): string[] {
  const terms = new Set<string>();
  for (const run of text.slice(0, OPENING_CHARS).toLowerCase().match(TERM) ?? []) {
    const code = run.charCodeAt(0);
    if (code >= 0x30 && code <= 0x39) terms.add("0".repeat(Math.min(run.length, 5)));
    else if (code < 0x3040 || code > 0x9fff || run.length === 1) terms.add(run);
    else for (let at = 1; at < run.length; at++) terms.add(run.slice(at - 1, at + 1));
  }
  return [...terms];
}

export function scoreTerms(terms: string[], weights: WordWeights): number {
  let sum = 0;
  for (const term of terms) sum += weights.get(term) ?? 0;
  return sum / Math.sqrt(terms.length || 1);
}
