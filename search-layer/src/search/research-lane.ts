import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import type { Failure } from "../../../shared/failure.ts";
import { canonicalUrl } from "../../../shared/text/canonical-url.ts";
import { SOURCES } from "../providers/registry.ts";
import type { Intent } from "../query/intent.ts";
import type { HitList } from "../rank/hit.ts";
import type { Asked } from "./ask.ts";
import type { SearchInput } from "./input.ts";
import type { SearchRequest } from "./request.ts";
import type { ResearchFindings } from "./research.ts";
import { isSetUp } from "./route.ts";

const SIGNALS = {
  compare: /\b(?:vs|versus|compar(?:e[ds]?|ing|isons?)|trade-?offs?)\b(?! code\b)|对比|区别|优劣|利弊/i,
  judge:
    /\b(?:should|worth|recommend(?:ed|s|ations?)?|evaluat(?:e|ing|ion)|adopt(?:ing|ion)?)\b|值不值得|要不要|推荐|评估|是否值得|关注/i,
  cause: /\b(?:why|reasons?|impacts?|root cause|what changed)\b|为什么|原因|影响|根因|变化/i,
};

const TRIGGERS: Partial<Record<Intent | "none", readonly (keyof typeof SIGNALS)[]>> = {
  comparison: ["compare", "judge"],
  exploratory: ["compare", "judge", "cause"],
  status: ["judge", "cause"],
  news: ["judge", "cause"],
};

/** Whether the queries ask for a comparison, a judgement or a cause, which a list of links does not give. */
function callsForResearch(queries: readonly string[], intent: Intent | "none"): boolean {
  const text = queries.join(" ");
  const isBroadComparison = intent === "comparison" && queries.length >= 3;
  return isBroadComparison || (TRIGGERS[intent]?.some((signal) => SIGNALS[signal].test(text)) ?? false);
}

function isWanted(ctx: Context, input: SearchInput, { typed, intent, searches }: SearchRequest): boolean {
  if (input.research !== undefined) return input.research;
  // A guess of ours spends no money and no time.
  if (input.mode === "answer" || !searches[0]?.query.intentNamed) return false;
  const mayAskExa = searches[0].named?.includes("exa") ?? true;
  return mayAskExa && callsForResearch(typed, intent) && SOURCES.some((exa) => exa.id === "exa" && isSetUp(ctx, exa));
}

/** The research block, when the search calls for one. Its failure is a warning: the results stand without it. */
export async function runResearch(
  ctx: Context,
  input: SearchInput,
  request: SearchRequest,
): Promise<{ findings?: ResearchFindings; warning?: string }> {
  const query = request.searches[0]?.query;
  if (!query || !isWanted(ctx, input, request)) return {};
  const { research } = await import("./research.ts");
  const { value, failure } = await attempt(() => research(ctx, query, !input.no_cache));
  return failure ? { warning: `No research block (${failure.kind}): ${failure.message}` } : { findings: value };
}

/** Set when Exa was too slow even for the ordinary search, so that its research is not worth waiting for. */
export function exaStall(asked: readonly Asked[]): Failure | undefined {
  const failures = asked.filter(({ source }) => source.id === "exa").map(({ failure }) => failure);
  return failures.every((failure) => failure?.kind === "timeout" || failure?.kind === "resting")
    ? failures[0]
    : undefined;
}

/** The lists, with the pages that only the research call found put after Exa's own hits. */
export function withResearchHits(
  lists: readonly HitList[],
  findings: ResearchFindings | undefined,
): readonly HitList[] {
  if (!findings) return lists;
  const known = new Set(lists.flatMap(({ hits }) => hits.map(({ url }) => canonicalUrl(url))));
  const added = findings.hits.filter(({ url }) => !known.has(canonicalUrl(url)));
  const own = lists.find(({ source, queryIndex }) => source === "exa" && queryIndex === 0);
  const hits = [...(own?.hits ?? []), ...added];
  return [...lists.filter((list) => list !== own), { source: "exa", queryIndex: 0, hits }];
}
