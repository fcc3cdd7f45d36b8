import { printable } from "../../../../../shared/output/markdown.ts";
import type { Anchor } from "../../content.ts";
import type { Element } from "../tree.ts";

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

export function addTarget(targets: Targets, { tag, attrs }: Element): void {
  for (const id of [attrs.id, tag === "a" ? attrs.name : undefined]) {
    if (!id || id.length > MAX_ID_CHARS || targets.ids.length >= MAX_ANCHORS) continue;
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
