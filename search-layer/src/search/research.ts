import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { ExaReply, exaApi, exaFilters, exaHit } from "../providers/exa.ts";
import type { SourceQuery } from "../providers/provider.ts";
import type { Hit } from "../rank/hit.ts";
import { CACHE_TTL_MS, cacheKey, identityOf, StoredHit } from "./cache.ts";
import { type Cost, Research } from "./output.ts";
import { obstacleOf } from "./route.ts";

export interface ResearchFindings {
  research: Research;
  hits: Hit[];
  cost?: Cost;
}

const FINDINGS: Shelf<ResearchFindings> = {
  name: "research",
  version: 1,
  schema: z.object({ research: Research, hits: z.array(StoredHit) }),
  ttlMs: CACHE_TTL_MS,
  maxBytes: 5_000_000,
};

const EXA = { id: "exa", service: "exa" } as const;

const Citation = z.object({ url: z.string(), title: maybe(z.string()) });
const Reply = z.extend(ExaReply, {
  output: maybe(z.object({ content: z.unknown(), grounding: maybe(rows(z.object({ citations: rows(Citation) }))) })),
});

async function askExa(ctx: Context, query: SourceQuery): Promise<ResearchFindings> {
  const body = {
    query: query.text,
    type: "deep",
    numResults: Math.max(3, Math.min(query.num, 5)),
    ...exaFilters(query),
    contents: { highlights: { maxCharacters: 800 } },
    // Without a schema, even a deep search may send no synthesis.
    outputSchema: { type: "text" },
  };
  const { output, results, costDollars } = await exaApi(ctx).post("/search", body, Reply, { repeat: "if_refused" });
  const content = output?.content ?? "";
  const synthesis = typeof content === "string" ? content.trim() : JSON.stringify(content);
  if (!synthesis) throw new Failure("no_answer", "Exa sent no synthesis");
  const cited = output?.grounding?.flatMap(({ citations }) => citations) ?? [];
  const supportingUrls = (cited.length > 0 ? cited : results.slice(0, 5))
    .filter(({ url }, index, all) => parseWebUrl(url) && all.findIndex((other) => other.url === url) === index)
    .map(({ url, title = "" }) => ({ url, title }));
  return {
    research: { enabled: true, profile: "research-light", exaType: "deep", synthesis, supportingUrls },
    hits: results.map((row) => ({ ...exaHit(row), meta: { exaType: "deep" } })),
    cost: costDollars && { usd: costDollars.total },
  };
}

/** A short synthesis with its sources, from one deep Exa call. */
export async function research(ctx: Context, query: SourceQuery, useCache: boolean): Promise<ResearchFindings> {
  const obstacle = obstacleOf(ctx, EXA);
  if (obstacle) throw obstacle;
  const key = cacheKey(identityOf(ctx, EXA), query);
  const cached = useCache ? ctx.store.get(FINDINGS, key) : undefined;
  if (cached) return cached;
  const findings = await askExa(ctx, query);
  ctx.store.set(FINDINGS, key, findings);
  return findings;
}
