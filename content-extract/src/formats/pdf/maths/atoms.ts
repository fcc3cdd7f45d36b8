import { type Box, boxAround, runsOf } from "../geometry.ts";
import type { Glyph } from "../glyphs.ts";
import { FILLER } from "./tex-fonts.ts";

/** A word, a sign, or a part of a formula that has been put together. */
export interface Atom extends Box {
  latex: string;
  baseline: number;
  size: number;
  /** A large one is an operator, root or bracket that is centred on its line and has no baseline of its own. */
  kind: "word" | "variable" | "sign" | "large";
  /** Scripts are beside their base. The parts of a stack are over each other, and more easily misread. */
  shape: "flat" | "scripted" | "stacked";
  glyphs: Glyph[];
}

// In font sizes.
/** How far above the baseline a fraction's bar and the middle of a bracket are. */
const AXIS = 0.25;
export const TIGHT = 0.12;
const ASCENT = 0.7;
const DESCENT = 0.1;

export const OPERATOR = /^[∑∏∐∫∬∭∮⋀-⋃⨀-⨆]$/;
const BRACKET = /^[()[\]{}|‖∣∥⌊⌋⌈⌉⟨⟩]$/;
export const FUNCTION =
  /^(?:(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|cot|sec|csc|log|ln|exp|lim|max|min|sup|inf|det|dim|deg|gcd|arg|ker|Pr)$/;
const ACCENTS: Record<string, string> = {
  "\u0302": "hat",
  "\u0303": "tilde",
  "\u0304": "bar",
  "\u0307": "dot",
  "\u0308": "ddot",
  "\u030c": "check",
  "\u20d7": "vec",
};
const ESCAPES: Record<string, string> = { "\\": "∖", "′": "'", "^": "ˆ", "~": "∼", "◦": "∘" };

export const centreOf = ({ top, bottom }: Box): number => (top + bottom) / 2;

/** One atom in place of several. It stands on the line of `base`. */
export function joined(base: Atom, parts: readonly Atom[], changes: Partial<Atom>): Atom {
  return { ...base, ...boxAround(parts), glyphs: parts.flatMap(({ glyphs }) => glyphs), ...changes };
}

/** Letters and signs stay the characters that they are, so that a query finds them. */
function spelled(text: string, kind: Atom["kind"]): string {
  if (FUNCTION.test(text)) return `\\${text}`;
  if (kind !== "variable") return text.replace(/[{}%#&$_\\′^~◦]/g, (sign) => ESCAPES[sign] ?? `\\${sign}`);
  return text
    .normalize("NFD")
    .replace(/(\p{L})(\p{M})/gu, (both, letter, mark) => (ACCENTS[mark] ? `\\${ACCENTS[mark]}{${letter}}` : both));
}

function kindOf(text: string, { setting: { font, size, bold }, ink }: Glyph): Atom["kind"] {
  const isTall = ink && ink.bottom - ink.top > size * 1.15;
  if (font.maths === "extension" && ink && ink.bottom - ink.top > size / 2 && !/[←-⇿∞]/.test(text)) return "large";
  if (ink && (text === "√" || text === FILLER || OPERATOR.test(text) || (isTall && BRACKET.test(text)))) return "large";
  if (!/[\p{L}\ufffd]/u.test(text)) return "sign";
  const letters = text.replace(/\p{M}/gu, "").length;
  const isVariable = font.maths || (font.italic && letters <= 3) || (letters === 1 && (bold || /[^ -~]/.test(text)));
  return isVariable && !font.monospace ? "variable" : "word";
}

function continuesWord(last: Glyph, next: Glyph): boolean {
  if (last.setting !== next.setting || last.baseline !== next.baseline || next.spaced) return false;
  if (next.left - last.right > next.setting.size * TIGHT || next.right < last.left) return false;
  // Some fonts for mathematics have upright letters too, for the names of functions.
  const isUpright = ({ setting: { font }, isStyled }: Glyph): boolean =>
    !font.maths || (font.maths === "other" && !isStyled);
  return /^\p{L}/u.test(last.text) && /^\p{L}/u.test(next.text) && isUpright(last) && isUpright(next);
}

/** A tall bracket is drawn in pieces, one under another. */
function withPiecesJoined(large: readonly Atom[]): Atom[] {
  const columns = runsOf(
    large.toSorted((a, b) => a.left - b.left),
    (last, next) => next.left - last.left < 0.3,
  );
  const isPiece = ({ latex, glyphs }: Atom): boolean => !OPERATOR.test(latex) && !glyphs[0]?.isWhole;
  return columns.flatMap((column) =>
    runsOf(
      column.sort((a, b) => a.top - b.top),
      (last, next) => next.top < last.bottom + 0.5 && isPiece(last) && isPiece(next),
    ).flatMap((pieces) => {
      const named = pieces.find(({ latex }) => latex !== FILLER);
      return pieces[0] ? joined(named ?? pieces[0], pieces, named ? {} : { latex: "" }) : [];
    }),
  );
}

/** The line of a fraction or a large sign is that of the nearest letter or sign whose axis runs through it. */
export function lineThrough(
  axis: number,
  { left, right }: Box,
  atoms: readonly Atom[],
  reach: number,
): Atom | undefined {
  const distance = (atom: Atom): number => Math.max(atom.left - right, left - atom.right);
  const isOnAxis = (atom: Atom): boolean =>
    Math.abs(atom.baseline - atom.size * AXIS - axis) < atom.size * 0.09 &&
    atom.kind !== "large" &&
    distance(atom) > -1 &&
    distance(atom) < atom.size * reach;
  return atoms.filter(isOnAxis).sort((a, b) => distance(a) - distance(b))[0];
}

export const lineAt = (axis: number, size: number): Pick<Atom, "baseline" | "size"> => ({
  baseline: axis + size * AXIS,
  size,
});

export function atomsOf(glyphs: readonly Glyph[]): Atom[] {
  const atoms = runsOf(glyphs, continuesWord).flatMap((word): Atom | [] => {
    const [first, last] = [word[0], word[word.length - 1]];
    if (!first || !last) return [];
    const { baseline, left, setting, ink } = first;
    const { size } = setting;
    const text = word.length === 1 ? first.text : word.map((glyph) => glyph.text).join("");
    const kind = FUNCTION.test(text) ? "word" : kindOf(text, first);
    const latex = spelled(text, kind);
    const { top, bottom } =
      kind === "large" && ink ? ink : { top: baseline - size * ASCENT, bottom: baseline + size * DESCENT };
    const isAccented = kind === "variable" && latex.includes("{") && word.length === 1;
    const shape = isAccented ? "scripted" : "flat";
    return { latex, left, right: last.right, top, bottom, baseline, size, kind, shape, glyphs: word };
  });
  const small = atoms.filter(({ kind }) => kind !== "large");
  const large = withPiecesJoined(atoms.filter(({ kind }) => kind === "large")).map((atom) => {
    const { baseline, size } = lineThrough(centreOf(atom), atom, small, 6) ?? lineAt(centreOf(atom), atom.size);
    return { ...atom, baseline, size };
  });
  return [...small, ...large];
}

const braced = (latex: string): string => (latex.startsWith("{") ? latex : `{${latex}}`);

/** Atoms of one line, from the left. */
export function latexOf(atoms: readonly Atom[]): string {
  let latex = "";
  let last: Atom | undefined;
  for (const atom of atoms.toSorted((a, b) => a.left - b.left)) {
    const isApart = last && atom.left - last.right > Math.max(atom.size, last.size) * TIGHT * 1.2;
    const runsOn = !isApart && /^[\p{L}\p{N}]/u.test(atom.latex);
    if (runsOn) latex = latex.replace(/(?<!\\)([_^])([^{}])$/u, "$1{$2}");
    latex += (isApart || (runsOn && /\\[a-zA-Z]+$/.test(latex)) ? " " : "") + atom.latex;
    last = atom;
  }
  return latex
    .replace(/\. \. \.|· · ·/g, "…")
    .replace(/\(_(\w|\{[^{}]*\})\^(\w|\{[^{}]*\})\)/g, (_, below, above) => `\\binom${braced(above)}${braced(below)}`)
    .trim();
}

/** Primes are raised, and written without a mark. */
export function script(mark: "_" | "^", latex: string): string {
  if (/^'*$/.test(latex)) return latex;
  return mark + (/^[^{}\\]$/u.test(latex) ? latex : `{${latex}}`);
}
