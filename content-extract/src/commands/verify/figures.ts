import type { Span } from "../../../../shared/markdown/blocks.ts";
import {
  ENGLISH_NUMBER,
  englishNumber,
  FRACTION,
  fractionOf,
  HAN_NUMBER,
  hanNumber,
  MONTH_NAME,
  monthNumber,
} from "./number-words.ts";
import { CURRENCY, SCALE, scaleNamed, UNIT, type Unit, unitNamed } from "./units.ts";

/** A number in a text, with its sign, scale and unit. */
export interface Quantity extends Span {
  /** All but a measure are labels, which name a thing. A `name` is a version, or the 4 of GPT-4. */
  kind: "measure" | "year" | "month" | "day" | "name";
  /** The digits without separators: "1250000", "1.25", "2.4.1". */
  digits: string;
  scale: number;
  /** The scale may not be meant: "5m" can be metres. */
  scaleInDoubt: boolean;
  unit: Unit | undefined;
  isNegative: boolean;
  /** A fraction or a bare count in words, which may be a turn of phrase: "half of", "one of", "两个". */
  isIncidental: boolean;
  /** A year without its century, as the second of 2018–19. */
  isShortened: boolean;
  hedge: "about" | "over" | "under" | undefined;
  /** Of a month or day, as far as they stand beside it. */
  month?: number;
  year?: number;
}

