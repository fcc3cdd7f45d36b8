import * as z from "zod/mini";
import { flag, integer } from "../../../shared/cli/flags.ts";
import { rerankFlag } from "../../../shared/passages/reranker/rerank.ts";
import { projectFlag } from "../docs/project-flag.ts";

export const DEFAULT_MAX_COMMENTS = 100;

export const ThreadInput = z.strictObject({
  url: flag(z.optional(z.string().check(z.maxLength(4000))), "A thread, one comment in it, or any page"),
  max_comments: flag(
    z._default(integer(0, 100_000), DEFAULT_MAX_COMMENTS),
    "Most comments to show; the best are chosen",
  ),
  extract_refs_only: flag(z.optional(z.boolean()), "Print only the references, as JSON"),
  query: flag(
    z.optional(z.string().check(z.maxLength(2048))),
    "Show the comments that match this first; prefer such leads",
  ),
  rerank: rerankFlag,
  follow: flag(z.optional(z.boolean()), "Follow references to the fix and its first release"),
  have: flag(
    z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(200))),
    "With --follow: say whether this version has the fix; npm:NAME or pypi:NAME for the project's",
    { value: "VERSION" },
  ),
  project: projectFlag,
  depth: flag(z._default(integer(0, 10), 5), "With --follow: most steps from the URL"),
  max_nodes: flag(z._default(integer(1, 50), 8), "With --follow: most threads to read"),
  timeout: flag(z._default(z.number().check(z.positive(), z.lte(3600)), 90), "Seconds to spend; what was read is kept"),
  snapshot: flag(
    z.optional(z.string().check(z.regex(/^[\da-f]{24}$/))),
    "From `next`: a stored thread, to read on or to ask of",
    { value: "ID" },
  ),
  cursor: flag(z.optional(z.string().check(z.regex(/^\d{1,9}\.\d{1,9}\.\d{1,9}$/))), "From `next`: the place in it"),
});
export type ThreadInput = z.output<typeof ThreadInput>;
