import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { defineOperation } from "../../../shared/operation.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { largestFitting, type View } from "../../../shared/output/view.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { renderSiteMap } from "./render.ts";
import { Input, SiteMap } from "./shapes.ts";

/** About 2,000 tokens of passages, and never so much that the list has no room. */
const PASSAGE_WEIGHT = 7000;
const PASSAGE_SHARE = 0.45;

/** Maps that did not fit their budget, so that the rest costs no request. */
const MAPS: Shelf<SiteMap> = { name: "maps", version: 1, schema: SiteMap, ttlMs: 24 * 3_600_000, maxBytes: 20_000_000 };

export const map = defineOperation({
  name: "map",
  summary: "List a site's pages, or find and read the ones about a question",
  effect: "read",
  input: Input,
  positionals: ["url"],
  examples: [
    "https://docs.example.org",
    'https://docs.example.org --instructions "rate limits and retries" --read 3',
    "https://example.org --max-depth 2 --include '/blog/*' --limit 200",
  ],
  output: SiteMap,
  run,
  render: renderSiteMap,
});

async function run(input: Input, ctx: Context, view: View<SiteMap>): Promise<SiteMap> {
  if (input.map_id) return fit(savedMap(ctx, input.map_id), input.map_id, input.offset, view);
  const { mapSite } = await import("./map-site.ts");
  const siteMap = await mapSite(ctx, input, Math.min(PASSAGE_WEIGHT, view.budget * PASSAGE_SHARE));
  const id = digest(JSON.stringify(siteMap));
  const shown = fit(siteMap, id, input.offset, view);
  return shown.next && !ctx.store.set(MAPS, id, siteMap) ? { ...shown, next: undefined } : shown;
}

function savedMap(ctx: Context, id: string): SiteMap {
  const siteMap = ctx.store.get(MAPS, id);
  if (siteMap) return { ...siteMap, notes: [], attempts: [] };
  throw new Failure("gone", "That map is not saved any more", { hint: "Run map with the site's URL again." });
}

function fit(whole: SiteMap, id: string, offset: number, view: View<SiteMap>): SiteMap {
  const showing = (siteMap: SiteMap, count: number): SiteMap => {
    const results = siteMap.results.slice(offset, offset + count);
    const omitted = Math.max(0, siteMap.results.length - offset - count);
    const next = view.next(["map", "--map-id", id, "--offset", `${offset + count}`]);
    return { ...siteMap, ...(omitted > 0 && { omitted, next }), results };
  };
  const siteMap = view.fits(showing(whole, 1)) ? whole : abridged(whole, offset, (cut) => view.fits(showing(cut, 1)));
  return showing(
    siteMap,
    largestFitting(1, siteMap.results.length - offset, (count) => view.fits(showing(siteMap, count))),
  );
}

/** For a budget that not even one page fits: the attempts go, and then the end of that page's best passage. */
function abridged(whole: SiteMap, offset: number, fits: (siteMap: SiteMap) => boolean): SiteMap {
  const failed = whole.attempts.flatMap(({ source, failure }) => (failure ? `${source}: ${failure.kind}` : []));
  const notes = [inline(["Attempts left out for the budget", ...failed].join("; "), 140)];
  const lean = { ...whole, attempts: [], notes };
  const page = whole.results[offset];
  const passage = page?.passages?.[0];
  if (!page || !passage || fits(lean)) return lean;
  const characters = [...passage.text];
  const cutTo = (length: number): SiteMap => {
    const passages = [{ ...passage, text: `${characters.slice(0, length).join("")}…` }];
    return { ...lean, results: whole.results.with(offset, { ...page, passages }) };
  };
  return cutTo(largestFitting(0, characters.length, (length) => fits(cutTo(length))));
}
