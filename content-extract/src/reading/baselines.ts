import * as z from "zod/mini";
import { userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import type { ReadOptions } from "./ladder/climb.ts";
import { parseAddress, type Read, type Reading, readUrl, withoutLogin } from "./read-url.ts";
import { addressOf, lastReadingOf, SNAPSHOTS, Way } from "./snapshots.ts";

/** A copy, since it outlives the snapshot. Its `access` says whether the text is private. */
const Baseline = z.object({ snapshot: SNAPSHOTS.schema, way: z.optional(Way) });
type Baseline = z.infer<typeof Baseline>;

/** What the last --diff of each address saw. A new version of `SNAPSHOTS` needs one here too. */
export const BASELINES: Shelf<Baseline> = {
  name: "diff-baselines",
  version: 1,
  schema: Baseline,
  ttlMs: 90 * DAY_MS,
  maxBytes: 200e6,
};

export const Comparison = z.object({
  /** Null when the source was never read before. */
  older: z.nullable(SNAPSHOTS.schema),
  /** The two were read with other flags, by other readers or with other rights. */
  isOtherWay: z.optional(z.boolean()),
});
export type Comparison = z.infer<typeof Comparison>;

/** A reading that --diff asked for. */
export type Compared = Read & { comparison: Comparison };

export const isCompared = (reading: Reading): reading is Compared => "comparison" in reading;

function mannerOf({ snapshot, way = {} }: Baseline): string {
  const { links = "all", images = "all", encoding, ocr = "auto" } = way;
  const isLoggedIn = snapshot.access === "login" || snapshot.access === "profile";
  return JSON.stringify([snapshot.engine, links, images, encoding, ocr, isLoggedIn]);
}

/** Sets a new reading against the last --diff of its source, or else the last reading, and makes it the baseline. */
async function compared(
  ctx: Context,
  source: string,
  options: ReadOptions,
  read: () => Promise<Reading>,
): Promise<Reading | Compared> {
  const key = addressOf(source);
  const baseline = ctx.store.get(BASELINES, key);
  const last = baseline ? undefined : lastReadingOf(ctx, source);
  const reading = await read();
  if (reading.failure) return reading;
  const now = { snapshot: reading.snapshot, way: Way.parse(options) };
  // A reading without a way is 0.2.0's, or what a browser showed after clicks. One made as this one was is closer.
  const then = baseline ?? (reading.previous && !last?.way ? { ...now, snapshot: reading.previous } : last);
  const isKept = ctx.store.set(BASELINES, key, now);
  const comparison = { older: then?.snapshot ?? null, isOtherWay: then && mannerOf(then) !== mannerOf(now) };
  return { ...reading, stored: reading.stored && isKept, comparison };
}

export function compareUrl(ctx: Context, typed: string, options: ReadOptions): Promise<Reading> {
  const url = parseAddress(typed);
  return compared(ctx, url ? withoutLogin(url.href) : typed, options, () => readUrl(ctx, typed, options));
}

export async function compareFile(ctx: Context, path: string, options: ReadOptions): Promise<Reading> {
  const { readFile } = await import("./read-file.ts");
  return compared(ctx, path === "-" ? "stdin" : userPath(ctx, path), options, () => readFile(ctx, path, options));
}
