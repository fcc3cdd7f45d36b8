import type { SourceQuery } from "../providers/provider.ts";
import { regionOf } from "../search/region.ts";

/** A query as `search` would put it to a source with no flags. */
export function plainQuery(text: string): SourceQuery {
  return {
    text,
    mode: "deep",
    intent: "none",
    category: "general",
    num: 5,
    includeDomains: [],
    excludeDomains: [],
    ...regionOf(text, undefined),
  };
}
