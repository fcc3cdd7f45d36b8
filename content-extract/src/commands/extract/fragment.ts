import { unescape as percentDecode } from "node:querystring";
import { pageStarts } from "../../../../shared/markdown/pages.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { sectionEnd } from "../../../../shared/text/outline.ts";
import { slugsOf } from "../../reading/quote/locate.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { contentsOf } from "./places.ts";

/** Fragments that a script or a reader acts on, and that name no place. */
const NO_PLACE = /^(?:$|[!/]|L\d|:~:|top$)/;

function offsetOf(snapshot: Snapshot, fragment: string): number | undefined {
  const { markdown, anchors = [], page_count } = snapshot;
  const page = page_count && /(?:^|&)page=(\d+)/.exec(fragment)?.[1];
  if (page) return pageStarts(markdown)[Number(page) - 1];
  const anchor = anchors.find(
    ({ id, url }) => id === fragment || id === `user-content-${fragment}` || url?.endsWith(`#${fragment}`),
  );
  return (
    anchor?.offset ?? [...slugsOf(snapshot)].find(([, slug]) => slug.toLowerCase() === fragment.toLowerCase())?.[0]
  );
}

/** Where the `#fragment` of the URL that was read opens the document, where its section ends, and what to say of that. */
export function openAtFragment(snapshot: Snapshot): { offset: number; end?: number; notes: string[] } {
  const [, typed = ""] = /#(.*?)(?::~:|$)/.exec(snapshot.source_url) ?? [];
  const fragment = percentDecode(typed);
  if (NO_PLACE.test(fragment)) return { offset: 0, notes: [] };
  const offset = offsetOf(snapshot, fragment);
  const name = `#${inline(fragment, 60)}`;
  if (offset === undefined)
    return { offset: 0, notes: [`No place is named ${name}, so this is the document's start.`] };
  const outline = contentsOf(snapshot);
  const heading = outline.findLast((one) => one.offset <= offset);
  // An anchor may stand just before its heading.
  const next = outline.find((one) => one.offset > offset);
  const own = next && snapshot.markdown.slice(offset, next.offset).trim() === "" ? next : heading;
  const end = snapshot.page_count ? undefined : own ? sectionEnd(outline, own) : next?.offset;
  return { offset, end, notes: offset > 0 ? [`Opened at ${name}. For the text before it, add --offset 0.`] : [] };
}
