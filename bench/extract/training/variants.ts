import type { Head } from "../../../content-extract/src/formats/html/metadata.ts";
import { findMainBox } from "../../../content-extract/src/formats/html/select/consensus.ts";
import { between } from "../../../content-extract/src/formats/html/select/features.ts";
import { layOut } from "../../../content-extract/src/formats/html/select/layout.ts";
import { type PageSurvey, runningTotals, surveyPage } from "../../../content-extract/src/formats/html/select/survey.ts";
import { type Element, element, isText, type Node } from "../../../content-extract/src/formats/html/tree.ts";

export interface LabelledPage {
  page: PageSurvey;
  head: Head;
  url: string;
  kind: string;
  /** By block index. */
  labels: number[];
}

/** The page with another tree. Labels follow the text nodes, which the two trees share. */
function rebuilt({ page, labels, kind }: LabelledPage, tree: Element, head: Head, url: string): LabelledPage {
  const labelOf = new Map(page.blocks.flatMap(({ nodes, index }) => nodes.map((node) => [node, labels[index] ?? 0])));
  const copy = surveyPage(layOut(tree), head, url);
  return {
    page: copy,
    head,
    url,
    kind,
    labels: copy.blocks.map(({ nodes }) => labelOf.get(nodes.find(isText) ?? tree) ?? 0),
  };
}

function wantedTotals({ page, labels }: LabelledPage): Float64Array {
  return runningTotals(page.blocks, ({ index, counts }) => counts.chars * (labels[index] ?? 0));
}

function withAttributes(node: Element, change: (attrs: Element["attrs"]) => Element["attrs"]): Element {
  const children = node.children.map((child) => (isText(child) ? child : withAttributes(child, change)));
  return element(node.tag, change(node.attrs), children);
}

/** The corpus has almost no plain pages, with neither menus nor class names. This makes one from a page's content. */
export function plainCopy(original: LabelledPage): LabelledPage | undefined {
  const wantedBefore = wantedTotals(original);
  const { node, first, end, counts } = findMainBox(original.page, wantedBefore);
  if (between(wantedBefore, first, end) < 0.85 * counts.chars) return undefined;
  const body = element("body", {}, [withAttributes(node, ({ href }) => ({ href }))]);
  const tree = element("#root", {}, [element("html", {}, [body])]);
  return rebuilt(original, tree, { ...original.head, meta: new Map(), things: [] }, "");
}

function without(parent: Element, dropped: ReadonlySet<Node>): Element {
  const rest = parent.children.filter((child) => !dropped.has(child));
  const children = rest.map((child) => (isText(child) ? child : without(child, dropped)));
  return element(parent.tag, parent.attrs, children);
}

const SHORTEST_CHARS = 200;
const SHORT_CHARS_SPREAD = 1000;

/** In most pages the content is the longest text. A brief news item or a lone question is not, and this makes one. */
export function shortCopy(original: LabelledPage, random: () => number): LabelledPage | undefined {
  const { page, head, url } = original;
  const wantedBefore = wantedTotals(original);
  const wanted = wantedBefore.at(-1) ?? 0;
  const length = SHORTEST_CHARS + SHORT_CHARS_SPREAD * random() ** 2;
  if (original.kind !== "article" || wanted < 3 * length) return undefined;
  const first = wantedBefore.findIndex((chars) => chars >= length);
  const end = wantedBefore.findIndex((chars) => chars >= wanted - Math.max(100, 0.01 * wanted));
  const dropped = new Set<Node>([
    ...page.blocks.slice(first, end).flatMap((block) => block.nodes),
    ...page.boxes.filter((box) => box.counts.blocks > 0 && box.first >= first && box.end <= end).map((box) => box.node),
  ]);
  return rebuilt(original, without(page.root.node, dropped), head, url);
}
