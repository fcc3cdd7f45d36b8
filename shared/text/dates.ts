const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
/** Services send the year 1 for a date that they do not know. */
const EARLIEST_MS = Date.UTC(1000, 0);
const LONGEST_DATE = 100;

const MONTHS = "january february march april may june july august september october november december".split(" ");
// CST is left out: it is China's time as often as Chicago's, so it counts as no zone.
const ZONE_HOURS: Readonly<Record<string, number>> = {
  est: -5,
  edt: -4,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  bst: 1,
  cet: 1,
  cest: 2,
  hkt: 8,
  sgt: 8,
  jst: 9,
  kst: 9,
};
const UNITS: readonly (readonly [name: RegExp, ms: number])[] = [
  [/^(?:s|secs?|seconds?|秒钟?)$/, 1000],
  [/^(?:m|mins?|minutes?|分[钟鐘]?)$/, MINUTE_MS],
  [/^(?:h|hrs?|hours?|小[时時]|時間)$/, HOUR_MS],
  [/^(?:d|days?|[天日])$/, DAY_MS],
  [/^(?:w|wks?|weeks?|[周週]|星期)$/, 7 * DAY_MS],
  [/^(?:mos?|months?|月)$/, 30 * DAY_MS],
  [/^(?:y|yrs?|years?|年)$/, 365 * DAY_MS],
];
const NAMED_DAYS: readonly (readonly [name: RegExp, daysAgo: number])[] = [
  [/^(?:just now|now|today|刚刚|剛剛|今[天日])/, 0],
  [/^(?:yesterday|昨[天日])/, 1],
  [/^前天/, 2],
  [/^(?:last week|上[周週])/, 7],
  [/^(?:last month|上个?月)/, 30],
  [/^(?:last year|去年)/, 365],
];
const CHINESE_DIGITS = "零一二三四五六七八九";

const LABEL =
  /^(?:(?:last )?(?:published|updated|posted|modified)(?: on| at)?|(?:发布|发表|更新|编辑)(?:于|时间|日期)?):? ?/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=[日号]) ?(?:星期|周)[一二三四五六日天]/;
const CLOCK =
  /^(?:t|,? at |,? ?)(上午|下午|晚上)? ?(\d{1,2})[:时](\d\d)分?(?::?(\d\d)秒?(?:[.,](\d+))?)? ?([ap]m)?,? ?(?:gmt|utc?|z)? ?(?:([+-])(\d{1,2}?):?(\d\d)?(?![\d:]))? ?(?:\(.*\)|([a-z]{3,4}))?$/;
const CALENDAR_FORMS: readonly RegExp[] = [
  /^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})(?<rest>.*)$/,
  /^(?:(?<year>\d{4}) ?[年년] ?)?(?<month>\d{1,2}) ?[月월] ?(?<day>\d{1,2}) ?[日号일](?<rest>.*)$/,
  /^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,9})\.?,?(?:[ -](?<year>\d{4}))?(?<rest>.*)$/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?(?<rest> [\d:]{8}(?: \S+)?) (?<year>\d{4})$/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2})(?!\d)(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?(?<rest>.*)$/,
  /^(?<year>\d{4}) (?<month>[a-z]{3,9})(?: (?<day>\d{1,2}))?$/,
  /^(?<month>[a-z]{3,9})\.?,? (?<year>\d{4})$/,
  /^(?<year>\d{4}) ?[-/年] ?(?<month>\d{1,2}) ?月?$/,
  /^(?<year>(?:19|20)\d\d)年?$/,
  /^(?<day>\d{1,2})\.(?<month>\d{1,2})\.(?<year>\d{4})(?<rest>.*)$/,
  // With slashes, only where the numbers settle the order: 03/04/2026 is March in one country and April in the next.
  /^(?<month>\d{1,2})\/(?<day>1[3-9]|[23]\d|\k<month>)\/(?<year>\d{4})(?<rest>.*)$/,
  /^(?<day>1[3-9]|[23]\d)\/(?<month>\d{1,2})\/(?<year>\d{4})(?<rest>.*)$/,
];

