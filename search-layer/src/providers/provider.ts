import type { ServiceId } from "../../../shared/config/services.ts";
import type { Context } from "../../../shared/context.ts";
import type { Intent } from "../query/intent.ts";
import type { Hit } from "../rank/hit.ts";
import type { QueryLimit } from "./keywords.ts";

export const MODES = ["fast", "deep", "answer"] as const;
export type Mode = (typeof MODES)[number];

export const CATEGORIES = ["general", "news", "science", "code", "community", "official"] as const;
export type Category = (typeof CATEGORIES)[number];

export const FRESHNESS_CODES = ["pd", "pw", "pm", "py"] as const;
export type Freshness = (typeof FRESHNESS_CODES)[number];

/** One query as one source is asked it. */
export interface SourceQuery {
  text: string;
  mode: Mode;
  intent: Intent | "none";
  /** The caller named the intent. Only then may it choose something dearer or slower. */
  intentNamed?: boolean;
  category: Category;
  /** How many hits to ask for. The runner cuts a longer reply; clamp it to the service's limit. */
  num: number;
  /** Set when the window is just "the past day, week, month or year". `since` is then set too. */
  freshness?: Freshness;
  /** Epoch milliseconds, both inclusive. See window.ts for the forms that services take. */
  since?: number;
  until?: number;
  /** Bare domains, with their paths for a source that supports `paths`. The ranker applies the window and these to every hit, whatever the source did. */
  includeDomains: readonly string[];
  excludeDomains: readonly string[];
  /** ISO 639-1, such as "en" or "zh": from --region, else from the query's script. */
  language: string;
  /** ISO 3166-1 in capitals, such as "CN": from --region, else from the language. Absent means anywhere. */
  country?: string;
  /** The user chose the region. Services that find a query's language by themselves are told a country only then. */
  regionChosen: boolean;
  /** SearXNG engines from --engines. */
  engines?: readonly string[];
}

export interface SourceReply {
  /** Best first. A link that only a model's text names has `provenance: "claimed"`. */
  hits: Hit[];
  /** The source's own answer to the query. */
  answer?: string;
  /** What the service says that this call cost. */
  cost?: { usd?: number; credits?: number };
  /** What the agent should know, such as a corrected spelling. One line each, without the source's name. */
  notices?: string[];
}

/**
 * What a source filters by itself. With `site_operator`, the runner writes the domains into `text` as `site:` words.
 * A source that lacks a filter in use is asked for more hits, since the ranker will drop some.
 */
export type NativeFilter = "dates" | "domains" | "paths" | "site_operator";

/** Only translates. Keys, retries and pacing belong to `api`; deadlines, rests and the cache to the runner. */
export interface Provider {
  supports: readonly NativeFilter[];
  /** The runner cuts a longer query, and says so. */
  longestQuery?: QueryLimit;
  /** True when this query takes long by design, so that it is awaited to the deadline. */
  isSlow?(query: SourceQuery): boolean;
  /** Throws a Failure when the source did not answer. No hits means that it found nothing. */
  search(query: SourceQuery, ctx: Context): Promise<SourceReply>;
}

export function defineProvider(provider: Provider): Provider {
  return provider;
}

/**
 * When a source runs without being named in --source.
 * - `main`: once the user has set it up, with a key, a URL, or `enabled` for an opt-in service.
 * - `fallback`: needs no key; when no main source is set up, or all of them failed.
 * - `reserve`: needs no key; when the fallbacks leave too little.
 * - `specialist`: for its categories, beside the main sources, unless it needs a key and has none.
 * - `named`: never.
 */
export type Role = "main" | "fallback" | "reserve" | "specialist" | "named";

/** What routing knows about a source without loading its code. */
export interface Source {
  /** Its name in --source and in results. */
  id: string;
  /** Absent for a source that has no settings. */
  service?: ServiceId;
  role: Role;
  /** Its role is for use without a key. With one it is a main source. */
  mainWithKey?: boolean;
  /** It runs unasked only for these; for all when absent. */
  categories?: readonly Category[];
  intents?: readonly Intent[];
  /** As a reserve, it serves only queries in this language. */
  language?: string;
  /** Some countries' networks drop its traffic, so that a request hangs. */
  firewalled?: boolean;
  /** In answer mode it returns an `answer`. */
  answers?: boolean;
  load(): Promise<Provider>;
}
