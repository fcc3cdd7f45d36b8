import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import type { FailureKind } from "../../../../shared/failure.ts";
import type { Content } from "../../formats/content.ts";
import { API_FRESH_MS } from "../freshness.ts";
import { type Climb, climb, type ReadOptions } from "../ladder/climb.ts";
import { judge } from "../ladder/judge.ts";
import { type Owner, type Target, whyNotReader } from "./reader.ts";
import { ownersOf } from "./registry.ts";
import { PAGE_NOTE, threadContent } from "./thread-content.ts";

/** How a host fails that is blocked on the way, or that limits its readers. */
const UNREACHED: readonly FailureKind[] = ["network", "timeout", "refused_address", "rate_limited", "server_error"];
const FINAL: readonly FailureKind[] = ["gone", "login_required"];
const WALLS: readonly FailureKind[] = [...FINAL, "blocked", "paywall", "rate_limited"];
export const READER_MS = 90_000;
const HEADERS = { "cache-control": `max-age=${API_FRESH_MS / 1000}` };

async function contentOf(ctx: Context, url: URL, target: Target, options: ReadOptions): Promise<Content | undefined> {
  if (target.kind === "document") return target.read(ctx, options);
  if (target.kind === "thread") {
    const draft = await target.read(ctx, {});
    return draft && threadContent(draft);
  }
  const fetched = await target.api?.fetch(ctx);
  if (!fetched) return undefined;
  const part = await target.pick?.(fetched.bytes);
  if (part) return { ...part, notes: [...(part.notes ?? []), ...(fetched.notes ?? [])] };
  return (await judge(ctx, url.href, fetched, options)).content;
}

/** Undefined when the reader finds that the URL is not its own after all. */
async function askReader(
  ctx: Context,
  url: URL,
  { reader, target }: Owner,
  options: ReadOptions,
): Promise<Climb | undefined> {
  const turnedOff = whyNotReader(ctx, reader);
  const ownMs = target.kind === "document" ? target.timeoutMs : undefined;
  const outcome = await attempt(async () => {
    if (turnedOff) throw turnedOff;
    return within(ctx, options.timeoutMs ?? ownMs ?? READER_MS, (bounded) => contentOf(bounded, url, target, options));
  });
  const [engine, content, failure, ms] = [reader.id, outcome.value, outcome.failure?.toJSON(), outcome.ms];
  if (failure)
    return {
      outcome: "failed",
      failure,
      attempts: [{ engine, status: turnedOff ? "skipped" : "failed", ms, failure }],
    };
  const fetched = { url: url.href, status: 200, headers: HEADERS, bytes: Buffer.alloc(0) };
  return content && { outcome: "read", engine, content, fetched, attempts: [{ engine, status: "ok", ms }] };
}

async function climbTo(
  ctx: Context,
  url: URL,
  target: Target,
  options: ReadOptions,
  conditions?: Record<string, string>,
): Promise<Climb> {
  const climbed = await climb(ctx, url, target.route ?? {}, options, conditions);
  if (climbed.outcome === "failed" && target.privateHint && FINAL.includes(climbed.failure.kind))
    return { ...climbed, failure: { ...climbed.failure, hint: target.privateHint } };
  if (climbed.outcome !== "read" || target.kind !== "page" || !target.pick) return climbed;
  // The lines of a web page, or of a hosted reader's Markdown, are not the file's.
  if (climbed.engine === "local" && target.route?.address)
    return { ...climbed, content: await target.pick(climbed.fetched.bytes) };
  return {
    ...climbed,
    content: {
      ...climbed.content,
      notes: [`This is the whole file, not only ${url.hash}.`, ...(climbed.content.notes ?? [])],
    },
  };
}

/** The URL's own reader, if it has one, and then the ladder. */
export async function dispatch(
  ctx: Context,
  url: URL,
  options: ReadOptions,
  conditions?: Record<string, string>,
): Promise<Climb> {
  const [owner] = await ownersOf(url, ctx.config);
  const target: Target = owner?.target ?? { kind: "page" };
  const ladder = (): Promise<Climb> => climbTo(ctx, url, target, options, conditions);
  const hasOwnWay = target.kind === "page" ? target.api : target.kind === "document" || !target.isAlsoPage;
  if (!owner || !hasOwnWay || options.rung || options.skipReader) return ladder();

  if (target.kind === "page" && target.api?.isScarce) {
    const climbed = await ladder();
    const own =
      climbed.outcome === "failed" &&
      UNREACHED.includes(climbed.failure.kind) &&
      (await askReader(ctx, url, owner, options));
    return own
      ? { ...(own.outcome === "read" ? own : climbed), attempts: [...climbed.attempts, ...own.attempts] }
      : climbed;
  }
  const own = await askReader(ctx, url, owner, options);
  if (own?.outcome !== "failed") return own ?? ladder();
  const { kind, message, hint } = own.failure;
  const [seesPage, isThread] = [target.kind === "document" && target.seesPage, target.kind === "thread"];
  if (seesPage && FINAL.includes(kind) && !options.archive) return own;
  const climbed = await ladder();
  const attempts = [...own.attempts, ...climbed.attempts];
  if (climbed.outcome !== "read") return { ...(seesPage && WALLS.includes(kind) ? own : climbed), attempts };
  const { notes = [], partial } = climbed.content;
  const note = seesPage
    ? `${message} (${kind}), so only the web page was read. ${kind === "config" ? hint : ""}`.trim()
    : `${message}. ${isThread ? PAGE_NOTE : "This was read without its API."}`;
  return {
    ...climbed,
    attempts,
    // The reader is soon worth asking again.
    fetched: { ...climbed.fetched, headers: { "cache-control": "max-age=60" } },
    content: { ...climbed.content, notes: [note, ...notes], partial: partial || isThread },
  };
}
