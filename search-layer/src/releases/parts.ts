import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { lines } from "../../../shared/output/markdown.ts";
import { definePager, type Onward } from "../../../shared/output/pager.ts";
import type { View } from "../../../shared/output/view.ts";
import { clip } from "../../../shared/text/weight.ts";
import {
  type Advisory,
  ReleaseChange,
  type ReleasesInput,
  type ReleasesOutput,
  RISKS,
  TIERS,
  Upgrade,
} from "./shapes.ts";

const FirstUpgrade = z.looseObject({
  releases: z.array(z.looseObject({ changes: z.array(z.omit(ReleaseChange, { tier: true })) })),
});

/** Version 1 had three tiers. With those, an offset that it printed still holds. */
function withTiers(stored: unknown): unknown {
  const { releases, ...whole } = FirstUpgrade.parse(stored);
  const tiered = releases.map(({ changes, ...release }) => ({
    ...release,
    changes: changes.map((one) => ({
      ...one,
      tier: one.risk === "deprecation" ? one.risk : one.risk ? "risk" : "patch",
    })),
  }));
  return { ...whole, releases: tiered };
}

export const upgrades = definePager({
  name: "upgrades",
  version: 2,
  migrations: { 1: withTiers },
  schema: Upgrade,
  noun: "list of releases",
  again: "Run releases with the repository again.",
  resumeAt: (id, offset) => ["releases", "--releases-id", id, "--offset", `${offset}`],
});

/** An advisory, a change, or a release that has none. */
interface Share {
  advisory?: Advisory;
  release?: Upgrade["releases"][number];
  change?: ReleaseChange;
}

const isUrgent = ({ advisory, change }: Share): boolean => advisory !== undefined || change?.risk !== undefined;

/** Tier by tier. In one, each kind of risk takes its turn, and each version, so that no long list hides another. */
function inOrder({ head, releases }: Upgrade): Share[] {
  const inTurns = (lists: Share[][]): Share[] =>
    lists
      .flatMap((list) => list.map((share, turn) => ({ share, turn })))
      .sort((a, b) => a.turn - b.turn)
      .map(({ share }) => share);
  const those = (isWanted: (change: ReleaseChange) => boolean): Share[][] =>
    releases.map((release) => release.changes.filter(isWanted).map((change) => ({ release, change })));
  const advisories = (head.advisories ?? []).map((advisory) => ({ advisory }));
  const silent = releases.flatMap((release) => (release.changes.length === 0 ? [[{ release }]] : []));
  return TIERS.flatMap((tier) => {
    if (tier !== "risk")
      return inTurns([...those((change) => change.tier === tier), ...(tier === "patch" ? silent : [])]);
    const kinds = RISKS.map((risk) => inTurns(those((change) => change.tier === tier && change.risk === risk)));
    return inTurns([advisories, ...kinds]);
  });
}

function textOf(changes: readonly ReleaseChange[]): string {
  return lines(
    ...changes.map(({ text, heading }, index) =>
      lines(heading !== (changes[index - 1]?.heading ?? "") && `${heading || "Other"}:`, text),
    ),
  );
}

function partOf(whole: Upgrade, offset: number, view: View<ReleasesOutput>, onward: Onward<number>): ReleasesOutput {
  const rest = inOrder(whole).slice(offset);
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
      migration_guides: head.migration_guides?.filter((url) => url.length <= weight),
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
  return fullest(view, 1, rest.length, showing);
}

export async function runReleases(
  input: ReleasesInput,
  ctx: Context,
  view: View<ReleasesOutput>,
): Promise<ReleasesOutput> {
  if (input.releases_id) {
    const { whole, onward } = upgrades.resume(ctx, view, input.releases_id);
    return partOf(
      { ...whole, head: { ...whole.head, notes: [], migration_guides: undefined } },
      input.offset,
      view,
      onward,
    );
  }
  const { readUpgrade } = await import("./upgrade.ts");
  const whole = await within(ctx, input.timeout * 1000, (bounded) => readUpgrade(bounded, input));
  return upgrades.start(ctx, view, whole, (onward) => partOf(whole, input.offset, view, onward));
}
