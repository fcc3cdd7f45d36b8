import { bareDomain, hostOf, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { DAY_MS, daysCovered } from "../../../shared/text/dates.ts";
import { isGarbled } from "./garbled.ts";
import type { DropReason } from "./hit.ts";
import type { MergedPage } from "./pages.ts";

/** Milliseconds since the epoch, both inclusive. */
export interface DateWindow {
  since?: number;
  until?: number;
}

/** Which pages one query admits. */
export interface Filter extends DateWindow {
  /** Domains, each with or without a path. */
  includeDomains?: readonly string[];
  excludeDomains?: readonly string[];
  /** The same span on the user's calendar, written as if in UTC, for dates that are a day and no moment. */
  calendar?: DateWindow;
}

/** A domain filter as people type it (`https://www.example.com/docs/*`) as `example.com/docs`. */
export function scopeOf(typed: string): string {
  const path = /^(?:\w+:\/\/)?[^/?#]*(\/[^?#]*)/.exec(typed.trim())?.[1] ?? "";
  return bareDomain(typed) + path.replace(/[/*]{1,9}$/, "");
}

/** A path is matched by whole segments, so /blog does not cover /blogroll. */
function scopeMatcher(scopes: readonly string[] = []): (address: string) => boolean {
  const placeOf = (address: string): { host: string; path: string } => {
    const path = parseWebUrl(address)?.pathname.toLowerCase() ?? "";
    return { host: `.${hostOf(address)}`, path: path.endsWith("/") ? path : `${path}/` };
  };
  const places = scopes.map((scope) => placeOf(`https://${scopeOf(scope)}`));
  return (address) => {
    const found = places.length > 0 && placeOf(address);
    return found && places.some(({ host, path }) => found.host.endsWith(host) && found.path.startsWith(path));
  };
}

function isOutside({ published_at, published_date }: MergedPage, filter: Filter): boolean {
  if (!published_at) return false;
  const earliest = Date.parse(published_at);
  // Sources write a bare day as its midnight in UTC.
  const { since = -Infinity, until = Infinity } = (earliest % DAY_MS === 0 && filter.calendar) || filter;
  return earliest > until || earliest + daysCovered(published_date) * DAY_MS < since;
}

/** Tells why a page is left out, if it is. A domain that was asked for is never blocked. */
export function createFilter(
  filter: Filter,
  isBlocked: (host: string) => boolean,
): (page: MergedPage) => DropReason | undefined {
  const isIncluded = scopeMatcher(filter.includeDomains);
  const isExcluded = scopeMatcher(filter.excludeDomains);
  return (page) => {
    // A news feed may hide a story's address, and name only its publisher's.
    const addresses = [page.key, page.url, page.meta?.publisher_url].filter((address) => typeof address === "string");
    const isAskedFor = addresses.some(isIncluded);
    if (addresses.some(isExcluded) || (filter.includeDomains?.length && !isAskedFor)) return "excluded_domain";
    if (!isAskedFor && addresses.map(hostOf).some(isBlocked)) return "blocked";
    if (isOutside(page, filter)) return "outside_window";
    return isGarbled(`${page.title}${page.snippet}`) ? "garbled" : undefined;
  };
}
