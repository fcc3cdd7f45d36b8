import type { Context } from "../../../../shared/context.ts";
import { inTime } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { ageNotes } from "../../../../shared/output/age.ts";
import type { View } from "../../../../shared/output/view.ts";
import { isCompared } from "../../reading/baselines.ts";
import type { Read, Reading } from "../../reading/read-url.ts";
import { doubtAdder } from "./doubts.ts";
import { framesOf, frameWithin } from "./frame.ts";
import { ASKING, argumentsOf, type ExtractInput } from "./input.ts";
import type { Extraction, ExtractOutput } from "./output.ts";
import { scopeOf } from "./places.ts";
import { selectText } from "./select-text.ts";
import type { Selection } from "./selection.ts";

/** The flags that say what is wanted of a document, which a continuing call repeats. */
const SELECTING = [...ASKING, "section", "pages", "max_chars"] as const;

/** `links` shapes a snapshot, and also says whether what is quoted from one has addresses. */
export const selectingArguments = (input: Partial<ExtractInput>): string[] =>
  argumentsOf(
    input,
    (input.grep || input.at !== undefined) && input.links === "all" ? [...SELECTING, "links"] : SELECTING,
  );

const READING = [
  "engine",
  "links",
  "images",
  "encoding",
  "ocr",
  "ocr_language",
  "archive",
  "max_bytes",
  "model",
  "language",
] as const;

/** The share of the room that may go on what is said about a document, before a shorter telling is used. */
const FRAME_SHARE = 0.45;
const FRAME_SHARE_BESIDE_PASSAGES = 0.1;

async function select(selection: Selection): Promise<Extraction> {
  const { ctx } = selection;
  const { query, at, grep, find, sql, outline } = selection.input;
  if (query) return (await import("./select-passages.ts")).selectBestPassages(selection, [query].flat());
  if (at !== undefined) return (await import("./select-units.ts")).selectUnits(selection, [at].flat());
  if (grep) {
    const { selectLines } = await import("./select-lines.ts");
    return inTime(ctx, () => selectLines(selection, grep));
  }
  if (find) {
    const { selectMatches, selectEachMatch } = await import("./select-matches.ts");
    const [first = "", ...others] = [find].flat();
    return inTime(ctx, () =>
      others.length > 0 ? selectEachMatch(selection, [first, ...others]) : selectMatches(selection, first),
    );
  }
  if (sql) return (await import("./select-rows.ts")).selectRows(selection, sql);
  if (outline) return (await import("./select-outline.ts")).selectOutline(selection);
  const { snapshot, input, frame } = selection;
  const isUnplaced = input.url && input.offset === undefined && !input.section && !input.pages;
  if (!isUnplaced || !snapshot.source_url.includes("#")) return selectText(selection);
  const { offset, end, notes } = (await import("./fragment.ts")).openAtFragment(snapshot);
  return selectText(
    {
      ...selection,
      input: { ...input, offset },
      frame: { ...frame, notes: [...frame.notes, ...notes] },
    },
    end,
  );
}

/** Whether a forced reading differs from the last one, or how old a snapshot is that was asked for by its id. */
function historyOf(
  ctx: Context,
  { snapshot, previous }: Read,
  input: ExtractInput,
  notes: string[],
): Partial<Extraction> {
  if (previous !== undefined) {
    return { changed: previous && previous.markdown !== snapshot.markdown, compared_with: previous?.fetched_at };
  }
  return input.document_id
    ? { notes: [...notes, ...ageNotes(ctx, snapshot.fetched_at, "Its URL with --diff shows what changed.")] }
    : {};
}

/** Where nothing can be stored, the only way on is to read the source again. */
function sourceArguments({ snapshot, stored }: Read, input: ExtractInput): string[] {
  if (stored) return ["--document-id", snapshot.document_id];
  return [
    input.file ? "--file" : "--url",
    snapshot.source_url === "stdin" ? "-" : snapshot.source_url,
    ...argumentsOf(input, READING),
  ];
}

/** The call that has OCR go on where time ran out. It names the source, since a snapshot never changes. */
function ocrCall({ source_url: source, unfinished = [] }: Read["snapshot"], input: ExtractInput): string[] | undefined {
  if (unfinished.length === 0) return undefined;
  // Or MinerU, which has had its turn, would be asked again.
  const named = /^https?:/.test(source)
    ? ["--url", source, "--engine", "local"]
    : ["--file", source === "stdin" ? "-" : source];
  return ["extract", ...named, ...unfinished, ...argumentsOf(input, [...ASKING, "max_chars"])];
}

/** What was asked of one document, weighing at most `room` when printed. */
export async function answer(
  ctx: Context,
  reading: Reading,
  input: ExtractInput,
  view: View<ExtractOutput>,
  room: number,
): Promise<Extraction> {
  const fits = (candidate: Extraction): boolean => room === Number.POSITIVE_INFINITY || view.weigh(candidate) <= room;
  const frames = framesOf(reading);
  if (reading.failure) return frameWithin(frames, view, room);

  try {
    const scope = scopeOf(reading.snapshot, input);
    const [full, lean = full, ...shortest] = frames;
    const isTight = input.query && view.weigh(full) > room * FRAME_SHARE_BESIDE_PASSAGES;
    const told = frameWithin(isTight ? [lean, ...shortest] : frames, view, Math.max(room * FRAME_SHARE, room - 1500));
    if (isCompared(reading)) {
      const { selectChanges } = await import("./select-changes.ts");
      return selectChanges(ctx, reading, told, input.offset ?? 0, { fits, next: view.next });
    }
    const frame = { ...told, ...historyOf(ctx, reading, input, told.notes) };
    const onward = ocrCall(reading.snapshot, input);
    const again = ["extract", ...sourceArguments(reading, input), ...selectingArguments(input)];
    const withDoubts = doubtAdder(reading.snapshot, scope);
    const selected = await select({
      ctx,
      snapshot: reading.snapshot,
      input,
      scope,
      frame: { ...frame, next: onward && view.next(onward), notes: [...frame.notes, ...scope.notes] },
      room,
      fits: (candidate) => fits(withDoubts(candidate)),
      weigh: (candidate) => view.weigh(withDoubts(candidate)),
      continueAt: (offset) => ({ next_offset: offset, next: view.next([...again, "--offset", `${offset}`]) }),
    });
    return withDoubts(selected);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // The document was read, so its id is still worth having.
    const { source_url: source, document_id } = reading.snapshot;
    const failed = await answer(
      ctx,
      { source, attempts: reading.attempts, failure: error.toJSON() },
      input,
      view,
      room - 40,
    );
    return { ...failed, document_id: reading.stored ? document_id : undefined };
  }
}
