type ReplyHeaders = Record<string, string | undefined>;

export const LONGEST_FRESH_MS = 3_600_000;
/** Threads and repositories move on, but each new read costs requests of a small quota. */
export const API_FRESH_MS = 600_000;

/** The request headers that ask whether a reply with these headers has changed. */
export function conditionsOf(headers: ReplyHeaders): Record<string, string> | undefined {
  const { etag, "last-modified": modified, "cache-control": control = "" } = headers;
  if (/no-store/i.test(control)) return undefined;
  if (etag) return { "if-none-match": etag };
  return modified ? { "if-modified-since": modified } : undefined;
}

/** How long the server says that its reply stays good (RFC 9111, 4.2.1). Undefined if it does not say. */
export function lifetimeMs(
  { "cache-control": control = "", expires, date }: ReplyHeaders,
  now: number,
): number | undefined {
  if (/no-cache|no-store/i.test(control)) return 0;
  const seconds = /\bmax-age="?(\d{1,10})/i.exec(control)?.[1];
  if (seconds !== undefined) return Number(seconds) * 1000;
  // By the server's own clock. What is no date, such as "0", has expired.
  return expires === undefined ? undefined : Math.max(0, Date.parse(expires) - (Date.parse(date ?? "") || now) || 0);
}

/** What is left of a lifetime after the reply's time in other caches, and an hour at most. */
export function freshMs(lifetime: number | undefined, { age }: ReplyHeaders): number {
  const left = (lifetime ?? LONGEST_FRESH_MS) - Math.max(0, Number(age) || 0) * 1000;
  return Math.max(0, Math.min(LONGEST_FRESH_MS, left));
}
