import { type Block, blocksOf, listItemsOf, type Span } from "./blocks.ts";

/** An item's `text` is without its bullet and its indentation, and holds all that is inside it. */
export type OuterBlock = Block | (Span & { kind: "item"; text: string });

function itemText(markdown: string, start: number, textStart: number, end: number): string {
  const indent = new RegExp(`\\n {1,${Math.max(1, textStart - start)}}`, "g");
  return markdown.slice(textStart, end).replace(indent, "\n");
}

/** Like `blocksOf`, but each item of an outermost list is one block, however many paragraphs it has. */
export function outerBlocksOf(markdown: string): OuterBlock[] {
  const items = listItemsOf(markdown).filter(({ depth }) => depth === 0);
  const blocks: OuterBlock[] = [];
  let [next, at] = [0, 0];
  const addProse = (start: number, end: number): void => {
    const text = markdown.slice(start, Math.max(start, end));
    if (text.trim())
      blocks.push({ kind: "prose", start: start + text.search(/^.*\S/m), end: start + text.trimEnd().length });
  };
  for (const block of blocksOf(markdown)) {
    const isFree = at <= block.start && (items[next]?.start ?? block.end) >= block.end;
    if (isFree) blocks.push(block);
    for (let item = items[next]; item && item.start < block.end; item = items[++next]) {
      const { start, textStart, end } = item;
      addProse(Math.max(at, block.start), start);
      blocks.push({ kind: "item", start, end, text: itemText(markdown, start, textStart, end) });
      at = end;
    }
    if (!isFree) addProse(Math.max(at, block.start), block.end);
  }
  return blocks;
}
