import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { bareDomain } from "../../../shared/text/canonical-url.ts";
import { closest } from "../../../shared/text/suggest.ts";
import { applyPlan, type Planning } from "../plan/apply.ts";
import type { SourceQuery } from "../providers/provider.ts";
import { SOURCES } from "../providers/registry.ts";
import { classifyIntent, type Intent } from "../query/intent.ts";
import type { HitList } from "../rank/hit.ts";
import type { SearchInput } from "./input.ts";
import { regionOf } from "./region.ts";
import { type TimeWindow, timeWindowOf } from "./time-window.ts";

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
  searches: readonly SubSearch[];
  intent: Intent | "none";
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
  const includeDomains = [...new Set(flags.include_domains?.map(bareDomain))];
  const excludeDomains = [...new Set(flags.exclude_domains?.map(bareDomain))];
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

/** `given` are the lists that came with --merge. */
export async function resolveRequest(
  ctx: Context,
  input: SearchInput,
  typed: readonly [string, ...string[]],
  given: readonly HitList[],
): Promise<SearchRequest> {
  const window = timeWindowOf(input, ctx.now());
  const merged = given.map(({ source }) => source);
  const sources = input.source?.length ? namedSources(input.source, merged) : undefined;
  const planning = await applyPlan(ctx, input, input.query ?? typed[0]);
  const intent = input.intent ?? planning.plan?.intent ?? classifyIntent(typed[0]).intent;

  const planned = planning.plan?.sub_queries ?? [];
  const asked = planning.plan ? [...planned.map(({ query }) => query), ...typed.slice(1)] : typed;
  const expanded = input.expand ? (await import("../query/expand.ts")).expandQuery(typed[0], intent) : [];
  const searches = [...new Set([...asked, ...expanded])].map((text): SubSearch => {
    const query = { ...sourceQuery(text, input), intent, ...window };
    const chosen = planned.flatMap((step) => (step.query === text ? (step.sources ?? []) : []));
    return { query, named: sources?.named, planned: chosen };
  });
  const warnings = [...(sources?.warnings ?? []), ...(planning.warning ? [planning.warning] : [])];
  return { typed, searches, intent, window, planning, warnings };
}
