import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { DAY_MS, parseDate } from "../../../shared/text/dates.ts";
import type { Freshness } from "../providers/provider.ts";
import { PERIODS } from "../providers/window.ts";
import type { Operators } from "../query/operators.ts";
import type { DateWindow } from "../rank/filter.ts";
import type { SearchInput } from "./input.ts";

/** `freshness` is set when the window is nothing but that. */
export interface TimeWindow extends DateWindow {
  freshness?: Freshness;
  calendar?: DateWindow;
}

const NAMES_ZONE = /\d:\d\d.*(?:z|[+-]\d[\d:]*|\b[a-z]{3,4})$|^\d{9,}$/i;

export const startOfDay = (ms: number): number => Math.floor(ms / DAY_MS) * DAY_MS;

const offsetAt = (ms: number): number => -new Date(ms).getTimezoneOffset() * 60_000;
/** What the user's clock shows at a moment, written as if in UTC; and the moment at which it shows that. */
const toClock = (ms: number): number => ms + offsetAt(ms);
const fromClock = (clock: number): number => clock - offsetAt(clock - offsetAt(clock));

/** A moment in ISO form, in the user's zone. */
export function localIso(ms: number): string {
  const zone = new Date(Math.abs(offsetAt(ms))).toISOString().slice(11, 16);
  const suffix = offsetAt(ms) === 0 ? "Z" : `${offsetAt(ms) < 0 ? "-" : "+"}${zone}`;
  return new Date(toClock(ms)).toISOString().replace("Z", suffix);
}

/** The user's day at a moment in ISO form. Midnight in UTC stands for a bare day, which is the same everywhere. */
export function localDay(iso: string): string {
  return (Date.parse(iso) % DAY_MS === 0 ? iso : localIso(Date.parse(iso))).slice(0, 10);
}

/** The first and the last millisecond, on the user's clock, of the year, month, day or moment that was typed. */
function spanOf(name: string, typed: string, nowMs: number): { first: number; last: number } {
  const [, year, month] = /^(\d{4})(?:[-/年](0?[1-9]|1[0-2])月?|年)?$/.exec(typed.trim()) ?? [];
  if (year) {
    const [from, to] = month ? [Number(month) - 1, Number(month)] : [0, 12];
    return { first: Date.UTC(Number(year), from), last: Date.UTC(Number(year), to) - 1 };
  }
  const parsed = Date.parse(parseDate(typed, toClock(nowMs)) ?? "");
  if (Number.isNaN(parsed)) {
    throw new Failure("usage", `--${name} must be a real date (got "${inline(typed, 40)}")`, {
      hint: 'Write it as 2026-03-04, 2026-03 or "3 days ago".',
    });
  }
  const clock = NAMES_ZONE.test(typed.trim()) ? toClock(parsed) : parsed;
  if (/:|hour|minute|小时|分钟/i.test(typed)) return { first: clock, last: clock };
  return { first: startOfDay(clock), last: startOfDay(clock) + DAY_MS - 1 };
}

function tightest(pick: (...ms: number[]) => number, ...bounds: (number | undefined)[]): number | undefined {
  const given = bounds.filter((ms) => ms !== undefined);
  return given.length > 0 ? pick(...given) : undefined;
}

/** What the flags and the query's own `after:` and `before:` all allow. `after:` includes its day; `before:` does not. */
export function timeWindowOf(
  { freshness, since, until }: Pick<SearchInput, "freshness" | "since" | "until">,
  { after, before }: Pick<Operators, "after" | "before">,
  nowMs: number,
): TimeWindow {
  const recent = freshness && nowMs - PERIODS[freshness].days * DAY_MS;
  if ((since ?? until ?? after ?? before) === undefined) return { freshness, since: recent };
  const [start, end, later, earlier] = Object.entries({ since, until, after, before }).map(([name, typed]) =>
    typed === undefined ? undefined : spanOf(name, typed, nowMs),
  );
  const first = tightest(Math.max, start?.first, later?.first, recent && startOfDay(toClock(recent)));
  const last = tightest(Math.min, end?.last, earlier && earlier.first - 1);
  if (first !== undefined && first > (last ?? nowMs + DAY_MS)) {
    const cause = last === undefined ? "--since is in the future" : "--until is before the window's start";
    throw new Failure("usage", cause, { hint: "Check the dates and their order." });
  }
  const moment = (clock: number | undefined): number | undefined => (clock === undefined ? clock : fromClock(clock));
  return { since: moment(first), until: moment(last), calendar: { since: first, until: last } };
}

/** The window for a source, which may count days in UTC: wide enough for either reading. The ranker then narrows it. */
export function widened({ freshness, since, until, calendar }: TimeWindow): Omit<TimeWindow, "calendar"> {
  const isDayStart = calendar?.since !== undefined && calendar.since % DAY_MS === 0;
  const isDayEnd = calendar?.until !== undefined && (calendar.until + 1) % DAY_MS === 0;
  return {
    freshness,
    since: isDayStart ? tightest(Math.min, since, calendar.since) : since,
    until: isDayEnd ? tightest(Math.max, until, calendar.until) : until,
  };
}
