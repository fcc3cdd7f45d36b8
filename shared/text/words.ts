import { withScriptsSpelt } from "../markdown/formulas.ts";
import { scriptOf } from "./language.ts";

/** How a run of letters divides into words: at spaces, about every second character, or at places we cannot see. */
export type Spacing = "spaced" | "ideographic" | "unspaced";

// Accents, Hebrew and Arabic vowel points, the Arabic stretch mark, the Hindi nukta, and invisible joiners.
const MARKS =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05bf-\u05c7]|[\u064b-\u065f]|\u0670|\u093c|[\u00ad\u0640\u200c]|\u200d/g;
const SAME_LETTER: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ى: "ي",
  ی: "ي",
  ة: "ه",
  ک: "ك",
};
const VARIANT_LETTERS = new RegExp(`[${Object.keys(SAME_LETTER).join("")}]`, "g");
// Arabic, Persian and Thai digits start at a multiple of 16, Devanagari ones six later.
const NATIVE_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\u0e50-\u0e59\u0966-\u096f]/g;

function toAsciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String(code >= 0x966 && code <= 0x96f ? code - 0x966 : code % 16);
}

/** The text without differences of case, accent and width. Its offsets are not those of the original. */
export function fold(text: string): string {
  if (!/[^\t-~]/.test(text)) return text.toLowerCase();
  return text
    .replaceAll("™", " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(MARKS, "")
    .replace(VARIANT_LETTERS, (letter) => SAME_LETTER[letter] ?? letter)
    .replace(NATIVE_DIGITS, toAsciiDigit)
    .normalize("NFC");
}

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

function spacingOf(code: number): Spacing | undefined {
  const script = scriptOf(code);
  if (script === undefined) return isDigit(code) ? "spaced" : undefined;
  // Korean has spaces, but its particles and compounds join the word.
  if (script === "han" || script === "kana" || script === "hangul") return "ideographic";
  return script === "thai" ? "unspaced" : "spaced";
}

const spacingAt = (text: string, index: number): Spacing | undefined => spacingOf(text.codePointAt(index) ?? 0);

function endOfRun(text: string, start: number, spacing: Spacing): number {
  let index = start;
  while (index < text.length) {
    const unit = text.charCodeAt(index);
    if (unit === 0x20) break;
    if (
      spacing === "spaced"
        ? unit >= 0x61 && unit <= 0x7a
        : spacing === "ideographic" && unit >= 0x4e00 && unit <= 0x9fff
    ) {
      index++;
      continue;
    }
    const code = text.codePointAt(index) ?? 0;
    const inNumber = code === 0x2e && isDigit(text.charCodeAt(index - 1)) && isDigit(text.charCodeAt(index + 1));
    if (!inNumber && spacingOf(code) !== spacing) break;
    index += code > 0xffff ? 2 : 1;
  }
  return index;
}

/** The signs that make C++, C# and F# other words than C and F. */
function endOfName(text: string, start: number, end: number): number {
  if (text[end] === "+" && text[end + 1] === "+") return end + 2;
  return text[end] === "#" && end - start === 1 ? end + 1 : end;
}

/** ".NET" alone or in "ASP.NET", but not the end of a domain name. */
function isDotNet(text: string, start: number, previous: string): boolean {
  if (text[start - 1] !== ".") return false;
  return spacingAt(text, start - 2) !== "spaced" || /^(?:asp|vb|ado|ml)$/.test(previous);
}

/** Anything but ASCII, common Chinese characters and punctuation, whose words folding would not change. */
const NEEDS_FOLDING = /[^\t-~\u4e00-\u9fff\u00a0\u2010-\u2022\u3001\u3002\u3008-\u3011…，：；？！（）·]/;

/** Calls `visit` with each folded word in order. Where a script has no spaces, a whole run of it is one word. */
export function forEachWord(written: string, visit: (word: string, spacing: Spacing) => void): void {
  const original = withScriptsSpelt(written);
  const text = NEEDS_FOLDING.test(original) ? fold(original) : original.toLowerCase();
  let word = "";
  let start = 0;
  while (start < text.length) {
    const spacing = text.charCodeAt(start) < 0x30 ? undefined : spacingAt(text, start);
    if (!spacing) {
      start++;
      continue;
    }
    let end = endOfRun(text, start, spacing);
    if (spacing === "spaced") end = endOfName(text, start, end);
    const run = text.slice(start, end);
    word = run === "net" && isDotNet(text, start, word) ? ".net" : run;
    visit(word, spacing);
    start = end;
  }
}

/** Every run of `size` characters in a word; the word itself when it is shorter. */
export function gramsOf(word: string, size: number): string[] {
  const characters = /[\ud800-\udbff]/.test(word) ? [...word] : word;
  if (characters.length <= size) return [word];
  const grams: string[] = [];
  for (let start = 0; start + size <= characters.length; start++) {
    const gram = characters.slice(start, start + size);
    grams.push(typeof gram === "string" ? gram : gram.join(""));
  }
  return grams;
}
