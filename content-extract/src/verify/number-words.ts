const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");
const HAN_DIGITS = "零一二三四五六七八九";
const HAN_PLACES: Readonly<Record<string, number>> = { 十: 10, 百: 100, 千: 1000, 万: 1e4, 亿: 1e8 };

/** Patterns without groups. A closing 万 or 亿 is left to be read as a scale. */
export const ENGLISH_NUMBER = String.raw`\b(?:(?:${TENS.join("|")})(?:[- ](?:${ONES.slice(1, 10).join("|")}))?|${[...ONES, ...ORDINALS].join("|")}|twice)\b`;
export const HAN_NUMBER =
  "[零一二两三四五六七八九十](?:[零一二两三四五六七八九十百千]|[万亿](?=[零一二两三四五六七八九])){0,16}";
export const MONTH_NAME = String.raw`\b(?:${MONTHS.map((month) => `${month.slice(0, 3)}(?:${month.slice(3)}|\\.)?`).join("|")})(?![a-z])`;

export function englishNumber(words: string): number {
  if (/^twice$/i.test(words)) return 2;
  const valueIn = (list: string[], word: string): number => list.indexOf(word) + 1;
  return words
    .toLowerCase()
    .split(/[- ]/)
    .map((word) =>
      TENS.includes(word) ? 10 + 10 * valueIn(TENS, word) : valueIn(ORDINALS, word) || ONES.indexOf(word),
    )
    .reduce((sum, value) => sum + value);
}

export function hanNumber(characters: string): number {
  let [total, group, digits] = [0, 0, 0];
  for (const character of characters.replaceAll("两", "二")) {
    const place = HAN_PLACES[character];
    if (!place) digits = digits * 10 + HAN_DIGITS.indexOf(character);
    else if (place < 1e4) [group, digits] = [group + (digits || 1) * place, 0];
    else [total, group, digits] = [total + (group + digits) * place, 0, 0];
  }
  return total + group + digits;
}

export function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.slice(0, 3))) + 1;
}
