const DECIMAL_COMMA = /(?<![\d,.([])\d{1,3}(?:\.\d{3})*,\d{1,2}(?=[\s%€;|]|\.(?!\d))/g;
const DECIMAL_POINT = /(?<![\d.])\d+(?:\.\d{1,2}(?!\.?\d)|,\d{3}(?!\d))/g;
const CONTINENTAL = /(?<![\d.,])(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![.,]?\d)/g;
/** Among words, since a row of numbers has spaces too. */
const SPACED = /(?<![\d.,]|\d )\d{1,3}(?: \d{3})+(?=(?:\.\d+)? ?[\p{L}€|]|[.,](?!\d))/gu;

/** Gives a rewriter of "1.234,5" and "1 234" in the English way, if a document mostly writes so. It keeps every offset. */
export function englishSeparatorsFor(document: string): (text: string) => string {
  const commas = document.match(DECIMAL_COMMA)?.length ?? 0;
  const isContinental = commas > 0 && commas > (document.match(DECIMAL_POINT)?.length ?? 0);
  const isSpaced = isContinental || !/\d,\d{3}/.test(document);
  const swapped = (number: string): string => number.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  return (text) => {
    const pointed = isContinental ? text.replace(CONTINENTAL, swapped) : text;
    return isSpaced ? pointed.replace(SPACED, (number) => number.replaceAll(" ", ",")) : pointed;
  };
}
