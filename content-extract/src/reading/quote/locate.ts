import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { statedIdAt } from "../../../../shared/markdown/blocks.ts";
import { pageStarts } from "../../../../shared/markdown/pages.ts";
import type { Place } from "../../../../shared/passages/passage.ts";
import { countUpTo, type Heading, outlineOf, pathFinder, shortTitle } from "../../../../shared/text/outline.ts";
import { CONTINUED } from "../../formats/content.ts";
import type { Snapshot } from "../snapshots.ts";

type Located = Pick<Snapshot, "markdown"> & Partial<Omit<Snapshot, "outline">> & { outline?: readonly Heading[] };

/** Ids that a generator counts off change with every edit, so a named one is preferred. */
const COUNTED_ID = /^(?:id|index|term|idm?)?[-_.\d]+$/;
/** Where Markdown is shown with an id on each heading. */
const SHOWS_MARKDOWN = /^https:\/\/git(?:hub|lab)\.com\/|\.md$/i;

/** The ids that GitHub and most site generators give headings, by offset. A repeated title is numbered. */
export function slugsOf(document: Located): Map<number, string> {
  const uses = new Map<string, number>();
  return new Map(
    outlineOf(document).map(({ title, offset }) => {
      const slug = title
        .toLowerCase()
        .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-");
      const earlier = uses.get(slug) ?? 0;
      uses.set(slug, earlier + 1);
      return [offset, statedIdAt(document.markdown, offset) ?? (earlier > 0 ? `${slug}-${earlier}` : slug)];
    }),
  );
}

/** The URL that a fragment can be put on. A page that routes by its fragment has none to spare. */
function baseOf({ source_url: source = "", final_url: address = source }: Located): string | undefined {
  if (/^https?:/.test(address)) return /#[!/]/.test(address) ? undefined : address.replace(/#.*/, "");
  return isAbsolute(address) ? pathToFileURL(address).href : undefined;
}

/** Gives the place of an offset: its headings, page and time, and a link that opens there. */
export function locator(document: Located): (offset: number, path?: readonly Heading[]) => Place {
  const { markdown, anchors = [], page_count } = document;
  const pages = page_count ? pageStarts(markdown) : [];
  const starts = anchors.map(({ offset }) => offset);
  const base = baseOf(document);
  let slugs: Map<number, string> | undefined;
  let pathAt: ReturnType<typeof pathFinder> | undefined;
  const headingsAt = (offset: number): readonly Heading[] => {
    pathAt ??= pathFinder(outlineOf(document));
    return pathAt(offset);
  };
  const idsAt = (offset: number): string[] =>
    anchors.slice(countUpTo(starts, offset - 1), countUpTo(starts, offset)).flatMap(({ id }) => id ?? []);

  const fragmentOf = (offset: number, path: readonly Heading[]): string | undefined => {
    const own = path.at(-1);
    if (anchors.length === 0) {
      if (!own || !SHOWS_MARKDOWN.test(base ?? "")) return undefined;
      slugs ??= slugsOf(document);
      return slugs.get(own.offset);
    }
    const nearest = starts[countUpTo(starts, offset) - 1] ?? -1;
    const within = [own?.offset ?? -1, nearest >= (own?.offset ?? 0) ? nearest : -1].flatMap(idsAt);
    const above = path.toReversed().flatMap((heading) => idsAt(heading.offset));
    return within.find((id) => !COUNTED_ID.test(id)) ?? within[0] ?? above[0];
  };

  return (offset, path = headingsAt(offset)) => {
    const { seconds, url } = anchors[countUpTo(starts, offset) - 1] ?? {};
    const page = countUpTo(pages, offset) || undefined;
    const fragment = page ? `page=${page}` : fragmentOf(offset, path);
    // A heading that only leads back to its section, after a list of entries, adds nothing to a path.
    const steps = path.filter(({ title }) => title !== CONTINUED);
    const titles = steps.map(({ title }) => shortTitle(title));
    const link =
      url ?? (base && fragment ? `${base}#${fragment.replace(/[\s"<>`%]/g, encodeURIComponent)}` : undefined);
    return { offset, heading: titles.at(-1), page, path: titles, seconds, link };
  };
}
