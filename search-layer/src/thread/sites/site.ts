import type { Config } from "../../../../shared/config/config.ts";
import type { ServiceId } from "../../../../shared/config/services.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { Comment, Thread } from "../model.ts";

export const DELETED_AUTHOR = "[deleted]";

export interface ReadOptions {
  /** Spends fewer requests: the start and end of a very long thread, and no list of changed files. */
  brief?: boolean;

  /** The thread at this URL if the caller has it already, for when an address turns out to have moved. */
  known?: (url: string) => Thread | undefined;
}

export interface DraftComment extends Comment {
  /** The permalink of the comment that it answers. */
  parent?: string;
}

/** A thread as a site gives it: comments in the site's order, and only the references that are not in its text. */
export interface Draft extends Pick<Thread, "url" | "type" | "title" | "body" | "metadata">, Partial<DraftExtras> {
  comments: DraftComment[];
}
type DraftExtras = Omit<Thread, "url" | "type" | "title" | "body" | "metadata" | "comments">;

/** One thread on one site. */
export interface Target {
  /** Equal for every spelling of the thread's address. */
  key: string;
  /** Undefined when the host turns out not to run this forum: any site may have a path like a forum's. */
  read(ctx: Context, options: ReadOptions): Promise<Draft | undefined>;
}

export interface Site {
  id: string;
  /** The service whose `enabled` setting governs it. */
  service?: ServiceId;
  examples: readonly string[];
  /** Whether its web page is worth reading when this failure stops its API. Default: unless the thread is gone. */
  pageHelps?(failure: Failure): boolean;
  /** The thread's `type` when its page is read instead. Default: `web_page`. */
  pageType?: string;
  /** Undefined when the URL is not one of its threads. */
  locate(url: URL, config: Config): Target | undefined;
}

/**
 * Runs the later steps of a read, where a failure should cost that step alone.
 * `failure` is the first one, for the thread's `incomplete`.
 */
export interface Salvage {
  failure?: Failure;
  try<T>(step: () => Promise<T>): Promise<T | undefined>;
}

export function createSalvage(): Salvage {
  const salvage: Salvage = {
    try: (step) =>
      step().catch((error: unknown) => {
        if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
        salvage.failure ??= error;
        return undefined;
      }),
  };
  return salvage;
}

/** The value of a request, or undefined when the site says that there is no such thing. */
export function unlessGone<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof Failure && error.kind === "gone") return undefined;
    throw error;
  });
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
