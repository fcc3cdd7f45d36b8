import { PUBLIC_ORIGIN, pageUrl, type RepoAddress } from "../../../../content-extract/src/index.ts";
import { isTargetAt, writtenLinksOf } from "../../../../shared/markdown/inline.ts";
import { MAX_URL_LENGTH, urlAt } from "../../../../shared/text/links.ts";

/** A place in a text that points somewhere. */
export interface Mention {
  url: string;
  start: number;
  end: number;
  /** The text of a Markdown link. */
  anchor?: string;
}

const MAX_ANCHOR_LENGTH = 300;

const SHORTHAND =
  /(?<![\w/&#@.=-])(?:([\w-]{1,39}(?:\/[\w.-]{1,100}){0,5})\/([\w.-]{1,100})(?:([#!])([1-9]\d{0,9})|@([\da-f]{7,40}))|(#|!|GH-)([1-9]\d{0,9})|([\da-f]{7,40}))(?![\w/]|[.-]\w)/gi;
const COLOUR_CUE = /(?:colou?r|background|border|fill|stroke|shadow|outline|\bhex|颜色|色值)[^\n.]{0,24}$/i;
const COMMIT_CUE = /(?:\b(?:commit|in|by|via|with|since|as|see|reverts?|sha)|提交)[:：]?\s{0,3}$/i;

/** The links and bare URLs in prose. Images are returned with an empty `url`: they take up text but lead nowhere. */
function urlSpans(prose: string): Mention[] {
  const usable = (url: string): string => (url.length <= MAX_URL_LENGTH && URL.canParse(url) ? url : "");
  const links = writtenLinksOf(prose).filter(({ target }) => /^https?:\/\//i.test(target));
  const spans: Mention[] = [];
  const addBare = (from: number, to: number): void => {
    const text = prose.slice(from, to);
    const scheme = /https?:\/\//gi;
    for (let found = scheme.exec(text); found; found = scheme.exec(text)) {
      const url = urlAt(text, found.index, false);
      const start = from + found.index;
      scheme.lastIndex = found.index + Math.max(url.length, found[0].length);
      spans.push({ url: prose.endsWith('src="', start) ? "" : usable(url), start, end: start + url.length });
    }
  };
  let at = 0;
  for (const { start, end, label, target, isImage } of links) {
    // A URL in a link's text is often cut short; the target is the real one.
    if (start < at) continue;
    addBare(at, start);
    spans.push({ url: isImage ? "" : usable(target), start, end, anchor: label.slice(0, MAX_ANCHOR_LENGTH) });
    at = end;
  }
  addBare(at, prose.length);
  return spans;
}

/** `#123456` after `color:`, and `#3` in a stack trace, only look like issues. */
function isLookalike(prose: string, start: number, digits: string, home: RepoAddress): boolean {
  const before = prose.slice(Math.max(0, start - 40), start);
  const after = prose.slice(start + digits.length + 1, start + digits.length + 30);
  if (/(?:^|\n) *$/.test(before) && /^ +(?:0x[\da-f]|\/\w|\{main\}|\[internal)/.test(after)) return true;
  if (![3, 6, 8].includes(digits.length)) return false;
  if (/[\w-]: ?$/.test(before) && /^ ?[;}]/.test(after)) return true;
  if (digits.length === 3) return /(?:colou?r|background|fill|stroke): ?$/i.test(before);
  const farAhead = home.kind !== "commit" && Number(digits) > Number(home.id) * 100;
  return (
    COLOUR_CUE.test(before) || (farAhead && !/\b(?:fix\w*|clos\w+|resolv\w+|of|by|in|see|issue|pr):? $/i.test(before))
  );
}

function shorthandUrl(prose: string, match: RegExpExecArray, home: RepoAddress | undefined): string | undefined {
  const [, owner, repo, mark, number, hash, bareMark, bareNumber, bareHash = ""] = match;
  // Only GitLab has `!7` for a merge request, and groups within groups.
  const kind = (mark ?? bareMark) === "!" ? "pull" : "issues";
  if ((kind === "pull" || owner?.includes("/")) && !home?.isGitlab) return undefined;
  if (owner && repo) {
    const place = { origin: home?.origin ?? PUBLIC_ORIGIN, isGitlab: home?.isGitlab, owner, repo };
    return pageUrl({ ...place, kind: number ? kind : "commit", id: number ?? hash ?? "" });
  }
  // Anywhere else, #12 is a floor or a rank.
  if (!home) return undefined;
  if (bareNumber) {
    const isOther = kind === "issues" && isLookalike(prose, match.index, bareNumber, home);
    return isOther ? undefined : pageUrl({ ...home, kind, id: bareNumber });
  }
  const mixed = /\d/.test(bareHash) && /[a-f]/.test(bareHash);
  const cued = bareHash.length <= 12 && COMMIT_CUE.test(prose.slice(Math.max(0, match.index - 12), match.index));
  return bareHash.length === 40 || (mixed && cued) ? pageUrl({ ...home, kind: "commit", id: bareHash }) : undefined;
}

/** Everything that prose points at, in order. `home` is the GitHub or GitLab thread that it is in, if any. */
export function findMentions(prose: string, home?: RepoAddress): Mention[] {
  const spans = urlSpans(prose);
  const mentions = spans.filter(({ url }) => url);
  let next = 0;
  for (const match of prose.matchAll(SHORTHAND)) {
    while ((spans[next]?.end ?? Number.POSITIVE_INFINITY) <= match.index) next++;
    if ((spans[next]?.start ?? Number.POSITIVE_INFINITY) <= match.index) continue;
    const url = isTargetAt(prose, match.index) ? undefined : shorthandUrl(prose, match, home);
    if (url) mentions.push({ url, start: match.index, end: match.index + match[0].length });
  }
  return mentions.sort((a, b) => a.start - b.start);
}
