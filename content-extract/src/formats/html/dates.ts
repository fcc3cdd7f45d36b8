import { parseDate } from "../../../../shared/text/dates.ts";

const HAS_ZONE = /:\d\d(?:\.\d{1,9})? ?(?:Z|GMT|UTC|[+-]\d\d:?\d\d)$/;
const DAY =
  /\d{4} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?[日일]?|\b\d\d?(?:st|nd|rd|th)? [a-z]{3,9}\.?,? \d{4}|\b[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\b\d\d?[./]\d\d?[./]\d{4}/i;

/** The first full date in a dateline. A time without its zone is left off, as the instant it means is unknown. */
export function isoDate(text: string | undefined): string | undefined {
  const day = text && DAY.exec(text)?.[0];
  if (!day) return undefined;
  // Both forms state their year, so the present plays no part.
  return (HAS_ZONE.test(text) ? parseDate(text, 0) : undefined) ?? parseDate(day, 0)?.slice(0, 10);
}
