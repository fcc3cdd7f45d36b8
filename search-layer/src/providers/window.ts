import { DAY_MS, dayOf } from "../../../shared/text/dates.ts";
import { FRESHNESS_CODES, type Freshness, type SourceQuery } from "./provider.ts";

export const PERIODS = {
  pd: { days: 1, unit: "day" },
  pw: { days: 7, unit: "week" },
  pm: { days: 30, unit: "month" },
  py: { days: 365, unit: "year" },
} as const satisfies Record<Freshness, { days: number; unit: string }>;

/** For a service that knows only "the past day, week, month or year": the shortest of them that holds the window. */
export function periodCovering(
  { freshness, since }: SourceQuery,
  nowMs: number,
): (typeof PERIODS)[Freshness]["unit"] | undefined {
  const holdsWindow = (code: Freshness): boolean => since !== undefined && nowMs - PERIODS[code].days * DAY_MS <= since;
  const code = freshness ?? FRESHNESS_CODES.find(holdsWindow);
  return code && PERIODS[code].unit;
}

/** The window's ends as days in UTC, both inclusive. */
export function daysOf({ since, until }: SourceQuery): { from?: string; to?: string } {
  const [from, to] = [since, until].map((ms) => (ms === undefined ? undefined : dayOf(ms)));
  return { from, to };
}

/** For a service that takes both ends or neither. */
export function dayRange({ since, until }: SourceQuery, nowMs: number): [from: string, to: string] | undefined {
  return (since ?? until) === undefined ? undefined : [dayOf(since ?? 0), dayOf(until ?? nowMs)];
}

/** The window's ends as days, each after its prefix, such as `from:2026-03-04`. */
export function dayFilters(query: SourceQuery, fromPrefix: string, toPrefix: string): string[] {
  const { from, to } = daysOf(query);
  return [from && fromPrefix + from, to && toPrefix + to].filter((filter) => filter !== undefined);
}

/** Unix time. */
export function secondsOf(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.floor(ms / 1000);
}

/** A Chinese service's time with no zone, or with a Z that it does not mean. Midnight stands for the bare day. */
export function chinaTime(text: string | undefined): string | undefined {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)Z?$/.exec(text ?? "") ?? [];
  return time && time !== "00:00:00" ? `${day}T${time}+08:00` : (day ?? text);
}

/** `oneDay`, `oneWeek` and so on, as Bocha and Zhipu write a recent period. */
export function onePeriod(query: SourceQuery, nowMs: number): string | undefined {
  return periodCovering(query, nowMs)?.replace(/^./, (initial) => `one${initial.toUpperCase()}`);
}
