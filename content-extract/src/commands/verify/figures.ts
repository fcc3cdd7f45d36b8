import type { Span } from "../../../../shared/markdown/blocks.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { ENGLISH_NUMBER, englishNumber, FRACTION, fractionOf, HAN_NUMBER, hanNumber } from "./number-words.ts";
import { CURRENCY, SCALE, scaleNamed, UNIT, type Unit, unitNamed } from "./units.ts";

/** A number in a text. Claims and sources are read alike. */
export interface Quantity extends Span {
  /** All but a measure are labels, which name a thing. A `name` is a version, or the 4 of GPT-4. */
  kind: "measure" | "year" | "date" | "name";
  written: string;
  /** Without separators: "1250000", "1.25", "2.4.1". The 3rd of May is "5.3", or ".3" without its month. */
  digits: string;
  /** What the digits may be multiplied by, the likeliest first: "5m" can be millions or metres. */
  scales: readonly number[];
  unit?: Unit;
  hedge?: "about" | "over" | "under";
  isNegative?: boolean;
  /** A fraction or a bare count in words, which may be a turn of phrase: "half of", "one of", "两个". */
  isIncidental?: boolean;
}

const MONTHS = "January February March April May June July August September October November December".split(" ");
const MONTH = `\\b(?:${MONTHS.map((month) => `${month.slice(0, 3)}(?:${month.slice(3)}|t?\\.|t)?`).join("|")})(?![a-z])`;
const DAY = String.raw`\b\d\d?(?:st|nd|rd|th)?\b(?![.,]\d{1,3}\b|%)`;
/** Without its year, which is a figure of its own. "May" is a verb too, so a month is one beside a day or year. */
const DATE = new RegExp(
  String.raw`${DAY} (?:of )?${MONTH}|${MONTH}(?: +${DAY}|(?=,? +\d))|(?<=\b\d{4}[-/])\d\d?[-/]\d\d?|(?<!\d)\d\d? ?(?:月(?: ?\d\d? ?[日号])?|日(?!元))`,
  "g",
);
const POWER = String.raw`(?:(?<mantissa>\d+(?:\.\d+)?)(?: ?[×x] ?10|(?=e))|10)(?<power>\^\{?[-−]?\d{1,2}\}?|⁻?[⁰¹²³⁴-⁹]{1,2}|e[-+]?\d{1,2}\b)`;
/** 1亿2000万 */
const MIXED = String.raw`\d{1,4}亿\d{1,4}万|\d{1,4}万\d(?:千|\d{3})`;
const DIGITS = String.raw`\d{1,3}(?:[,\u00a0\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)])\.\d+`;
const FIGURE = new RegExp(
  `(?<share>百分之)?(?:(?<currency>${CURRENCY}) ?\\(?)?` +
    `(?:(?<fraction>${FRACTION})|${POWER}|(?<han>${MIXED}|${HAN_NUMBER})|(?<numeral>${DIGITS})|(?<english>${ENGLISH_NUMBER}))` +
    `(?<more>[多余])?(?:\\)?(?<gap>[\\s-])?(?<scale>${SCALE}))?(?:[多余])?(?:\\)?[\\s-]?(?<unit>${UNIT})(?<!\\$|[€£](?=\\d)))?`,
  "gi",
);
const HEDGES: readonly [Quantity["hedge"], RegExp][] = [
  ["over", /(?:\bover|more than|above|at least|upwards of|exceed\w*|passed|topped|>|超过?了?|突破|逾|高于|至少)\s*$/i],
  ["under", /(?:\bunder|less than|fewer than|below|nearly|almost|<|不到|不足|低于|近)\s*$/i],
  ["about", /(?:\babout|around|roughly|approx\w*\.?|some|close to|estimated|[~≈约][为有]?|大概)\s*$/i],
];
const RANGE = /^\s*(?:[-–—~至到]|to|and|or)\s*$/;
/** What is written on to it, as in "GPT-4" and "4K", or a word with a capital, as in "RFC 9110". */
const NAME_BEFORE = /(?:(\p{Lu}\p{L}*)[ -]?|[a-z]|[a-z]{2}-|(?:[#§]|version|\.js|版本) ?)$/u;
const NAME_AFTER = /^(?:\s?号|[A-Z](?![a-z])|-[A-Z])/;

function dateAt({ 0: written, index: start }: RegExpExecArray): Quantity {
  const named = MONTHS.findIndex((month) => written.includes(month.slice(0, 3))) + 1;
  const numbers = written.match(/\d+/g)?.map(Number) ?? [];
  const parts = named ? [named, ...numbers] : /^\d+ ?日/.test(written) ? ["", ...numbers] : numbers;
  return { start, end: start + written.length, kind: "date", written, digits: parts.join("."), scales: [1] };
}

/** A year in four digits, also where it is written in two: "FY24", "2018–19". */
function yearOf(numeral: string, before: string): string | undefined {
  if (numeral.length !== 2) return /^(?:1[5-9]|20)\d\d$/.test(numeral) ? numeral : undefined;
  if (/\bFY ?['’]?$/.test(before)) return `20${numeral}`;
  const first = Number(/\b((?:1[5-9]|20)\d\d)[-–—/]$/.exec(before)?.[1]);
  const span = (100 + Number(numeral) - (first % 100)) % 100;
  return span === 1 || Number(numeral) > first % 100 ? `${first + span}` : undefined;
}

function numberAt({ 0: written, index: start, input, groups = {} }: RegExpExecArray): Quantity {
  const { share, currency, fraction, mantissa = "1", power, numeral, english, han, more, gap, scale, unit } = groups;
  const end = start + written.length;
  const [before, after] = [input.slice(Math.max(0, start - 24), start), input.slice(end, end + 4)];
  const inWords = fraction ? fractionOf(fraction) : english ? englishNumber(english) : han && hanNumber(han);
  const digits = numeral?.replace(/[^\d.]/g, "") ?? `${inWords ?? mantissa}`;
  // A letter that stands apart is a unit, as in "96 m", unless it is of money.
  const isLetter = /^[mbt]$/i.test(scale ?? "") && !currency;
  const exponent = power
    ?.normalize("NFKC")
    .replace("−", "-")
    .replace(/[\^{}e]/gi, "");
  const size = exponent ? 10 ** Number(exponent) : isLetter && gap ? undefined : scaleNamed(scale);
  // Dollar signs on both sides mark a formula.
  const sign = after.startsWith("$") ? undefined : currency;
  const named = unitNamed(share || fraction ? "%" : (sign ?? unit ?? (size ? undefined : scale)));
  const label = { start, end, written, digits, scales: [1] };
  const isBare = numeral === digits && !size && !named;
  const year = (isBare || /^\d+(?:s| ?年)$/.test(written)) && yearOf(digits, before);
  if (year) return { ...label, kind: "year", digits: year };
  const hedge = more || after.startsWith("+") ? "over" : HEDGES.find(([, pattern]) => pattern.test(before))?.[0];
  const [name, word = ""] = NAME_BEFORE.exec(before) ?? [];
  const isName =
    /\..*\./.test(digits) || NAME_AFTER.test(after) || (name && !hedge && !STOP_WORDS.has(word.toLowerCase()));
  if (isBare && isName) return { ...label, kind: "name" };
  return {
    ...label,
    kind: "measure",
    scales: size && isLetter ? [size, 1] : [size ?? 1],
    unit: named,
    hedge: hedge ?? (fraction || /^\s?左右/.test(after) ? "about" : undefined),
    isNegative: /(?:^|[\s(:=为至到|])[-−–]$/.test(before) && !/[\d%]\s?[-−–]$/.test(before),
    isIncidental: !!fraction || (!!inWords && !/\d/.test(written) && !size && (!named || inWords === 1)),
  };
}

/** The figures of a text in order, in digits or in English or Chinese words. */
export function figuresIn(original: string): Quantity[] {
  const text = original.replace(/[０-９％．]/g, (wide) => wide.normalize("NFKC"));
  const undated = text.replace(DATE, (date) => "\0".repeat(date.length));
  const numbers = Array.from(undated.matchAll(FIGURE), numberAt).map((figure, at, all) => {
    const next = all[at + 1];
    // In "5 to 7 million" the scale and the unit belong to both.
    const shares = next && figure.kind === "measure" && RANGE.test(text.slice(figure.end, next.start));
    if (!shares || figure.scales[0] !== 1 || Number(figure.digits) > Number(next.digits)) return figure;
    return { ...figure, scales: [...next.scales, 1], unit: figure.unit ?? next.unit };
  });
  return [...numbers, ...Array.from(text.matchAll(DATE), dateAt)].sort((a, b) => a.start - b.start);
}
