import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../../shared/net/exchange.ts";
import { fetchPage } from "../../../../shared/net/page.ts";
import { currentRest, restFailure, restMsFor, startRest } from "../../../../shared/net/rest.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { coverage, queryTerms, termSet } from "../../../../shared/text/terms.ts";
import type { LaunchOptions } from "../chromium/launch.ts";
import { findBrowser } from "../find.ts";
import { stepOnce } from "../once.ts";
import { ENGINE_NAMES, ENGINES, type EngineName, type EngineQuery } from "./engines.ts";
import { type ListedResult, readResultPage } from "./result-page.ts";

export interface BrowserSearch {
  engine: EngineName;
  results: Omit<ListedResult, "opaque">[];
  notes: string[];
}

export interface BrowserSearchOptions extends Pick<LaunchOptions, "headed" | "profile"> {
  /** Tried in order; names of other engines are passed over. Default: all. */
  engines?: readonly string[];
}

const REDIRECTS_AT_ONCE = 4;
/** The share of the time left that an engine gets while there is another to try. */
const TIME_SHARE = 0.6;

/** The first result page that an engine gives. Throws the first engine's failure, with every cause, if none does. */
export async function searchInBrowser(
  ctx: Context,
  query: EngineQuery,
  { engines = [], ...launch }: BrowserSearchOptions = {},
): Promise<BrowserSearch> {
  const missing = findBrowser(ctx).failure;
  if (missing) throw missing;
  const named = engines.flatMap((asked) => ENGINE_NAMES.filter((name) => name === asked));
  const order = named.length > 0 ? named : ENGINE_NAMES;
  const failures: Failure[] = [];
  for (const engine of order) {
    const ms = Math.min(remainingMs(ctx), 60_000) * (engine === order.at(-1) ? 1 : TIME_SHARE);
    const { value, failure } = await attempt(() => within(ctx, ms, (bounded) => ask(bounded, engine, query, launch)));
    if (value) return { ...value, notes: [...failures.map(({ message }) => message), ...value.notes] };
    const { label } = ENGINES[engine];
    const message = failure.message.includes(label) ? failure.message : `${label}: ${failure.message}`;
    failures.push(new Failure(failure.kind, message, failure));
    if (ctx.signal.aborted) break;
  }
  const [first] = failures;
  throw new Failure(first?.kind ?? "unavailable", failures.map(({ message }) => message).join("; "), {
    hint: first?.hint,
  });
}

async function ask(
  ctx: Context,
  engine: EngineName,
  query: EngineQuery,
  launch: LaunchOptions,
): Promise<BrowserSearch> {
  const { label, page, parameters } = ENGINES[engine];
  const { url: endpoint, enabled, origins } = ctx.config.service(engine);
  // Bing is opt-in for its feeds' terms. Asking for a browser search is opting in.
  if (!enabled && origins.enabled) {
    throw new Failure("not_configured", `${label} is turned off`, { hint: `See ${origins.enabled}.` });
  }
  // A profile may have passed the challenge that a fresh browser met, and a user at the screen can.
  const who = `browser ${engine} ${endpoint}`;
  const rest = launch.profile || launch.headed ? undefined : currentRest(ctx, who);
  if (rest) throw restFailure(ctx, rest);

  const url = new URL(page(endpoint));
  for (const [name, value] of Object.entries(parameters(query))) if (value) url.searchParams.set(name, value);
  const step = { action: "extract", url: url.href, maxBytes: DEFAULT_MAX_BYTES } as const;
  const seen = await stepOnce(ctx, step, { ...launch, endpoint: url.origin });
  try {
    return { engine, ...(await resolved(ctx, readResultPage(engine, seen), query, url.origin)) };
  } catch (error) {
    const restMs = error instanceof Failure && restMsFor(error);
    if (restMs) startRest(ctx, who, error, restMs);
    throw error;
  }
}

async function resolved(
  ctx: Context,
  listings: readonly ListedResult[],
  query: EngineQuery,
  origin: string,
): Promise<Omit<BrowserSearch, "engine">> {
  const follow = async ({ opaque, ...listing }: ListedResult): Promise<ListedResult[]> => {
    if (!opaque) return [listing];
    const { value } = await attempt(() => fetchPage(ctx, listing.url, { manualRedirects: true, namedBy: origin }));
    const target = parseWebUrl(value?.headers.location ?? "");
    return target && target.origin !== origin ? [{ ...listing, url: target.href }] : [];
  };
  const found = (await pMap(listings, follow, { concurrency: REDIRECTS_AT_ONCE })).flat();
  const lost = listings.length - found.length;
  if (lost > 0 && found.length === 0) {
    throw new Failure("bad_reply", "None of the results' links could be resolved", { hint: "Try another engine." });
  }
  const results = found.filter(({ url }, index) => found.findIndex((other) => other.url === url) === index);
  const words = termSet(results.map(({ url, title, snippet }) => `${url} ${title} ${snippet}`).join("\n"));
  const terms = queryTerms(query.text);
  const unrelated = results.length > 0 && terms.length > 0 && coverage(terms, words) === 0;
  const notes = [
    lost > 0 && `${lost} results were left out because their links could not be resolved.`,
    unrelated && "No result shares a word with the query; engines answer suspected robots that way.",
  ];
  return { results, notes: notes.filter((text) => text !== false) };
}
