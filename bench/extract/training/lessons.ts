import { cleanTree } from "../../../content-extract/src/formats/html/clean/clean.ts";
import { readHead } from "../../../content-extract/src/formats/html/metadata.ts";
import { parseHtml } from "../../../content-extract/src/formats/html/parse.ts";
import { layOut } from "../../../content-extract/src/formats/html/select/layout.ts";
import { measure, type Sheet } from "../../../content-extract/src/formats/html/select/score.ts";
import { surveyPage } from "../../../content-extract/src/formats/html/select/survey.ts";
import type { CorpusPage } from "../corpus.ts";
import { tokenize as tokensOf } from "../score.ts";
import { labelBlocks } from "./labels.ts";
import { seededRandom } from "./random.ts";
import { type LabelledPage, plainCopy, shortCopy } from "./variants.ts";

/** The weight of all of a page's labelled text. */
const PAGE_WEIGHT = 100;
/** The three small sets would otherwise be drowned by the large one. */
const SET_WEIGHTS: Record<string, number> = { articles: 2, zh: 2, mixed: 2 };
/** A page on which less of the labelled text than this can be found teaches nothing true. */
const MIN_FOUND = 0.5;
/** Longer pages weigh somewhat more, or their blocks would count for nothing. */
const LONG_PAGE_TOKENS = 2000;

/** Each kind of copy, the share of pages that get one, and its weight beside a real page. */
const VARIANTS = [
  { make: plainCopy, share: 1 / 3, weight: 0.4 },
  { make: shortCopy, share: 1, weight: 0.5 },
];

/** A page ready to be learned from. */
export interface Lesson {
  site: string;
  /** One of `PAGE_KINDS`. */
  kind: string;
  /** Made from a real page, whose words it would count a second time. */
  isCopy: boolean;
  sheet: Sheet;
  /** By block index. */
  labels: number[];
  weights: number[];
}

export function prepareLessons(corpus: CorpusPage[]): Lesson[] {
  const random = seededRandom(1);
  const tokenize = (text: string): string[] => tokensOf(text.toLowerCase());
  return corpus.flatMap(({ html, text, url, set, site, type }) => {
    const kind = type === "collection" ? "listing" : type;
    const parsed = parseHtml(html);
    const head = readHead(parsed);
    const page = surveyPage(layOut(cleanTree(parsed).root), head, url);
    const truth = text.split("\n").map(tokenize);
    const blocks = page.blocks.map((block) => tokenize(block.text));
    const original: LabelledPage = { page, head, url, kind, labels: labelBlocks(blocks, truth) };
    const found = blocks.reduce((sum, { length }, at) => sum + length * (original.labels[at] ?? 0), 0);
    if (found <= MIN_FOUND * truth.flat().length) return [];

    const lessonOf = ({ page, labels }: LabelledPage, weight: number): Lesson => {
      const sizes = page.blocks.map((block) => tokenize(block.text).length);
      const wanted = sizes.reduce((sum, size, at) => sum + size * (labels[at] ?? 0), 0);
      const pageWeight = weight * PAGE_WEIGHT * (SET_WEIGHTS[set] ?? 1) * Math.max(1, wanted / LONG_PAGE_TOKENS) ** 0.5;
      // A block weighs about what it can add to its page's F1, or take from it.
      const weights = sizes.map((size) => (size ? pageWeight * Math.min(1 / 4, (size + 1) / (wanted + 100)) : 0));
      return { site, kind, isCopy: page !== original.page, sheet: measure(page), labels, weights };
    };
    const copies = VARIANTS.flatMap(({ make, share, weight }) => {
      const copy = random() < share ? make(original, random) : undefined;
      return copy ? [lessonOf(copy, weight)] : [];
    });
    return [lessonOf(original, 1), ...copies];
  });
}
