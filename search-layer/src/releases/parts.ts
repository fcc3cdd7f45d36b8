import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { lines } from "../../../shared/output/markdown.ts";
import { definePager, type Onward } from "../../../shared/output/pager.ts";
import { DEFAULT_MARKDOWN_BUDGET, type View } from "../../../shared/output/view.ts";
import { clip } from "../../../shared/text/weight.ts";
import { type Advisory, type Change, type ReleasesInput, type ReleasesOutput, RISKS, Upgrade } from "./shapes.ts";

/** About 3,000 tokens. Risks may fill the default budget; ordinary changes stop here. */
const ORDINARY_WEIGHT = 9000;

export const upgrades = definePager({
  name: "upgrades",
  schema: Upgrade,
  noun: "list of releases",
  again: "Run releases with the repository again.",
  resumeAt: (id, offset) => ["releases", "--releases-id", id, "--offset", `${offset}`],
});

/** An advisory, a change, or a release that has none. */
interface Item {
  advisory?: Advisory;
  release?: Upgrade["releases"][number];
  change?: Change;
}

const isUrgent = ({ advisory, change }: Item): boolean => advisory !== undefined || change?.risk !== undefined;

/** Each kind of risk takes its turn, and within a kind each version, so that no long list hides another. */
function itemsOf({ head, releases }: Upgrade): Item[] {
  const inTurns = (lists: Item[][]): Item[] =>
    lists
      .flatMap((list) => list.map((item, turn) => ({ item, turn })))
      .sort((a, b) => a.turn - b.turn)
      .map(({ item }) => item);
  const ofRisk = (risk: Change["risk"]): Item[][] =>
    releases.map((release) => release.changes.flatMap((change) => (change.risk === risk ? { release, change } : [])));
  const advisories = (head.advisories ?? []).map((advisory) => ({ advisory }));
  const [breaking = [], removals = [], security = [], deprecations = []] = RISKS.map((risk) => inTurns(ofRisk(risk)));
  const silent = releases.flatMap((release) => (release.changes.length === 0 ? { release } : []));
  return [
    ...inTurns([advisories, breaking, removals, security]),
    ...deprecations,
    ...inTurns([...ofRisk(undefined), ...silent.map((item) => [item])]),
  ];
}

function textOf(changes: readonly Change[]): string {
  return lines(
    ...changes.map(({ text, heading }, index) =>
      lines(heading !== (changes[index - 1]?.heading ?? "") && `${heading || "Other"}:`, text),
    ),
  );
}

function partOf(whole: Upgrade, offset: number, view: View<ReleasesOutput>, onward: Onward<number>): ReleasesOutput {
  const rest = itemsOf(whole).slice(offset);
  if (offset > 0 && rest.length === 0) {
    throw new Failure("usage", `--offset ${offset} is past the end`, { hint: "Use `next` as it was given." });
  }
  const showing = (count: number, weight = Number.POSITIVE_INFINITY): ReleasesOutput => {
    const [shown, left] = [rest.slice(0, count), rest.slice(count)];
    const chosen = new Set(shown.flatMap(({ release, change }) => [release, change]));
    const advisories = left.filter(({ advisory }) => advisory).length;
    const urgent = left.filter(isUrgent).length;
    const { advisories: all, releases: _none, notes, ...head } = whole.head;
    return {
      ...head,
      notes: notes.map((note) => clip(note, weight)),
      ...(left.length > 0 && {
        omitted: { advisories, risky_changes: urgent - advisories, other_changes: left.length - urgent },
        next: onward.next(offset + count),
      }),
      advisories: all && shown.flatMap(({ advisory }) => advisory ?? []),
      releases: whole.releases
        .filter((release) => chosen.has(release))
        .map(({ changes, ...release }) => {
          const own = changes.filter((change) => chosen.has(change));
          const risks = RISKS.filter((risk) => own.some((change) => change.risk === risk));
          const risky = clip(textOf(own.filter(({ risk }) => risk)), weight);
          const notes = lines(risky, clip(textOf(own.filter(({ risk }) => !risk)), weight));
          return { ...release, notes, ...(risky && { risks, risky_chars: risky.length }) };
        }),
    };
  };
  if (!view.fits(showing(1))) return fullest(view, 20, view.budget, (weight) => showing(1, weight));
  const isDigest = offset === 0 && view.budget === DEFAULT_MARKDOWN_BUDGET;
  const hasOrdinary = ({ releases }: ReleasesOutput): boolean =>
    releases.some(({ notes, risky_chars = -1 }) => notes.length > risky_chars);
  const fits = (part: ReleasesOutput): boolean =>
    view.fits(part) && !(isDigest && hasOrdinary(part) && view.weigh(part) > ORDINARY_WEIGHT);
  return fullest({ fits }, 1, rest.length, showing);
}

export async function runReleases(
  input: ReleasesInput,
  ctx: Context,
  view: View<ReleasesOutput>,
): Promise<ReleasesOutput> {
  if (input.releases_id) {
    const { whole, onward } = upgrades.resume(ctx, view, input.releases_id);
    return partOf({ ...whole, head: { ...whole.head, notes: [] } }, input.offset, view, onward);
  }
  const { readUpgrade } = await import("./upgrade.ts");
  const whole = await within(ctx, input.timeout * 1000, (bounded) => readUpgrade(bounded, input));
  return upgrades.start(ctx, view, whole, (onward) => partOf(whole, input.offset, view, onward));
}
