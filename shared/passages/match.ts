import * as z from "zod/mini";

/** How well a text answers to the words of a query. */
export const Match = z.object({
  /** `weak`: the best passages hold little of the query, and may not answer it. `none`: nothing holds any. */
  strength: z.enum(["strong", "weak", "none"]),
  /** The query's words that never occur. */
  missing_terms: z.array(z.string()),
});
export type Match = z.infer<typeof Match>;
