const CJK_WEIGHT = 4;

/** Han, kana, Hangul, Yi, their punctuation, and full-width forms. */
function isCjk(code: number): boolean {
  if (code < 0x1100) return false;
  return (
    code <= 0x11ff ||
    (code >= 0x2e80 && code <= 0xa4cf) ||
    (code >= 0xa960 && code <= 0xa97f) ||
    (code >= 0xac00 && code <= 0xd7ff) ||
    (code >= 0xf900 && code <= 0xfaff) ||
    (code >= 0xfe30 && code <= 0xfe4f) ||
    (code >= 0xff00 && code <= 0xffef) ||
    (code >= 0x20000 && code <= 0x3ffff)
  );
}

/** Hosts count UTF-16 units, so an emoji weighs 2: a budget must hold by their count too. */
function weighCode(code: number): number {
  if (isCjk(code)) return CJK_WEIGHT;
  return code > 0xffff ? 2 : 1;
}

/** What a text costs against a budget: 4 for a CJK character, 1 for any other. */
export function weigh(text: string): number {
  if (!/[\u1100-\u11ff\u2e80-\uffff]/.test(text)) return text.length;
  let weight = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.codePointAt(index) ?? 0;
    if (code > 0xffff) index++;
    weight += weighCode(code);
  }
  return weight;
}

/** The end of the longest run from `start` that weighs at most `budget`. Never inside a surrogate pair. */
export function endWithin(text: string, budget: number, start = 0): number {
  if (start <= text.length && (text.length - start) * CJK_WEIGHT <= budget) return text.length;
  let weight = 0;
  let index = start;
  while (index < text.length) {
    const code = text.codePointAt(index) ?? 0;
    weight += weighCode(code);
    if (weight > budget) break;
    index += code > 0xffff ? 2 : 1;
  }
  return index;
}

/** The text if it weighs at most `budget`, else its start with an ellipsis. */
export function clip(text: string, budget: number): string {
  if (endWithin(text, budget) === text.length) return text;
  return budget < 1 ? "" : `${text.slice(0, endWithin(text, budget - 1)).trimEnd()}…`;
}
