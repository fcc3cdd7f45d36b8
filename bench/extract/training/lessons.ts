import { cleanTree } from "../../../content-extract/src/html/clean/clean.ts";
import { type Head, readHead } from "../../../content-extract/src/html/metadata.ts";
import { parseHtml } from "../../../content-extract/src/html/parse.ts";
import { findMainBox } from "../../../content-extract/src/html/select/consensus.ts";
import { between } from "../../../content-extract/src/html/select/features.ts";
import { layOut } from "../../../content-extract/src/html/select/layout.ts";
import { measure, type Sheet } from "../../../content-extract/src/html/select/score.ts";
import { runningTotals, type Survey, surveyPage } from "../../../content-extract/src/html/select/survey.ts";
import { element, isText, type Node } from "../../../content-extract/src/html/tree.ts";
import type { Corpus, CorpusPage } from "../corpus.ts";
import { labelBlocks } from "./labels.ts";

/** The weight of all of a page's labelled text. */
const PAGE_WEIGHT = 100;
/** The three small sets would otherwise be drowned by the large one. */
const SET_WEIGHTS: Record<string, number> = { articles: 1.5, zh: 2, mixed: 2 };
/** A page on which less of the labelled text than this can be found teaches nothing true. */
const MIN_FOUND = 0.5;
/** Longer pages weigh somewhat more, or their blocks would count for nothing. */
const LONG_PAGE_TOKENS = 2000;
const PLAIN_COPY_EVERY = 3;
const PLAIN_COPY_WEIGHT = 0.4;

/** A page ready to be learned from. */
export interface Lesson {
  site: string;
  sheet: Sheet;
  /** By block index. */
  labels: number[];
  weights: number[];
}

function lessonOf(source: CorpusPage, page: Survey, corpus: Corpus): Lesson {
  const tokenize = (text: string): string[] => corpus.tokenize(text.toLowerCase());
  const blocks = page.blocks.map((block) => tokenize(block.text));
  const truth = source.text.split("\n").map(tokenize);
  const labels = labelBlocks(blocks, truth);
  const wanted = truth.reduce((sum, line) => sum + line.length, 0);
  const found = blocks.reduce((sum, tokens, at) => sum + tokens.length * (labels[at] ?? 0), 0);
  const pageWeight = PAGE_WEIGHT * (SET_WEIGHTS[source.set] ?? 1) * Math.max(1, wanted / LONG_PAGE_TOKENS) ** 0.5;
  // A block weighs about what it can add to its page's F1, or take from it.
  const scale = found > MIN_FOUND * wanted ? pageWeight / (wanted + 100) : 0;
  const weights = blocks.map(({ length }) => (length ? Math.min(pageWeight / 4, scale * (length + 1)) : 0));
  return { site: source.site, sheet: measure(page), labels, weights };
}

function withoutNames(node: Node): Node {
  return isText(node) ? node : element(node.tag, { href: node.attrs.href }, node.children.map(withoutNames));
}

/** The corpus has almost no plain pages, with neither menus nor class names. This makes one from a page's content. */
function plainCopy({ site, sheet: { page }, labels, weights }: Lesson, head: Head): Lesson[] {
  const wantedBefore = runningTotals(page.blocks, ({ index, counts }) => counts.chars * (labels[index] ?? 0));
  const { node, first, end, counts } = findMainBox(page, wantedBefore);
  if (between(wantedBefore, first, end) < 0.85 * counts.chars) return [];
  const layout = layOut(element("#root", {}, [element("html", {}, [element("body", {}, [withoutNames(node)])])]));
  if (layout.blocks.length !== end - first) return [];
  const sheet = measure(surveyPage(layout, { ...head, meta: new Map(), things: [] }, ""));
  const lighter = weights.slice(first, end).map((weight) => weight * PLAIN_COPY_WEIGHT);
  return [{ site, sheet, labels: labels.slice(first, end), weights: lighter }];
}

export function prepareLessons(corpus: Corpus): Lesson[] {
  return corpus.pages.flatMap((source, at) => {
    const parsed = parseHtml(source.html);
    const head = readHead(parsed);
    const lesson = lessonOf(source, surveyPage(layOut(cleanTree(parsed).root), head, source.url), corpus);
    return at % PLAIN_COPY_EVERY === 0 ? [lesson, ...plainCopy(lesson, head)] : [lesson];
  });
}
