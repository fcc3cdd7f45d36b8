import { mean } from "../corpus.ts";
import { visibleText } from "./visible-text.ts";

// Each set is scored as its authors score it, except that every CJK character is a token.

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
const TOKEN = new RegExp(String.raw`[${CJK}]|(?:(?![${CJK}])[\p{L}\p{N}_])+`, "gu");
const SHINGLE = 4;

export function tokenize(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

interface Overlap {
  shared: number;
  wanted: number;
  given: number;
}

function overlap(wanted: readonly string[], given: readonly string[]): Overlap {
  const left = new Map<string, number>();
  for (const item of given) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of wanted) {
    const count = left.get(item) ?? 0;
    if (count > 0) shared++;
    left.set(item, count - 1);
  }
  return { shared, wanted: wanted.length, given: given.length };
}

function shinglesOf(text: string): string[] {
  const tokens = tokenize(text);
  const length = tokens.length && Math.max(1, tokens.length - SHINGLE + 1);
  return Array.from({ length }, (_, at) => tokens.slice(at, at + SHINGLE).join(" "));
}

/** Marks each place of `a` that lies on one longest common subsequence with `b`. */
function markCommon(a: string[], b: string[], marked: Uint8Array): void {
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const at = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j < width; j++) {
      lengths[i * width + j] = a[i - 1] === b[j - 1] ? at(i - 1, j - 1) + 1 : Math.max(at(i - 1, j), at(i, j - 1));
    }
  }
  for (let [i, j] = [a.length, b.length]; i > 0 && j > 0; ) {
    if (a[i - 1] === b[j - 1]) {
      marked[--i] = 1;
      j--;
    } else if (at(i, j - 1) > at(i - 1, j)) j--;
    else i--;
  }
}

/** Summary-level ROUGE-L: for each true sentence, the union of what it has in common with every given one. */
function compareSentences(truth: string, output: string): Overlap {
  const sentencesOf = (text: string): string[][] => text.split(/[\n。！？]|[.!?](?=\s)/).map(tokenize);
  const [wanted, given] = [sentencesOf(truth), sentencesOf(output)];
  const matched = wanted.flatMap((sentence) => {
    const [marked, words] = [new Uint8Array(sentence.length), new Set(sentence)];
    for (const other of given) {
      if (!marked.includes(0)) break;
      if (other.some((token) => words.has(token))) markCommon(sentence, other, marked);
    }
    return sentence.filter((_, at) => marked[at]);
  });
  // A given token earns credit once.
  return { ...overlap(matched, given.flat()), wanted: wanted.flat().length };
}

const harmonic = (a: number, b: number): number => (a + b > 0 ? (2 * a * b) / (a + b) : 0);
const shareOf = (page: Overlap, total: number): number =>
  total ? page.shared / total : Number(!page.wanted && !page.given);
const precision = (page: Overlap): number => shareOf(page, page.given);
const recall = (page: Overlap): number => shareOf(page, page.wanted);

export const METRIC_NAMES = ["shingles", "words", "lcs"] as const;
export type MetricName = (typeof METRIC_NAMES)[number];

const METRICS: Record<
  MetricName,
  { compare(truth: string, output: string): Overlap; average(pages: Overlap[]): number }
> = {
  shingles: {
    compare: (truth, output) => overlap(shinglesOf(truth), shinglesOf(output)),
    average: (pages) =>
      harmonic(
        mean(pages.filter(({ given }) => given).map(precision)),
        mean(pages.filter(({ wanted }) => wanted).map(recall)),
      ),
  },
  words: {
    compare: (truth, output) => overlap(tokenize(truth.toLowerCase()), tokenize(output.toLowerCase())),
    average: (pages) => mean(pages.map((page) => harmonic(precision(page), recall(page)))),
  },
  lcs: {
    compare: compareSentences,
    average: (pages) => harmonic(mean(pages.map(precision)), mean(pages.map(recall))),
  },
};

/** The F1 score of some Markdown against each page's labelled text. */
export function scorePages(metric: MetricName, pages: { truth: string; markdown: string }[]): number {
  const { compare, average } = METRICS[metric];
  return average(pages.map(({ truth, markdown }) => compare(truth, visibleText(markdown))));
}
