import type { SearchInput } from "./input.ts";
import type { SearchOutput, SearchResult } from "./output.ts";

const isFoundBy = (result: SearchResult, queryIndex: number): boolean =>
  result.query_indexes?.includes(queryIndex) ?? true;

export const isSunk = ({ flags }: SearchResult): boolean => flags?.some((flag) => flag !== "undated") ?? false;

/** The results within --limit, which holds for each query when they are grouped. Groups take turns, best first. */
export function withinLimit(
  results: readonly SearchResult[],
  queries: readonly string[],
  input: SearchInput,
): SearchResult[] {
  if (!input.group_by) return results.slice(0, input.limit);
  const groups = queries.map((_, index) => results.filter((result) => isFoundBy(result, index)).slice(0, input.limit));
  const byPlace = results.flatMap((_, place) => groups.flatMap((group) => group[place] ?? []));
  return [...new Set(byPlace)];
}

/** Newest first, then the undated; junk stays last. */
function compareDates(a: SearchResult, b: SearchResult): number {
  const timeOf = ({ published_at }: SearchResult): number =>
    published_at ? Date.parse(published_at) : -Number.MAX_SAFE_INTEGER;
  return Number(isSunk(a)) - Number(isSunk(b)) || timeOf(b) - timeOf(a);
}

/** Applies --limit, --sort and --group-by to ranked results. */
export function arrange(
  ranked: readonly SearchResult[],
  queries: readonly string[],
  input: SearchInput,
): Pick<SearchOutput, "results" | "groups"> {
  const kept = new Set(withinLimit(ranked, queries, input));
  const results = ranked.filter((result) => kept.has(result));
  if (input.sort === "date") results.sort(compareDates);
  if (!input.group_by) return { results };
  const groups = queries.map((_, index) => results.filter((result) => isFoundBy(result, index)));
  return {
    groups: groups.map((group, index) => ({ query: queries[index] ?? "", urls: group.map(({ url }) => url) })),
    results: [...new Set(groups.flat())],
  };
}
