import {
  type Draft,
  type DraftRef,
  ownAddress,
  pageUrl,
  type RepoAddress,
  repoAddress,
  sameRepo,
  threadKey,
} from "../../../../content-extract/src/index.ts";
import { withQuotesBlanked } from "../../../../shared/markdown/code.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { canonicalUrl } from "../../../../shared/text/canonical-url.ts";
import {
  type Comment,
  REF_SOURCES,
  REF_TYPES,
  type Ref,
  type RefSource,
  type RefType,
  type TextLink,
} from "../../../../shared/thread.ts";
import { findMentions, type Mention } from "./mentions.ts";
import { proseOf } from "./prose.ts";
import { relationOf } from "./relation.ts";

const CONTEXT_EACH_SIDE = 40;
const LINK_CONTEXT_EACH_SIDE = 70;
const MAX_CONTEXT = 200;
const TYPE_OF_KIND = { issues: "issue", pull: "pr", discussions: "discussion", commit: "commit" } as const;
/** Most texts point nowhere, and this is far quicker than finding that out properly. */
const MAY_POINT = /:\/\/|[#!]\d|GH-\d|[\da-f]{7}/i;
const REVERTS = /(?<!(?:partially|partly|not) )\breverts? (?:pr |pull request )?\S{1,200}/gi;
const ATTACHMENT =
  /^https:\/\/(?:github\.com\/user-attachments\/assets|(?:private-)?user-images\.githubusercontent\.com)\//;

/** The words around a mention, within its paragraph and without broken words at the ends. */
function contextOf(text: string, { start, end, anchor }: Mention, reach: number): string {
  const before = text.slice(Math.max(0, start - reach), start);
  const after = text.slice(end, end + reach);
  const lead = (start > reach ? before.replace(/^[\w\udc00-\udfff]{1,15}/, "") : before).split("\n\n").at(-1);
  const tail = (end + reach < text.length ? after.replace(/[\w\ud800-\udbff]{1,15}$/, "") : after).split("\n\n")[0];
  return inline(`${lead}${anchor ?? text.slice(start, end)}${tail}`, MAX_CONTEXT);
}

/** The references in one text. `home` is the GitHub or GitLab thread that it belongs to, if any. */
export function refsIn(text: string, home?: RepoAddress, source?: RefSource): Ref[] {
  if (!MAY_POINT.test(text)) return [];
  const prose = proseOf(text);
  const ownWords = withQuotesBlanked(prose);
  const ownHost = home && !home.isGitlab ? new URL(home.origin).host : undefined;
  return findMentions(prose, home)
    .filter(({ url }) => !ATTACHMENT.test(url))
    .map((mention) => {
      const address = repoAddress(new URL(mention.url), ownHost);
      const relation = relationOf(ownWords, mention);
      // "See https://docs…" is how any link is given.
      const type: RefType = address
        ? (relation ?? TYPE_OF_KIND[address.kind])
        : relation === "duplicate" || relation === "fixed_by"
          ? relation
          : "url";
      const url = address ? pageUrl(address) + (address.anchor ? `#${address.anchor}` : "") : mention.url;
      return { type, url, context: contextOf(text, mention, CONTEXT_EACH_SIDE), source };
    });
}

/** The links of a text with the words around them, each address once. */
export function linksIn(text: string): TextLink[] {
  const links = new Map<string, TextLink>();
  for (const mention of findMentions(proseOf(text))) {
    const { url, anchor = "" } = mention;
    if (links.has(url)) continue;
    links.set(url, { url, anchor: inline(anchor), context: contextOf(text, mention, LINK_CONTEXT_EACH_SIDE) });
  }
  return [...links.values()];
}

/** Equal for the spellings of one thread or page. */
export function refKey(url: string): string {
  const address = ownAddress(url);
  return address ? threadKey(address) : canonicalUrl(url);
}

function sourceOf(comment: Comment): RefSource {
  if (comment.role === "maintainer") return "maintainer";
  return comment.accepted ? "accepted" : "participant";
}

function byWeight(a: Ref, b: Ref): number {
  const trust = (ref: Ref): number => REF_SOURCES.indexOf(ref.source ?? "participant");
  return REF_TYPES.indexOf(a.type) - REF_TYPES.indexOf(b.type) || trust(a) - trust(b);
}

/** One reference for two to the same place: the more telling one, with what only the site could say. */
function merged(one: Ref, other: Ref): Ref {
  const [best, rest] = byWeight(one, other) <= 0 ? [one, other] : [other, one];
  const knowsKind = best.url.includes("/issues/") && rest.url.includes("/pull/");
  return {
    ...best,
    url: knowsKind ? rest.url : best.url,
    state: best.state ?? rest.state,
    closes: best.closes ?? rest.closes,
    reverts: best.reverts ?? rest.reverts,
  };
}

/** What a change says of the thread at `own`: a closing keyword, or a revert as GitHub's button or git words it. */
function withClaims({ change, ...ref }: DraftRef, own: string): Ref {
  if (!change) return ref;
  const { title, body } = change;
  const naming = (text: string): Ref[] =>
    refsIn(text, ownAddress(ref.url)).filter(({ url }) => refKey(url) === refKey(own));
  const undoing = [...(`${title}\n${body}`.match(REVERTS) ?? []), /^revert\b/i.test(title) ? title : ""].join("\n");
  const mayRevert = ref.state === "merged" && ownAddress(own)?.kind === "pull" && sameRepo(ref.url, own);
  return {
    ...ref,
    closes: naming(`${title}\n\n${body}`).some(({ type }) => type === "fixes") || undefined,
    reverts: (mayRevert && naming(undoing).length > 0) || undefined,
  };
}

/** Every reference of a thread, each place once, the most telling first. */
export function collectRefs(thread: Draft): Ref[] {
  const home = /^git(?:hub|lab)_/.test(thread.type) ? ownAddress(thread.url) : undefined;
  const all = [
    ...(thread.refs ?? []).map((ref) => withClaims(ref, thread.url)),
    ...refsIn(thread.body, home, "opening"),
    ...refsIn(thread.title, home, "opening"),
    ...thread.comments.flatMap((comment) => refsIn(comment.body, home, sourceOf(comment))),
  ];
  const refs = new Map<string, Ref>();
  for (const ref of all) {
    const key = refKey(ref.url);
    const known = refs.get(key);
    refs.set(key, known ? merged(known, ref) : ref);
  }
  refs.delete(refKey(thread.url));
  return [...refs.values()].sort((a, b) => Number(b.closes ?? false) - Number(a.closes ?? false) || byWeight(a, b));
}
