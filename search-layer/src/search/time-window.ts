import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { DAY_MS, parseDate } from "../../../shared/text/dates.ts";
import type { SourceQuery } from "../providers/provider.ts";
import { PERIODS } from "../providers/window.ts";
import type { SearchInput } from "./input.ts";

export type TimeWindow = Pick<SourceQuery, "freshness" | "since" | "until">;

export const startOfDay = (ms: number): number => Math.floor(ms / DAY_MS) * DAY_MS;

/** The first and the last millisecond of the year, month, day or moment that was typed. */
function spanOf(name: string, typed: string, nowMs: number): { first: number; last: number } {
  const [, year, month] = /^(\d{4})(?:[-/年](0?[1-9]|1[0-2])月?|年)?$/.exec(typed.trim()) ?? [];
  if (year) {
    const [from, to] = month ? [Number(month) - 1, Number(month)] : [0, 12];
    return { first: Date.UTC(Number(year), from), last: Date.UTC(Number(year), to) - 1 };
  }
  const moment = Date.parse(parseDate(typed, nowMs) ?? "");
  if (Number.isNaN(moment)) {
    throw new Failure("usage", `--${name} must be a real date (got "${inline(typed, 40)}")`, {
      hint: 'Write it as 2026-03-04, 2026-03 or "3 days ago".',
    });
  }
  if (/:|hour|minute|小时|分钟/i.test(typed)) return { first: moment, last: moment };
  return { first: startOfDay(moment), last: startOfDay(moment) + DAY_MS - 1 };
}

export function timeWindowOf(input: Pick<SearchInput, "freshness" | "since" | "until">, nowMs: number): TimeWindow {
  const { freshness } = input;
  const recent = freshness && nowMs - PERIODS[freshness].days * DAY_MS;
  if (input.since === undefined && input.until === undefined) return { freshness, since: recent };
  const typedSince = input.since === undefined ? undefined : spanOf("since", input.since, nowMs).first;
  const since = recent ? Math.max(startOfDay(recent), typedSince ?? 0) : typedSince;
  const until = input.until === undefined ? undefined : spanOf("until", input.until, nowMs).last;
  if (since !== undefined && since > (until ?? nowMs + DAY_MS)) {
    const cause = until === undefined ? "--since is in the future" : "--until is before the window's start";
    throw new Failure("usage", cause, { hint: "Check the dates and their order." });
  }
  return { since, until };
}
