import { envNamesOf, hasOnlyChatKey, SERVICES } from "../../../shared/config/services.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { notConfigured } from "../../../shared/net/api.ts";
import type { Source, SourceQuery } from "../providers/provider.ts";
import { SOURCES } from "../providers/registry.ts";
import type { SubSearch } from "./request.ts";

/** Which sources one query goes to. */
export interface SourceRoute {
  /** The first tier runs. Each further one runs if no source before it answered. */
  tiers: Source[][];
  /** These join the last tier when it finds too little. */
  reserves: Source[];
  /** These run whatever the tiers do. */
  specialists: Source[];
}

/** Why a source cannot run even when it is named. */
export function obstacleOf(ctx: Context, { service: id }: Pick<Source, "service">): Failure | undefined {
  if (!id) return undefined;
  const { enabled, url, keys } = ctx.config.service(id);
  if (!enabled) {
    return new Failure("not_configured", `${SERVICES[id].label} is turned off`, {
      hint: `Set ${envNamesOf(id).enabled[0]}=true, or "${id}": {"enabled": true} in search.json.`,
    });
  }
  return !url || (SERVICES[id].key === "required" && keys.length === 0) ? notConfigured(id) : undefined;
}

/** Whether a source may run unasked. One with malformed settings does, so that its fault is reported. */
export function isSetUp(ctx: Context, source: Source): boolean {
  const { service: id, role } = source;
  try {
    if (obstacleOf(ctx, source)) return false;
    if (role !== "main" || !id || SERVICES[id].key === "none") return true;
    // A key given for X search or for chat is no leave to spend it on every web search.
    const config = ctx.config.service(id);
    return config.keys.length > 0 && !config.borrowed && !hasOnlyChatKey(config);
  } catch (error) {
    if (error instanceof Failure) return true;
    throw error;
  }
}

function suits({ categories, intents }: Source, { category, intent }: SourceQuery): boolean {
  const asked = category === "general" && intent === "news" ? [category, intent] : [category];
  return (
    (categories?.some((served) => asked.includes(served)) ?? true) &&
    (intents?.some((served) => served === intent) ?? true)
  );
}

/** The role that a source has for this user and query, if it has any. */
function roleOf(ctx: Context, source: Source, query: SourceQuery): Source["role"] | undefined {
  if (!suits(source, query) || !isSetUp(ctx, source)) return undefined;
  if (source.mainWithKey && isSetUp(ctx, { ...source, role: "main" })) return "main";
  return (source.language ?? query.language) === query.language ? source.role : undefined;
}

function usualRoute(ctx: Context, query: SourceQuery): SourceRoute {
  const roles = SOURCES.map((source) => source.role !== "named" && roleOf(ctx, source, query));
  const inRole = (role: Source["role"]): Source[] => SOURCES.filter((_, index) => roles[index] === role);
  const main = inRole("main");
  const first = { deep: main, fast: main.slice(0, 1), answer: main.filter(({ answers }) => answers) }[query.mode];
  return {
    tiers: [first, main.filter((source) => !first.includes(source)), inRole("fallback")],
    reserves: inRole("reserve"),
    specialists: inRole("specialist"),
  };
}

export function routeOf(ctx: Context, { query, named, planned = [] }: SubSearch): SourceRoute {
  if (named) return { tiers: [SOURCES.filter(({ id }) => named.includes(id))], reserves: [], specialists: [] };
  const { tiers, reserves, specialists } = usualRoute(ctx, query);
  const chosen = SOURCES.filter(({ id }) => planned.includes(id));
  const others = (tier: Source[]): Source[] => tier.filter((source) => !chosen.includes(source));
  return {
    // The fallbacks' tier stays even when empty, since the reserves join the last one.
    tiers: [chosen, ...tiers.map(others)].filter((tier, index) => tier.length > 0 || index === tiers.length),
    reserves: others(reserves),
    specialists: chosen.length > 0 && query.category === "general" ? [] : others(specialists),
  };
}
