const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const HAN_DIGITS = "零一二三四五六七八九";
const HAN_PLACES: Readonly<Record<string, number>> = { 十: 10, 百: 100, 千: 1000, 万: 1e4, 亿: 1e8 };

const DIGIT_WORD = `(?:${ONES.slice(1, 11).join("|")})`;
const BELOW_HUNDRED = `(?:(?:${TENS.join("|")})(?:[- ]${DIGIT_WORD})?|${ONES.join("|")})`;

/** Patterns without groups. A closing "million", 万 or 亿 is left to be read as a scale. */
export const ENGLISH_NUMBER = String.raw`\b(?:(?:a|${DIGIT_WORD}) hundred(?: (?:and )?${BELOW_HUNDRED})?|${BELOW_HUNDRED}(?:[- ]and[- ]a[- ]half)?|${ORDINALS.join("|")}|twice|(?:half )?a(?= (?:thousand|[mb]illion)))\b`;
export const HAN_NUMBER = `[两十${HAN_DIGITS}](?:[两十百千${HAN_DIGITS}]|[万亿](?=[两${HAN_DIGITS}])){0,16}(?:点[${HAN_DIGITS}]{1,4})?`;
export const FRACTION = String.raw`\b(?:(?<!(?:first|second|and.a).)half(?! an? )|(?:a|${DIGIT_WORD})[- ](?:thirds?|quarters?|fifths?)(?= of)|${DIGIT_WORD} (?:in|out of) ${DIGIT_WORD})\b|[十${HAN_DIGITS}]分之[${HAN_DIGITS}]|一半|[\d两${HAN_DIGITS}]成(?![本员功为立分])`;

const WORD_VALUES = new Map([
  ...ONES.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ...ORDINALS.map((word, index) => [word, index + 1] as const),
  ...Object.entries({ a: 1, twice: 2, thirds: 3, quarter: 4, quarters: 4, fifths: 5 }),
]);

const valuesIn = (words: string): number[] =>
  words
    .toLowerCase()
    .split(/[- ]/)
    .flatMap((word) => WORD_VALUES.get(word) ?? []);

export function englishNumber(words: string): number {
  const [first = 0, ...rest] = valuesIn(words.replace(/a.half/i, ""));
  const factor = /hundred/i.test(words) ? 100 : /^half/i.test(words) ? 0.5 : 1;
  return rest.reduce((sum, value) => sum + value, first * factor + (/half$/i.test(words) ? 0.5 : 0));
}

export function hanNumber(characters: string): number {
  const [whole = "", decimals] = characters.replaceAll("两", "二").split("点");
  let [total, group, digits] = [0, 0, 0];
  for (const character of whole) {
    const place = HAN_PLACES[character];
    if (!place) digits = digits * 10 + (Number(character) || Math.max(0, HAN_DIGITS.indexOf(character)));
    else if (place < 1e4) [group, digits] = [group + (digits || 1) * place, 0];
    else [total, group, digits] = [total + (group + digits) * place, 0, 0];
  }
  // In 两万五 the last digit takes the next place down.
  const implied = (HAN_PLACES[whole.at(-2) ?? ""] ?? 10) / 10;
  return total + group + digits * implied + (decimals ? hanNumber(decimals) / 10 ** decimals.length : 0);
}

/** As a whole percentage. */
export function fractionOf(words: string): number {
  const [first = "", , , last = ""] = words;
  if (words.endsWith("成")) return 10 * (Number(first) || hanNumber(first));
  const [part = 1, whole = 2] = words.includes("分之") ? [hanNumber(last), hanNumber(first)] : valuesIn(words);
  return Math.round((100 * part) / whole);
}
