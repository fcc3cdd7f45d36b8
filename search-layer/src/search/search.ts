import { interruptionOf } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { defineOperation } from "../../../shared/operation.ts";
import { fitSearch, recallSearch, resumeSearch } from "./fit.ts";
import { gather } from "./gather.ts";
import { SearchInput } from "./input.ts";
import { SearchOutput } from "./output.ts";
import { renderSearch } from "./render.ts";

export const search = defineOperation({
  name: "search",
  summary: "Search many sources at once and get one ranked list, with an account of who answered",
  effect: "read",
  input: SearchInput,
  positionals: ["query"],
  examples: [
    '"Bun vs Deno" --expand',
    '"postgres advisory locks" --read 3',
    '"本周 Rust 发生了什么" --freshness pw --read 6 --sort date',
    '--queries "vite 7 migration" "vite 7 breaking changes" --group-by query',
    '"speculative decoding" --category science --since 2025',
    '"asyncio timeout" --include-domains docs.python.org --mode fast',
  ],
  output: SearchOutput,
  async run(input, ctx, view) {
    const queries = input.queries?.length ? input.queries : [input.query ?? []].flat();
    if (input.search_id !== undefined) {
      // A caller that pages may well repeat its query.
      const earlier = queries.length > 0 && !input.offset ? recallSearch(ctx, input.search_id, view) : undefined;
      if (!earlier || queries.every((query) => earlier.queries.includes(query)))
        return resumeSearch(ctx, input.search_id, input.offset ?? 0, view);
      const { followUp } = await import("./follow-up.ts");
      return fitSearch(ctx, await followUp(ctx, earlier, queries, { budget: view.budget, rerank: input.rerank }), view);
    }
    if (input.offset !== undefined)
      throw new Failure("usage", "--offset needs --search-id", { hint: "Run `next` as it was printed." });
    const [first, ...others] = queries;
    const urls = input.extract_refs_urls ?? [];
    if (first === undefined && urls.length === 0) {
      throw new Failure("usage", "Give a QUERY, --queries or --extract-refs-urls", {
        hint: 'For example: `search "Bun vs Deno"`.',
      });
    }
    const whole =
      first === undefined
        ? await (await import("./refs.ts")).refsOnly(ctx, urls, input.timeout * 1000)
        : await gather(ctx, input, [first, ...others], view.budget);
    const found = [...whole.results, ...(whole.unverified ?? []), ...(whole.refs ?? []).flatMap(({ refs }) => refs)];
    const cut = interruptionOf(ctx, found.length > 0);
    if (!cut) return fitSearch(ctx, whole, view);
    const warnings = [`${cut.message}: this is what had arrived`, ...(whole.warnings ?? [])];
    return fitSearch(ctx, { ...whole, status: "partial", warnings }, view);
  },
  render: renderSearch,
  failureFields: () => ({ status: "unavailable", count: 0, results: [] }),
});