/** Milliseconds after midnight UTC, or NaN when the text is no time of day. */
function clockMs(text: string): number {
  if (text === "") return 0;
  const match = CLOCK.exec(text);
  if (!match) return Number.NaN;
  const [, period, hours, minutes, seconds = 0, fraction = "0", meridiem, sign, zoneHours, zoneMinutes = 0, zone] =
    match;
  let hour = Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 60 || Number(zoneHours) > 14) return Number.NaN;
  if (hour < 12 && (meridiem === "pm" || period === "下午" || period === "晚上")) hour += 12;
  else if (hour === 12 && meridiem === "am") hour = 0;
  const offsetMinutes = sign
    ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes))
    : (ZONE_HOURS[zone ?? ""] ?? 0) * 60;
  const milliseconds = Number(seconds) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  return hour * HOUR_MS + (Number(minutes) - offsetMinutes) * MINUTE_MS + milliseconds;
}

/** Midnight UTC of a day, or NaN when the calendar has no such day. */
function dayMs(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : Number.NaN;
}

function calendarMs(text: string, nowMs: number): number | undefined {
  for (const form of CALENDAR_FORMS) {
    const parts = form.exec(text)?.groups;
    if (!parts) continue;
    const { year, month = "1", day = "1", rest = "" } = parts;
    const monthNumber = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
    const inYear = (number: number): number => dayMs(number, monthNumber, Number(day)) + clockMs(rest);
    if (year) return inYear(Number(year));
    // Sites leave the year out for the last twelve months.
    const thisYear = new Date(nowMs).getUTCFullYear();
    return inYear(thisYear) <= nowMs + DAY_MS ? inYear(thisYear) : inYear(thisYear - 1);
  }
  return undefined;
}

function amountOf(text: string): number {
  if (/^\d/.test(text)) return Number(text);
  if (/^(?:an?|one)$/.test(text)) return 1;
  if (text === "半") return 0.5;
  const [first = "", second] = text.replace(/[两兩]/, "二").split("十");
  const digit = (character: string): number => CHINESE_DIGITS.indexOf(character);
  return second === undefined ? digit(first) : (digit(first) || 1) * 10 + digit(second);
}

function relativeMs(text: string, nowMs: number): number | undefined {
  for (const [name, daysAgo] of NAMED_DAYS) {
    if (!name.test(text)) continue;
    const rest = text.replace(name, "");
    const then = nowMs - daysAgo * DAY_MS;
    return rest === "" ? then : Math.min(nowMs, Math.floor(then / DAY_MS) * DAY_MS + clockMs(rest));
  }
  const [, amount, unit] =
    /^(?:about |over |almost )?(\d{1,4}|an?(?= )|one) ?([a-z]+)\.? ago$/.exec(text) ??
    /^(\d{1,4}|半|[一二两兩三四五六七八九]|[二三四五]?十[一二三四五六七八九]?) ?[个個]?(\D{1,2}?)[之以]?前$/.exec(
      text,
    ) ??
    [];
  const unitMs = UNITS.find(([name]) => name.test(unit ?? ""))?.[1];
  return amount && unitMs ? nowMs - amountOf(amount) * unitMs : undefined;
}

function epochMs(text: string): number | undefined {
  if (/^\d{9,10}(?:\.\d+)?$/.test(text)) return Math.round(Number(text) * 1000);
  return /^\d{12,13}$/.test(text) ? Number(text) : undefined;
}

/**
 * The moment that a date's text names, in ISO form; null when it is unreadable, ambiguous or impossible.
 * A time without a zone is UTC, so the machine's own zone never matters.
 */
export function parseDate(text: string, nowMs: number): string | null {
  if (text.length > LONGEST_DATE) return null;
  if (text === "") return null;
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(LABEL, "")
    .replace(WEEKDAY, "");
  // Most sources send ISO dates, which so skip the cost of compiling every other pattern.
  const ms = /^\d{4}-/.test(plain)
    ? calendarMs(plain, nowMs)
    : (epochMs(plain) ?? relativeMs(plain, nowMs) ?? calendarMs(plain, nowMs));
  return ms !== undefined && ms >= EARLIEST_MS ? new Date(ms).toISOString() : null;
}

/** How many days after its parsed moment a date may still mean: "2026" and "March 2026" name a whole period. */
export function daysCovered(text: string): number {
  if (/^\d{4}年?$/.test(text)) return 365;
  return /^(?:\d{4} ?[-/年 ] ?(?:\d{1,2} ?月?|[a-z]{3,9})|[a-z]{3,9}\.?,? \d{4})$/i.test(text) ? 30 : 0;
}

/** YYYY-MM-DD, in UTC. */
export function dayOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
