import { clip, weigh } from "../../../shared/text/weight.ts";
import type { PageRefs, ProviderReport, Quote, SearchOutput, SearchResult } from "./output.ts";

/** How much of the account comes with a part. A small budget gives it up before it gives up the first result. */
export const DETAILS = ["full", "brief", "bare"] as const;
type Detail = (typeof DETAILS)[number];

/** One way to cut a search. Its items are the results, then the unverified links, then each reference. */
export interface Cut {
  offset: number;
  items: number;
  /** The most that a snippet weighs. */
  allowance: number;
  /** The most that a result's passages weigh. */
  quoteAllowance: number;
  /** The most that the answer, and the synthesis, weigh. */
  proseAllowance: number;
  detail: Detail;
}

const TITLE_WEIGHT: Record<Detail, number> = { full: 600, brief: 160, bare: 80 };
const BRIEF_WEIGHT = 90;

/** A page that could not be read, or links to nothing, still takes a place. */
const placesOf = ({ refs }: PageRefs): number => Math.max(1, refs.length);

export function countItems({ results, unverified = [], refs = [] }: SearchOutput): number {
  return results.length + unverified.length + refs.reduce((sum, entry) => sum + placesOf(entry), 0);
}

function slice<T>(items: readonly T[], from: number, to: number): T[] {
  return items.slice(Math.max(0, from), Math.max(0, to));
}

function sliceRefs(entries: readonly PageRefs[], from: number, to: number): PageRefs[] {
  let end = 0;
  return entries.flatMap((entry) => {
    const start = end;
    end += placesOf(entry);
    return Math.max(start, from) < Math.min(end, to)
      ? [{ ...entry, refs: slice(entry.refs, from - start, to - start) }]
      : [];
  });
}

/** The best passages that fit whole; the first is shortened if even it does not. */
function cutQuotes(quotes: readonly Quote[], allowance: number): Quote[] {
  let weight = 0;
  const whole = quotes.filter(({ text }) => {
    weight += weigh(text);
    return weight <= allowance;
  });
  return whole.length > 0
    ? whole
    : quotes.slice(0, 1).map((quote) => ({ ...quote, text: clip(quote.text, allowance) }));
}

function cutResult(result: SearchResult, { allowance, quoteAllowance, detail }: Cut): SearchResult {
  const { meta, explain, paper, reposts, read, ...core } = result;
  const extras = {
    full: result,
    brief: { ...core, read, reposts: reposts?.slice(0, 2).map(({ url }) => ({ url, title: "" })) },
    bare: core,
  };
  const passages =
    result.passages &&
    cutQuotes(result.passages, quoteAllowance).map((quote) =>
      detail === "bare" ? { ...quote, heading: undefined, path: undefined, link: undefined } : quote,
    );
  // Under a tight budget, the passages say it better.
  const snippetAllowance = passages?.length && detail !== "full" ? 0 : allowance;
  const title = clip(result.title, TITLE_WEIGHT[detail]);
  return { ...extras[detail], title, snippet: clip(result.snippet, snippetAllowance), passages };
}

/** One row for each way in which a source fared, without the hints. */
function cutProviders(providers: readonly ProviderReport[], detail: Detail): ProviderReport[] {
  if (detail !== "brief") return detail === "full" ? [...providers] : [];
  const kinds = new Map(providers.toReversed().map((row) => [`${row.source} ${row.failure?.kind}`, row]));
  return [...kinds.values()].reverse().map(({ cost: _cost, failure, ...row }) => ({
    ...row,
    failure: failure && { kind: failure.kind, message: clip(failure.message, BRIEF_WEIGHT), hint: "" },
  }));
}

type Account = Pick<SearchOutput, "queries" | "providers"> & Partial<SearchOutput>;

/** What comes once, on the first part. */
function cutAccount(whole: SearchOutput, { offset, detail, proseAllowance }: Cut): Account {
  const { answer, research, queries, warnings, counts, cost, failure } = whole;
  const isFull = detail === "full";
  const shortQueries = queries.slice(0, detail === "bare" ? 1 : undefined).map((query) => clip(query, BRIEF_WEIGHT));
  const always = {
    queries: isFull ? queries : shortQueries,
    failure:
      failure && !isFull ? { ...failure, message: clip(failure.message, 300), hint: clip(failure.hint, 120) } : failure,
    ...(!isFull && {
      rerank: whole.rerank && { status: whole.rerank.status },
      window: undefined,
      intent_inferred: undefined,
      planning_applied: undefined,
      planning_status: undefined,
    }),
  };
  const none = {
    providers: [],
    warnings: undefined,
    counts: undefined,
    cost: undefined,
    answer: undefined,
    research: undefined,
  };
  if (offset > 0) return { ...always, ...none };
  const links = research?.supportingUrls.slice(0, isFull ? undefined : 2) ?? [];
  return {
    ...always,
    providers: cutProviders(whole.providers, detail),
    warnings: isFull
      ? warnings
      : warnings?.slice(0, detail === "brief" ? 3 : 1).map((text) => clip(text, BRIEF_WEIGHT)),
    counts: isFull ? counts : undefined,
    cost,
    answer: answer && clip(answer, proseAllowance),
    research:
      research && detail !== "bare"
        ? { ...research, synthesis: clip(research.synthesis, proseAllowance), supportingUrls: links }
        : undefined,
  };
}

function textLength({ answer = "", research }: Partial<SearchOutput>, results: readonly SearchResult[]): number {
  const texts = results.flatMap(({ title, snippet, passages = [] }) => [
    title,
    passages.length === 0 ? snippet : "",
    ...passages.map(({ text }) => text),
  ]);
  return [answer, research?.synthesis ?? "", ...texts].reduce((sum, text) => sum + text.length, 0);
}

/** The part of a search that the cut keeps, with a count of what it leaves out. */
export function cutSearch(whole: SearchOutput, cut: Cut): SearchOutput {
  const { results: allResults, unverified: allUnverified = [], refs: allRefs = [] } = whole;
  const [from, to] = [cut.offset, cut.offset + cut.items];
  const refsStart = allResults.length + allUnverified.length;
  const kept = slice(allResults, from, to);
  const keptUnverified = slice(allUnverified, from - allResults.length, to - allResults.length);
  const results = kept.map((result) => cutResult(result, cut));
  const unverified = keptUnverified.map((result) => cutResult(result, cut));
  const account = cutAccount(whole, cut);
  const urls = new Set(results.map(({ url }) => url));
  const omitted = Object.entries({
    results: allResults.length - to,
    unverified: Math.min(allUnverified.length, refsStart - to),
    refs: countItems(whole) - Math.max(to, refsStart),
    characters:
      textLength(from === 0 ? whole : {}, [...kept, ...keptUnverified]) -
      textLength(account, [...results, ...unverified]),
    providers: from === 0 ? whole.providers.length - account.providers.length : 0,
    warnings: from === 0 ? (whole.warnings?.length ?? 0) - (account.warnings?.length ?? 0) : 0,
  }).filter(([, count]) => count > 0);
  return {
    ...whole,
    ...account,
    count: results.length,
    offset: from || undefined,
    omitted: omitted.length > 0 ? Object.fromEntries(omitted) : undefined,
    groups:
      cut.detail === "full"
        ? whole.groups?.map(({ query, urls: all }) => ({ query, urls: all.filter((url) => urls.has(url)) }))
        : undefined,
    results,
    unverified: unverified.length > 0 ? unverified : undefined,
    refs: whole.refs && sliceRefs(allRefs, from - refsStart, to - refsStart),
  };
}
