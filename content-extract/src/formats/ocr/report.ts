import type { Context } from "../../../../shared/context.ts";

/** For `doctor`: the user's tesseract and its languages, and what to install if either is lacking. */
export async function reportOnOcr(ctx: Context): Promise<{ path: string | null; languages: string[]; fix?: string }> {
  const { findTesseract, HOW_TO_GET_OCR } = await import("./tesseract.ts");
  const found = await findTesseract(ctx);
  if (!found) return { path: null, languages: [], fix: HOW_TO_GET_OCR };
  const { path, languages } = found;
  const fix =
    "For Chinese, add chi_sim (Debian: `apt install tesseract-ocr-chi-sim`; macOS: `brew install tesseract-lang`).";
  return { path, languages, fix: languages.some((name) => name.startsWith("chi_")) ? undefined : fix };
}
