import { boxAround, middleOf, runsOf } from "../geometry.ts";
import { type Atom, joined, latexOf, OPERATOR, script } from "./atoms.ts";

/** An atom with the scripts that it has been given so far. */
interface Base {
  atom: Atom;
  above: Base[];
  below: Base[];
  /** Its right edge, with its scripts. */
  end: number;
  /** The script that it is part of, and whose that is. */
  within?: { row: Base[]; of: Base };
}

// In font sizes.
const SMALLER = 0.9;
const WIDEST_GAP = 0.3;
const WIDEST_GAP_WITHIN = 0.6;
const MOST_NESTED = 6;
const TAKES_LIMITS = /^\\(?:lim|max|min|sup|inf)$/;

const depthOf = ({ within }: Base): number => (within ? 1 + depthOf(within.of) : 0);

/** How badly an atom would follow another, as its script or as more of its line. Undefined if it cannot. */
function placeAfter(base: Base, next: Atom): { cost: number; within: Base["within"] } | undefined {
  const { size, baseline, right, top, bottom, kind } = base.atom;
  const drop = next.baseline - baseline;
  if (Math.abs(drop) < size * 0.08) {
    const gap = next.left - base.end;
    const follows = gap > -size / 2 && gap < size * WIDEST_GAP_WITHIN && next.size * SMALLER < size;
    return follows ? { cost: Math.max(0, gap) + size - next.size, within: base.within } : undefined;
  }
  if (next.size > size * SMALLER || next.baseline < top - size * 0.1 || next.baseline > bottom + size * 0.45)
    return undefined;
  const gap = next.left - right;
  // A subscript is tucked under a slanted letter, and far under an integral.
  if (gap < -size * (kind === "large" ? 0.65 : 0.35) || gap > size * WIDEST_GAP) return undefined;
  if (depthOf(base) >= MOST_NESTED) return undefined;
  const cost = Math.max(gap, -gap / 2) + Math.min(Math.abs(drop), size / 2) / 4;
  return { cost, within: { row: drop < 0 ? base.above : base.below, of: base } };
}

function folded({ atom, above, below }: Base): Atom {
  if (above.length + below.length === 0) return atom;
  const [raised, lowered] = [above.map(folded), below.map(folded)];
  const scripts = [...lowered, ...raised];
  const [sub, sup] = [script("_", latexOf(lowered)), script("^", latexOf(raised))];
  const isStacked = [atom, ...scripts].some(({ shape }) => shape === "stacked");
  // A figure with a note's mark is no formula, and nor is a chemical's name.
  const isFormula =
    (raised.length > 0 && lowered.length > 0) ||
    scripts.some(({ shape }) => shape !== "flat") ||
    lowered.some(({ kind }) => kind === "variable");
  return joined(atom, [atom, ...scripts], {
    latex: atom.latex + (sup.startsWith("'") ? sup + sub : sub + sup),
    shape: isStacked ? "stacked" : "scripted",
    kind: isFormula && atom.kind !== "large" ? "variable" : atom.kind,
  });
}

/** The atoms with each subscript and superscript taken into its base. */
export function withScripts(atoms: readonly Atom[]): Atom[] {
  const bases: Base[] = [];
  let open: Base[] = [];
  for (const [index, atom] of atoms.toSorted((a, b) => a.left - b.left).entries()) {
    if (index % 32 === 0) open = open.filter(({ end, atom: { size } }) => end + size > atom.left);
    let best: ReturnType<typeof placeAfter>;
    for (const base of open) {
      if (atom.baseline < base.atom.top - base.atom.size || atom.baseline > base.atom.bottom + base.atom.size) continue;
      const place = placeAfter(base, atom);
      if (place && (!best || place.cost < best.cost)) best = place;
    }
    const own: Base = { atom, above: [], below: [], end: atom.right, within: best?.within };
    (own.within?.row ?? bases).push(own);
    for (let outer = own.within?.of; outer; outer = outer.within?.of) outer.end = Math.max(outer.end, atom.right);
    open.push(own);
  }
  return bases.map(folded);
}

/** The longest stretch of small type that is centred on an operator. The next operator's limit may touch it. */
function limitIn(band: readonly Atom[], operator: Atom): Atom[] {
  const middle = middleOf(operator);
  const runs = runsOf(
    band.toSorted((a, b) => a.left - b.left),
    (last, next) => next.left - last.right < operator.size * 0.4,
  );
  const run = runs.find((some) => boxAround(some).left < middle && boxAround(some).right > middle) ?? [];
  for (const [first, { left }] of run.entries()) {
    const last = run.findLastIndex(({ right }) => Math.abs((left + right) / 2 - middle) < operator.size * 0.12);
    if (last >= first && left < middle) return run.slice(first, last + 1);
  }
  return [];
}

/** The atoms with what stands under and over a sum, or under "lim", taken into it. */
export function withLimits(atoms: readonly Atom[]): Atom[] {
  const free = new Set(atoms);
  for (const last of atoms.filter(({ latex }) => OPERATOR.test(latex) || TAKES_LIMITS.test(latex))) {
    // "lim sup" and "arg max" have one limit between them.
    const name = atoms.filter(
      (atom) =>
        atom === last ||
        (atom.baseline === last.baseline &&
          Math.abs(last.left - atom.right) < last.size / 4 &&
          /^\\(?:lim|arg)$/.test(atom.latex)),
    );
    const operator = joined(last, name, { latex: latexOf(name) });
    const { top, bottom, size, latex } = operator;
    const limitBetween = (from: number, to: number): Atom[] =>
      limitIn(
        atoms.filter(
          (atom) => atom.baseline > from && atom.baseline < to && atom.size < size * SMALLER && free.has(atom),
        ),
        operator,
      );
    const isWord = operator.kind === "word";
    const below = limitBetween(bottom + size * 0.3, bottom + size * (isWord ? 0.85 : 1.1));
    const above = isWord || below.length === 0 ? [] : limitBetween(top - size * 0.85, top);
    if (below.length === 0 || !name.every((atom) => free.has(atom))) continue;
    const parts = [...name, ...below, ...above];
    for (const part of parts) free.delete(part);
    const limits = script("_", latexOf(withScripts(below))) + script("^", latexOf(withScripts(above)));
    free.add(joined(operator, parts, { latex: latex + limits, kind: "variable", shape: "stacked" }));
  }
  return [...free];
}
