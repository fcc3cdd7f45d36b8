const ENGLISH = /^(?:the|of|and|to|is|are|for|with|that|by|be|it|at|from|you|this|not)$/;
const FEWEST_WORDS = 12;
/** Prose has short words in every language, and a list of terms has none. */
const LEAST_SHORT_SHARE = 0.2;
/** English prose has about five times this. */
const LEAST_ENGLISH_SHARE = 0.06;

/** Read as English, other Latin prose loses its accents while tesseract stays sure of it. Gives the note for that. */
export function otherLanguageNotes(text: string, asked: string | undefined): string[] {
  const words = asked ? [] : (text.match(/(?<!\S)\p{Ll}{2,}(?=[.,;:]?(?:\s|$))/gu) ?? []);
  const share = (holds: (word: string) => boolean): number => words.filter(holds).length / words.length;
  const isProse = words.length >= FEWEST_WORDS && share(({ length }) => length <= 3) >= LEAST_SHORT_SHARE;
  return isProse && share((word) => ENGLISH.test(word)) < LEAST_ENGLISH_SHARE
    ? [
        "The text seems to be neither English nor Chinese, so accents may be lost. Name its language with --ocr-language, such as deu or fra.",
      ]
    : [];
}
