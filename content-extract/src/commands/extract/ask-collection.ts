import type { Context } from "../../../../shared/context.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import type { Collection, Indexed } from "../../collections/collection.ts";
import { READING_MS, type Survey, survey } from "../../collections/survey.ts";
import { selectingArguments } from "./answer.ts";
import { verdictOf } from "./batch.ts";
import type { ExtractInput } from "./input.ts";
import type { Batch, Extraction } from "./output.ts";
import { type Member, memberFrame, type PileQuestion, type PileView } from "./pile.ts";
import { answerTogether } from "./together.ts";

export type CollectionQuestion = PileQuestion & Partial<Pick<ExtractInput, "timeout" | "force">>;

/** So many that could not be read come before the documents of a list, and the others after them. */
const FAILURES_FIRST = 5;
/** No line of a list weighs less. */
const LEAST_LINE = 30;

function lineFor({ partial, ...document }: Indexed, isPast: boolean | undefined): Extraction {
  return {
    ok: true,
    status: partial ? "partial" : "ok",
    ...document,
    cached: isPast,
    next_offset: null,
    notes: [],
    attempts: [],
    artifacts: {},
    sources: [],
    markdown: "",
  };
}

function list(collection: Collection, found: Survey, skipped: number, view: PileView, again: readonly string[]): Batch {
  const failures = found.unread.map((unread) => memberFrame(unread, view.budget));
  const documents = found.documents.map((document) => lineFor(document, collection.isPast));
  const all = [...failures.slice(0, FAILURES_FIRST), ...documents, ...failures.slice(FAILURES_FIRST)];
  const rest = all.slice(skipped);
  return fullest(
    view,
    Math.min(1, rest.length),
    Math.min(rest.length, Math.ceil(view.budget / LEAST_LINE)),
    (count) => ({
      ...verdictOf(all.length, failures.length),
      omitted: rest.length - count,
      next: count < rest.length ? view.next([...again, "--offset", `${skipped + count}`]) : undefined,
      results: rest.slice(0, count),
    }),
  );
}

async function* membersOf(collection: Collection, found: Survey): AsyncGenerator<Member> {
  yield* found.unread;
  // Only a copy that may be out of date is shown with its date.
  for await (const member of found.readings())
    yield member.failure ? member : { ...member, cached: !!collection.isPast };
}

function notesOn({ waiting, scans }: Survey, incomplete: number): string[] {
  return [
    scans > 0 && `OCR of ${scans} of them is not finished. The call for the rest goes on with it.`,
    scans === 0 && waiting > 0 && "Time ran out. The call for the rest reads on, and asks them all again.",
    incomplete > 0 && `Parts of ${incomplete} could not be read, and were not searched.`,
  ].flatMap((note) => note || []);
}

/**
 * Answers a question, a pattern or quotes from a whole collection. With none of those, it lists the documents.
 * `again` is the command that names the same collection, on which `next` is built.
 */
export async function askCollection(
  ctx: Context,
  collection: Collection,
  asked: CollectionQuestion,
  view: PileView,
  again: readonly string[],
): Promise<Batch> {
  const found = await survey(ctx, collection, {
    queries: asked.query ? [asked.query].flat() : undefined,
    timeoutMs: asked.timeout && asked.timeout * 1000,
    force: asked.force,
  });
  const { documents, unread, waiting, scans } = found;
  const isUnfinished = waiting + scans > 0;
  // A count of matches says this itself.
  const incomplete = asked.query ? documents.filter(({ partial }) => partial).length : 0;
  const isEmpty = documents.length + unread.length + waiting === 0;
  const none = collection.isPast ? "Nothing that was read is still stored." : "There is no document here.";
  const told = [...(isEmpty ? [none] : notesOn(found, incomplete)), ...(collection.notes ?? [])];
  // Unasked, OCR gets only a few seconds, in which a slow machine may not finish one page.
  const forOcr = scans > 0 && !asked.timeout ? ["--timeout", `${READING_MS / 1000}`] : [];
  const completed = (batch: Batch): Batch => {
    const searched = batch.count - batch.failed;
    const notes = [...told, ...(batch.notes ?? [])];
    return {
      ...batch,
      ...(incomplete > 0 && { status: "partial" }),
      ...(batch.count === 1 && unread[0] && { failure: unread[0].failure }),
      ...(batch.count === 0 && { ok: true, status: "empty", failure: undefined }),
      ...(isUnfinished && {
        ok: true,
        status: "partial",
        failure: undefined,
        next: view.next([...again, ...forOcr, ...selectingArguments(asked)]),
      }),
      count: batch.count + waiting,
      coverage: { searched, known: batch.count + waiting },
      notes: notes.length > 0 ? notes : undefined,
    };
  };
  const whole: PileView = {
    ...view,
    weigh: (batch) => view.weigh(completed(batch)),
    fits: (batch) => view.fits(completed(batch)),
  };
  // With nothing in hand, no word of a question can be said to be missing.
  if (!asked.grep && !asked.find && (!asked.query || isEmpty))
    return completed(list(collection, found, asked.offset ?? 0, whole, again));
  const pile = {
    readings: membersOf(collection, found),
    searched: asked.query ? documents.length : undefined,
    again,
    steering: collection.steering,
  };
  return completed(await answerTogether(ctx, pile, asked, whole));
}
