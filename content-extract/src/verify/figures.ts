import type { Span } from "../../../shared/text/blocks.ts";
import { ENGLISH_NUMBER, englishNumber, HAN_NUMBER, hanNumber, MONTH_NAME, monthNumber } from "./number-words.ts";
import { SCALE, scaleNamed, UNIT, type Unit, unitNamed } from "./units.ts";

/** A number in a text, with its sign, scale and unit. */
export interface Figure extends Span {
  /** A `label` names a thing instead of measuring it: a year, a day, a version, the 4 of GPT-4. */
  kind: "measure" | "label";
  /** The digits without separators: "1250000", "1.25", "2.4.1". */
  digits: string;
  scale: number;
  /** The scale is one letter, which may be a unit instead: "5m". */
  scaleInDoubt: boolean;
  unit: Unit | undefined;
  isNegative: boolean;
  /** Written in words with no unit, as many a phrase is that counts nothing: "one of", "第一". */
  isIncidental: boolean;
  hedge: "about" | "over" | "under" | undefined;
}

const DIGITS = String.raw`\d{1,3}(?:[,\u00a0\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)])\.\d+`;
const FIGURE = new RegExp(
  `(?<share>百分之)?(?<currency>[$€£¥￥] ?|\\b(?:USD|EUR|GBP|RMB|CNY) ?)?` +
    `(?:(?<digits>${DIGITS})|(?<english>${ENGLISH_NUMBER})|(?<han>${HAN_NUMBER})|(?<month>${MONTH_NAME}))` +
    `(?<more>[多余])?(?:(?<gap>\\s)?(?<scale>${SCALE}))?(?:[多余])?(?:\\)?[\\s-]?(?<unit>${UNIT}))?`,
  "gi",
);
const HEDGES: readonly [Figure["hedge"], RegExp][] = [
  ["over", /(?:\bover|more than|above|at least|exceed\w*|>|超过?了?|逾|高于|至少)\s*$/i],
  ["under", /(?:\bunder|less than|fewer than|below|nearly|almost|<|不到|不足|低于|近)\s*$/i],
  ["about", /(?:\babout|around|roughly|approx\w*\.?|some|close to|[~≈约]为?|大概)\s*$/i],
];
const MONTH_BEFORE = new RegExp(`${MONTH_NAME} $`);
const MONTH_AFTER = new RegExp(`^(?:\\w\\w)? ${MONTH_NAME}`);
const RANGE = /^\s*(?:[-–—~至到]|to|and|or)\s*$/;
/** A word with a capital that does not just open a sentence, as in "with Python 3.11" or "RFC 9110". */
const NAME_BEFORE =
  /(?:[a-z]|[a-z]{2}-|[#§] ?|(?:(?<![.!?|]\s|^)\b\p{Lu}\p{L}*|\p{Lu}\p{L}*\p{Lu}\p{L}*|\bversion|版本)[ -]?)$/u;

export const isYear = ({ kind, digits }: Figure): boolean => kind === "label" && /^(?:1[5-9]|20)\d\d$/.test(digits);

function isLabel(digits: string, before: string, after: string): boolean {
  const isInDate = /\d[-/年月] ?$/.test(before) && /(?:^|\D)\d{4}\s?[-/年]/.test(before);
  const isByMonth = MONTH_BEFORE.test(before) || MONTH_AFTER.test(after);
  return /\..*\./.test(digits) || isInDate || isByMonth || /^\s?[月日号]/.test(after) || NAME_BEFORE.test(before);
}

function figureAt(text: string, match: RegExpExecArray): Figure | undefined {
  const { share, currency, digits: written, english, han, month, more, gap, scale, unit } = match.groups ?? {};
  const [start, end] = [match.index, match.index + match[0].length];
  const [before, after] = [text.slice(Math.max(0, start - 24), start), text.slice(end, end + 14)];
  // "May" and "March" are verbs too, so a month is one beside a day or year.
  if (month && !(/^\p{Lu}/u.test(month) && (/\d(?:\w\w)? $/.test(before) || /^,? \d/.test(after)))) return undefined;
  const inWords = month ? monthNumber(month) : han ? hanNumber(han) : english && englishNumber(english);
  const century = /\bFY ?['’]?$/.test(before) && /^\d\d$/.test(written ?? "") ? "20" : "";
  const digits = century ? century + written : (written?.replace(/[^\d.]/g, "") ?? `${inWords}`);
  const isLetter = /^[a-z]$/i.test(scale ?? "");
  const size = isLetter && gap && !currency ? undefined : scaleNamed(scale);
  const named = unitNamed(share ? "%" : (unit ?? currency?.trim()));
  const yearLike = /^(?:1[5-9]|20)\d\d$/.test(written ? digits : "") && !size && (!named || unit === "年");
  const isBare = !size && !named;
  return {
    start,
    end,
    kind: month || yearLike || (isBare && written && isLabel(digits, before, after)) ? "label" : "measure",
    digits,
    scale: size ?? 1,
    scaleInDoubt: isLetter && !currency,
    unit: yearLike ? undefined : named,
    isNegative: /(?:^|[\s(:=为至到])[-−]$/.test(before) && !/\d\s?[-−]$/.test(before),
    isIncidental: !written && !month && (isBare || (!size && inWords === 1)),
    hedge:
      more || /^\+/.test(after)
        ? "over"
        : /^\s?左右/.test(after)
          ? "about"
          : HEDGES.find(([, pattern]) => pattern.test(before))?.[0],
  };
}

/** The figures of a text in order, in digits or in English or Chinese words. */
export function figuresIn(original: string): Figure[] {
  const text = original.replace(/[０-９％．]/g, (wide) => wide.normalize("NFKC"));
  const figures = [...text.matchAll(FIGURE)].flatMap((match) => figureAt(text, match) ?? []);
  return figures.map((figure, index) => {
    // In "5 to 7 million" the scale and the unit belong to both.
    const next = figures[index + 1];
    const shares = next && figure.kind === "measure" && RANGE.test(text.slice(figure.end, next.start));
    if (!shares || figure.scale !== 1 || Number(figure.digits) > Number(next.digits)) return figure;
    return { ...figure, scale: next.scale, scaleInDoubt: true, unit: figure.unit ?? next.unit };
  });
}

/** How far rounding may move a figure, with and without a word such as "about". */
const WIDEST_ROUNDING = { plain: 0.1, hedged: 0.25 };
const NOISE = 1e-9;

/** The place that a figure was rounded to. Zeros count when it says so, or when there are too many to be exact. */
function stepOf({ digits, hedge }: Figure): number {
  const [whole = "", decimals] = digits.split(".");
  if (decimals) return 10 ** -decimals.length;
  const zeros = whole.length - whole.replace(/0+$/, "").length;
  return hedge || (zeros >= 2 && whole.length >= 5) ? 10 ** zeros : 1;
}

function isFairRounding(claimed: Figure, actual: number): boolean {
  const [value, step] = [Number(claimed.digits), stepOf(claimed)];
  const gap = actual - value;
  if (Math.abs(gap) <= value * NOISE) return true;
  if (Math.abs(gap) > actual * WIDEST_ROUNDING[claimed.hedge ? "hedged" : "plain"]) return false;
  if (claimed.hedge === "over") return gap > 0 && gap < step;
  if (claimed.hedge === "under") return gap < 0 && -gap < step;
  return Math.abs(gap) <= (step / 2) * (1 + NOISE);
}

/** A number's digits as a value from 1 to 10, which no scale changes. */
export function mantissaOf(digits: string): number {
  const plain = digits.replace(/\D/g, "").replace(/^0+/, "");
  return Number(`${plain.charAt(0)}.${plain.slice(1, 9)}`) || 0;
}

/** A quick first test of a source's numbers, by their mantissas. */
export function mayRoundTo(claimed: Figure): (mantissa: number) => boolean {
  const own = mantissaOf(claimed.digits);
  const reach =
    claimed.kind === "label" ? 0 : own * Math.min(WIDEST_ROUNDING.hedged, stepOf(claimed) / Number(claimed.digits));
  return (mantissa) => Math.abs(mantissa - own) <= reach || Math.abs(mantissa / 10 - own) <= reach;
}

/** "03" is 3, but "3.10" is not "3.1". */
function isSameLabel(a: string, b: string): boolean {
  const plain = (digits: string): string => digits.replace(/^0+(?=\d)/, "");
  return plain(a) === plain(b);
}

/** Whether a source's figure is the claimed one, or rounds to it. `stated` are the scales that its table may give it. */
export function agrees(claimed: Figure, actual: Figure, stated: readonly number[] = []): boolean {
  const [a, b] = [claimed.unit, actual.unit];
  if (a && b && a.dimension !== b.dimension) return false;
  if (claimed.kind === "label" || actual.kind === "label") {
    return claimed.scale === actual.scale && isSameLabel(claimed.digits, actual.digits);
  }
  const value = Number(actual.digits) * (a && b ? b.size / a.size : 1);
  const scalesOf = ({ scale, scaleInDoubt }: Figure): number[] => (scaleInDoubt ? [scale, 1] : [scale]);
  const scales = [...scalesOf(actual), ...(actual.scale === 1 ? stated : [])];
  return scalesOf(claimed).some((own) => scales.some((scale) => isFairRounding(claimed, (value * scale) / own)));
}
