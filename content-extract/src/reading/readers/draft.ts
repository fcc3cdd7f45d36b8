import { isAbandoned } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { ChangedFile, Comment, Ref, Thread } from "../../../../shared/thread.ts";

export const DELETED_AUTHOR = "[deleted]";

export interface ThreadOptions {
  /** Spends fewer requests: the start and end of a very long thread, and no list of changed files. */
  brief?: boolean;
  /** A web page is not sent to a paid reader. */
  freeOnly?: boolean;
  /** The thread at this URL if the caller has it already, for when an address turns out to have moved. */
  known?: (url: string) => Thread | undefined;
}

export interface DraftComment extends Comment {
  /** The permalink of the comment that it answers. */
  parent?: string;
}

export interface DraftFile extends ChangedFile {
  patch?: string;
}

export interface DraftRef extends Ref {
  /** The words of a change that mentions this thread. They may say that it closes or reverts it. */
  change?: { title: string; body: string };
}

/** A thread as a site gives it: comments in the site's order, and only the references that are not in its text. */
export interface Draft extends Pick<Thread, "url" | "type" | "title" | "body" | "metadata">, Partial<DraftExtras> {
  comments: DraftComment[];
  refs?: DraftRef[];
  files?: DraftFile[];
}
type DraftExtras = Omit<Thread, "url" | "type" | "title" | "body" | "metadata" | "comments">;

/**
 * Runs the later steps of a read, where a failure should cost that step alone.
 * `failure` is the first one, for the thread's `incomplete`.
 */
export interface OptionalSteps {
  failure?: Failure;
  try<T>(step: () => Promise<T>): Promise<T | undefined>;
}

export function optionalSteps(): OptionalSteps {
  const optional: OptionalSteps = {
    try: (step) =>
      step().catch((error: unknown) => {
        if (!(error instanceof Failure) || isAbandoned(error)) throw error;
        optional.failure ??= error;
        return undefined;
      }),
  };
  return optional;
}

/** The value of a request, or undefined when the site says that there is no such thing. */
export function unlessGone<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof Failure && error.kind === "gone") return undefined;
    throw error;
  });
}

/** How many of a site's own total we lack. Its count and its list treat dead comments differently, so a few are none. */
export function shortfall(total: number | undefined, held: number): number {
  const lacking = (total ?? 0) - held;
  return lacking > Math.max(held * 0.03, Math.min(4, held * 0.25)) ? lacking : 0;
}

export function isoDate(epochSeconds: number | undefined): string {
  const date = new Date((epochSeconds ?? Number.NaN) * 1000);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().replace(".000", "");
}

/** The nodes under `roots` in reading order. Without recursion, since a chain of replies can be very long. */
export function depthFirst<Node>(
  roots: readonly Node[],
  repliesOf: (node: Node) => readonly Node[],
): { node: Node; depth: number; parent?: Node }[] {
  const order: { node: Node; depth: number; parent?: Node }[] = [];
  const seen = new Set<Node>();
  const stack: typeof order = roots.map((node) => ({ node, depth: 0 })).reverse();
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    if (seen.has(entry.node)) continue;
    seen.add(entry.node);
    order.push(entry);
    for (const node of repliesOf(entry.node).toReversed()) {
      stack.push({ node, depth: entry.depth + 1, parent: entry.node });
    }
  }
  return order;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}
