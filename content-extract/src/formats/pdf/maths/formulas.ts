import { boxAround, type Rule, runsOf } from "../geometry.ts";
import type { Glyph } from "../glyphs.ts";
import { type Atom, atomsOf, FUNCTION, latexOf, TIGHT } from "./atoms.ts";
import { formula } from "./marks.ts";
import { composed, withBars } from "./stacks.ts";

/** A plot's labels may be set in TeX's fonts, among thousands of strokes. */
const MOST_BARS = 400;
const MOST_GLYPHS = 20_000;
/** In font sizes. A wider gap may part two cells. */
const WIDEST_GAP = 0.65;

const BINARY = /^[=+−×·<>≤≥≈]$/;

const gapBetween = (last: Atom, next: Atom): number => (next.left - last.right) / Math.max(last.size, next.size);
const count = (atoms: readonly Atom[], sign: RegExp): number => atoms.filter(({ latex }) => sign.test(latex)).length;

/** A word is part of a formula if it names a function, is an operand, or touches the formula and is no ending such as "-th". */
function stretchesOf(line: readonly Atom[]): Atom[][] {
  const belongs = (atom: Atom, index: number): boolean => {
    if (atom.glyphs[0]?.setting.font.monospace) return false;
    if (atom.kind !== "word" || FUNCTION.test(/^\\([a-zA-Z]+)/.exec(atom.latex)?.[1] ?? "")) return true;
    const [last, next] = [line[index - 1], line[index + 1]];
    const opens = next && gapBetween(atom, next) < TIGHT && (next.kind !== "sign" || /^[([]/.test(next.latex));
    // A minus that clings to what follows is its sign.
    const after = line[index + 2];
    const isSign = next && after && gapBetween(next, after) < TIGHT && gapBetween(atom, next) > TIGHT;
    const isOperand = [last, !isSign && next].some((other) => other && BINARY.test(other.latex));
    return opens || isOperand || (!!last && last.kind === "variable" && gapBetween(last, atom) < TIGHT);
  };
  const own = new Set(line.filter(belongs));
  return runsOf(line, (last, next) => own.has(last) && own.has(next) && gapBetween(last, next) < WIDEST_GAP).filter(
    ([first]) => first && own.has(first),
  );
}

/** Without the sentence's own punctuation and brackets. */
function trimmed(stretch: readonly Atom[]): Atom[] {
  const atoms = [...stretch];
  const unclosed = (): number => count(atoms, /^[([]/) - count(atoms, /^[)\]]/);
  const isSpare = (atom: Atom | undefined, bracket: RegExp, excess: number): boolean =>
    atom?.kind === "sign" && (/^[,.;:?“”‘’"–—•-]$/.test(atom.latex) || (bracket.test(atom.latex) && excess > 0));
  while (isSpare(atoms.at(-1), /^[)\]]$/, -unclosed()) || isSpare(atoms.at(-1), /^[([]$/, 1)) atoms.pop();
  while (isSpare(atoms[0], /^[([]$/, unclosed()) || isSpare(atoms[0], /^[)\]]$/, 1)) atoms.shift();
  return atoms;
}

/** Symbols that are all on the line read well as they are. */
function needsLatex(atoms: readonly Atom[]): boolean {
  const isScripted = atoms.some(({ shape }) => shape !== "flat") && atoms.some(({ kind }) => kind === "variable");
  return isScripted || atoms.some(({ kind }) => kind === "large");
}

function glyphFor(atoms: readonly Atom[], first: Glyph): Glyph {
  const { baseline, size } = atoms.reduce((main, atom) => (atom.size > main.size ? atom : main));
  const isStacked = atoms.some(({ kind, shape }) => kind === "large" || shape === "stacked");
  const { left, right } = boxAround(atoms);
  const latex = latexOf(atoms);
  const setting = { ...first.setting, size, bold: false };
  // A root with nothing under it is a tick.
  const text = latex === "" || latex === "√" ? latex : formula(latex, isStacked);
  return { text, left, right, baseline, setting, spaced: false };
}

/** A page's glyphs, with each formula as one. `lines` are the bars that no fraction or root took. */
export function withFormulas(glyphs: readonly Glyph[], bars: readonly Rule[]): { glyphs: Glyph[]; lines: Rule[] } {
  if (glyphs.length > MOST_GLYPHS) return { glyphs: [...glyphs], lines: [...bars] };
  const { atoms, taken } = withBars(
    atomsOf(glyphs.filter(({ setting }) => !setting.turned)),
    bars.length > MOST_BARS ? [] : bars,
  );
  const rows = runsOf(
    composed(atoms).sort((a, b) => a.baseline - b.baseline),
    (last, next) => next.baseline - last.baseline < next.size * 0.15,
  );
  const replaced = new Map<Glyph, Glyph | undefined>();
  for (const line of rows.filter(needsLatex)) {
    const stretches = stretchesOf(line.sort((a, b) => a.left - b.left)).map(trimmed);
    for (const stretch of stretches.filter(needsLatex)) {
      const own = stretch.flatMap((atom) => atom.glyphs);
      for (const glyph of own) replaced.set(glyph, undefined);
      if (own[0]) replaced.set(own[0], glyphFor(stretch, own[0]));
    }
  }
  const read = glyphs.flatMap((glyph, index) => {
    if (replaced.has(glyph)) return replaced.get(glyph) ?? [];
    // PDFium takes the step back from a script for a space.
    return replaced.has(glyphs[index - 1] ?? glyph) ? { ...glyph, spaced: false } : glyph;
  });
  return { glyphs: read, lines: bars.filter((bar) => !taken.includes(bar)) };
}
