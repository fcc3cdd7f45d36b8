import * as z from "zod/mini";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { pageFailure } from "../../../../shared/net/page.ts";
import type { Shelf } from "../../../../shared/state/store.ts";
import { DAY_MS } from "../../../../shared/text/dates.ts";
import { decode } from "../../../../shared/text/decode.ts";
import { queryWords } from "../../../../shared/text/terms.ts";
import { gramsOf } from "../../../../shared/text/words.ts";
import { conditionsOf, freshMs, lifetimeMs } from "../../reading/freshness.ts";
import type { KnownPage } from "./atlas.ts";
import type { Opened } from "./crawl.ts";
import { type IndexedPage, pagesInFullText, pagesInSearchIndex } from "./index-formats.ts";
import { type Exploration, isAbsent, stepOf, usualPlaces } from "./indexes.ts";
import { sensesOf } from "./relevance.ts";
import type { MapStep } from "./shapes.ts";
import { linkFrom } from "./visitor.ts";

export const MAX_INDEX_BYTES = 40_000_000;
const FULL_TEXT = "llms-full.txt";
const MKDOCS = "search/search_index.json";
const USUAL = ["searchindex.js", MKDOCS, FULL_TEXT];

/** A script that a generator puts on every page, and the index that lies in the folder before it. */
const SIGNS: readonly [script: RegExp, index: string][] = [
  [/^(.*?)(searchindex[\w-]*\.js)$/, "$1$2"],
  [/^(.*?)_static\/(?:documentation_options|doctools)\.js.*/, "$1searchindex.js"],
  [/^(.*?)(?:search\/main|assets\/javascripts\/bundle[\w.]*)\.js.*/, `$1${MKDOCS}`],
  [/^(.*?)\bsearcher\.js$/, "$1searchindex.js"],
];

const Kept = z.object({
  url: z.string(),
  text: z.string(),
  freshUntil: z.number(),
  conditions: z.optional(z.record(z.string(), z.string())),
});
type Kept = z.infer<typeof Kept>;
const SITE_INDEXES: Shelf<Kept> = { name: "site-indexes", version: 1, schema: Kept, ttlMs: DAY_MS, maxBytes: 100e6 };

function placesOf(exploration: Exploration, start: Opened | undefined): URL[] {
  const { robots, home } = exploration;
  const shown = SIGNS.flatMap(([sign, index]) =>
    (start?.scan.scripts ?? [])
      .filter((src) => sign.test(src))
      .flatMap((src) => linkFrom(home.href, src.replace(sign, index)) ?? []),
  ).find((url) => url.origin === home.origin && robots.allows(url));
  return [
    ...(shown ? [shown] : []),
    ...(shown ? [FULL_TEXT] : USUAL).flatMap((name) => usualPlaces(exploration, name)),
  ];
}

async function download(ctx: Context, { visitor }: Exploration, place: URL): Promise<Kept | undefined> {
  const kept = ctx.store.get(SITE_INDEXES, place.href);
  if (kept && kept.freshUntil > ctx.now()) return kept;
  const reply = await visitor.fetchIndex(ctx, place, MAX_INDEX_BYTES, kept?.conditions);
  if (kept && reply.status === 304) return kept;
  if (isAbsent(reply)) return undefined;
  if (reply.status >= 300) throw pageFailure(reply);
  const { url, headers, bytes } = reply;
  const freshUntil = ctx.now() + freshMs(lifetimeMs(headers, ctx.now()), headers);
  const file = { url, text: decode(bytes).text, freshUntil, conditions: conditionsOf(headers) };
  ctx.store.set(SITE_INDEXES, place.href, file);
  return file;
}

/** Tells the atlas what the index says of each page, and gives their number. */
function notePages({ atlas }: Exploration, pages: readonly IndexedPage[], root: string, file: URL | undefined): number {
  const byTitle = new Map(atlas.candidates().map((page) => [page.title, page]));
  const texts = new Map<KnownPage, IndexedPage>();
  for (const told of pages) {
    const url = told.address === undefined ? undefined : linkFrom(root, told.address);
    const own = url && atlas.admits(url) ? atlas.add(url, "index") : byTitle.get(told.title);
    // Text that no page is known for is found in the file itself.
    const page = own ?? (file && atlas.admits(file) ? atlas.add(file, "index") : undefined);
    const before = page && texts.get(page);
    if (before) {
      before.headings.push(...told.headings);
      before.prose += told.prose;
    } else if (page) texts.set(page, own ? told : { ...told, title: FULL_TEXT });
  }
  for (const [page, text] of texts) atlas.noteContent(page, text);
  return texts.size;
}

/** Reads the site's own search index, or its llms-full.txt, as data. With no question it only learns of pages. */
export async function readSiteIndex(
  ctx: Context,
  exploration: Exploration,
  start: Opened | undefined,
  question: string | undefined,
): Promise<MapStep> {
  const { home } = exploration;
  const linked = new Set(start?.scan.links.map(({ href }) => linkFrom(home.href, href.replace(/#.*/, ""))?.href));
  const words = queryWords(question ?? "")
    .flatMap(({ word, spacing }) => (spacing === "spaced" ? word : gramsOf(word, 2)))
    .concat(sensesOf(question ?? ""));
  let step = stepOf("site index", 0, 0);
  for (const place of placesOf(exploration, start)) {
    const { value, failure, ms } = await attempt(async () => {
      const file = await download(ctx, exploration, place);
      if (!file) return 0;
      if (place.pathname.endsWith(FULL_TEXT))
        return notePages(exploration, pagesInFullText(file.text), place.href, question ? place : undefined);
      const root = new URL(place.pathname.endsWith(MKDOCS) ? ".." : ".", place).href;
      const isLinked = (address: string): boolean => linked.has(linkFrom(root, address)?.href ?? "");
      return notePages(exploration, pagesInSearchIndex(file.text, { words, isLinked }), root, undefined);
    });
    if (value || failure) step = stepOf(place.pathname.replace(/.*\//, ""), value ?? 0, ms, failure);
    if (value || failure?.kind === "rate_limited" || ctx.signal.aborted) break;
  }
  exploration.hasIndex = step.count > 0;
  return step;
}
