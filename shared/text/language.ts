export type Script =
  "latin" | "greek" | "cyrillic" | "hebrew" | "arabic" | "indic" | "thai" | "hangul" | "kana" | "han" | "other";

/** The script alone tells these three languages; any other text is named by its script. */
export type Language = "zh" | "ja" | "ko" | Exclude<Script, "han" | "kana" | "hangul">;

// Ranges, because compiling Unicode property classes costs milliseconds at every start. Sorted; a gap is no letter.
const LETTERS: readonly (readonly [from: number, to: number, script: Script])[] = [
  [0xc0, 0xd6, "latin"],
  [0xd8, 0xf6, "latin"],
  [0xf8, 0x2af, "latin"],
  [0x386, 0x3ff, "greek"],
  [0x400, 0x52f, "cyrillic"],
  [0x531, 0x587, "other"],
  [0x5d0, 0x5f2, "hebrew"],
  [0x620, 0x65f, "arabic"],
  [0x66e, 0x6d3, "arabic"],
  [0x6d5, 0x8ff, "arabic"],
  [0x900, 0x963, "indic"],
  [0x966, 0xdff, "indic"],
  // With Lao, Tibetan, Burmese and below Khmer, which put no spaces between words either.
  [0xe01, 0x109f, "thai"],
  [0x10a0, 0x10ff, "other"],
  [0x1100, 0x11ff, "hangul"],
  [0x1200, 0x135f, "other"],
  [0x1780, 0x17d3, "thai"],
  [0x1e00, 0x1eff, "latin"],
  [0x1f00, 0x1fff, "greek"],
  [0x3005, 0x3007, "han"],
  [0x3041, 0x30fa, "kana"],
  [0x30fc, 0x30ff, "kana"],
  [0x3400, 0x9fff, "han"],
  [0xac00, 0xd7a3, "hangul"],
  [0xf900, 0xfaff, "han"],
  [0x20000, 0x3ffff, "han"],
];

/** The script of a letter; undefined for digits, punctuation and symbols. */
export function scriptOf(code: number): Script | undefined {
  if (code < 0x80) return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a ? "latin" : undefined;
  if (code >= 0x4e00 && code <= 0x9fff) return "han";
  for (const range of LETTERS) if (code <= range[1]) return code >= range[0] ? range[2] : undefined;
  return undefined;
}

/** Latin names and code appear in the prose of every language, so another script wins well short of a majority. */
const LEAST_NATIVE_SHARE = 0.2;
const LETTERS_PER_IDEOGRAPH = 3;
const LEAST_KANA_SHARE = 0.15;

/** What a text is written in; undefined when it has no letters. */
export function languageOf(text: string): Language | undefined {
  if (!/[^\t-~]/.test(text)) return /[a-z]/i.test(text) ? "latin" : undefined;
  const counts = new Map<Script, number>();
  let total = 0;
  for (const character of text) {
    const script = scriptOf(character.codePointAt(0) ?? 0);
    if (!script) continue;
    const size = script === "han" || script === "kana" || script === "hangul" ? LETTERS_PER_IDEOGRAPH : 1;
    counts.set(script, (counts.get(script) ?? 0) + size);
    total += size;
  }
  if (total === 0) return undefined;
  const [native] = [...counts].filter(([script]) => script !== "latin").sort((a, b) => b[1] - a[1]);
  if (!native || native[1] < total * LEAST_NATIVE_SHARE) return "latin";
  const [script, size] = native;
  if (script === "han") return (counts.get("kana") ?? 0) > size * LEAST_KANA_SHARE ? "ja" : "zh";
  if (script === "kana") return "ja";
  return script === "hangul" ? "ko" : script;
}

const ENGLISH = /^(?:the|of|and|to|is|are|for|with|that|by|be|it|at|from|you|this|not)$/;
const FEWEST_WORDS = 12;
/** Prose has short words in every language, and a list of terms has none. */
const LEAST_SHORT_SHARE = 0.2;
/** English prose has about five times this. */
const LEAST_ENGLISH_SHARE = 0.06;

/** Whether a text is sentences in lower-case letters that lack the commonest words of English. */
export function isForeignProse(text: string): boolean {
  const words = text.match(/(?<!\S)\p{Ll}{2,}(?=[.,;:]?(?:\s|$))/gu) ?? [];
  const share = (holds: (word: string) => boolean): number => words.filter(holds).length / words.length;
  const isProse = words.length >= FEWEST_WORDS && share(({ length }) => length <= 3) >= LEAST_SHORT_SHARE;
  return isProse && share((word) => ENGLISH.test(word)) < LEAST_ENGLISH_SHARE;
}
