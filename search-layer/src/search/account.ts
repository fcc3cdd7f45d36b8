import { Failure, type FailureInfo } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { HitList } from "../rank/hit.ts";
import { type Asked, countFound } from "./ask.ts";
import type { Cost, ProviderReport, SearchOutput } from "./output.ts";

export function reportOf({ source, queryIndex, via, ms, value, failure }: Asked): ProviderReport {
  const count = countFound(value);
  const head = { source: source.id, queryIndex };
  if (failure) return { ...head, status: via === "skipped" ? via : "failed", count, ms, failure: failure.toJSON() };
  return {
    ...head,
    status: count > 0 ? "ok" : "empty",
    count,
    ms,
    cached: via === "cache" || undefined,
    cost: value.cost,
  };
}

export function reportOfGiven({ source, queryIndex, hits }: HitList): ProviderReport {
  return { source, queryIndex, status: hits.length > 0 ? "ok" : "empty", count: hits.length, ms: 0 };
}

export function noticesOf(asked: readonly Asked[]): string[] {
  return asked.flatMap(
    ({ source, value }) => value?.notices?.map((text) => `${source.id}: ${inline(text, 300)}`) ?? [],
  );
}

export function totalCost(costs: readonly (Cost | undefined)[]): Cost | undefined {
  const sum = (unit: keyof Cost): number | undefined =>
    Number(costs.reduce((total, cost) => total + (cost?.[unit] ?? 0), 0).toFixed(6)) || undefined;
  const total = { usd: sum("usd"), credits: sum("credits") };
  return (total.usd ?? total.credits) ? total : undefined;
}

function whyNobodyAnswered(providers: readonly ProviderReport[]): FailureInfo {
  const failures = providers.flatMap(({ failure }) => failure ?? []);
  const [first] = failures;
  if (!first) return new Failure("not_configured", "Every search source is turned off").toJSON();
  const isSetup = failures.every(({ kind }) => kind === "not_configured" || kind === "config");
  if (isSetup) return first;
  const causes = new Set(providers.map(({ source, failure }) => `${source}: ${failure?.kind}`));
  return new Failure("unavailable", `No source answered (${[...causes].join(", ")})`, {
    hint: failures.every(({ hint }) => hint === first.hint) ? first.hint : undefined,
  }).toJSON();
}

/** `empty` is said only when every source answered and a search truly found nothing. */
export function verdictOf(
  providers: readonly ProviderReport[],
  found: { results: number; unverified: number },
): Pick<SearchOutput, "status" | "failure"> {
  const isUnanswered = found.results === 0 && providers.every(({ failure }) => failure);
  if (isUnanswered) return { status: "unavailable", failure: whyNobodyAnswered(providers) };
  if (providers.some(({ failure }) => failure)) return { status: "partial" };
  if (found.results > 0) return { status: "ok" };
  return { status: found.unverified > 0 ? "partial" : "empty" };
}
