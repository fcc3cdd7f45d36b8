import * as z from "zod/mini";

export const Provenance = z.enum(["retrieved", "cited", "claimed"]);
/** From a search index; in a model's tool annotations; or only in a model's text. */
export type Provenance = z.infer<typeof Provenance>;

export const Paper = z.object({
  doi: z.optional(z.string()),
  arxiv_id: z.optional(z.string()),
  authors: z.optional(z.array(z.string())),
  year: z.optional(z.number()),
  venue: z.optional(z.string()),
  citations: z.optional(z.number()),
  open_access_url: z.optional(z.string()),
});
export type Paper = z.infer<typeof Paper>;

export const Meta = z.record(z.string(), z.unknown());

/** One row of one source's reply. */
export interface Hit {
  url: string;
  title?: string;
  snippet?: string;
  /** The source's own text, in any form that `parseDate` reads. */
  published_date?: string;
  /** `retrieved` when absent. */
  provenance?: Provenance;
  meta?: Record<string, unknown>;
  paper?: Paper;
}

/** What one source answered to one query, best first. */
export interface HitList {
  source: string;
  queryIndex: number;
  hits: readonly Hit[];
}

/** Reasons for which a result is kept but ranked after all others. */
export const SINK_REASONS = [
  "off_topic",
  "wrong_language",
  "keyword_stuffing",
  "link_farm",
  "dictionary",
  "weather",
] as const;
export type SinkReason = (typeof SINK_REASONS)[number];

/** Reasons for which a hit is left out. */
export type DropReason = "malformed" | "excluded_domain" | "blocked" | "outside_window" | "garbled";

export const HitFlag = z.enum([...SINK_REASONS, "undated"]);
export type HitFlag = z.infer<typeof HitFlag>;

export const Result = z.object({
  title: z.string(),
  url: z.string(),
  snippet: z.string(),
  published_date: z.string(),
  /** `sources` joined by ", ". */
  source: z.string(),
  sources: z.array(z.string()),
  published_at: z.nullable(z.string()),
  provenance: Provenance,
  /** The queries that found it; only when there were several. */
  query_indexes: z.optional(z.array(z.number())),
  meta: z.optional(Meta),
  paper: z.optional(Paper),
  score: z.optional(z.number()),
  /** The parts of the score, by name. */
  explain: z.optional(z.record(z.string(), z.number())),
  /** The same story on other sites. */
  reposts: z.optional(z.array(z.object({ url: z.string(), title: z.string() }))),
  flags: z.optional(z.array(HitFlag)),
});
export type Result = z.infer<typeof Result>;
