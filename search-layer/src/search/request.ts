import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { parseDate } from "../../../shared/text/dates.ts";
import { closest } from "../../../shared/text/suggest.ts";
import { applyPlan, type Planning } from "../plan/apply.ts";
import type { SourceQuery } from "../providers/provider.ts";
import { SOURCES } from "../providers/registry.ts";
import { classifyIntent, type Intent } from "../query/intent.ts";
import { type Operators, readOperators } from "../query/operators.ts";
import { type Filter, scopeOf } from "../rank/filter.ts";
import type { HitList } from "../rank/hit.ts";
import type { RankedQuery } from "../rank/merge.ts";
import type { SearchInput } from "./input.ts";
import { regionOf } from "./region.ts";
import { startOfDay, type TimeWindow, timeWindowOf, widened } from "./time-window.ts";

export interface SubSearch {
  query: SourceQuery;
  /** Only these sources run, from --source. */
  named?: readonly string[];
  /** A plan's choice: these run first, and the usual ones if they all fail. */
  planned?: readonly string[];
}

/** The flags, resolved into what each source will be asked. */
export interface SearchRequest {
  /** The queries as the caller gave them, before a plan or --expand added any. */
  typed: readonly string[];
  /** `shown` still has its operators. */
  searches: readonly (SubSearch & RankedQuery & { shown: string })[];
  intent: Intent | "none";
  /** The first query's. */
  window: TimeWindow;
  planning: Planning;
  warnings: string[];
}

/** Unknown names are passed over, as the Python script did, unless that leaves nothing to search with. */
function namedSources(names: readonly string[], merged: readonly string[]): { named: string[]; warnings: string[] } {
  const known = SOURCES.map(({ id }) => id);
  const typed = [...new Set(names)].filter((name) => !merged.some((list) => list.toLowerCase() === name));
  const idOf = (name: string): string => name.replaceAll("-", "_");
  const named = known.filter((id) => names.some((name) => idOf(name) === id));
  const unknown = typed.filter((name) => !known.includes(idOf(name)));
  const problems = unknown.map((name) => {
    const meant = closest(name, known);
    return `There is no source "${inline(name, 40)}"${meant ? ` (did you mean ${meant}?)` : ""}`;
  });
  if (named.length === 0 && merged.length === 0) {
    throw new Failure("usage", problems.join("; "), { hint: `The sources are ${known.join(", ")}.` });
  }
  return { named, warnings: problems.map((problem) => `${problem}; it was ignored`) };
}

/** A query as a source is asked it, with these flags or with none. */
export function sourceQuery(text: string, flags: Partial<SearchInput> = {}): SourceQuery {
  const { mode = "deep", intent = "none", category = "general", num = 5, engines } = flags;
  const includeDomains = [...new Set(flags.include_domains?.map(scopeOf))];
  const excludeDomains = [...new Set(flags.exclude_domains?.map(scopeOf))];
  return {
    text,
    mode,
    intent,
    category,
    num,
    includeDomains,
    excludeDomains,
    ...regionOf(text, flags.region),
    engines,
  };
}

/** A query with its own operators joined to the flags. */
function filteredQuery(
  operators: Operators,
  input: SearchInput,
  nowMs: number,
): { query: SourceQuery; filter: Filter } {
  const include_domains = [...(input.include_domains ?? []), ...operators.sites];
  const exclude_domains = [...(input.exclude_domains ?? []), ...operators.excludedSites];
  const query = sourceQuery(operators.text, { ...input, include_domains, exclude_domains });
  const window = timeWindowOf(input, operators, nowMs);
  // Many hits are dated by the day alone, and those of a period's first day may well be inside it.
  const since = window.freshness && window.since ? startOfDay(window.since) : window.since;
  const filter = { ...window, since, includeDomains: query.includeDomains, excludeDomains: query.excludeDomains };
  return { query: { ...query, ...widened(window) }, filter };
}

function datesWarning({ source, hits }: HitList, nowMs: number): string | undefined {
  const unread = hits.flatMap(({ published_date: date }) => (date && !parseDate(date, nowMs) ? [date] : []));
  if (unread[0] === undefined) return undefined;
  return `--merge could not read ${unread.length} of the dates in "${source}", such as "${inline(unread[0], 40)}"; those hits count as undated. Write dates as 2026-03-04`;
}

/** `given` are the lists that came with --merge. */
export async function resolveRequest(
  ctx: Context,
  input: SearchInput,
  typed: readonly [string, ...string[]],
  given: readonly HitList[],
): Promise<SearchRequest> {
  const nowMs = ctx.now();
  const first = readOperators(typed[0], nowMs);
  const window = timeWindowOf(input, first, nowMs);
  const merged = given.map(({ source }) => source);
  const sources = input.source?.length ? namedSources(input.source, merged) : undefined;
  const planning = await applyPlan(ctx, input, [input.query].flat()[0] ?? typed[0]);
  const intent = input.intent ?? planning.plan?.intent ?? classifyIntent(first.words).intent;
  // `plan` prints our guess, which is still a guess when it comes back unedited.
  const isEdited = planning.plan?.intent !== undefined && intent !== classifyIntent(first.words).intent;
  const intentNamed = input.intent !== undefined || isEdited;

  const planned = planning.plan?.sub_queries ?? [];
  const asked = planning.plan ? [...planned.map(({ query }) => query), ...typed.slice(1)] : typed;
  const expanded = input.expand ? (await import("../query/expand.ts")).expandQuery(first.text, intent) : [];
  const warnings = [...(sources?.warnings ?? []), planning.warning, ...given.map((list) => datesWarning(list, nowMs))];
  const searches = [...new Set([...asked, ...expanded.map((text) => (text === first.text ? typed[0] : text))])].map(
    (shown) => {
      const own = readOperators(shown, nowMs);
      const isExpansion = !asked.includes(shown) && !typed.includes(shown);
      // A sub-query with no operators of its own is bound by those of the query that it serves.
      const inherits = !typed.includes(shown) && own.text === shown;
      const { query, filter } = filteredQuery(inherits ? { ...first, text: shown } : own, input, nowMs);
      const chosen = planned.flatMap((step) => (step.query === shown ? (step.sources ?? []) : []));
      warnings.push(own.warning);
      const route = { named: sources?.named, planned: chosen };
      return { shown, text: own.words, isExpansion, filter, query: { ...query, intent, intentNamed }, ...route };
    },
  );
  return { typed, searches, intent, window, planning, warnings: warnings.filter((warning) => warning !== undefined) };
}
