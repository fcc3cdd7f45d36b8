import * as z from "zod/mini";
import { INTENTS } from "../query/intent.ts";

export const PLAN_VERSION = 1;
/** Each sub-query is a paid request to each of its sources. */
export const MOST_SUB_QUERIES = 10;
export const LONGEST_QUERY = 2048;

const Text = z.string().check(z.trim(), z.minLength(1), z.maxLength(LONGEST_QUERY));

export const SubQuery = z.object({
  id: z.optional(z.coerce.string()),
  query: Text,
  /** Absent or empty leaves the choice to the search. */
  sources: z.optional(z.array(z.string().check(z.normalize("NFKC"), z.trim(), z.toLowerCase()))),
});
export type SubQuery = z.infer<typeof SubQuery>;

/** What `plan` prints and `--plan` reads. An edited plan needs only its query and its sub-queries. */
export const Plan = z.object({
  version: z.optional(z.pipe(z.coerce.number(), z.literal(PLAN_VERSION))),
  query: Text,
  intent: z.optional(z.enum(INTENTS)),
  core_question: z.optional(Text),
  complexity: z.optional(z.pipe(z.coerce.number(), z.int().check(z.gte(1), z.lte(3)))),
  sub_queries: z.array(SubQuery).check(z.minLength(1), z.maxLength(MOST_SUB_QUERIES)),
  /** Sub-query ids, the most important first. Those that it leaves out come last. */
  order: z.optional(z.array(z.coerce.string())),
});
export type Plan = z.infer<typeof Plan>;
