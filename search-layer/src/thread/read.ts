import { envNamesOf, SERVICES } from "../../../shared/config/services.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { parseWebUrl } from "../../../shared/text/canonical-url.ts";
import type { Comment, Thread } from "./model.ts";
import { collectRefs, linksIn } from "./refs/collect.ts";
import { ownAddress } from "./sites/github/address.ts";
import { locate } from "./sites/registry.ts";
import {
  createSalvage,
  type Draft,
  type DraftComment,
  type ReadOptions,
  type Site,
  type Target,
} from "./sites/site.ts";

/** Failures that reading the web page instead would only repeat. */
const FINAL_KINDS = new Set(["gone", "cancelled", "config", "refused_address"]);
const PAGE_NOTE = "This is the text of the web page, which may not hold every comment.";

/** A URL as people paste it: in angle brackets, or without its scheme. */
export function threadUrl(typed: string): URL {
  const text = typed.trim().replace(/^<(.*)>$/, "$1");
  const url = parseWebUrl(/^[\w-]+(?:\.[\w-]+)+(?:\/|$)/.test(text) ? `https://${text}` : text);
  if (url) return url;
  throw new Failure("usage", `Not a web address: ${inline(typed, 100)}`, {
    hint: "Give a full URL, such as https://github.com/OWNER/REPO/issues/1.",
  });
}

/** Reads all of a thread, on whichever site owns the URL, or else the page there. Throws a Failure if it got nothing. */
export async function readThread(ctx: Context, address: string, options: ReadOptions = {}): Promise<Thread> {
  const url = threadUrl(address);
  const found = await locate(url, ctx.config);
  const draft = found && (await readOnSite(ctx, url, found, options));
  return finish(draft ?? (await readPage(ctx, url)));
}

async function readOnSite(
  ctx: Context,
  url: URL,
  { site, target }: { site: Site; target: Target },
  options: ReadOptions,
): Promise<Draft | undefined> {
  requireEnabled(ctx, site);
  try {
    return await target.read(ctx, options);
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    const pageHelps = site.pageHelps?.(failure) ?? !FINAL_KINDS.has(failure.kind);
    const page = pageHelps ? await createSalvage().try(() => readPage(ctx, url)) : undefined;
    if (!page) throw failure;
    return { ...page, type: site.pageType ?? page.type, notes: [PAGE_NOTE], incomplete: failure.toJSON() };
  }
}

async function readPage(ctx: Context, url: URL): Promise<Draft> {
  return (await import("./sites/page.ts")).readPage(ctx, url);
}

function requireEnabled(ctx: Context, { service }: Site): void {
  if (!service || ctx.config.service(service).enabled) return;
  throw new Failure("config", `${SERVICES[service].label} is turned off`, {
    hint: `Set ${envNamesOf(service).enabled[0]}=true, or read the page with extract.`,
  });
}

function numbered(drafts: readonly DraftComment[]): Comment[] {
  const positions = new Map(drafts.map(({ url }, index) => [url, index + 1]));
  return drafts.map(({ parent, ...comment }, index) => ({
    position: index + 1,
    ...comment,
    reply_to: parent ? positions.get(parent) : undefined,
  }));
}

/** Adds what is the same on every site: positions, typed references and links. */
function finish(draft: Draft): Thread {
  const { url, type, title, body, state = null, labels = [], metadata, files, incomplete } = draft;
  const home = type.startsWith("github_") ? ownAddress(url) : undefined;
  const comments = numbered(draft.comments);
  const hasLinks = type !== "github_issue" && type !== "github_pr";
  return {
    url,
    type,
    title,
    body,
    state,
    labels,
    metadata,
    refs: collectRefs(draft, home),
    links: hasLinks ? linksIn(body) : undefined,
    files,
    comments,
    unread_comments: Math.max(0, draft.unread_comments ?? 0) || undefined,
    notes: draft.notes?.length ? draft.notes : undefined,
    incomplete,
  };
}
