import pMap from "p-map";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { refsEntry } from "../thread/refs/entry.ts";
import type { PageRefs, SearchOutput } from "./output.ts";

export const MOST_URLS = 20;
const URLS_AT_ONCE = 10;

/** What the first URLs link to, in the order given. */
export async function extractRefs(
  ctx: Context,
  urls: readonly string[],
  timeoutMs: number,
): Promise<{ refs: PageRefs[]; warnings: string[] }> {
  const distinct = [...new Set(urls)];
  const refs = await within(ctx, timeoutMs, (scope) =>
    pMap(distinct.slice(0, MOST_URLS), (url) => refsEntry(scope, url), { concurrency: URLS_AT_ONCE }),
  );
  const isCut = distinct.length > MOST_URLS;
  return {
    refs,
    warnings: isCut ? [`References were read for the first ${MOST_URLS} of ${distinct.length} URLs`] : [],
  };
}

function verdictOf(refs: readonly PageRefs[]): Pick<SearchOutput, "status" | "failure"> {
  if (refs.every(({ error, ref_count }) => error && ref_count === 0)) {
    const failure = new Failure("unavailable", "None of the URLs could be read", { hint: refs[0]?.failure?.hint });
    return { status: "unavailable", failure: failure.toJSON() };
  }
  if (refs.some(({ error }) => error)) return { status: "partial" };
  return { status: refs.some(({ ref_count }) => ref_count > 0) ? "ok" : "empty" };
}

/** The whole output when there are URLs and no query. */
export async function refsOnly(ctx: Context, urls: readonly string[], timeoutMs: number): Promise<SearchOutput> {
  const { refs, warnings } = await extractRefs(ctx, urls, timeoutMs);
  return {
    ...verdictOf(refs),
    mode: "extract-refs-only",
    intent: null,
    queries: [],
    warnings: warnings.length > 0 ? warnings : undefined,
    count: 0,
    totalUnique: 0,
    providers: [],
    results: [],
    refs,
  };
}
