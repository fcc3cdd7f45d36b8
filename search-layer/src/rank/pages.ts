import * as z from "zod/mini";
import { maybe } from "../../../shared/net/api-reply.ts";
import { canonicalUrl, hostOf, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { DAY_MS, parseDate } from "../../../shared/text/dates.ts";
import { unwrapRedirect } from "../../../shared/text/redirect-wrapper.ts";
import { termsOf } from "../../../shared/text/terms.ts";
import { isGarbled } from "./garbled.ts";
import { type HitList, Meta, Paper, Provenance } from "./hit.ts";
import { paperKeys, paperOf } from "./papers.ts";

/** One hit, checked, with its place in its list. */
export interface ListedHit {
  source: string;
  queryIndex: number;
  /** From 1. */
  rank: number;
  url: string;
  key: string;
  title: string;
  snippet: string;
  published_date: string;
  published_at: string | null;
  provenance: Provenance;
  meta?: Record<string, unknown>;
  paper?: Paper;
}

/** One page, with the best of what its sightings said. */
export interface MergedPage extends Omit<ListedHit, "source" | "queryIndex" | "rank"> {
  host: string;
  titleTerms: readonly string[];
  snippetTerms: readonly string[];
  sightings: readonly ListedHit[];
}

const LooseHit = z.object({
  url: z.string(),
  title: maybe(z.string()),
  snippet: maybe(z.string()),
  published_date: maybe(z.union([z.string(), z.number()])),
  provenance: maybe(Provenance),
  meta: maybe(Meta),
  paper: maybe(Paper),
});

/** By code unit, so that the order is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

function compareSightings(a: ListedHit, b: ListedHit): number {
  return a.rank - b.rank || a.queryIndex - b.queryIndex || compareText(a.source, b.source) || compareText(a.url, b.url);
}

/** The usable hits of all lists, in an order that does not depend on the order of the lists. */
export function readSightings(lists: readonly HitList[], nowMs: number): { sightings: ListedHit[]; malformed: number } {
  const sightings: ListedHit[] = [];
  let malformed = 0;
  for (const { source, queryIndex, hits } of lists) {
    let rank = 0;
    for (const row of Array.isArray(hits) ? hits : []) {
      const hit = LooseHit.safeParse(row).data;
      const address = unwrapRedirect(hit?.url ?? "");
      const parsed = parseWebUrl(address);
      if (!hit || !parsed) {
        malformed++;
        continue;
      }
      // The parser skips line breaks and other controls, which must not reach the output inside a URL.
      const url = /[^!-~\u00a1-\u2027\u3001-\ufefe]/.test(address) ? parsed.href : address;
      const published_date = String(hit.published_date ?? "").trim();
      const { provenance = "retrieved" } = hit;
      if (provenance !== "claimed") rank++;
      const [title = "", snippet = ""] = [hit.title?.trim(), hit.snippet?.trim()];
      const said = { url, title, snippet, published_date, published_at: parseDate(published_date, nowMs), provenance };
      sightings.push({ ...hit, ...said, key: canonicalUrl(url), source, queryIndex, rank });
    }
  }
  return { sightings: sightings.sort(compareSightings), malformed };
}

/** The first item with the highest merit. */
function best<T>(items: readonly [T, ...T[]], merit: (item: T) => number): T {
  if (items.length === 1) return items[0];
  return items.reduce((winner, item) => (merit(item) > merit(winner) ? item : winner));
}

const USEFUL_TITLE = 120;
const USEFUL_SNIPPET = 1200;

/** An index quotes the page, while a model describes it, so an index's text is preferred. */
function textMerit(text: string, useful: number, { provenance }: ListedHit): number {
  if (text === "") return 0;
  if (isGarbled(text) || /^(?:https?:\/\/\S+|\d+|untitled)$/i.test(text)) return 1;
  const isCut = useful === USEFUL_TITLE && /(?:\.\.\.|…)$/.test(text);
  return 2 + Math.min(text.length, useful) / (isCut ? 2 : 1) + (provenance === "retrieved" ? useful : 0);
}

function urlMerit({ url, key, paper }: ListedHit): number {
  const isEdition = /[/.](?:m|mobile|wap|amp)\.|[/.?&=]amp\b/.test(url) && url !== key;
  return (paper ? 4 : 0) + (isEdition ? 0 : 2) + (url.startsWith("https:") ? 1 : 0) - url.length / 1e4;
}

/** A calendar date beats "2 days ago", and either beats a date in the future or text that cannot be read. */
function dateMerit({ published_at, published_date, provenance }: ListedHit, nowMs: number): number {
  if (!published_at) return published_date === "" ? 0 : 1;
  if (Date.parse(published_at) > nowMs + DAY_MS) return 2;
  const precision =
    /\d{4}/.test(published_date) && published_date.length > 7 ? 1 + Number(published_date.includes(":")) : 0;
  return 3 + precision + (provenance === "retrieved" ? 3 : 0);
}

function mergeRecords<T extends object>(records: readonly (T | undefined)[]): T | undefined {
  const present = records.filter((record) => record !== undefined);
  const defined = present.map((record) => Object.entries(record).filter(([, value]) => value !== undefined));
  return present[0] && { ...present[0], ...Object.fromEntries(defined.reverse().flat()) };
}

function toPage(sightings: readonly [ListedHit, ...ListedHit[]], nowMs: number, isScience: boolean): MergedPage {
  const { url, key } = best(sightings, urlMerit);
  const { published_date, published_at } = best(sightings, (sighting) => dateMerit(sighting, nowMs));
  const { title } = best(sightings, (sighting) => textMerit(sighting.title, USEFUL_TITLE, sighting));
  const { snippet } = best(sightings, (sighting) => textMerit(sighting.snippet, USEFUL_SNIPPET, sighting));
  const papers = sightings.map((sighting) => sighting.paper);
  return {
    url,
    key,
    host: hostOf(key),
    title,
    snippet,
    titleTerms: termsOf(title),
    snippetTerms: termsOf(snippet),
    published_date,
    published_at,
    provenance: best(sightings, ({ provenance }) => Number(provenance === "retrieved")).provenance,
    meta: structuredClone(mergeRecords(sightings.map((sighting) => sighting.meta))),
    paper: mergeRecords(isScience ? [...papers, ...sightings.map(({ key }) => paperOf(key))] : papers),
    sightings,
  };
}

/** Joins the sightings that share a canonical URL, a DOI or an arXiv id, directly or through one another. */
export function mergeSightings(sightings: readonly ListedHit[], nowMs: number, isScience: boolean): MergedPage[] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    return root;
  };
  for (const { key, paper } of sightings) {
    for (const other of paperKeys(paper, isScience ? paperOf(key) : undefined)) {
      if (rootOf(other) !== rootOf(key)) parents.set(rootOf(key), rootOf(other));
    }
  }
  const groups = new Map<string, [ListedHit, ...ListedHit[]]>();
  for (const sighting of sightings) {
    const group = groups.get(rootOf(sighting.key));
    if (group) group.push(sighting);
    else groups.set(rootOf(sighting.key), [sighting]);
  }
  return [...groups.values()].map((group) => toPage(group, nowMs, isScience));
}
