import * as z from "zod/mini";

/** How well a text answers to the words of a query. */
export const Match = z.object({
  /** How much of the query the best passages hold. It does not say whether they answer. `none`: nothing holds any. */
  strength: z.enum(["strong", "weak", "none"]),
  /** The question's words that never occur. Those of a guess are not listed. */
  missing_terms: z.array(z.string()),
  /** Those of them that matter: names, codes, numbers and other rare words. Absent when there is none. */
  missing_names: z.optional(z.array(z.string())),
});
export type Match = z.infer<typeof Match>;
