/** What a font for mathematics holds. TeX's first four have layouts of their own, which most other families copy. */
export type MathsFont = "letters" | "symbols" | "negations" | "extension" | "blackboard" | "other";

const NAMES: [MathsFont, RegExp][] = [
  ["extension", /^(?:cm|eu|mt|n?[tp]x|lm)ex|extension|-ex-/i],
  ["negations", /^n?[tp]xb?syc|-syc-/i],
  ["blackboard", /^(?:msbm|bbm|dsrom)|blackboard/i],
  ["other", /symbol[a-z]-|^(?:msam|eu[frs][mb]|rsfs|stmary)|^n?[tp]xb?(?:sy|mi)[ab]/i],
  ["symbols", /^(?:cmb?sy|mtsy|n?[tp]xb?sy)|math.*symbol|-sy-/i],
  ["letters", /^(?:cmmi|r?mtmi|[rn]?[tp]xb?mi|new[tp]xb?mi)|maths?-?italic|--m-/i],
  ["other", /math(?!design)/i],
];

export const mathsFontNamed = (name: string): MathsFont | undefined => NAMES.find(([, names]) => names.test(name))?.[0];

/** Stands for a glyph whose meaning its font does not give. */
export const UNKNOWN = "\ufffd";
/** The middle of a tall brace or root, and the ends of a wide one, which add nothing to its other pieces. */
export const FILLER = "⎪";

const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DOUBLE_STRUCK = [..."𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ"];
const BRACKETS = "()[]⌊⌋⌈⌉{}⟨⟩";
const OPERATORS = "∑∏∫⋃⋂⨄⋀⋁";

/** By a glyph's place in its font. */
const LAYOUTS: Partial<Record<MathsFont, string>> = {
  letters: `ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁⎪⎪▷◁0123456789.,</>⋆∂${CAPITALS}♭♮♯⌣⌢ℓ${CAPITALS.toLowerCase()}ıȷ℘\u20d7`,
  symbols: `−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ${CAPITALS}∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|∥↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠`,
  negations: "≠".padStart(45, UNKNOWN) + "∉".padStart(16, UNKNOWN),
  extension: `${BRACKETS}|‖/\\()${BRACKETS}/\\${BRACKETS}/\\/\\()[][][]{}{}{}⎪⎪()()⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂${OPERATORS}${OPERATORS}∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√√√‖↑↓⎪⎪⎪⎪⇑⇓`,
};

/** The pieces of tall brackets, in Adobe's private area and in Unicode. */
const PIECES = new Map([
  ...Array.from("((([[[{{{⎪⎪)))]]]}}}", (sign, index) => [String.fromCharCode(0xf8eb + index), sign] as const),
  ...Array.from("((()))[[[]]]{{{⎪}}}", (sign, index) => [String.fromCharCode(0x239b + index), sign] as const),
]);
/** Some versions of Ghostscript write a map that is wrong, which shows in characters that the font cannot have. */
const NEVER_IN: Partial<Record<MathsFont, RegExp>> = { letters: /[¡-´¶-ÿ]/, symbols: /[a-z+,¦♣]/ };
/** Slanted and bold letters, which no one types into a query. Double-struck and script ones mean something else. */
const STYLED = /[ℎµ\u{1d400}-\u{1d49b}\u{1d5a0}-\u{1d7d7}]/u;

/** A tall bracket that is one glyph. The tallest are built of pieces, which have other places. */
export function isWholeBracket(text: string, font: MathsFont, isMapped: boolean): boolean {
  if (font !== "extension") return false;
  return isMapped && text > " "
    ? BRACKETS.includes(text)
    : text < "0" && BRACKETS.includes(meaningOf(text, font, false));
}

/** What a glyph of a font for mathematics stands for. Without a map, `text` is only its place in the font. */
export function meaningOf(text: string, font: MathsFont, isMapped: boolean): string {
  if (font === "blackboard" && /^[A-Z]$/.test(text)) return DOUBLE_STRUCK[CAPITALS.indexOf(text)] ?? text;
  if (isMapped && text > " ") {
    if (NEVER_IN[font]?.test(text)) return UNKNOWN;
    if (STYLED.test(text)) return text.normalize("NFKC");
    return PIECES.get(text) ?? (/\p{Co}/u.test(text) ? UNKNOWN : text);
  }
  return LAYOUTS[font]?.[text.charCodeAt(0)] ?? (font === "other" && /[ -~]/.test(text) ? text : UNKNOWN);
}
