import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import type { View } from "../../../shared/output/view.ts";
import { rerankerOf } from "../../../shared/passages/reranker/rerank.ts";
import type { Thread } from "../../../shared/thread.ts";
import { DEFAULT_MAX_COMMENTS, type ThreadInput } from "./input.ts";
import type { ThreadOutput } from "./output.ts";
import { firstPart } from "./parts/first.ts";
import { laterPart } from "./parts/later.ts";
import type { ThreadView } from "./parts/pager.ts";

function refsOnly({ url, type, refs, omitted, next, error, notes }: ThreadOutput): ThreadOutput {
  return { url, type, refs, ref_count: refs.length, omitted, next, error, notes };
}

async function answerFrom(
  ctx: Context,
  thread: Thread,
  { query, rerank }: ThreadInput,
  view: ThreadView,
): Promise<ThreadOutput> {
  if (!query?.trim()) return firstPart(ctx, thread, view);
  const { matchThread, rerankThread } = await import("./choose/matches.ts");
  const reranker = rerankerOf(ctx, rerank);
  const isPrivate = async (): Promise<boolean> => {
    const { holdsPrivate, recallDocument } = await import("../../../content-extract/src/index.ts");
    return holdsPrivate(ctx, [recallDocument(ctx, thread.document_id) ?? {}]);
  };
  return firstPart(
    ctx,
    thread,
    view,
    reranker ? await rerankThread(thread, query, reranker, isPrivate) : matchThread(thread, query),
  );
}

async function partFor(input: ThreadInput, ctx: Context, view: ThreadView): Promise<ThreadOutput> {
  const { url, query, snapshot, cursor = "0.0.0" } = input;
  if (snapshot) {
    const recalled = query && (await import("./parts/recall.ts")).recallThread(ctx, view, snapshot);
    return recalled ? answerFrom(ctx, recalled, input, view) : laterPart(ctx, snapshot, cursor, view);
  }
  if (!url || input.cursor) throw new Failure("usage", url ? "--cursor needs --snapshot" : "URL is required");
  const bounded = <T>(work: (ctx: Context) => Promise<T>): Promise<T> => within(ctx, input.timeout * 1000, work);
  if (input.follow || input.have) {
    if (input.extract_refs_only) throw new Failure("usage", "--follow and --extract-refs-only exclude each other");
    const [{ follow }, { trailPart }] = await Promise.all([import("./follow/walk.ts"), import("./parts/trail.ts")]);
    const trail = await bounded(async (timed) => {
      const have = input.have
        ? await (await import("../docs/in-use.ts")).versionHeld(timed, input.have, input.project)
        : undefined;
      return follow(timed, url, { query, depth: input.depth, maxNodes: input.max_nodes, have });
    });
    return trailPart(ctx, trail, view, query);
  }
  const { readThread } = await import("./read.ts");
  const thread = await bounded((timed) => readThread(timed, url));
  const wanted = input.extract_refs_only
    ? { ...thread, body: "", comments: [], links: undefined, files: undefined }
    : thread;
  return answerFrom(ctx, wanted, input, view);
}

export async function runThread(input: ThreadInput, ctx: Context, view: View<ThreadOutput>): Promise<ThreadOutput> {
  const project = (part: ThreadOutput): ThreadOutput => ({
    status: part.incomplete || part.unread_comments ? "partial" : undefined,
    ...(input.extract_refs_only ? refsOnly(part) : part),
  });
  const carried = [
    ...(input.extract_refs_only ? ["--extract-refs-only"] : []),
    ...(input.max_comments === DEFAULT_MAX_COMMENTS ? [] : ["--max-comments", `${input.max_comments}`]),
  ];
  const fits = (part: ThreadOutput): boolean => view.fits(project(part));
  const next = (args: readonly string[]): string[] => view.next([...args, ...carried]);
  return project(await partFor(input, ctx, { ...view, fits, next, maxComments: input.max_comments }));
}
