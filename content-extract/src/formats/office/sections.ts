import { SECTION_START } from "./additions.ts";
import { type OfficeBlock, wordsOf } from "./document-tree.ts";

/** The blocks of each slide or chapter, by its number. What comes before the first is under 0. */
export type Sections = Map<number, OfficeBlock[]>;

export function splitSections(blocks: readonly OfficeBlock[]): Sections {
  const start = new RegExp(`${SECTION_START}(\\d+)${SECTION_START}`);
  let current: OfficeBlock[] = [];
  const sections: Sections = new Map([[0, current]]);
  for (const block of blocks) {
    const number = block.content && start.exec(wordsOf(block).join(""))?.[1];
    if (number) {
      current = [];
      sections.set(Number(number), current);
    } else current.push(block);
  }
  return sections;
}
