import * as z from "zod/mini";
import { flag, integer, oneOrMore } from "../../../shared/cli/flags.ts";
import { rerankFlag } from "../../../shared/passages/reranker/rerank.ts";
import { bareDomain, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { planInput } from "../plan/apply.ts";
import { LONGEST_QUERY } from "../plan/format.ts";
import { CATEGORIES, FRESHNESS_CODES, MODES } from "../providers/provider.ts";
import { SOURCES } from "../providers/registry.ts";
import { INTENTS } from "../query/intent.ts";
import { RANKERS } from "../rank/merge.ts";

const MOST_QUERIES = 20;
const MOST_DOMAINS = 100;

const Query = z.string().check(z.trim(), z.minLength(1), z.maxLength(LONGEST_QUERY));
const Domain = z.string().check(z.refine((text) => bareDomain(text) !== "", "must be a domain such as example.com"));
const WebUrl = z.string().check(z.refine((text) => parseWebUrl(text) !== undefined, "must be an http or https URL"));
const Domains = z.optional(z.array(Domain).check(z.maxLength(MOST_DOMAINS)));
const Names = z.optional(z.array(z.string().check(z.trim(), z.toLowerCase())));
const Switch = z.optional(z.boolean());
const Text = z.optional(z.string());

export const SearchInput = z.strictObject({
  query: flag(z.optional(oneOrMore(Query, MOST_QUERIES)), "What to search for"),
  queries: flag(
    z.optional(z.array(Query).check(z.maxLength(MOST_QUERIES))),
    "Several queries at once, ranked together",
    { list: "spaced" },
  ),
  mode: flag(z._default(z.enum(MODES), "deep"), "fast: one source; deep: all; answer: Tavily, with its answer"),
  num: flag(z._default(integer(1, 100), 5), "Hits for each source and query"),
  limit: flag(z.optional(integer(1, 1000)), "Most results after merging"),
  intent: flag(z.optional(z.enum([...INTENTS, "none"])), "Sets ranking and routing; inferred when absent"),
  category: flag(z._default(z.enum(CATEGORIES), "general"), "Adds specialist sources and prefers their kind of page"),
  read: flag(z.optional(integer(0, 20)), "Read the top N results and quote their best passages"),
  freshness: flag(z.optional(z.enum(FRESHNESS_CODES)), "Only the past day, week, month or year"),
  since: flag(Text, "Only from this date on, in your time zone", { value: "DATE" }),
  until: flag(Text, "Only up to and including this date", { value: "DATE" }),
  include_domains: flag(Domains, "Only these domains, or paths such as example.com/docs", { list: "comma" }),
  exclude_domains: flag(Domains, "Never these domains or paths", { list: "comma" }),
  domain_boost: flag(Domains, "Rank these domains higher", { list: "comma" }),
  region: flag(Text, "Such as cn, en-US or all; follows the query's language when absent", { value: "REGION" }),
  source: flag(Names, `Only these sources: ${SOURCES.map(({ id }) => id).join(", ")}`, { list: "comma" }),
  engines: flag(Names, "SearXNG engines", { list: "comma" }),
  expand: flag(Switch, "Add sub-queries that suit the intent"),
  ...planInput,
  merge: flag(
    z.optional(z.union([z.string(), z.record(z.string(), z.unknown())])),
    'Hits you already have, as {"name": [{url, title, snippet}]}: JSON, a file, or - for stdin',
    { value: "FILE" },
  ),
  research: flag(Switch, "Force the synthesis from a deep Exa call; --no-research forbids it"),
  extract_refs: flag(Switch, "List what the results link to"),
  extract_refs_urls: flag(z.optional(z.array(WebUrl)), "List what these URLs link to; needs no query", {
    list: "spaced",
    value: "URL",
  }),
  group_by: flag(z.optional(z.enum(["query"])), "Show each query's results apart"),
  sort: flag(z._default(z.enum(["relevance", "date"]), "relevance"), "date puts the newest first"),
  ranker: flag(z._default(z.enum(RANKERS), "fusion"), "classic is a weighted sum of keywords, age and authority"),
  rerank: rerankFlag,
  explain: flag(Switch, "Show the parts of each score"),
  timeout: flag(
    z._default(z.number().check(z.gt(0), z.lte(600)), 30),
    "Seconds for the search, and as many again for reading",
  ),
  no_cache: flag(Switch, "Ask again, although a reply of the last 5 minutes is at hand"),
  search_id: flag(
    Text,
    "Show an earlier search again; with a new query, ask the pages that it read. No source is asked",
    { value: "ID" },
  ),
  offset: flag(z.optional(integer(0, 1_000_000)), "With search_id: how many items to skip"),
});
export type SearchInput = z.output<typeof SearchInput>;
