import type { FailureInfo } from "../../../../shared/failure.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip } from "../../../../shared/text/weight.ts";
import type { Read, Reading, Unread } from "../../reading/read-url.ts";
import type { Extraction, ExtractOutput } from "./output.ts";

export function failedFrame({ source, attempts, failure }: Unread): Extraction {
  return {
    ok: false,
    status: "failed",
    source_url: source,
    engine: attempts.findLast(({ status }) => status === "failed")?.engine ?? null,
    next_offset: null,
    notes: [failure.message],
    failure,
    attempts,
    artifacts: {},
    sources: [source],
    markdown: null,
  };
}

function readFrame({ snapshot, attempts, cached, stored }: Read): Extraction {
  const { outline: _outline, anchors: _anchors, unfinished: _unfinished, access: _access, ...kept } = snapshot;
  const { outside: _outside, plain: _plain, ...told } = kept;
  const { doubts: _doubts, markdown, partial, notes = [], artifacts = {}, sources, document_id, ...about } = told;
  return {
    ok: true,
    status: partial ? "partial" : "ok",
    ...about,
    cached,
    document_id: stored ? document_id : undefined,
    total_chars: markdown.length,
    // Named here so that they are printed before the text.
    offset: undefined,
    next_offset: null,
    next: undefined,
    notes,
    attempts,
    artifacts,
    sources: [about.source_url, ...sources],
    markdown: "",
  };
}

function brief(failure: FailureInfo, weight: number): FailureInfo {
  return { ...failure, message: clip(failure.message, weight), hint: clip(failure.hint, weight) };
}

/** What is said about a document beside its text, from the fullest telling to the one that any budget can hold. */
export function framesOf(reading: Reading): [Extraction, ...Extraction[]] {
  const full = reading.failure ? failedFrame(reading) : readFrame(reading);
  const { ok, status, engine, page_count, document_id, total_chars, archived_at, markdown, failure } = full;
  const notes = failure ? full.notes.slice(1) : full.notes;
  const shorten = (weight: number): Extraction => ({
    ok,
    status,
    source_url: clip(full.source_url, weight),
    engine,
    title: full.title && clip(full.title, weight / 2),
    page_count,
    archived_at,
    document_id,
    total_chars,
    offset: undefined,
    next_offset: null,
    next: undefined,
    notes: notes.slice(0, Math.ceil(weight / 100)).map((note) => clip(note, weight)),
    failure: failure && brief(failure, weight + 60),
    attempts: full.attempts
      .filter(({ status }) => status !== "skipped" || weight > 100)
      .slice(0, weight / 25)
      .map(({ engine, status, ms, failure }) => ({
        engine,
        status,
        ms,
        failure: failure && { kind: failure.kind, message: "", hint: "" },
      })),
    artifacts: {},
    sources: [],
    markdown,
  });
  const lean: Extraction = {
    ...full,
    language: undefined,
    canonical_url: undefined,
    ...(!full.cached && { cached: undefined, fetched_at: undefined }),
    attempts: full.attempts.filter(({ status }) => status !== "ok"),
    sources: [],
  };
  return [full, lean, shorten(240), shorten(100), { ...shorten(60), attempts: [] }];
}

/** The fullest of the tellings that weighs at most `most`, or else the last. */
export function frameWithin(
  frames: [Extraction, ...Extraction[]],
  view: View<ExtractOutput>,
  most: number,
): Extraction {
  return (
    frames.find((frame) => most === Number.POSITIVE_INFINITY || view.weigh(frame) <= most) ?? frames.at(-1) ?? frames[0]
  );
}
