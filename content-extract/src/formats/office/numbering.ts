// anydoc counts a Word list's items, and writes digits for the numerals that it does not know. Clauses cite them as printed.
import { TOKEN_NUMERAL } from "./additions.ts";

const digitsIn =
  (digits: string) =>
  (value: number): string =>
    [...String(value)].map((digit) => digits[Number(digit)]).join("");
const oneOf =
  (signs: string | string[]) =>
  (value: number): string | undefined =>
    signs[value - 1];
const from =
  (first: string, count: number) =>
  (value: number): string | undefined =>
    value <= count ? String.fromCharCode(first.charCodeAt(0) + value - 1) : undefined;

/** 二十三, 一百零五. `digits` starts with the sign for a gap, and `units` with ten's. */
const counted =
  (digits: string, units: string, bareOne: RegExp) =>
  (value: number): string | undefined => {
    if (value > 9999) return undefined;
    const places = [...String(value)].map((digit, at, all) =>
      digit === "0" ? "0" : `${digits[Number(digit)]}${units[all.length - at - 2] ?? ""}`,
    );
    return places.join("").replace(/0+$/, "").replace(/0+/g, digits.charAt(0)).replace(bareOne, "");
  };

const CARDINALS =
  "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen".split(
    " ",
  );
const ORDINALS =
  "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth".split(
    " ",
  );
const TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety".split(" ");
const SUFFIXES: Readonly<Record<string, string>> = { one: "st", two: "nd", few: "rd" };

const spelled =
  (words: string[], ending: string) =>
  (value: number): string | undefined => {
    const tens = TENS[Math.floor(value / 10) - 2];
    if (!tens) return words[value - 1];
    return value % 10 === 0 ? tens.replace(/y$/, ending) : `${tens}-${words[(value % 10) - 1]?.toLowerCase()}`;
  };

const chinese = counted("零一二三四五六七八九", "十百千", /^一(?=十)/);
const japanese = counted("\0一二三四五六七八九", "十百千", /一(?=[十百千])|\0/g);

/** By Word's name for each format. */
const NUMERALS = new Map<string, (value: number) => string | undefined>([
  ["chineseCounting", (value) => (value < 100 ? chinese(value) : digitsIn("○一二三四五六七八九")(value))],
  ["chineseCountingThousand", chinese],
  ["taiwaneseCounting", chinese],
  ["taiwaneseCountingThousand", chinese],
  ["japaneseCounting", japanese],
  ["chineseLegalSimplified", counted("零壹贰叁肆伍陆柒捌玖", "拾佰仟", /^$/)],
  ["ideographLegalTraditional", counted("零壹貳參肆伍陸柒捌玖", "拾佰仟", /^$/)],
  ["ideographDigital", digitsIn("〇一二三四五六七八九")],
  ["ideographTraditional", oneOf("甲乙丙丁戊己庚辛壬癸")],
  ["ideographZodiac", oneOf("子丑寅卯辰巳午未申酉戌亥")],
  ["ideographEnclosedCircle", from("㈠", 10)],
  ["decimalEnclosedCircle", from("①", 20)],
  ["decimalEnclosedCircleChinese", from("①", 20)],
  ["decimalEnclosedParen", from("⑴", 20)],
  ["decimalEnclosedFullstop", from("⒈", 20)],
  ["decimalFullWidth", digitsIn("０１２３４５６７８９")],
  ["decimalZero", (value) => String(value).padStart(2, "0")],
  ["ganada", oneOf("가나다라마바사아자차카타파하")],
  ["ordinal", (value) => `${value}${SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(value)] ?? "th"}`],
  ["ordinalText", spelled(ORDINALS, "ieth")],
  ["cardinalText", spelled(CARDINALS, "y")],
]);

const LEVEL = /<w:lvl\b[^>]*?w:ilvl="(\d)".*?<\/w:lvl>/gs;

/** In each label's pattern, wraps the counters that have such a numeral in its name. */
export function markNumerals(numbering: string): string {
  return numbering.replace(/<w:(abstractNum|num) .*?<\/w:\1>/gs, (list) => {
    const formats = new Map(
      Array.from(list.matchAll(LEVEL), ([level, depth]) => [
        Number(depth) + 1,
        /<w:numFmt w:val="(\w+)"/.exec(level)?.[1] ?? "",
      ]),
    );
    const marked = (counter: string, depth: string): string => {
      const format = formats.get(Number(depth)) ?? "";
      return NUMERALS.has(format) ? `${TOKEN_NUMERAL}${format}:${counter}${TOKEN_NUMERAL}` : counter;
    };
    // A "legal" level shows every counter in digits.
    return list.replace(LEVEL, (level) =>
      /<w:isLgl\b(?! w:val="(?:0|false))/.test(level)
        ? level
        : level.replace(/(?<=<w:lvlText w:val=")[^"]*/, (pattern) => pattern.replace(/%(\d)/g, marked)),
    );
  });
}

export function withNumerals(markdown: string): string {
  const counter = new RegExp(`${TOKEN_NUMERAL}(\\w+):(\\d*)${TOKEN_NUMERAL}`, "g");
  return markdown.replace(
    counter,
    (_, format: string, value: string) => (Number(value) > 0 && NUMERALS.get(format)?.(Number(value))) || value,
  );
}
