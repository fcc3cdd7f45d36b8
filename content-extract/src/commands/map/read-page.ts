import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { fromStore, type Read, type Reading, readUrl } from "../../reading/read-url.ts";
import { lastReadingOf } from "../../reading/snapshots.ts";
import type { Visitor } from "./visitor.ts";

export interface PageVisit {
  visitor: Visitor;
  mayEnter(url: URL): boolean;
  /** Ask for the page though a copy is stored, since its markup is needed. */
  force?: boolean;
  /** So many are read that converting them on other cores pays. */
  isAmongMany?: boolean;
}

/** The stored copy of a page, while the site lets it stand for the page. */
export function freshCopyOf(ctx: Context, url: string): Read | undefined {
  const last = lastReadingOf(ctx, url);
  const isOpen = last?.snapshot.access === "public" || last?.snapshot.access === "private_host";
  return last && isOpen && last.freshUntil > ctx.now() ? fromStore(last.snapshot) : undefined;
}

/**
 * Reads and stores a page as a crawler may: by robots.txt, at the site's pace, and with no browser or paid service.
 * `reply` is what the site sent, and `refusal` why it sent nothing.
 */
export async function readPolitely(
  ctx: Context,
  url: string,
  { visitor, mayEnter, ...options }: PageVisit,
): Promise<{ reading: Reading; reply?: Reply; refusal?: unknown }> {
  const first: { reply?: Reply; refusal?: unknown } = {};
  const get = async (_: Context, address: URL, conditions?: Record<string, string>): Promise<Reply> => {
    try {
      const reply = await visitor.visit(ctx, address, mayEnter, conditions);
      if (!reply) throw new Failure("gone", "The address leads away from the site");
      first.reply ??= reply;
      return reply;
    } catch (error) {
      if (!first.reply) first.refusal = error;
      throw error;
    }
  };
  const reading = await readUrl(ctx, url, { ...options, rung: "local", get });
  return { reading, ...first };
}
