import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import type { View } from "../../../shared/output/view.ts";
import { DEFAULT_MAX_COMMENTS, type ThreadInput } from "./input.ts";
import type { ThreadOutput } from "./output.ts";
import { firstPage } from "./pages/first.ts";
import { laterPage } from "./pages/later.ts";
import type { Pager } from "./pages/snapshot.ts";

function refsOnly({ url, type, refs, omitted, next, error, notes }: ThreadOutput): ThreadOutput {
  return { url, type, refs, ref_count: refs.length, omitted, next, error, notes };
}

async function pageFor(input: ThreadInput, ctx: Context, pager: Pager): Promise<ThreadOutput> {
  const { url, query, snapshot, cursor = "0.0.0" } = input;
  if (snapshot) return laterPage(ctx, snapshot, cursor, pager);
  if (!url || input.cursor) throw new Failure("usage", url ? "--cursor needs --snapshot" : "URL is required");
  const bounded = <T>(work: (ctx: Context) => Promise<T>): Promise<T> => within(ctx, input.timeout * 1000, work);
  if (input.follow) {
    if (input.extract_refs_only) throw new Failure("usage", "--follow and --extract-refs-only exclude each other");
    const [{ follow }, { trailPage }] = await Promise.all([import("./follow/walk.ts"), import("./follow/page.ts")]);
    const trail = await bounded((timed) =>
      follow(timed, url, { query, depth: input.depth, maxNodes: input.max_nodes }),
    );
    return trailPage(ctx, trail, pager, query);
  }
  const { readThread } = await import("./read.ts");
  const thread = await bounded((timed) => readThread(timed, url));
  const wanted = input.extract_refs_only
    ? { ...thread, body: "", comments: [], links: undefined, files: undefined }
    : thread;
  return firstPage(ctx, wanted, pager, query);
}

export async function runThread(input: ThreadInput, ctx: Context, view: View<ThreadOutput>): Promise<ThreadOutput> {
  const project = input.extract_refs_only ? refsOnly : (page: ThreadOutput): ThreadOutput => page;
  const carried = [
    ...(input.extract_refs_only ? ["--extract-refs-only"] : []),
    ...(input.max_comments === DEFAULT_MAX_COMMENTS ? [] : ["--max-comments", `${input.max_comments}`]),
  ];
  const pager: Pager = {
    budget: view.budget,
    format: view.format,
    maxComments: input.max_comments,
    fits: (page) => view.fits(project(page)),
    next: (snapshot, cursor) =>
      view.next(["thread", "--snapshot", snapshot, ...(cursor ? ["--cursor", cursor] : []), ...carried]),
  };
  return project(await pageFor(input, ctx, pager));
}
