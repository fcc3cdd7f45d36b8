import { type History, type Release, type Repo, repoUrl } from "../../../content-extract/src/index.ts";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { compareVersions, isSeriesOf, ofSeries, parseVersion } from "../../../shared/text/versions.ts";
import { entriesOf } from "./changelog.ts";
import type { Entry, Range } from "./range.ts";

export const MAX_RELEASE_PAGES = 10;
/** Branches interleave, so the list is past a version only after this many releases in a row are no higher. */
const PAST_BY = 20;
/** Notes this short that name a changelog only point at it. */
const LONGEST_POINTER = 300;

export interface Wanted extends Range {
  repo: Repo;
  /** The package of --package. */
  name?: string;
  /** Look through all of the history, even with no `from`. */
  isSearch: boolean;
}

export interface Versions {
  entries: Entry[];
  /** The ones whose notes came from the changelog. */
  fromChangelog: Set<Entry>;
  /** The list of releases goes on past what was read. */
  isCut: boolean;
  failure?: Failure;
}

const isPointer = ({ body }: Entry): boolean =>
  body.trim() === "" ||
  (body.length < LONGEST_POINTER &&
    /\b(?:change ?log|changes|history|release[- ]notes)\b/i.test(body) &&
    !/^\s*[-*] /m.test(body));

function toEntry(release: Release, repo: Repo): Entry[] {
  const { tag_name: tag, body, published_at: published, created_at: committed } = release;
  const version = parseVersion(tag);
  const url = release.html_url ?? `${repoUrl(repo)}/releases/tag/${encodeURIComponent(tag)}`;
  return version
    ? [
        {
          version,
          tag,
          url,
          body: body ?? "",
          published,
          committed,
          isPrerelease: release.prerelease || version.isPrerelease,
        },
      ]
    : [];
}

function hasEnough(entries: readonly Entry[], { from, to, isSearch }: Wanted): boolean {
  if (!from) return !isSearch && entries.some(({ version }) => !to || compareVersions(version, to) < 0);
  return entries.length > 0 && entries.slice(-PAST_BY).every(({ version }) => compareVersions(version, from) <= 0);
}

/** Where a package of a monorepo keeps its changelog: where its releases point, or else in its usual folder. */
function changelogPaths(released: readonly Entry[], { repo, from }: Wanted): string[] {
  const links = released.filter(isPointer).flatMap(({ body, tag }) => {
    const link = /\/blob\/([^\s)#]+\.(?:md|rst|txt))/i.exec(body)?.[1]?.replace(/%40/g, "@").replace(/%2F/gi, "/");
    if (!link || !body.toLowerCase().includes(`${repoUrl(repo)}/blob/`.toLowerCase())) return [];
    return link.startsWith(`${tag}/`) ? link.slice(`${tag}/`.length) : link.replace(/^[^/]+\//, "");
  });
  const series = released[0]?.version.series || from?.series;
  const name = series && !isSeriesOf(series, repo.repo) && series.replace(/^@[^/]*\//, "");
  const usual = name ? [`packages/${name}/CHANGELOG.md`, `${name}/CHANGELOG.md`] : [];
  return [...new Set([...links.slice(0, 1), ...usual])].filter((path) => !path.includes(".."));
}

async function readChangelog(
  ctx: Context,
  history: History,
  released: readonly Entry[],
  wanted: Wanted,
): Promise<Entry[]> {
  const paths = changelogPaths(released, wanted);
  const own = paths.length > 0 ? await history.changelog(paths) : undefined;
  const file = own ?? (await history.changelog([]));
  const entries = file ? entriesOf(file, ctx.now()) : [];
  // The root's may be another package's, so it must have the version in use.
  const isOwn = own || paths.length === 0 || entries.some(({ version }) => version.text === wanted.from?.text);
  return isOwn ? entries : [];
}

/** A project's versions from its releases, and from its changelog where those are missing or say nothing. */
export async function readVersions(ctx: Context, history: History, wanted: Wanted): Promise<Versions> {
  const { repo, from, to, name } = wanted;
  const listed: Entry[] = [];
  const ofPackage = (all: readonly Entry[]): Entry[] => ofSeries(all, repo.repo, to?.series ? to : from, name);
  let isCut = false;
  const listing = await attempt(async () => {
    let pages = 0;
    for await (const { releases, isLast } of history.releasePages()) {
      listed.push(...releases.flatMap((release) => toEntry(release, repo)));
      if (hasEnough(ofPackage(listed), wanted)) return;
      isCut = !isLast && ++pages === MAX_RELEASE_PAGES;
      if (isCut) return;
    }
  });
  if (listing.failure?.kind === "gone") {
    throw new Failure("gone", `${repoUrl(repo)} is missing or private`, {
      hint: "Check OWNER/REPO. A private repository needs a GITHUB_TOKEN that can read it.",
    });
  }
  const released = ofPackage(listed);
  const inRange = released.filter(
    ({ version, isPrerelease }) =>
      !isPrerelease &&
      (!from || compareVersions(version, from) > 0) &&
      (!to || compareVersions(version, to, to.numbers.length) <= 0),
  );
  const knows = (version: Range["from"], parts?: number): boolean =>
    !version || released.some((entry) => compareVersions(entry.version, version, parts) === 0);
  const versions = { entries: released, fromChangelog: new Set<Entry>(), isCut, failure: listing.failure };
  const lacksVersions = inRange.length === 0 || !knows(from) || !knows(to, to?.numbers.length);
  if (!lacksVersions && !inRange.some(isPointer)) return versions;

  const { value: logged = [], failure } = await attempt(() => readChangelog(ctx, history, released, wanted));
  for (const entry of ofPackage(logged)) {
    const index = released.findIndex(({ version }) => compareVersions(version, entry.version) === 0);
    const release = released[index];
    if (release && (!isPointer(release) || versions.fromChangelog.has(release))) continue;
    const filled = release ? { ...release, body: entry.body } : entry;
    released[release ? index : released.length] = filled;
    versions.fromChangelog.add(filled);
  }
  const packages = [...new Set([...listed, ...logged].map(({ version }) => version.series))].filter(Boolean);
  if (released.length === 0 && packages.length > 0) {
    throw new Failure("usage", `This repository releases by package: ${packages.slice(0, 12).join(", ")}`, {
      hint: `Name one, as in --from ${packages[0]}@${from?.text ?? "1.0.0"}.`,
    });
  }
  return { ...versions, failure: listing.failure ?? failure };
}
