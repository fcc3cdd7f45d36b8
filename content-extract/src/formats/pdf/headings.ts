import type { BodyStyle, Line } from "./lines.ts";
import { CAPTION, LIST_MARK, MATHS, NUMBERED_TITLE, plain, startsSmall } from "./wording.ts";

/** How a heading is set. */
export interface HeadingStyle {
  size: number;
  /** Higher for capitals, centring, bold and a number, lower for italics. */
  emphasis: number;
  /** As 3 and 4 of "3.4 Files". */
  number: string[];
  /** As "item" of "ITEM 7A.", or "节" of "第三节". */
  series: string | undefined;
}

/** What stands around a few lines. */
export interface Surroundings {
  above: Line | undefined;
  below: Line | undefined;
  /** The usual distance between baselines, in font sizes. */
  leading: number;
}

const HEADING_SCALE = 1.14;
const LONGEST_HEADING = 200;
const LONGEST_MINOR_HEADING = 120;
/** The emphasis that counts as much as one point of size. */
const POINT = 20;
const DEEPEST_HEADING = 6;
const DIVISION = /^(?:Chapter|CHAPTER|Part|PART|Appendix|APPENDIX) (?:\d{1,2}|[IVX]{1,5}|[A-Z])\.?$/;
const LABEL =
  /^(part|chapter|appendix|annex|article|section|item|note) (?:\d{1,3}[a-z]?|[ivx]{1,5}|[a-z])\b(?!\.\d)|^第.{1,4}?([编篇章节条]|部分)/i;
const DATE =
  /^(?:\d{1,2} )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? (?:\d{1,2}, )?\d{4}$|^\d{4} ?年 ?\d{1,2} ?月(?: ?\d{1,2} ?日)?$/i;

const isCapitals = (text: string): boolean => /\p{Lu}{3}/u.test(text) && !/\p{Ll}{2}/u.test(text);

const numberOf = (text: string): string[] =>
  /^(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2}){0,4}(?=[.、]? ?\p{L}|\.? \S)/u.exec(text)?.[0].split(".") ?? [];

const seriesOf = (text: string): string | undefined => LABEL.exec(text)?.slice(1).join("").toLowerCase();

/** 3.4 follows 3.3, and Item 7 follows Item 6, also where code or a line too full to centre makes one look different. */
function follows(style: HeadingStyle, above: HeadingStyle): boolean {
  const [own, other] = [style.number, above.number];
  const isNext = Number(own.at(-1)) > Number(other.at(-1)) && `${own.slice(0, -1)}` === `${other.slice(0, -1)}`;
  const isInSeries = style.series !== undefined && style.series === above.series;
  return (isNext || isInSeries) && Math.abs(style.size - above.size) <= above.size * 0.1;
}

/** A part holds its items and a chapter its sections, whichever is in larger type. */
const holds = (outer: HeadingStyle, inner: HeadingStyle): boolean =>
  ["part item", "章 节"].includes(`${outer.series} ${inner.series}`);

/** Among headings that look alike, a part outranks its items, and 2 outranks 2.1, which outranks those with no number. */
function standingOf(text: string): number {
  if (/^(?:part|chapter|appendix) [\dA-Z]|^第.{1,4}[章节]/i.test(text)) return POINT * 2 + 10;
  if (/^item \d/i.test(text)) return POINT * 2;
  if (/^note \d|^[一二三四五六七八九十]{1,3}、/i.test(text)) return 5;
  const { length } = numberOf(text);
  return length > 0 ? 5 - length : 0;
}

export function styleOf({ size, bold, italic, centred, text }: Line): HeadingStyle {
  return {
    size,
    emphasis: (bold ? 4 : 0) + (isCapitals(text) ? (centred ? POINT + 6 : 2) : 0) - (italic ? 1 : 0) + standingOf(text),
    number: numberOf(text),
    series: seriesOf(plain(text)),
  };
}

