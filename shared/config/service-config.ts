import type { Layer, Lookup, SettingValue } from "./layers.ts";
import { envNamesOf, isServiceId, LOCAL_RERANKER, SERVICES, type ServiceId } from "./services.ts";
import { baseUrlOf, booleanOf, keysOf } from "./values.ts";

/** One service as this user has set it up. */
export interface ServiceConfig {
  id: ServiceId;
  keys: string[];
  /** The user's base URL, else the vendor's, else empty. No trailing slash. */
  url: string;
  enabled: boolean;
  /** The keys were set up for the service that this one `borrows` from. */
  borrowed?: boolean;
  /** By the names in the service's `options`. Read them with the functions in values.ts. */
  options: Record<string, SettingValue | undefined>;
  /** Absent for what is still at its default. */
  origins: { keys?: string; url?: string; enabled?: string };
}

export function lookupsOf(id: ServiceId): { keys: Lookup; url: Lookup; enabled: Lookup } {
  const env = envNamesOf(id);
  const under = (...fields: string[]): string[][] => fields.map((field) => [id, field]);
  return {
    keys: { env: env.keys, paths: [[id], ...under("apiKeys", "apiKey", "keys", "key", "token")] },
    url: { env: env.url, paths: under("apiUrl", "apiBase", "baseUrl", "url") },
    enabled: { env: env.enabled, paths: under("enabled") },
  };
}

export function firstOf(layers: readonly Layer[], lookup: Lookup): SettingValue | undefined {
  return layers.flatMap((layer) => layer(lookup))[0];
}

export function serviceUrlOf(id: ServiceId | undefined, found: SettingValue): string {
  return id === "rerank" && found.value.toLowerCase() === LOCAL_RERANKER ? LOCAL_RERANKER : baseUrlOf(found);
}

export function readService(id: ServiceId, layers: readonly Layer[], warnings: string[]): ServiceConfig {
  const spec = SERVICES[id];
  const lookups = lookupsOf(id);
  // A bare value is a key, but `"bing": true` and `"searxng": "http://…"` say what they mean too.
  const bare = firstOf(layers, { env: [], paths: [[id]] });
  const bareIf = (pattern: RegExp): SettingValue | undefined => (bare && pattern.test(bare.value) ? bare : undefined);
  const url = firstOf(layers, lookups.url) ?? (spec.key === "none" ? bareIf(/^https?:/i) : undefined);
  const enabled = firstOf(layers, lookups.enabled) ?? bareIf(/^(?:true|false)$/);
  const pool = spec.key === "none" ? undefined : firstPool(layers, lookups.keys, warnings);
  const options = Object.entries(spec.options ?? {}).map(([name, { env }]) => [
    name,
    firstOf(layers, { env, paths: [[id, name]] }),
  ]);
  return {
    id,
    keys: pool?.keys ?? [],
    url: url ? serviceUrlOf(id, url) : (spec.url ?? ""),
    enabled: enabled ? booleanOf(enabled) : !spec.optIn,
    options: Object.fromEntries(options),
    origins: { keys: pool?.origin, url: url?.origin, enabled: enabled?.origin },
  };
}

/** The keys of the first layer that has a usable one, so that a placeholder does not hide a real key. */
function firstPool(
  layers: readonly Layer[],
  lookup: Lookup,
  warnings: string[],
): { keys: string[]; origin: string } | undefined {
  for (const layer of layers) {
    const usable = layer(lookup)
      .map((found) => ({ keys: keysOf(found, warnings), origin: found.origin }))
      .filter(({ keys }) => keys.length > 0);
    if (usable[0]) return { keys: [...new Set(usable.flatMap(({ keys }) => keys))], origin: usable[0].origin };
  }
  return undefined;
}

/** A borrowed key comes with its own URL: it is never sent to a host that it was not set up for. */
export function withBorrowedKey(own: ServiceConfig, read: (id: ServiceId) => ServiceConfig): ServiceConfig {
  const { borrows } = SERVICES[own.id];
  if (own.keys.length > 0 || !borrows || !isServiceId(borrows)) return own;
  const lender = read(borrows);
  const elsewhere = own.origins.url !== undefined && new URL(own.url).origin !== new URL(lender.url).origin;
  if (lender.keys.length === 0 || elsewhere) return own;
  const set = Object.entries(own.options).filter(([, found]) => found);
  return {
    ...own,
    keys: lender.keys,
    borrowed: true,
    url: own.origins.url ? own.url : lender.url,
    options: { ...lender.options, ...Object.fromEntries(set) },
    origins: { ...own.origins, keys: lender.origins.keys, url: own.origins.url ?? lender.origins.url },
  };
}