const POWER = String.raw`(?:\d+(?:\.\d+)? ?[×x] ?)?10(?:\^\{?[-−]?\d{1,2}\}?|⁻?[⁰¹²³⁴-⁹]{1,2})|\b\d+(?:\.\d+)?e[-+]?\d{1,2}\b`;
/** 1亿2000万 */
const MIXED = String.raw`\d{1,4}亿\d{1,4}万|\d{1,4}万\d(?:千|\d{3})`;
const DIGITS = String.raw`\d{1,3}(?:[,\u00a0\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)])\.\d+`;
const FIGURE = new RegExp(
  `(?<share>百分之)?(?:(?<currency>${CURRENCY}) ?\\(?)?` +
    `(?:(?<fraction>${FRACTION})|(?<power>${POWER})|(?<mixed>${MIXED})|(?<digits>${DIGITS})|(?<english>${ENGLISH_NUMBER})|(?<han>${HAN_NUMBER})|(?<month>${MONTH_NAME}))` +
    `(?<more>[多余])?(?:\\)?(?<gap>[\\s-])?(?<scale>${SCALE}))?(?:[多余])?(?:\\)?[\\s-]?(?<unit>${UNIT})(?<!\\$|[€£](?=\\d)))?`,
  "gi",
);
const HEDGES: readonly [Quantity["hedge"], RegExp][] = [
  ["over", /(?:\bover|more than|above|at least|upwards of|exceed\w*|passed|topped|>|超过?了?|突破|逾|高于|至少)\s*$/i],
  ["under", /(?:\bunder|less than|fewer than|below|nearly|almost|<|不到|不足|低于|近)\s*$/i],
  ["about", /(?:\babout|around|roughly|approx\w*\.?|some|close to|estimated|[~≈约][为有]?|大概)\s*$/i],
];
const MONTH_BEFORE = new RegExp(`${MONTH_NAME} +$`);
const MONTH_AFTER = new RegExp(`^(?:\\w\\w)? (?:of )?${MONTH_NAME}`);
/** Room for the "rd of " of "3rd of May". */
const DATE_GAP = 6;
const RANGE = /^\s*(?:[-–—~至到]|to|and|or)\s*$/;
/** A word with a capital that does not just open a sentence, as in "with Python 3.11" or "RFC 9110". */
const NAME_BEFORE =
  /(?:[a-zA-Z]|[a-z]{2}-|[#§] ?|(?:(?<![.!?|]\s|^)\b\p{Lu}\p{L}*|\p{Lu}\p{L}*\p{Lu}\p{L}*|\b[Vv]ersion|\.js|版本)[ -]?)$/u;

/** What a number with no scale or unit is, by the text on each side. */
function kindOf(written: string, before: string, after: string): Quantity["kind"] {
  if (/^(?:1[5-9]|20)\d\d$/.test(written)) return "year";
  if (/^\d\d?$/.test(written)) {
    if (/^\s?月/.test(after) || (/\b\d{4}[-/]$/.test(before) && /^[-/]\d/.test(after))) return "month";
    if (/^\s?日/.test(after) || /(?:\b\d{4}[-/]\d\d?[-/]|\d\s?月\s?)$/.test(before)) return "day";
    if (MONTH_BEFORE.test(before) || MONTH_AFTER.test(after)) return "day";
  }
  const isName =
    /\..*\./.test(written) ||
    /^(?:\s?号|[A-Z](?![a-z])|-[A-Z])/.test(after) ||
    (NAME_BEFORE.test(before) && !written.includes(","));
  return isName ? "name" : "measure";
}

/** The digits and the scale of "2.5 × 10^6" or "1e-3". */
function readPower(power: string): [digits: string, scale: number] {
  const [, digits = "1", exponent = ""] =
    /^(?:([\d.]+) ?[×xe] ?)?(?:10\^\{?)?([-−+]?\d+)/i.exec(
      power.replace(/[⁻⁰¹²³⁴-⁹]+/, (raised) => `^${raised.normalize("NFKC")}`),
    ) ?? [];
  return [digits, 10 ** Number(exponent.replace("−", "-"))];
}

function valueInWords({ fraction, month, english, han, mixed }: Record<string, string | undefined>): number {
  if (fraction) return fractionOf(fraction);
  if (month) return monthNumber(month);
  return english ? englishNumber(english) : hanNumber(han ?? mixed ?? "");
}

/** Of a year in two digits: "FY24", "2018–19". In "2008-09-30" they are a month. */
function centuryOf(digits: string, before: string, after: string): string | undefined {
  if (digits.length !== 2 || /^[-/]\d/.test(after)) return undefined;
  const [, century, year] = /\b(1[5-9]|20)(\d\d)[-–—/]$/.exec(before) ?? [];
  if (year === "99" && digits === "00") return `${Number(century) + 1}`;
  return Number(digits) > Number(year) ? century : /\bFY ?['’]?$/.test(before) ? "20" : undefined;
}

function hedgeOf(before: string, after: string): Quantity["hedge"] {
  if (/^\+/.test(after)) return "over";
  return /^\s?左右/.test(after) ? "about" : HEDGES.find(([, pattern]) => pattern.test(before))?.[0];
}

function figureAt(text: string, match: RegExpExecArray): Quantity | undefined {
  const { share, currency, fraction, power, english, han, month, more, gap, scale, unit } = match.groups ?? {};
  const [start, end] = [match.index, match.index + match[0].length];
  const [before, after] = [text.slice(Math.max(0, start - 24), start), text.slice(end, end + 16)];
  // "May" and "March" are verbs too, so a month is one beside a day or year.
  if (month && !(/^\p{Lu}/u.test(month) && (/\d(?:\w\w)? (?:of )?$/.test(before) || /^,? +\d/.test(after))))
    return undefined;
  const century = scale || (unit && unit !== "年") ? undefined : centuryOf(match.groups?.digits ?? "", before, after);
  const written = match.groups?.digits && (century ?? "") + match.groups.digits;
  const inWords = written || power ? undefined : valueInWords(match.groups ?? {});
  // A letter that stands apart is a unit, as in "96 m", unless it is of money.
  const isLetter = /^[mbt]$/i.test(scale ?? "") && !currency;
  const [digits, size] = power
    ? readPower(power)
    : [written?.replace(/[^\d.]/g, "") ?? `${inWords}`, isLetter && gap ? undefined : scaleNamed(scale)];
  // Dollar signs on both sides mark a formula.
  const sign = after.startsWith("$") ? undefined : currency;
  const named = unitNamed(share || fraction ? "%" : (sign ?? unit ?? (size ? undefined : scale)));
  const isBare = !size && (!named || (unit === "年" && digits.length === 4));
  const kind = month ? "month" : isBare && written ? kindOf(written, before, after) : "measure";
  return {
    start,
    end: end + Number(kind !== "measure" && /^[月日号]/.test(after)),
    kind,
    digits,
    isShortened: century !== undefined,
    scale: size ?? 1,
    scaleInDoubt: isLetter,
    unit: kind === "year" ? undefined : named,
    isNegative: /(?:^|[\s(:=为至到|])[-−–]$/.test(before) && !/[\d%]\s?[-−–]$/.test(before),
    isIncidental: !!fraction || (!!(han ?? english) && !size && (!named || inWords === 1)),
    hedge: more ? "over" : fraction ? (hedgeOf(before, after) ?? "about") : hedgeOf(before, after),
  };
}

/** "May 3, 2018", "3 May 2018" and "2018年5月3日" are each a year and one day. */
function withDatesJoined(figures: readonly Quantity[]): Quantity[] {
  const beside = (span: Span, at: number, kind: Quantity["kind"], reach = 1): Quantity | undefined =>
    figures
      .slice(Math.max(0, at - reach), at + reach + 1)
      .find((one) => one.kind === kind && Math.max(one.start - span.end, span.start - one.end) <= DATE_GAP);
  return figures.flatMap((figure, at) => {
    if (figure.kind !== "month" && figure.kind !== "day") return figure;
    if (figure.kind === "month" && beside(figure, at, "day")) return [];
    const month = figure.kind === "month" ? figure : beside(figure, at, "month");
    if (!month) return figure;
    const span = { start: Math.min(figure.start, month.start), end: Math.max(figure.end, month.end) };
    const year = beside(span, at, "year", 2);
    return { ...figure, ...span, month: Number(month.digits), year: year && Number(year.digits) };
  });
}

/** The figures of a text in order, in digits or in English or Chinese words. */
export function figuresIn(original: string): Quantity[] {
  const text = original.replace(/[０-９％．]/g, (wide) => wide.normalize("NFKC"));
  const figures = withDatesJoined([...text.matchAll(FIGURE)].flatMap((match) => figureAt(text, match) ?? []));
  return figures.map((figure, index) => {
    const next = figures[index + 1];
    // In "5 to 7 million" the scale and the unit belong to both.
    const shares = next && figure.kind === "measure" && RANGE.test(text.slice(figure.end, next.start));
    if (!shares || figure.scale !== 1 || Number(figure.digits) > Number(next.digits)) return figure;
    return { ...figure, scale: next.scale, scaleInDoubt: true, unit: figure.unit ?? next.unit };
  });
}