/** Whether lines that are set alike, and apart from their neighbours, are a heading. */
export function isHeading(lines: readonly Line[], { above, below, leading }: Surroundings, body: BodyStyle): boolean {
  const [first] = lines;
  const last = lines.at(-1);
  // More than three lines of large type are a lead or a quotation.
  if (!first || !last || lines.length > 3) return false;
  if (lines.some(({ isEntry }) => isEntry)) return false;
  if (first.bookmarked) return true;
  const text = plain(lines.map((line) => line.text).join(" "));
  const isWorded = /\p{L}{3}|\p{Lo}{2}/u.test(text) && !MATHS.test(text);
  if (
    !isWorded ||
    text.length > LONGEST_HEADING ||
    CAPTION.test(text) ||
    (/^[-•(（].*[^)）]$|^\([^)]*\)$/.test(text) && !/^[(（]\w{1,3}[)）]|^（.）/.test(text))
  )
    return false;
  if (lines.some(({ cells }) => cells.length > 2) || first.isLabel) return false;
  const isNumbered = NUMBERED_TITLE.test(text);
  if (first.cells.length > 1 && !isNumbered && (first.cells[0]?.text.length ?? 0) > 10) return false;
  if (DIVISION.test(text) && first.size >= body.size * 0.9 && (first.font !== body.font || isCapitals(text)))
    return true;
  // A slide names its chapter in a small line above its title.
  const isKicker = !above && below && below.size > first.size * 1.2 && below.baseline - last.baseline < below.size * 2;
  if ((isKicker && !isNumbered) || DATE.test(text)) return false;
  const isSentence = /[.。,，;；]$/.test(text) && !(isCapitals(text) && text.length < 40);
  if (first.size >= body.size * HEADING_SCALE) return !(isSentence && (startsSmall(text) || text.length > 60));

  if (isSentence && !(first.bold && /^item \d/i.test(text))) return false;
  if (startsSmall(text) || text.length > LONGEST_MINOR_HEADING || first.size < body.size * 0.85) return false;
  const gapAbove = above ? (first.baseline - above.baseline) / first.size : Number.POSITIVE_INFINITY;
  const isApart = gapAbove > leading * 1.15;
  if (isApart && seriesOf(text) && isCapitals(text)) return true;
  const ownFont = first.font !== body.font && !first.monospace;
  if (first.bold && !body.bold) return isApart || !above?.bold;
  if (isNumbered && ownFont && first.size >= body.size) return true;
  if (!isApart || !below || lines.length > 1 || LIST_MARK.test(text) || /[:：]$/.test(text)) return false;
  const leadsText = below.size <= first.size + 0.5 && below.font === body.font && below.text.length > 40;
  if (isCapitals(text) || (isNumbered && /^\d+\.\d/.test(text))) return leadsText && text.length < 70;
  return leadsText && text.length < 70 && (ownFont || first.size > body.size + 0.6) && first.size >= body.size - 0.1;
}

/** Gives each heading its level, in the order of reading: one below the nearest before it that outranks it. */
export function levelCounter(): (style: HeadingStyle, known: number | undefined, isCover: boolean) => number {
  let open: { rank: number; level: number; isCover: boolean; style: HeadingStyle }[] = [];
  return (style, known, isCover) => {
    const sibling = open.findLast((above) => follows(style, above.style));
    const rank = sibling?.rank ?? Math.round(style.size) * POINT + style.emphasis;
    // The lines of a cover head nothing after it, but for the first.
    const stays = (above: (typeof open)[number]): boolean => isCover || !above.isCover || above.level === 1;
    const ends = (above: (typeof open)[number]): boolean => above === sibling || holds(style, above.style);
    const heads = (above: (typeof open)[number], index: number): boolean =>
      (above.rank > rank || holds(above.style, style)) && !open.slice(0, index + 1).some(ends);
    open = open.filter((above, index) => stays(above) && (known ? above.level < known : heads(above, index)));
    const level = known ?? Math.min(DEEPEST_HEADING, (open.at(-1)?.level ?? 0) + 1);
    open.push({ rank, level, isCover, style });
    return level;
  };
}
