import type { Context } from "../../../shared/context.ts";
import { interruptionOf } from "../../../shared/deadline.ts";
import type { FailureInfo } from "../../../shared/failure.ts";
import type { Span } from "../../../shared/markdown/blocks.ts";
import type { Database } from "../../../shared/sqlite.ts";
import type { Read, Unread } from "../reading/read-url.ts";
import { loadSnapshot } from "../reading/snapshots.ts";
import { cardsIn, type FiledCard, purge, removeCards, TABLES } from "./catalogue.ts";
import type { Collection, Indexed, Item } from "./collection.ts";
import { indexFile } from "./index-file.ts";
import { type Picks, pickSections } from "./pick.ts";
import { sectionsOf } from "./sections.ts";
import { readIntoIndex, readItem } from "./update.ts";

/** Under the minute after which many hosts end a tool call. */
export const READING_MS = 45_000;
/** How long the answer from other documents waits for scans, unless a time is asked for. */
export const OCR_GRACE_MS = 10_000;
/** Left of the caller's own deadline, to answer in. */
const ANSWER_MS = 3000;
/** Up to this much text, the ranker reads it all, and so finds misspelt and inflected words too. */
const WHOLLY_RANKED_CHARS = 500_000;
/** Another process may rebuild the index between two turns. */
const MOST_ROUNDS = 3;

type Held = FiledCard & { document: Indexed };

export interface SurveyOptions {
  /** With these, `readings` gives only the documents that are worth ranking. */
  queries?: readonly string[] | undefined;
  /** For reading what is new or changed. */
  timeoutMs?: number | undefined;
  /** Read every item again. */
  force?: boolean | undefined;
}

/** A collection as it is now. Each item is among the documents, the unread or the waiting, unless it holds nothing. */
export interface Survey {
  documents: Indexed[];
  unread: Unread[];
  /** Items that time did not allow. Another call reads them. */
  waiting: number;
  /** Scans, or documents with scanned pages, whose OCR another call goes on with. */
  scans: number;
  readings(): AsyncGenerator<(Read & { stretches?: Span[] }) | Unread>;
}

/** The cards that are still true of their items. The others leave the index. */
function currentCards(ctx: Context, db: Database, items: Map<string, Item>, force = false): Map<string, FiledCard> {
  const cards = cardsIn(db);
  const isOver = ({ key, expires }: FiledCard): boolean => expires <= ctx.now() || !items.has(key);
  const stale = new Set(cards.filter((card) => force || isOver(card) || items.get(card.key)?.stamp !== card.stamp));
  removeCards(
    db,
    [...stale].map(({ key }) => key),
  );
  if (cards.some(isOver)) purge(db);
  return new Map(cards.filter((card) => !stale.has(card)).map((card) => [card.key, card]));
}

/** Brings the collection's index up to date, as far as time allows, and asks it. */
export async function survey(ctx: Context, collection: Collection, options: SurveyOptions = {}): Promise<Survey> {
  const { queries, timeoutMs } = options;
  const until = Math.min(Date.now() + (timeoutMs ?? READING_MS), ctx.deadline - ANSWER_MS);
  const items = new Map(collection.items.map((item) => [item.key, item]));
  const passing = new Map<string, FailureInfo>();
  const onPassingFailure = ({ key }: Item, failure: FailureInfo): void => void passing.set(key, failure);

  const look = (db: Database, isLast: boolean, force?: boolean) => {
    const cards = currentCards(ctx, db, items, force);
    const open = [...items.values()].filter(({ key }) => !passing.has(key));
    const waiting = open.filter(({ key }) => !cards.has(key));
    const all = [...items.keys()]
      .flatMap((key) => cards.get(key) ?? [])
      .filter((card): card is Held => !!card.document);
    const held = collection.choose?.(all) ?? all;
    const isLarge = held.reduce((sum, { document }) => sum + document.total_chars, 0) > WHOLLY_RANKED_CHARS;
    const picks =
      queries && isLarge && (isLast || waiting.length === 0)
        ? pickSections(db, held, queries, collection.pickLimits)
        : undefined;
    return { cards, held, waiting, picks, scans: open.filter(({ key }) => cards.get(key)?.awaitsOcr) };
  };

  const index = indexFile(ctx, collection.key, TABLES);
  try {
    let seen = await index.inTurn((db) => look(db, false, options.force));
    const wasReady = seen.waiting.length === 0;
    for (let round = 1, isLast = false; seen.waiting.length > 0 && !isLast; round++) {
      const mustAdvance = round === 1;
      await readIntoIndex(ctx, index, { items: seen.waiting, withOcr: false, until, mustAdvance, onPassingFailure });
      isLast = round === MOST_ROUNDS || Date.now() >= until || ctx.signal.aborted;
      seen = await index.inTurn((db) => look(db, isLast));
    }
    const ocr = seen.scans.length > 0 ? await import("../formats/ocr/tesseract.ts") : undefined;
    const canOcr = await ocr?.findTesseract(ctx);
    if (canOcr && seen.waiting.length === 0) {
      const grace = Date.now() + OCR_GRACE_MS;
      const end = timeoutMs === undefined && seen.held.length > 0 ? Math.min(until, grace) : until;
      // OCR ends by itself at the deadline, and gives the pages that it has.
      await readIntoIndex({ ...ctx, deadline: wasReady ? Math.max(end, grace) : end }, index, {
        ...{ items: seen.scans, withOcr: true, until: end, mustAdvance: wasReady },
        onPassingFailure: (item, failure) => failure.kind !== "timeout" && onPassingFailure(item, failure),
      });
      seen = await index.inTurn((db) => look(db, true));
    }
    const { cards, held, picks } = seen;
    interruptionOf(ctx, held.length > 0);
    const scans = canOcr ? seen.scans : [];
    const later = new Set(scans.filter(({ key }) => !cards.get(key)?.document).map(({ key }) => key));
    const unread = [...items.keys()].flatMap((key): Unread[] => {
      const card = cards.get(key);
      const failure = card?.document || later.has(key) ? undefined : (passing.get(key) ?? card?.failure);
      const hint = card?.awaitsOcr && !canOcr ? ocr?.HOW_TO_GET_OCR : undefined;
      return failure ? [{ source: key, attempts: [], failure: { ...failure, hint: hint ?? failure.hint } }] : [];
    });
    return {
      documents: held.map(({ document }) => document),
      unread: [...(collection.unread ?? []), ...unread],
      waiting: seen.waiting.length + later.size,
      scans: scans.length,
      readings: () => readingsOf(ctx, held, items, picks),
    };
  } finally {
    index.close();
  }
}

async function* readingsOf(
  ctx: Context,
  held: readonly Held[],
  items: ReadonlyMap<string, Item>,
  picks: Picks | undefined,
): ReturnType<Survey["readings"]> {
  const byId = new Map(held.map((card) => [card.id, card]));
  for (const { id, key, document } of picks ? [...picks.keys()].flatMap((one) => byId.get(one) ?? []) : held) {
    const [snapshot, item] = [loadSnapshot(ctx, document.document_id), items.get(key)];
    if (snapshot) {
      const sections = picks && sectionsOf(snapshot.markdown);
      const stretches = picks?.get(id)?.flatMap((at) => sections?.[at] ?? []);
      yield { snapshot, attempts: [], stored: true, cached: true, stretches };
      continue;
    }
    // The store has dropped the text, or never could keep it.
    const failure: FailureInfo = { kind: "gone", message: "Its text is no longer stored", hint: "Read it again." };
    yield (item && (await readItem(ctx, item, true))) ?? { source: document.source_url, attempts: [], failure };
  }
}
