import type { Context } from "../../../../shared/context.ts";
import { defineOperation } from "../../../../shared/operation.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { definePager, type Onward } from "../../../../shared/output/pager.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { renderSiteMap } from "./render.ts";
import { MapInput, SiteMap } from "./shapes.ts";

/** About 2,000 tokens of passages, and never so much that the list has no room. */
const PASSAGE_WEIGHT = 7000;
const PASSAGE_SHARE = 0.45;

export const maps = definePager({
  name: "maps",
  schema: SiteMap,
  noun: "map",
  again: "Run map with the site's URL again.",
  resumeAt: (id, offset) => ["map", "--map-id", id, "--offset", `${offset}`],
});

export const map = defineOperation({
  name: "map",
  summary: "List a site's pages, or find and read the ones about a question",
  effect: "read",
  input: MapInput,
  positionals: ["url"],
  examples: [
    "https://docs.example.org",
    'https://docs.example.org --instructions "rate limits and retries" --read 3',
    'https://docs.example.org --whole --query "how long are backups kept"',
    "https://example.org --max-depth 2 --include '/blog/*' --limit 200",
  ],
  output: SiteMap,
  run,
  render: renderSiteMap,
});

async function run(input: MapInput, ctx: Context, view: View<SiteMap>): Promise<SiteMap> {
  if (input.map_id) {
    const { whole, onward } = maps.resume(ctx, view, input.map_id);
    return partOf({ ...whole, notes: [], attempts: [] }, input.offset, view, onward);
  }
  const { mapSite, matchSite } = await import("./map-site.ts");
  if (input.grep || input.find) return matchSite(ctx, input, view);
  const whole = await mapSite(ctx, input, view, Math.min(PASSAGE_WEIGHT, view.budget * PASSAGE_SHARE));
  return maps.start(ctx, view, whole, (onward) => partOf(whole, input.offset, view, onward));
}

/** As many pages as fit. Where the site is not yet read to its end, `next` goes on with that instead.
 * If not even one does, the attempts go, and then the end of that page's best passage. */
function partOf(whole: SiteMap, offset: number, view: View<SiteMap>, onward: Onward<number>): SiteMap {
  const rest = whole.results.slice(offset);
  const showing = (head: SiteMap, results: SiteMap["results"]): SiteMap => {
    const omitted = rest.length - results.length;
    return {
      ...head,
      ...(omitted > 0 && { omitted, next: whole.next ?? onward.next(offset + results.length) }),
      results,
    };
  };
  const failed = whole.attempts.flatMap(({ source, failure }) => (failure ? `${source}: ${failure.kind}` : []));
  const lean = {
    ...whole,
    attempts: [],
    notes: [inline(["Attempts left out for the budget", ...failed].join("; "), 140)],
  };
  const head = view.fits(showing(whole, rest.slice(0, 1))) ? whole : lean;
  const part = fullest(view, 1, rest.length, (count) => showing(head, rest.slice(0, count)));
  const [page] = rest;
  const passage = page?.passages?.[0];
  if (!page || !passage || view.fits(part)) return part;
  return fullest(view, 1, view.budget, (weight) =>
    showing(lean, [{ ...page, passages: [{ ...passage, text: clip(passage.text, weight) }] }]),
  );
}
