import { availableParallelism } from "node:os";
import pMap from "p-map";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure, type FailureInfo, type FailureKind } from "../../../shared/failure.ts";
import type { Reading } from "../reading/read-url.ts";
import { SNAPSHOT_TTL_MS } from "../reading/snapshots.ts";
import { type Card, type Filing, fileCards, filingOf } from "./catalogue.ts";
import { type Item, MANY_DOCUMENTS } from "./collection.ts";
import type { IndexFile } from "./index-file.ts";

/** What is read is filed this often, so that a killed process loses little and another's turn comes soon. */
const BATCH = { chars: 8_000_000, ms: 5000 };
const PROGRESS_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const HOUR_MS = 3_600_000;

/** Failures that lie in the item itself. Any other is tried again by the next call. */
const LASTING: readonly FailureKind[] = [
  "unsupported",
  "bad_reply",
  "encrypted",
  "too_large",
  "empty_shell",
  "needs_ocr",
  "needs_conversion",
];

export interface Round {
  items: readonly Item[];
  withOcr: boolean;
  /** When to stop, in epoch milliseconds. */
  until: number;
  /** Go on past that time until one item is done, or the call that continues might never get further. */
  mustAdvance: boolean;
  /** Told of each failure that is not filed. */
  onPassingFailure(item: Item, failure: FailureInfo): void;
}

export async function readItem(ctx: Context, item: Item, withOcr: boolean): Promise<Reading | undefined> {
  const { value, failure } = await attempt(() => item.read(ctx, withOcr));
  return failure ? { source: item.key, attempts: [], failure: failure.toJSON() } : value;
}

function filingFor(ctx: Context, { key, stamp }: Item, reading: Reading | undefined, withOcr: boolean): Filing {
  const card: Card = { key, stamp, expires: ctx.now() + SNAPSHOT_TTL_MS };
  if (!reading) return filingOf(card);
  if (reading.failure)
    return filingOf({ ...card, failure: reading.failure, awaitsOcr: !withOcr && reading.failure.kind === "needs_ocr" });
  const { document_id, source_url, title, engine, fetched_at, markdown, partial, unfinished } = reading.snapshot;
  const document = { document_id, source_url, title, engine, fetched_at, total_chars: markdown.length, partial };
  // A snapshot that was stored again outlives its date.
  const ends = Date.parse(fetched_at) + SNAPSHOT_TTL_MS;
  const expires = ends > ctx.now() ? ends : ctx.now() + HOUR_MS;
  // A stored copy stays as it is.
  const awaitsOcr = unfinished && !reading.cached && (!withOcr || unfinished.length > 0);
  return filingOf({ ...card, expires, document, awaitsOcr }, reading.snapshot);
}

/** Reads items into the index until they are all in or time runs out. */
export async function readIntoIndex(ctx: Context, index: IndexFile, round: Round): Promise<void> {
  const { items, withOcr, until } = round;
  let batch: Filing[] = [];
  let [done, chars, filedAt, toldAt] = [0, 0, Date.now(), Date.now()];
  let filing = Promise.resolve();
  const file = (): Promise<void> => {
    const filings = batch;
    [batch, chars, filedAt] = [[], 0, Date.now()];
    if (filings.length > 0) filing = filing.then(() => index.inTurn((db) => fileCards(db, filings)));
    return filing;
  };

  const tell = (): void => {
    toldAt = Date.now();
    ctx.log.progress(`Read ${done} of ${items.length} ${withOcr ? "scans" : "documents"}`);
  };
  if (items.length >= MANY_DOCUMENTS) tell();

  await within(ctx, LONGEST_TIMER_MS, async (bounded, stop) => {
    const stopIfLate = (): void => {
      if (Date.now() >= until && (done > 0 || !round.mustAdvance)) stop(new Failure("timeout", "Time ran out"));
    };
    const timer = setInterval(stopIfLate, 100);
    const readOne = async (item: Item): Promise<void> => {
      stopIfLate();
      if (bounded.signal.aborted) return;
      const reading = await readItem(bounded, item, withOcr);
      if (reading?.failure && bounded.signal.aborted) return;
      done++;
      if (reading?.failure && !LASTING.includes(reading.failure.kind)) round.onPassingFailure(item, reading.failure);
      else batch.push(filingFor(ctx, item, reading, withOcr));
      chars += reading && !reading.failure ? reading.snapshot.markdown.length : 0;
      if (Date.now() - toldAt >= PROGRESS_MS) tell();
      // Plain texts are read without a wait, and a signal or another call must get its turn.
      await new Promise(setImmediate);
      if (chars > BATCH.chars || Date.now() - filedAt > BATCH.ms) await file();
    };
    // One more than the cores, so that none idles while this process files a result.
    await pMap(items, readOne, { concurrency: availableParallelism() + 1 }).finally(() => clearInterval(timer));
  });
  await file();
}
