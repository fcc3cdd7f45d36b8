import {
  githubOrigin,
  openHistory,
  PUBLIC_ORIGIN,
  parseAddress,
  type Repo,
  repoUrl,
} from "../../../content-extract/src/index.ts";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { compareVersions, type Version } from "../../../shared/text/versions.ts";
import { githubWebHost } from "../../../shared/vendors/github.ts";
import { packageInUse, repoOfPackage } from "../docs/in-use.ts";
import { changesIn } from "./changes.ts";
import { MAX_RELEASE_PAGES, readVersions, type Versions } from "./history.ts";
import { advisoriesFor, packageOf } from "./osv.ts";
import { type Entry, type Range, rangeOf, select } from "./range.ts";
import { matching } from "./search.ts";
import type { ReleasesInput, ReleasesOutput, Upgrade } from "./shapes.ts";

/** With neither --from nor --query. */
export const LATEST_RELEASES = 10;

function repoOf(ctx: Context, typed: string | undefined): Repo {
  const text =
    typed
      ?.replace(/^git\+/, "")
      .replace(/^(?:ssh:\/\/)?git@([\w.-]+)[:/]/, "https://$1/")
      .replace(/^github:/, "") ?? "";
  const url = /^[\w-]+\/[\w.-]+\/?$/.test(text) ? new URL(text, PUBLIC_ORIGIN) : parseAddress(text);
  const origin = url && githubOrigin(url, githubWebHost(ctx.config));
  const [, owner, repo] = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?(?:\/|$)/.exec(url?.pathname ?? "") ?? [];
  if (origin && owner && repo) return { origin, owner, repo };
  throw new Failure("usage", typed ? `Not a GitHub repository: ${inline(typed, 100)}` : "REPO is required", {
    hint: "Give OWNER/REPO, such as axios/axios. For a project hosted elsewhere, read its changelog with extract.",
  });
}

const namesOf = (entries: readonly Entry[]): string =>
  entries
    .slice(0, 4)
    .map(({ version }) => version.text)
    .join(", ") + (entries.length > 4 ? ", …" : "");

/** What the reader must know of the range's ends. `gap` is set when versions in it may be missing. */
function endsOf({ entries, isCut }: Versions, { from, to }: Range): { notes: string[]; hasGap: boolean } {
  const ordered = entries.map(({ version }) => version).sort(compareVersions);
  const [lowest, highest] = [ordered[0], ordered.at(-1)];
  if (!lowest || !highest) return { notes: [], hasGap: false };
  const isUnknown = (asked: Version, parts?: number): boolean =>
    !ordered.some((one) => compareVersions(one, asked, parts) === 0);
  const startsLate = from && compareVersions(lowest, from) > 0 && from.numbers.some(Boolean);
  const notes = [
    isCut && `Only the ${MAX_RELEASE_PAGES * 100} most recent releases were read.`,
    startsLate &&
      `The notes that were found start at ${lowest.text}: anything between ${from.text} and that is missing.`,
    from && !startsLate && isUnknown(from) && `No version ${from.text} was found; the highest is ${highest.text}.`,
    to && isUnknown(to, to.numbers.length) && `No version ${to.text} was found; the highest is ${highest.text}.`,
  ];
  return { notes: notes.flatMap((note) => note || []), hasGap: isCut || Boolean(startsLate) };
}

function toRelease({ version, tag, published, url, isPrerelease, body }: Entry): Upgrade["releases"][number] {
  return {
    version: version.text,
    tag,
    published_at: published ?? null,
    url,
    prerelease: isPrerelease || undefined,
    changes: changesIn(body),
  };
}

const breaksIn = ({ body }: Entry): string[] =>
  changesIn(body).flatMap(({ risk, text }) => (risk === "breaking" || risk === "removal" ? text : []));

/** Warns where the notes that are shown may not tell of all that breaks. */
function unseenBreaks(shown: readonly Entry[], prereleases: readonly Entry[], from: Version): string[] {
  const told = new Set(shown.flatMap(breaksIn));
  // Generated notes often tell of a break only under the pre-release that made it.
  const telling = prereleases
    .filter((early) => shown.some(({ version }) => compareVersions(version, early.version, 3) === 0))
    .filter((early) => breaksIn(early).some((text) => !told.has(text)));
  if (telling.length > 0) {
    return [`Pre-releases tell of breaking changes that may be missing here (${namesOf(telling)}): use --prereleases.`];
  }
  return told.size === 0 && shown.some(({ version }) => compareVersions(version, from, 1) > 0)
    ? ["This crosses a major version, yet no note is worded as a breaking change. Look for a migration guide."]
    : [];
}

