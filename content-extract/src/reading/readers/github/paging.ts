import pMap from "p-map";
import type * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { rows } from "../../../../../shared/net/api-reply.ts";
import type { OptionalSteps, ThreadOptions } from "../draft.ts";
import type { GithubClient } from "./client.ts";

export const PER_PAGE = 100;
/** GitHub gives up on a heavy page after ten seconds, with a 5xx. */
const SMALL_PAGE = 30;
export const MAX_PAGES = 200;
export const MAX_BRIEF_PAGES = 10;
const PAGES_AT_ONCE = 4;

export interface PagedList<T> {
  items: T[];
  /** No page is missing. */
  whole: boolean;
}

function linked(header: string | undefined, rel: string): URL | undefined {
  const target = header?.split(",").find((part) => part.includes(`rel="${rel}"`));
  const url = target?.slice(target.indexOf("<") + 1, target.indexOf(">"));
  return url && URL.canParse(url) ? new URL(url) : undefined;
}

/**
 * Every page of a list, in order. Throws if the first fails; a later failure is left in `optional`.
 * After the first, pages are fetched from the end: the fix is usually there, and the quota may not last.
 */
export async function listAll<T>(
  client: GithubClient,
  path: string,
  row: z.ZodMiniType<T>,
  optional: OptionalSteps,
  { brief }: ThreadOptions,
): Promise<PagedList<T>> {
  const schema = rows(row);
  const maxPages = brief ? MAX_BRIEF_PAGES : MAX_PAGES;
  const fetchPage = (url: URL): Promise<{ value: T[]; link?: string } | undefined> =>
    optional.try(() => client.get(client.serves(url) ? url.href : path + url.search, schema));
  const first = await client.get(path, schema, { per_page: PER_PAGE }).catch((failure: unknown) => {
    if (!(failure instanceof Failure) || failure.kind !== "server_error") throw failure;
    return client.get(path, schema, { per_page: SMALL_PAGE });
  });
  const pages: (T[] | undefined)[] = [first.value];

  const last = linked(first.link, "last");
  const count = Number(last?.searchParams.get("page"));
  if (last && Number.isInteger(count) && count > 1) {
    const numbers = Array.from({ length: Math.min(count, maxPages) - 1 }, (_, index) => count - index);
    let failed = false;
    const fetchNumber = async (number: number): Promise<T[] | undefined> => {
      const url = new URL(last);
      url.searchParams.set("page", String(number));
      const page = failed ? undefined : await fetchPage(url);
      failed ||= !page;
      return page?.value;
    };
    const ending = await pMap(numbers.slice(0, 1), fetchNumber);
    const middle = await pMap(numbers.slice(1), fetchNumber, { concurrency: PAGES_AT_ONCE });
    pages.push(...middle.reverse(), ...ending);
    return { items: pages.flatMap((page) => page ?? []), whole: !failed && count <= maxPages };
  }

  let next = linked(first.link, "next");
  while (next && pages.length < maxPages) {
    const page = await fetchPage(next);
    if (!page) break;
    pages.push(page.value);
    const after = linked(page.link, "next");
    next = after?.href === next.href ? undefined : after;
  }
  return { items: pages.flatMap((page) => page ?? []), whole: !next };
}
