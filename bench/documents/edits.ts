export interface Tree {
  kind: string;
  text: Int32Array;
  children: Tree[];
}

/** A tree's nodes, children first; for each, where its subtree starts; and the last node of each start. */
interface FlatTree {
  nodes: Tree[];
  starts: number[];
  tops: number[];
}

export const codePoints = (text: string): Int32Array => Int32Array.from(text, (one) => one.codePointAt(0) ?? 0);

export const tree = (kind: string, text = "", children: Tree[] = []): Tree => ({
  kind,
  text: codePoints(text),
  children,
});

export const sizeOf = ({ children }: Tree): number => children.reduce((size, child) => size + sizeOf(child), 1);

/** Edits from one text to another, where swapping a character costs `swap`. */
export function textEdits(a: Int32Array, b: Int32Array, swap: number): number {
  const row = Int32Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    let [corner, left] = [i, i + 1];
    for (let j = 0; j < b.length; j++) {
      const above = row[j + 1] ?? 0;
      left = Math.min(corner + (a[i] === b[j] ? 0 : swap), above + 1, left + 1);
      row[j + 1] = left;
      corner = above;
    }
  }
  return b.length > 0 ? (row[b.length] ?? 0) : a.length;
}

function flatten(root: Tree): FlatTree {
  const [nodes, starts]: [Tree[], number[]] = [[], []];
  const visit = (node: Tree): void => {
    const start = nodes.length;
    node.children.forEach(visit);
    nodes.push(node);
    starts.push(start);
  };
  visit(root);
  const tops = [...new Map(starts.map((start, index) => [start, index])).values()].sort((x, y) => x - y);
  return { nodes, starts, tops };
}

function relabel(a: Tree | undefined, b: Tree | undefined): number {
  if (!a || a.kind !== b?.kind) return 1;
  return textEdits(a.text, b.text, 1) / Math.max(a.text.length, b.text.length, 1);
}

/** Zhang and Shasha's tree edit distance. Adding or dropping a node costs 1. */
export function treeEdits(from: Tree, to: Tree): number {
  const [a, b] = [flatten(from), flatten(to)];
  const width = b.nodes.length + 1;
  const [trees, forests] = [
    new Float64Array((a.nodes.length + 1) * width),
    new Float64Array((a.nodes.length + 1) * width),
  ];
  const forest = (i: number, j: number): number => forests[i * width + j] ?? 0;
  const compare = (topA: number, topB: number): void => {
    const [fromA = 0, fromB = 0] = [a.starts[topA], b.starts[topB]];
    for (let j = fromB; j <= topB + 1; j++) forests[fromA * width + j] = j - fromB;
    for (let i = fromA; i <= topA; i++) {
      forests[(i + 1) * width + fromB] = i + 1 - fromA;
      for (let j = fromB; j <= topB; j++) {
        const isWhole = a.starts[i] === fromA && b.starts[j] === fromB;
        const paired = isWhole
          ? forest(i, j) + relabel(a.nodes[i], b.nodes[j])
          : forest(a.starts[i] ?? 0, b.starts[j] ?? 0) + (trees[i * width + j] ?? 0);
        const cost = Math.min(paired, forest(i, j + 1) + 1, forest(i + 1, j) + 1);
        forests[(i + 1) * width + j + 1] = cost;
        if (isWhole) trees[i * width + j] = cost;
      }
    }
  };
  for (const topA of a.tops) for (const topB of b.tops) compare(topA, topB);
  return trees[(a.nodes.length - 1) * width + b.nodes.length - 1] ?? 0;
}
