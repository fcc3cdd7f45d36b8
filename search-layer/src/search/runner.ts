import pMap from "p-map";
import type { Context } from "../../../shared/context.ts";
import { remainingMs, sleep, untilAborted, within } from "../../../shared/deadline.ts";
import { canonicalUrl } from "../../../shared/text/canonical-url.ts";
import type { Source } from "../providers/provider.ts";
import { type Asked, ask, countFound } from "./ask.ts";
import { createGrace, type Grace } from "./grace.ts";
import { recordHealth } from "./health.ts";
import type { SubSearch } from "./request.ts";
import { routeOf, type SourceRoute } from "./route.ts";

/** With this share of the time gone and no answer, the next tier starts, or it would have no time left. */
const HEDGE_SHARE = 0.7;
/** With fewer pages than this from the keyless sources, the reserves are asked. */
const ENOUGH_PAGES = 3;

type Standby = Omit<SourceRoute, "specialists"> & { enough: number };
type AskAll = (ctx: Context, sources: readonly Source[], grace: Grace) => Promise<Asked[]>;

const isAnswered = (tier: readonly Asked[]): boolean => tier.some(({ failure }) => !failure);

/** Asks the last tier, and the reserves too if it has found too little when it ends or its patience does. */
async function askWithReserves(
  ctx: Context,
  tier: readonly Source[],
  { reserves, enough }: Omit<Standby, "tiers">,
  askAll: AskAll,
  grace: Grace,
): Promise<Asked[]> {
  if (reserves.length === 0) return askAll(ctx, tier, grace);
  const pages = new Set<string>();
  const asking = pMap(tier, async (source) => {
    const asked = await askAll(ctx, [source], grace);
    // An encyclopedia's hits do not show that the web was searched.
    const hits = source.intents ? [] : asked.flatMap(({ value }) => value?.hits ?? []);
    for (const { url } of hits) pages.add(canonicalUrl(url));
    return asked;
  });
  const patience = Math.min(ctx.waits.grace, remainingMs(ctx) / 2);
  await within(ctx, patience, (timed) => untilAborted(timed.signal, asking)).catch(() => undefined);
  const reserved = pages.size >= enough || ctx.signal.aborted ? [] : await askAll(ctx, reserves, grace);
  const asked = (await asking).flat();
  return [...asked, ...reserved.map((one) => ({ ...one, isSpare: pages.size >= enough }))];
}

/** Asks the first tier, and the next only in its stead. */
async function askTiers(
  ctx: Context,
  { tiers: [tier = [], ...later], ...rest }: Standby,
  askAll: AskAll,
  grace: Grace,
): Promise<Asked[]> {
  if (later.length === 0) return askWithReserves(ctx, tier, rest, askAll, grace);
  const timeLeft = remainingMs(ctx);
  return within(ctx, timeLeft * 2, async (scope) => {
    let hasAnswer = false;
    const asking = pMap(tier, async (source) => {
      const asked = await askAll(scope, [source], grace);
      hasAnswer ||= isAnswered(asked);
      return asked;
    });
    await Promise.race([asking, sleep(scope, timeLeft * HEDGE_SHARE).catch(() => undefined)]);
    // A grace of its own, so that a stand-in does not cut off a source that is slow but may still answer.
    const standIns =
      hasAnswer || scope.signal.aborted
        ? []
        : askTiers(scope, { ...rest, tiers: later }, askAll, createGrace(ctx.waits.grace));
    const asked = (await asking).flat();
    return isAnswered(asked) ? asked : [...asked, ...(await standIns)];
  });
}

function recordAll(ctx: Context, asked: readonly Asked[]): void {
  const requests = asked.filter(({ via }) => via === "request");
  const sources = new Set(requests.map(({ source }) => source));
  // When nothing can be reached the fault is on this side, and a rest would outlast its mending.
  if (sources.size > 1 && requests.every(({ failure }) => failure?.kind === "network")) return;
  for (const source of sources) {
    const outcomes = requests.filter((request) => request.source === source).map(({ failure }) => failure);
    recordHealth(ctx, source, outcomes);
  }
}

/** Runs every query on its sources at once, until `ctx`'s deadline. The order does not depend on who answered first. */
export async function runSearches(ctx: Context, searches: readonly SubSearch[], useCache: boolean): Promise<Asked[]> {
  const shared = createGrace(ctx.waits.grace);
  const perQuery = await pMap(searches, async (search, queryIndex) => {
    const askAll: AskAll = (scope, sources, grace) =>
      pMap(sources, async (source) => {
        const question = { source, queryIndex, query: search.query, isNamed: Boolean(search.named), useCache };
        const asked = await ask(scope, question, grace);
        if (countFound(asked.value) > 0) grace.noteResults(source.id);
        return asked;
      });
    const { specialists, ...route } = routeOf(ctx, search);
    const standby = { ...route, enough: Math.min(search.query.num, ENOUGH_PAGES) };
    return Promise.all([askTiers(ctx, standby, askAll, shared), askAll(ctx, specialists, shared)]);
  });
  const asked = perQuery.flat(2);
  recordAll(ctx, asked);
  return asked.filter(({ isSpare, failure }) => !(isSpare && failure));
}
