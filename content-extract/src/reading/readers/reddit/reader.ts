import * as z from "zod/mini";
import type { Context } from "../../../../../shared/context.ts";
import { Failure } from "../../../../../shared/failure.ts";
import { api } from "../../../../../shared/net/api.ts";
import { type ApiReply, errorText, replyFailure, rows } from "../../../../../shared/net/api-reply.ts";
import { fetchPage } from "../../../../../shared/net/page.ts";
import { type Draft, optionalSteps, shortfall, type ThreadOptions } from "../draft.ts";
import type { Reader } from "../reader.ts";
import { gather, type Harvest, Submission, toDraft } from "./listing.ts";
import { hasApp, readWithOauth, siteOrigin } from "./oauth.ts";

export const MAX_ARCHIVED_COMMENTS = 25_000;

/** The archive takes a second look at scores only after this long. */
const SCORES_SETTLE_MS = 36 * 3_600_000;
const MAX_SHARE_HOPS = 5;
const POST_PATH =
  /^(?:\/(?:r|u|user)\/[\w-]+)?\/(?:comments|gallery)\/([\da-z]{1,12})(?:\/[^/]*\/([\da-z]{1,12}))?(?:[/.]|$)/i;
const SHARE_PATH = /^\/(?:r|u|user)\/[\w-]+\/s\/\w+\/?$/;

interface Address {
  id: string;
  linked?: string;
}

function addressOf(url: URL): Address | undefined {
  const pattern = url.hostname === "redd.it" ? /^\/([\da-z]{1,12})\/?$/i : POST_PATH;
  const [, id, linked] = pattern.exec(url.pathname.toLowerCase()) ?? [];
  return id ? { id, linked } : undefined;
}

/** A share link is opaque: only Reddit's redirect tells which post it is. */
async function resolveShare(ctx: Context, path: string): Promise<Address> {
  const origin = siteOrigin(ctx);
  let url = new URL(origin + path);
  for (let hop = 0; hop < MAX_SHARE_HOPS; hop++) {
    const { location } = (await fetchPage(ctx, url, { manualRedirects: true, namedBy: origin })).headers;
    if (!location || !URL.canParse(location, url.href)) break;
    url = new URL(location, url);
    const address = addressOf(url);
    if (address) return address;
    if (url.pathname.startsWith("/login")) break;
  }
  throw new Failure("blocked", "Reddit would not say where this share link leads", {
    hint: "Open it yourself, and give the full link, which has /comments/ in it.",
  });
}

/** A query that timed out is worth asking again, under whatever status it came. */
function diagnoseArchive(reply: ApiReply): Failure | undefined {
  return /timed? ?out/i.test(errorText(reply.json) ?? "") ? replyFailure("server_error", reply) : undefined;
}

async function readArchive(ctx: Context, { id, linked }: Address): Promise<Draft> {
  const archive = api(ctx, "arctic_shift", { diagnose: diagnoseArchive });
  if (!archive.service.enabled) throw new Failure("config", "Arctic Shift is turned off");
  const [post] = (await archive.get("/api/posts/ids", z.object({ data: rows(Submission) }), { query: { ids: id } }))
    .data;
  if (!post) throw new Failure("gone", "Arctic Shift has not archived it");
  const optional = optionalSteps();
  const query = { link_id: `t3_${id}`, limit: MAX_ARCHIVED_COMMENTS };
  const tree = await optional.try(() =>
    archive.get("/api/comments/tree", z.object({ data: z.array(z.unknown()) }), { query, maxBytes: 60_000_000 }),
  );
  const harvest: Harvest = { replies: new Map(), stubs: [] };
  gather(harvest, tree?.data ?? []);
  const scoresUnknown = ctx.now() - (post.created_utc ?? 0) * 1000 < SCORES_SETTLE_MS;
  const draft = toDraft(post, harvest, { route: "arctic_shift", linked, sortByScore: true, scoresUnknown });
  return {
    ...draft,
    unread_comments: Math.max(draft.unread_comments ?? 0, shortfall(post.num_comments, harvest.replies.size)),
    notes: [
      ...(draft.notes ?? []),
      "Read from the Arctic Shift archive, not from Reddit: text may since have been edited or removed.",
      ...(scoresUnknown ? ["The post is too new for the archive to know its scores."] : []),
    ],
    incomplete: optional.failure?.toJSON(),
  };
}

/** Reddit's anonymous routes are closed, so: the user's own app, then the archive, then an honest failure. */
async function read(ctx: Context, address: Address, options: ThreadOptions): Promise<Draft> {
  const [oauth, archive] = [optionalSteps(), optionalSteps()];
  const live = hasApp(ctx) && (await oauth.try(() => readWithOauth(ctx, address.id, address.linked, options)));
  if (live) return live;
  const copy = await archive.try(() => readArchive(ctx, address));
  const whyNot = oauth.failure ? `OAuth: ${oauth.failure.message}` : "Reddit lets only approved apps read it";
  if (copy) return oauth.failure ? { ...copy, notes: [...(copy.notes ?? []), `${whyNot}.`] } : copy;
  if (oauth.failure?.kind === "gone") throw oauth.failure;
  throw new Failure("blocked", `No route to Reddit post ${address.id}. ${whyNot}; ${archive.failure?.message}`, {
    hint: "With an approved app, set REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET. Otherwise open the post yourself.",
  });
}

/** Its pages turn away everyone who is not logged in. */
const page = { helps: () => false };

export const reader: Reader = {
  id: "reddit",
  service: "reddit",
  examples: [
    "https://www.reddit.com/r/node/comments/1abc23/a_question/",
    "https://old.reddit.com/r/node/comments/1abc23/comment/k2/?context=3",
    "https://reddit.com/comments/1abc23",
    "https://www.reddit.com/user/alice/comments/1abc23/a_question/",
    "https://www.reddit.com/gallery/1abc23",
    "https://www.reddit.com/r/node/s/Ab12Cd34",
    "https://redd.it/1abc23",
  ],
  locate(url) {
    const address = addressOf(url);
    if (address)
      return { kind: "thread", page, key: `reddit ${address.id}`, read: (ctx, options) => read(ctx, address, options) };
    if (!SHARE_PATH.test(url.pathname)) return undefined;
    return {
      kind: "thread",
      page,
      key: `reddit ${url.pathname}`,
      read: async (ctx, options) => read(ctx, await resolveShare(ctx, url.pathname), options),
    };
  },
};
