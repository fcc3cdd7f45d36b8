import {
  githubOrigin,
  type History,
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
import { changesOf, inParts, saysNothing, stepOf, withoutRepeats } from "./changes.ts";
import { MAX_RELEASE_PAGES, readVersions, type Versions } from "./history.ts";
import { advisoriesFor, packageOf } from "./osv.ts";
import { guidesIn, namesGuide } from "./pointers.ts";
import { type Range, rangeOf, select, type VersionEntry } from "./range.ts";
import { matching } from "./search.ts";
import type { ReleasesInput, ReleasesOutput, Upgrade } from "./shapes.ts";

/** With neither --from nor --query. */
const LATEST_RELEASES = 10;
const MOST_GUIDES = 3;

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

const namesOf = (entries: readonly VersionEntry[]): string =>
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

function toRelease(entry: VersionEntry): Upgrade["releases"][number] {
  const { version, tag, published, url, isPrerelease, prereleases = [] } = entry;
  return {
    version: version.text,
    tag,
    published_at: published ?? null,
    url,
    prerelease: isPrerelease || undefined,
    includes: prereleases.length > 0 ? prereleases.map((early) => early.version.text) : undefined,
    changes: changesOf(entry),
  };
}

const withEarly = (entries: readonly VersionEntry[]): VersionEntry[] =>
  entries.flatMap((entry) => [entry, ...(entry.prereleases ?? [])]);

const isSilent = (entry: VersionEntry): boolean =>
  withEarly([entry]).every(({ body, logged = "" }) => saysNothing(body) && saysNothing(logged));

/** Before 1.0, the second number is the one that breaks. */
const crossesMajor = (shown: readonly VersionEntry[], from: Version | undefined): boolean =>
  shown.some(({ version }) => from && compareVersions(version, from, from.numbers[0] === 0 ? 2 : 1) > 0);

/** Those that the notes link to, or else the repository's own files. */
async function guidesOf(
  history: History,
  shown: readonly VersionEntry[],
  from: Version | undefined,
): Promise<string[]> {
  const linked = withEarly(shown).flatMap(({ body, url, logged = "", loggedAt = url }) => [
    ...guidesIn(body, url),
    ...guidesIn(logged, loggedAt),
  ]);
  // The notes are whole without them, so a spent quota only costs these.
  const { value: files = [] } =
    linked.length === 0 && crossesMajor(shown, from) ? await attempt(() => history.files(namesGuide)) : {};
  const all = [...linked, ...files];
  const page = (url: string): string => url.replace(/#.*/, "");
  return all.filter((url, index) => all.findIndex((one) => page(one) === page(url)) === index).slice(0, MOST_GUIDES);
}

function sourceOf(shown: readonly VersionEntry[]): ReleasesOutput["source"] {
  const logged = shown.filter((entry) => entry.logged !== undefined);
  if (logged.length === 0) return shown.length > 0 ? "releases" : undefined;
  return logged.length === shown.length && shown.every(({ body }) => saysNothing(body)) ? "changelog" : "both";
}

/** The releases to show, with a word on those that are not. */
function choose(
  versions: Versions,
  range: Range,
  input: ReleasesInput,
): Pick<Upgrade, "releases"> &
  Pick<ReleasesOutput, "match" | "notes"> & { shown: VersionEntry[]; silent: VersionEntry[] } {
  const { shown: all, prereleases, olderBranches } = select(versions.entries, range, input);
  const shown = range.from || input.query ? all : all.slice(0, LATEST_RELEASES);
  const releases = shown.map(toRelease);
  const aside = [
    { entries: prereleases, what: "pre-releases with no release yet", flag: "--prereleases" },
    { entries: olderBranches, what: "releases of older branches", flag: "--all-branches" },
  ].filter(({ entries }) => entries.length > 0);
  const notes = aside.map(
    ({ entries, what, flag }) => `Not included: ${what} (${entries.length}: ${namesOf(entries)}). ${flag} adds them.`,
  );
  if (shown.length < all.length)
    notes.push(`These are the highest ${shown.length} versions. --from gives all since one.`);
  const silent = shown.filter(isSilent);
  if (silent.length > 0) notes.push(`These have no notes, so what they changed is unknown: ${namesOf(silent)}.`);
  const unreleased = shown.some(({ tag }) => tag) ? shown.filter(({ tag }) => !tag) : [];
  if (unreleased.length > 0) notes.push(`Only the changelog has ${namesOf(unreleased)}.`);
  if (!input.query) return { shown, silent, releases, notes };

  const others = aside.flatMap(({ entries }) => entries).map(toRelease);
  const allOf = (some: Upgrade["releases"]) => some.flatMap(({ changes }) => changes);
  const { found, match } = matching(allOf(releases), input.query);
  const { found: anywhere } = matching(allOf([...releases, ...others]), input.query);
  const alsoIn = others
    .filter(({ changes }) => changes.some((change) => anywhere.has(change)))
    .map(({ version }) => version);
  if (alsoIn.length > 0) notes.push(`Of those not included, these mention it: ${alsoIn.slice(0, 8).join(", ")}.`);
  const matched = releases
    .map((release) => ({ ...release, changes: release.changes.filter((change) => found.has(change)) }))
    .filter(({ changes }) => changes.length > 0);
  if (matched.length === 0 && shown.length > 0)
    notes.push("No note mentions it. Try other words, or leave out --query.");
  return { shown, silent, releases: matched, match, notes };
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
  const versions = read.value ?? { entries: [], isCut: false, failure: read.failure };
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

  const { shown, silent, releases, match, notes } = choose(versions, range, input);
  const ends = endsOf(versions, range);
  const incomplete = (unread ?? osv?.failure)?.toJSON();
  const guides = input.query ? [] : await guidesOf(history, shown, from);
  const isUntold =
    silent.length > 0 && (silent.length === shown.length || silent.some((one) => stepOf(one) === "major"));
  const namesBreak = releases.some(({ changes }) =>
    changes.some(({ risk }) => risk === "breaking" || risk === "removal"),
  );
  const isSuspect =
    !input.query && !namesBreak && guides.length === 0 && from?.numbers[0] !== 0 && crossesMajor(shown, from);
  const isEmpty = releases.length === 0 && !osv?.value?.advisories.length;
  const head: ReleasesOutput = {
    status: incomplete || ends.hasGap || isUntold ? "partial" : isEmpty ? "empty" : "ok",
    repo: `${repo.owner}/${repo.repo}`,
    from: from?.text,
    to: shown[0]?.version.text ?? range.to?.text,
    source: sourceOf(shown),
    count: shown.length,
    query: input.query,
    match,
    notes: [
      ...(used && !input.from ? [used.note] : []),
      ...ends.notes,
      ...(shown.length === 0 && !unread ? ["No version was found in this range."] : []),
      ...(osv?.failure ? [`Advisories were not checked: ${osv.failure.message}.`] : (osv?.value?.notes ?? [])),
      ...notes,
      ...(isSuspect
        ? ["This crosses a major version, yet no note is worded as a breaking change. Look for a migration guide."]
        : []),
      ...history.notes,
    ],
    migration_guides: guides.length > 0 ? guides : undefined,
    incomplete,
    advisories: osv?.value?.advisories,
    releases: [],
  };
  return { head, releases: withoutRepeats(releases).map((one) => ({ ...one, changes: one.changes.flatMap(inParts) })) };
}
