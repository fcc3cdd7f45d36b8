import { boxAround, heightOf, middleOf, most, overlap, type Rule, runsOf, widthOf } from "../geometry.ts";
import { type Atom, centreOf, joined, latexOf, lineAt, lineThrough } from "./atoms.ts";
import { withLimits, withScripts } from "./scripts.ts";

/** An atom, and those that it replaces. */
type Stack = { atom: Atom; parts: Atom[] } | undefined;

const STACKED = { kind: "variable", shape: "stacked" } as const;
/** In font sizes: the gap that parts two cells, of a matrix or of a table. */
const CELL_GAP = 0.75;

const byLeft = (atoms: readonly Atom[]): Atom[] => atoms.toSorted((a, b) => a.left - b.left);
const cellsIn = (atoms: readonly Atom[], gap = CELL_GAP): Atom[][] =>
  runsOf(byLeft(atoms), (_, next, __, run) => next.left - most(run, ({ right }) => right) < next.size * gap);

/** What stands between a tall bracket and its partner. The brace before a list of cases has none. */
function bracketed(opener: Atom, atoms: readonly Atom[]): Atom[] {
  const beside = byLeft(
    atoms.filter(
      (atom) => atom.left > opener.right - 1 && centreOf(atom) > opener.top && centreOf(atom) < opener.bottom,
    ),
  );
  const [near = []] = cellsIn([opener, ...beside], 2.5);
  const closer = near.findIndex(
    (atom) => atom !== opener && atom.kind === "large" && heightOf(atom) > heightOf(opener) - 1,
  );
  if (closer > 0) return near.slice(1, closer);
  return opener.latex === "\\{" ? (cellsIn(near, 1.3)[0]?.slice(1) ?? []) : [];
}

