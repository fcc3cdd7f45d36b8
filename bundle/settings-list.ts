import { applyEdits, type Edit, findNodeAtLocation, type Node, parseTree, visit } from "jsonc-parser";

interface List {
  /** Where its `]` is. */
  close: number;
  items: Node[];
  commas: number[];
}

function listIn(text: string, path: string[]): List {
  const root = parseTree(text);
  const { offset = 0, length = 0, children: items = [] } = (root && findNodeAtLocation(root, path)) ?? {};
  const commas: number[] = [];
  visit(text.slice(offset, offset + length), { onSeparator: (_comma, at) => void commas.push(offset + at) });
  return { close: offset + length - 1, items, commas };
}

const spaceStart = (text: string, end: number): number => text.slice(0, end).trimEnd().length;

function appending(text: string, { close, items, commas }: List, value: string): Edit[] {
  const { offset = 0, length = 0 } = items.at(-1) ?? {};
  const end = spaceStart(text, close);
  // A line of its own, or a comment at the end of the last line would swallow it.
  const newline = /\r?\n/.exec(text.slice(end, close))?.[0];
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0];
  const item = `${newline ? newline + indent : " "}${JSON.stringify(value)}`;
  if (commas.length === items.length) return [{ offset: end, length: 0, content: `${item},` }];
  const between = text.slice(offset + length, end);
  return [{ offset: offset + length, length: between.length, content: `,${between}${item}` }];
}

function removing(text: string, { items, commas }: List, value: string): Edit[] {
  const index = items.findIndex((item) => item.value === value);
  const { offset = 0, length = 0 } = items[index] ?? {};
  const start = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(offset + length)) ? spaceStart(text, offset) : offset;
  const comma = commas[index] ?? commas[index - 1] ?? 0;
  return [
    { offset: start, length: offset + length - start, content: "" },
    { offset: comma, length: 1, content: "" },
  ];
}

/**
 * Changes a list of texts item by item, since replacing it whole would lose the comments inside.
 * The list must not be empty before or after, and new items go at its end.
 */
export function editList(text: string, path: string[], before: readonly string[], after: readonly string[]): string {
  const apply = (edit: typeof appending) => (edited: string, value: string) =>
    applyEdits(edited, edit(edited, listIn(edited, path), value));
  const grown = after.filter((value) => !before.includes(value)).reduce(apply(appending), text);
  return before.filter((value) => !after.includes(value)).reduce(apply(removing), grown);
}
