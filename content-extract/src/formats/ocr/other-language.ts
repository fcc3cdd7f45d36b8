import { isForeignProse } from "../../../../shared/text/language.ts";

/** Read as English, other Latin prose loses its accents while tesseract stays sure of it. Gives the note for that. */
export function otherLanguageNotes(text: string, asked: string | undefined): string[] {
  return !asked && isForeignProse(text)
    ? [
        "The text seems to be neither English nor Chinese, so accents may be lost. Name its language with --ocr-language, such as deu or fra.",
      ]
    : [];
}