/** The releases to show, with a word on those that are not. */
function choose(
  versions: Versions,
  range: Range,
  input: ReleasesInput,
): Pick<Upgrade, "releases"> & Pick<ReleasesOutput, "match" | "notes"> & { shown: Entry[] } {
  const { shown: all, prereleases, olderBranches } = select(versions.entries, range, input);
  const shown = range.from || input.query ? all : all.slice(0, LATEST_RELEASES);
  const releases = shown.map(toRelease);
  const aside = [
    { entries: prereleases, what: "pre-releases", flag: "--prereleases" },
    { entries: olderBranches, what: "releases of older branches", flag: "--all-branches" },
  ].filter(({ entries }) => entries.length > 0);
  const notes = aside.map(
    ({ entries, what, flag }) => `Not included: ${what} (${entries.length}: ${namesOf(entries)}). ${flag} adds them.`,
  );
  if (shown.length < all.length)
    notes.push(`These are the highest ${shown.length} versions. --from gives all since one.`);
  const silent = shown.filter((_, index) => releases[index]?.changes.length === 0);
  if (silent.length > 0) notes.push(`These have no notes, so what they changed is unknown: ${namesOf(silent)}.`);
  if (range.from && !input.query) notes.push(...unseenBreaks(shown, prereleases, range.from));
  if (!input.query) return { shown, releases, notes };

  const others = aside.flatMap(({ entries }) => entries).map(toRelease);
  const changesOf = (some: Upgrade["releases"]) => some.flatMap(({ changes }) => changes);
  const { found, match } = matching(changesOf(releases), input.query);
  const { found: anywhere } = matching(changesOf([...releases, ...others]), input.query);
  const alsoIn = others
    .filter(({ changes }) => changes.some((change) => anywhere.has(change)))
    .map(({ version }) => version);
  if (alsoIn.length > 0) notes.push(`Of those not included, these mention it: ${alsoIn.slice(0, 8).join(", ")}.`);
  const matched = releases
    .map((release) => ({ ...release, changes: release.changes.filter((change) => found.has(change)) }))
    .filter(({ changes }) => changes.length > 0);
  if (matched.length === 0 && shown.length > 0)
    notes.push("No note mentions it. Try other words, or leave out --query.");
  return { shown, releases: matched, match, notes };
}

/** Everything between two versions. OSV and GitHub are asked at once, and either may fail alone. */
export async function readUpgrade(ctx: Context, input: ReleasesInput): Promise<Upgrade> {
  const used = await packageInUse(ctx, input.repo ?? "", input.project);
  const repo = used ? repoOfPackage(used) : repoOf(ctx, input.repo);
  const range = rangeOf({ ...input, from: input.from ?? used?.version });
  const { from } = range;
  const wanted = input.package ? packageOf(input.package) : undefined;
  if (wanted && !from) throw new Failure("usage", "--package needs --from", { hint: "Give the version in use." });
  const history = await openHistory(ctx, repo);
  const [read, osv] = await Promise.all([
    attempt(() =>
      readVersions(ctx, history, {
        ...range,
        repo,
        name: wanted?.name ?? used?.name,
        isSearch: input.query !== undefined,
      }),
    ),
    wanted && from && attempt(() => advisoriesFor(ctx, wanted, from)),
  ]);
  const versions = read.value ?? { entries: [], fromChangelog: new Set(), isCut: false, failure: read.failure };
  const nothing = new Failure(
    "no_answer",
    `${repoUrl(repo)} has no numbered releases, and no changelog that names versions`,
    {
      hint: `Read the commits instead: extract ${repoUrl(repo)}/compare/OLD_TAG...NEW_TAG`,
    },
  );
  const unread = versions.failure ?? (versions.entries.length === 0 ? nothing : undefined);
  if (unread && (unread.kind === "usage" || (versions.entries.length === 0 && !osv?.value?.advisories.length)))
    throw unread;

  const { shown, releases, match, notes } = choose(versions, range, input);
  const ends = endsOf(versions, range);
  const incomplete = (unread ?? osv?.failure)?.toJSON();
  const fromFile = shown.filter((entry) => versions.fromChangelog.has(entry)).length;
  const isEmpty = releases.length === 0 && !osv?.value?.advisories.length;
  const head: ReleasesOutput = {
    status: incomplete || ends.hasGap ? "partial" : isEmpty ? "empty" : "ok",
    repo: `${repo.owner}/${repo.repo}`,
    from: from?.text,
    to: shown[0]?.version.text ?? range.to?.text,
    source:
      shown.length === 0 ? undefined : fromFile === 0 ? "releases" : fromFile === shown.length ? "changelog" : "both",
    count: shown.length,
    query: input.query,
    match,
    notes: [
      ...(used && !input.from ? [used.note] : []),
      ...ends.notes,
      ...(shown.length === 0 && !unread ? ["No version was found in this range."] : []),
      ...(osv?.failure ? [`Advisories were not checked: ${osv.failure.message}.`] : (osv?.value?.notes ?? [])),
      ...notes,
      ...history.notes,
    ],
    incomplete,
    advisories: osv?.value?.advisories,
    releases: [],
  };
  return { head, releases };
}
