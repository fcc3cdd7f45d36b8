import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { parseDate } from "../../text/dates.ts";
import { seeded } from "../properties.ts";

const NOW = Date.parse("2026-06-15T12:00:00Z");
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["2026-03-04T05:06:07.089Z", "2026-03-04T05:06:07.089Z"],
  ["2026-03-04T05:06:07.123456+00:00", "2026-03-04T05:06:07.123Z"],
  ["2026-03-04T05:06:07", "2026-03-04T05:06:07.000Z"],
  ["2026-03-04 08:00:00 +0800", "2026-03-04T00:00:00.000Z"],
  ["2026-03-04T08:00+05:30", "2026-03-04T02:30:00.000Z"],
  ["2026-03-04T08:00:00-05", "2026-03-04T13:00:00.000Z"],
  ["Wed, 04 Mar 2026 05:06:07 GMT", "2026-03-04T05:06:07.000Z"],
  ["Wed, 4 Mar 2026 05:06:07 EST", "2026-03-04T10:06:07.000Z"],
  ["Wed Mar 04 05:06:07 +0000 2026", "2026-03-04T05:06:07.000Z"],
  ["Wed Mar 04 2026 08:00:00 GMT+0800 (China Standard Time)", "2026-03-04T00:00:00.000Z"],
  ["Dec 1, 2026", "2026-12-01T00:00:00.000Z"],
  ["Published on September 3rd, 2025 at 4:30 PM", "2025-09-03T16:30:00.000Z"],
  ["Dec 1", "2025-12-01T00:00:00.000Z"],
  ["March 2026", "2026-03-01T00:00:00.000Z"],
  ["2026 Mar 4", "2026-03-04T00:00:00.000Z"],
  ["2026/3/4", "2026-03-04T00:00:00.000Z"],
  ["20260304", "2026-03-04T00:00:00.000Z"],
  ["04.03.2026", "2026-03-04T00:00:00.000Z"],
  ["03/25/2026", "2026-03-25T00:00:00.000Z"],
  ["25/03/2026", "2026-03-25T00:00:00.000Z"],
  ["2026年3月4日", "2026-03-04T00:00:00.000Z"],
  ["２０２６年３月４日 下午3:05", "2026-03-04T15:05:00.000Z"],
  ["2026年3月4日 星期三 09:30", "2026-03-04T09:30:00.000Z"],
  ["3月4日", "2026-03-04T00:00:00.000Z"],
  ["2 hours ago", "2026-06-15T10:00:00.000Z"],
  ["an hour ago", "2026-06-15T11:00:00.000Z"],
  ["3d ago", "2026-06-12T12:00:00.000Z"],
  ["yesterday", "2026-06-14T12:00:00.000Z"],
  ["昨天 08:30", "2026-06-14T08:30:00.000Z"],
  ["3天前", "2026-06-12T12:00:00.000Z"],
  ["半小时前", "2026-06-15T11:30:00.000Z"],
  ["十二分钟前", "2026-06-15T11:48:00.000Z"],
  ["两个月前", "2026-04-16T12:00:00.000Z"],
  ["1772600767", "2026-03-04T05:06:07.000Z"],
  ["1772600767089", "2026-03-04T05:06:07.089Z"],
])("reads %s", (text, iso) => {
  expect(parseDate(text, NOW)).toBe(iso);
});

test.each([
  "",
  "unknown",
  "2026-02-30",
  "2025-02-29",
  "2026-13-01",
  "2026年2月30日",
  "Feb 31, 2026",
  "2026-03-04T25:00:00Z",
  "0001-01-01T00:00:00Z",
  "03/04/2026",
  "version 2",
  "42",
  "3 apples ago",
])("refuses %j", (text) => {
  expect(parseDate(text, NOW)).toBeNull();
});

test.each(["Asia/Shanghai", "America/Los_Angeles"])("gives the same moment in %s", (zone) => {
  vi.stubEnv("TZ", zone);
  expect(parseDate("Dec 1, 2026", NOW)).toBe("2026-12-01T00:00:00.000Z");
  expect(parseDate("2026-03-04 05:06", NOW)).toBe("2026-03-04T05:06:00.000Z");
});

test("reads back any moment written in a standard form", () => {
  const seconds = fc.integer({ min: 1e9, max: 4e9 });
  const property = fc.property(seconds, (epoch) => {
    const date = new Date(epoch * 1000);
    const iso = date.toISOString();
    for (const text of [iso, iso.slice(0, 19), date.toUTCString(), String(epoch)])
      expect(parseDate(text, NOW)).toBe(iso);
  });
  fc.assert(property, seeded());
});

test("gives a real moment or null for any jumble of date parts", () => {
  const part = fc.constantFrom(
    "2026",
    "9999",
    "0",
    "31",
    "-",
    "/",
    ":",
    " ",
    "T",
    "Z",
    "+",
    "Mar",
    "年",
    "月",
    "日",
    "十",
    "前",
    " years ago",
  );
  const property = fc.property(fc.array(part, { maxLength: 9 }), (parts) => {
    const iso = parseDate(parts.join(""), NOW);
    expect(iso === null || /^\d{4}-\d\d-\d\dT/.test(iso)).toBe(true);
  });
  fc.assert(property, seeded(3000));
});
