import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { type Climb, climb, type ReadOptions } from "../ladder/climb.ts";
import type { Attempt } from "../ladder/rung.ts";
import { whyNotReader } from "./reader.ts";
import { ownersOf } from "./registry.ts";
import { PAGE_NOTE, threadContent } from "./thread-content.ts";

const READER_MS = 90_000;
/** Threads and repositories move on, but each new read costs requests of a small quota. */
const HEADERS = { "cache-control": "max-age=600" };

/** The URL's own reader, if it has one, and then the ladder. */
export async function dispatch(
  ctx: Context,
  url: URL,
  options: ReadOptions,
  conditions?: Record<string, string>,
): Promise<Climb> {
  const [{ reader, target = {} } = {}] = await ownersOf(url, ctx.config);
  const { thread, read, timeoutMs = READER_MS } = target;
  if (!reader || !(thread || read) || options.rung || options.skipReader)
    return climb(ctx, url, target, options, conditions);

  const engine = reader.id;
  const turnedOff = whyNotReader(ctx, reader);
  const {
    value: content,
    failure,
    ms,
  } = await attempt(() =>
    within(ctx, options.timeoutMs ?? timeoutMs, async (bounded) => {
      if (turnedOff) throw turnedOff;
      const draft = await thread?.(bounded, {});
      return draft ? threadContent(draft) : read?.(bounded, options);
    }),
  );
  if (content) {
    const fetched = { url: url.href, status: 200, headers: HEADERS, bytes: Buffer.alloc(0) };
    return { outcome: "read", engine, content, fetched, attempts: [{ engine, status: "ok", ms }] };
  }
  const climbed = await climb(ctx, url, target, options, conditions);
  if (!failure) return climbed;
  const own: Attempt = { engine, status: turnedOff ? "skipped" : "failed", ms, failure: failure.toJSON() };
  const attempts = [own, ...climbed.attempts];
  if (climbed.outcome !== "read") return { ...climbed, attempts };
  const { notes = [], partial } = climbed.content;
  const note = `${failure.message}. ${thread ? PAGE_NOTE : "This is the text of the web page."}`;
  return {
    ...climbed,
    attempts,
    // The reader is soon worth asking again.
    fetched: { ...climbed.fetched, headers: { "cache-control": "no-cache" } },
    content: { ...climbed.content, notes: [note, ...notes], partial: partial || !!thread },
  };
}