function withMatrices(atoms: readonly Atom[]): Atom[] {
  let rest = [...atoms];
  const isOpener = (atom: Atom): boolean =>
    atom.kind === "large" && /^(?:[([|‖\ufffd]|\\\{)$/.test(atom.latex) && heightOf(atom) > atom.size * 1.6;
  for (const opener of byLeft(atoms.filter(isOpener)).reverse()) {
    const parts = bracketed(opener, rest);
    const rows = runsOf(
      parts.toSorted((a, b) => a.baseline - b.baseline),
      (last, next) => next.baseline - last.baseline < next.size * 0.6,
    );
    if (rows.length < 2) continue;
    const body = rows.map((row) => cellsIn(row).map(latexOf).join(" & ")).join(" \\\\ ");
    const box = { left: opener.right, top: opener.top, bottom: opener.bottom };
    const matrix = joined(opener, parts, { ...STACKED, ...box, latex: `\\begin{matrix}${body}\\end{matrix}` });
    rest = [...rest.filter((atom) => !parts.includes(atom)), matrix];
  }
  return rest;
}

/** Atoms that hold no more bars, with their limits, scripts and matrices put together. */
export const composed = (atoms: readonly Atom[]): Atom[] => withMatrices(withScripts(withLimits(atoms)));

/** The atoms that lie against a bar, on one side of it, and those that reach into their line. */
function against({ at }: Rule, atoms: readonly Atom[], side: "above" | "below"): Atom[] {
  const onSide = atoms.filter((atom) => centreOf(atom) < at === (side === "above"));
  const gapOf = (atom: Atom): number => (side === "above" ? at - atom.bottom : atom.top - at) / atom.size;
  const nearest = onSide.filter((atom) => gapOf(atom) < 0.55);
  const { top, bottom } = boxAround(nearest);
  return onSide.filter((atom) => Math.min(bottom, atom.bottom) - Math.max(top, atom.top) > atom.size * 0.1);
}

function root(bar: Rule, under: readonly Atom[], atoms: readonly Atom[]): Stack {
  const sign = atoms.find(
    ({ latex, right, top, size }) =>
      latex === "√" && Math.abs(right - bar.from) < size / 4 && Math.abs(top - bar.at) < size / 4,
  );
  const inside = sign ? under.filter((atom) => centreOf(atom) > bar.at && centreOf(atom) < sign.bottom) : [];
  const content = composed(inside);
  const [main] = content.toSorted((a, b) => b.size - a.size);
  if (!sign || !main) return undefined;
  const degree = atoms.filter(
    (atom) =>
      atom.size < main.size * 0.7 &&
      atom.right > sign.left + 1 &&
      atom.right < sign.right &&
      atom.baseline > sign.top &&
      atom.baseline < sign.bottom,
  );
  const parts = [sign, ...degree, ...inside];
  const latex = `\\sqrt${degree.length > 0 ? `[${latexOf(degree)}]` : ""}{${latexOf(content)}}`;
  return { parts, atom: joined(main, parts, { ...STACKED, latex }) };
}

/** The bar is as long as the longer of its two sides, and both are centred on it. A table's lines are longer. */
function fraction(bar: Rule, under: readonly Atom[], atoms: readonly Atom[]): Stack {
  const sides = [against(bar, under, "above"), against(bar, under, "below")];
  const parts = sides.flat();
  const size = most(parts, (atom) => atom.size);
  const extent = { left: bar.from, right: bar.to };
  const isCentred = (side: Atom[]): boolean => Math.abs(middleOf(boxAround(side)) - middleOf(extent)) < size * 0.2;
  if (!parts[0] || !sides.every((side) => isCentred(side) && cellsIn(side).length === 1)) return undefined;
  if (widthOf(boxAround(parts)) < widthOf(extent) - size * 0.6) return undefined;
  const box = { ...boxAround(parts), ...extent };
  // An underlined figure over another in a table has no sign beside its line, and has more of its row beside it.
  const [reach, clearance] = parts.some(({ kind }) => kind === "variable") ? [4, 0.6] : [1, 8];
  const isInRow = (atom: Atom): boolean =>
    atom.baseline === parts[0]?.baseline && !parts.includes(atom) && overlap(atom, box) > -size * clearance;
  const signs = atoms.filter((atom) => atom.kind !== "word" || overlap(atom, box) > -atom.size / 2);
  if (!lineThrough(bar.at, box, signs, reach) && atoms.some(isInRow)) return undefined;
  const line = lineThrough(bar.at, box, atoms, 4) ?? lineAt(bar.at, size);
  const latex = `\\frac${sides.map((side) => `{${latexOf(composed(side))}}`).join("")}`;
  return {
    parts,
    atom: joined(parts[0], parts, { ...STACKED, ...box, baseline: line.baseline, size: line.size, latex }),
  };
}

function overlined(bar: Rule, under: readonly Atom[]): Stack {
  const parts = against(bar, under, "below");
  const content = composed(parts);
  const [main] = content;
  const box = boxAround(parts);
  if (!main || !parts.some(({ kind }) => kind === "variable") || cellsIn(parts).length > 1) return undefined;
  if (box.top - bar.at > main.size * 0.25 || widthOf(box) < bar.to - bar.from - main.size * 0.25) return undefined;
  const latex = `\\overline{${latexOf(content)}}`;
  return { parts, atom: joined(main, parts, { kind: "variable", shape: "scripted", top: bar.at, latex }) };
}

/** The atoms with their fractions and roots put together, the innermost first, and the bars that those took. */
export function withBars(atoms: readonly Atom[], bars: readonly Rule[]): { atoms: Atom[]; taken: Rule[] } {
  const free = new Set(atoms);
  const taken = bars
    .toSorted((a, b) => a.to - a.from - (b.to - b.from))
    .filter((bar) => {
      const near = [...free].filter(({ top, bottom, size }) => top < bar.at + size * 4 && bottom > bar.at - size * 4);
      const under = near.filter(({ left, right, size }) => left > bar.from - size / 5 && right < bar.to + size / 4);
      const stack = root(bar, under, near) ?? fraction(bar, under, near) ?? overlined(bar, under);
      for (const part of stack?.parts ?? []) free.delete(part);
      return stack && free.add(stack.atom);
    });
  return { atoms: [...free], taken };
}
