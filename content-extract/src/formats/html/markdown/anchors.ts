import { printable } from "../../../../../shared/output/markdown.ts";
import type { Anchor } from "../../content.ts";
import { type Element, find, HEADINGS, hasText, isText, wordSet } from "../tree.ts";

// A block's offset is unknown until every list and quotation around it has been indented. So the block carries a mark
// at the end of its first line, made of private-use characters, which cleaning has removed from the page's own text.
const MARK = /\uE000(\d+)\uE001/g;
export const MAX_ANCHORS = 50_000;
const MAX_ID_CHARS = 200;

/** The ids of a page in their order. Those from `placed` on still wait for a block. */
export interface Targets {
  ids: string[];
  placed: number;
}

const FRAMES = wordSet("html body main nav form button input label dialog");
const NAMED_PLACES = wordSet("a span dt section li tr td th p pre table");
const START_OF_PAGE = /^(?:skip.*|__.*|(?:main|page)?[-_]?(?:content|main|top))$/i;
const FURNITURE =
  /nav|menu|side-?bar|search|toggle|toolbar|wrap|container|content|main|page|skip|header|footer|layout|title|project|brand|logo|split|dynsection|^(?:top|root|app|body|__.*|toc.*)$/i;

/** The first words of an element. */
function openingOf(node: Element): string {
  const first = node.children.find(hasText);
  return !first ? "" : isText(first) ? first.text.slice(0, MAX_ID_CHARS) : openingOf(first);
}

/** Whether an id names a part of the page's frame, so that a link to it would not open at the text. */
function isFurniture(node: Element, id: string, isFirst: boolean): boolean {
  if (FRAMES.has(node.tag)) return true;
  if (HEADINGS.has(node.tag)) return false;
  if (NAMED_PLACES.has(node.tag)) return isFirst && START_OF_PAGE.test(id);
  // What scripts fill in is empty here.
  if (isFirst && !hasText(node) && !find(node, ({ tag }) => tag === "img")) return true;
  const word = FURNITURE.exec(id)?.[0].toLowerCase();
  return word !== undefined && !/\bsect/.test(node.attrs.class ?? "") && !openingOf(node).toLowerCase().includes(word);
}

export function addTarget(targets: Targets, node: Element): void {
  const { tag, attrs } = node;
  for (const id of [attrs.id, tag === "a" ? attrs.name : undefined]) {
    if (!id || id.length > MAX_ID_CHARS || targets.ids.length >= MAX_ANCHORS) continue;
    if (isFurniture(node, id, targets.placed === 0)) continue;
    // GitHub prefixes the ids of a README, and its script opens "#usage" at "user-content-usage".
    targets.ids.push(id.replace(/^user-content-(?=.)/, ""));
  }
}

/** Marks a block as the place of the waiting ids, up to `end`. */
export function placeTargets(block: string, targets: Targets, end = targets.ids.length): string {
  if (!block || targets.placed >= end) return block;
  let marks = "";
  while (targets.placed < end) marks += `\uE000${targets.placed++}\uE001`;
  return block.replace(/(?=\n)|$/, marks);
}

/** The text without its marks, and each id at the start of its line. Of two equal ids the first counts, as in a browser. */
export function takeAnchors(marked: string, { ids }: Targets): { markdown: string; anchors: Anchor[] } {
  const offsets = new Map<string | undefined, number>();
  let offset = 0;
  const lines = marked.split("\n").map((line) => {
    const bare = line.replace(MARK, (_, index: string) => {
      const id = ids[Number(index)];
      if (!offsets.has(id)) offsets.set(id, offset);
      return "";
    });
    // What is stored is the printable text.
    offset += printable(bare).length + 1;
    return bare;
  });
  return { markdown: lines.join("\n"), anchors: [...offsets].map(([id, at]) => ({ offset: at, id })) };
}
