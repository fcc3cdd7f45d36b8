import type { Context } from "../../../../shared/context.ts";
import { fill } from "../../../../shared/output/fit.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip, endWithin, weigh } from "../../../../shared/text/weight.ts";
import type { Compared } from "../../reading/baselines.ts";
import { loadSnapshot, SNAPSHOTS, type Snapshot } from "../../reading/snapshots.ts";
import { changesBetween, changesOutside } from "./compare.ts";
import type { Extraction, Rewording } from "./output.ts";

/** The weight of each side of a change. It shrinks to the usual before any change is left for `next`. */
const SIDE_WEIGHT = { least: 40, usual: 600, most: 20_000 };
/** More than this outside the main content is mostly teasers and advertisements. */
const MOST_OUTSIDE_WEIGHT = 1000;
/** These send only what they take for the main content. */
const HOSTED = ["tavily", "firecrawl"];

const CUT_NOTE = "Long changes are cut at …. --offset reads the new text from a change's offset.";

const weightOf = (changes: readonly Rewording[]): number =>
  changes.reduce((sum, { removed, added, marked }) => sum + weigh(marked ?? removed + added), 0);

const isCut = ({ removed, added, marked }: Rewording, weight: number): boolean =>
  marked ? weigh(marked) > 2 * weight : Math.max(weigh(removed), weigh(added)) > weight;

function clipped<T extends Rewording>(change: T, weight: number): T {
  const { removed, added, marked } = change;
  let same = 0;
  while (same < removed.length && removed[same] === added[same]) same++;
  // Two long rows may differ only past the cut. Their start names them, and the rest of what they share can go.
  const isLate = isCut({ removed, added }, weight) && weigh(added.slice(0, same)) > weight / 2;
  const [head, from] = [clip(added, weight / 3), endWithin(added, weigh(added.slice(0, same)) - weight / 10)];
  const side = (text: string): string => clip(isLate ? head + text.slice(from) : text, weight);
  return { ...change, removed: side(removed), added: side(added), marked: marked && clip(marked, 2 * weight) };
}

function doubtsOf(older: Snapshot, newer: Snapshot, isOtherWay: boolean | undefined): string[] {
  const both = [older, newer];
  const isPage = both.some(({ outside, engine }) => outside !== undefined || HOSTED.includes(engine));
  return [
    both.some(({ partial }) => partial) && "One reading is partial, so a difference may be only that.",
    isOtherWay && "The two were read in different ways, so a difference may be only that. Links were not compared.",
    isPage && both.some(({ outside }) => typeof outside !== "string") && "Only the main content could be compared.",
  ].flatMap((note) => note || []);
}

/** Only what differs from the older reading. Both are kept, so `next` compares them again with no request. */
export function selectChanges(
  ctx: Context,
  { snapshot, comparison: { older, isOtherWay }, stored }: Compared,
  frame: Extraction,
  skipped: number,
  view: Pick<View<Extraction>, "fits" | "next">,
): Extraction {
  const noted = (...notes: (string | false)[]): string[] => [...frame.notes, ...notes.flatMap((note) => note || [])];
  if (!older) {
    const kept = stored
      ? "This reading is kept for the next --diff."
      : "This reading could not be stored for the next --diff.";
    return { ...frame, changed: null, changes: [], notes: noted(kept) };
  }
  /** The baseline may have outlived its snapshot. */
  const isReadable = (): boolean =>
    stored &&
    (loadSnapshot(ctx, older.document_id) !== undefined || ctx.store.set(SNAPSHOTS, older.document_id, older));
  const all = changesBetween(older, snapshot, isOtherWay === true);
  const head = { ...frame, changed: true, compared_with: older.fetched_at };
  if (!all) {
    const earlier = isReadable() ? ` The earlier text is document ${older.document_id}.` : "";
    return { ...head, changes: [], notes: noted(`Too much changed to list. Read it anew.${earlier}`) };
  }
  const outside = skipped === 0 ? changesOutside(older, snapshot) : undefined;
  const isRespaced = all.length === 0 && !isOtherWay && older.markdown !== snapshot.markdown;
  const notes = noted(...doubtsOf(older, snapshot, isOtherWay), isRespaced && "Only the text's spacing differs.");
  const ids = [older, snapshot].flatMap(({ document_id }) => ["--document-id", document_id]);
  const rest = all.slice(skipped);
  const show = (count: number, weight: number, showsOutside: number, canGoOn: boolean): Extraction => ({
    ...head,
    notes: rest.slice(0, count).some((change) => isCut(change, weight)) ? [...notes, CUT_NOTE] : notes,
    changed: all.length > 0 || outside !== undefined,
    change_count: all.length,
    ...(count < rest.length &&
      canGoOn && {
        next_offset: skipped + count,
        next: view.next(["extract", ...ids, "--diff", "--offset", `${skipped + count}`]),
      }),
    changes: rest.slice(0, count).map((change) => clipped(change, weight)),
    outside_changes: outside && (showsOutside ? outside : []),
  });
  const { least, most, usual } = SIDE_WEIGHT;
  const fitted = (canGoOn: boolean): Extraction =>
    fill(
      view,
      {
        changes: [Math.min(1, rest.length), rest.length],
        outside: [0, outside && weightOf(outside) <= MOST_OUTSIDE_WEIGHT ? 1 : 0],
        weight: [least, most, usual],
      },
      (amount) => show(amount("changes"), amount("weight"), amount("outside"), canGoOn),
    );
  const part = fitted(true);
  return !part.next || isReadable() ? part : fitted(false);
}
