import * as z from "zod/mini";
import { bareDomain } from "../../../shared/text/canonical-url.ts";
import builtInAuthority from "../../references/authority-domains.json" with { type: "json" };
import builtInBlocked from "../../references/blocked-domains.json" with { type: "json" };

const Numeral = z.pipe(z.string().check(z.regex(/^[01](?:\.\d+)?$/)), z.transform(Number));
const Score = z.pipe(z.union([z.number(), Numeral]), z.number().check(z.gte(0), z.lte(1)));
const Domain = z
  .string()
  .check(z.refine((text) => bareDomain(text) !== "", "Expected a domain name such as example.com"));
const Tier = z.optional(z.object({ score: z.optional(Score), domains: z.array(Domain) }));

/** The format of references/authority-domains.json. A user's table may hold any part of it. */
export const AuthorityTable = z.object({
  tier1: Tier,
  tier2: Tier,
  tier3: Tier,
  tier4_default_score: z.optional(Score),
  pattern_rules: z.optional(z.array(z.object({ pattern: z.string(), score: Score }))),
});
export type AuthorityTable = z.infer<typeof AuthorityTable>;

/** Domains whose pages are never shown. */
export const BlockList = z.array(Domain);

/** What a user adds to the built-in tables. */
export const RankingTables = z.object({ authority: z.optional(AuthorityTable), blockList: z.optional(BlockList) });
export type RankingTables = z.infer<typeof RankingTables>;

const TIERS = ["tier1", "tier2", "tier3"] as const;

/** The host, then each domain above it. */
function domainsOf(host: string): string[] {
  return host.split(".").map((_, index, labels) => labels.slice(index).join("."));
}

/** `*` stands for any text, at the start or the end of a pattern. */
function fitsPattern(host: string, pattern: string): boolean {
  const text = pattern.toLowerCase().replaceAll("*", "");
  if (pattern.startsWith("*")) return pattern.endsWith("*") ? host.includes(text) : `.${host}`.endsWith(text);
  return pattern.endsWith("*") ? host.startsWith(text) : host === text;
}

function lookUpIn(table: AuthorityTable, toHost: (domain: string) => string): (host: string) => number | undefined {
  const scores = new Map<string, number>();
  for (const tier of TIERS) {
    const score = table[tier]?.score ?? builtInAuthority[tier].score;
    for (const domain of table[tier]?.domains ?? []) scores.set(toHost(domain), score);
  }
  return (host) =>
    scores.get(domainsOf(host).find((domain) => scores.has(domain)) ?? "") ??
    table.pattern_rules?.find(({ pattern }) => fitsPattern(host, pattern))?.score;
}

/** Scores a host from 0 to 1. The user's table comes first, and within a table the most specific domain. */
export function createAuthority(extra: AuthorityTable = {}): (host: string) => number {
  const user = lookUpIn(extra, bareDomain);
  const builtIn = lookUpIn(builtInAuthority, (domain) => domain.replace(/^www\./, ""));
  return (host) => user(host) ?? builtIn(host) ?? extra.tier4_default_score ?? builtInAuthority.tier4_default_score;
}

/** Tells whether a host is on one of the domains. */
export function domainMatcher(domains: readonly string[] = []): (host: string) => boolean {
  const bare = new Set(domains.map(bareDomain));
  return (host) => domainsOf(host).some((domain) => bare.has(domain));
}

export function createBlockList(extra: readonly string[] = []): (host: string) => boolean {
  return domainMatcher([...builtInBlocked.domains, ...extra]);
}
