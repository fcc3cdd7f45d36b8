import pMap from "p-map";
import { attempt } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { remainingMs, within } from "../../shared/deadline.ts";
import type { FailureKind } from "../../shared/failure.ts";
import { clip } from "../../shared/text/weight.ts";
import { readPost } from "../../shared/vendors/x-post.ts";
import type { Filters } from "./filters.ts";
import type { Post } from "./posts.ts";

export const MOST_CHECKED_POSTS = 50;
const POSTS_AT_ONCE = 10;
/** Well over what oEmbed gives, and little enough for one post to fit the smallest budget. */
const LONGEST_TEXT = 600;
const VERDICTS: Partial<Record<FailureKind, Post["check"]>> = { gone: "not_found", login_required: "protected" };

async function checkPost(ctx: Context, post: Post, { allowed, excluded }: Filters): Promise<Post> {
  const { value, failure } = await attempt(async () =>
    ctx.config.service("x_oembed").enabled ? readPost(ctx, post.url, "never") : undefined,
  );
  if (!value) return { ...post, check: (failure && VERDICTS[failure.kind]) ?? "unchecked" };
  const { author, author_name, isCut } = value;
  const text = clip(value.text, LONGEST_TEXT);
  const isAuthor = (handle: string): boolean => handle.toLowerCase() === author.toLowerCase();
  const isOutside = allowed?.some(isAuthor) === false || excluded?.some(isAuthor);
  return {
    ...post,
    check: "read",
    author,
    author_name,
    text,
    text_cut: isCut || text !== value.text || undefined,
    outside_handles: isOutside || undefined,
  };
}

/** The posts with what X itself shows of each, free of charge. It never throws, and loses none. */
export function checkPosts(ctx: Context, posts: readonly Post[], filters: Filters = {}): Promise<Post[]> {
  // The answer is already paid for, and waits for its check as results do for a slow source.
  return within(ctx, Math.min(ctx.waits.grace, remainingMs(ctx) / 2), (timed) =>
    pMap(
      posts,
      (post, index): Post | Promise<Post> =>
        index < MOST_CHECKED_POSTS ? checkPost(timed, post, filters) : { ...post, check: "unchecked" },
      {
        concurrency: POSTS_AT_ONCE,
      },
    ),
  );
}
