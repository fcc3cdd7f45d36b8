import { type History, type Release, type Repo, repoUrl } from "../../../content-extract/src/index.ts";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline, paragraphs } from "../../../shared/output/markdown.ts";
import { compareVersions, ofSeries, parseVersion, type Version } from "../../../shared/text/versions.ts";
import { saysNothing } from "./changes.ts";
import { readLogged } from "./find-changelog.ts";
import type { Range, VersionEntry } from "./range.ts";

export const MAX_RELEASE_PAGES = 10;
/** Branches interleave, so the list is past a version only after this many releases in a row are no higher. */
const PAST_BY = 20;

export interface Wanted extends Range {
  repo: Repo;
  /** The package of --package. */
  name?: string;
  /** Look through all of the history, even with no `from`. */
  isSearch: boolean;
}

export interface Versions {
  entries: VersionEntry[];
  /** The list of releases goes on past what was read. */
  isCut: boolean;
  failure?: Failure;
}

/** A title is worth its room where it says more than the version and the project's name. */
function titleOf({ name, tag_name: tag }: Release, repo: Repo, { text, series }: Version): string | undefined {
  const known = [tag, text, series, repo.repo].filter(Boolean);
  const rest = known.reduce((left, one) => left.replaceAll(one.toLowerCase(), " "), name?.toLowerCase() ?? "");
  return /\p{L}/u.test(rest.replace(/\b(?:v|version|released?)\b/g, "")) ? `Title: ${inline(name ?? "")}` : undefined;
}

function toEntry(release: Release, repo: Repo): VersionEntry[] {
  const { tag_name: tag, body, published_at: published, created_at: committed } = release;
  const version = parseVersion(tag);
  const url = release.html_url ?? `${repoUrl(repo)}/releases/tag/${encodeURIComponent(tag)}`;
  return version
    ? [
        {
          version,
          tag,
          url,
          body: paragraphs(titleOf(release, repo, version), body),
          published,
          committed,
          isPrerelease: release.prerelease || version.isPrerelease,
        },
      ]
    : [];
}

function hasEnough(entries: readonly VersionEntry[], { from, to, isSearch }: Wanted): boolean {
  if (!from) return !isSearch && entries.some(({ version }) => !to || compareVersions(version, to) < 0);
  return entries.length > 0 && entries.slice(-PAST_BY).every(({ version }) => compareVersions(version, from) <= 0);
}

/** A project's versions from its releases and its changelog. Either may tell of versions and changes that the other lacks. */
export async function readVersions(ctx: Context, history: History, wanted: Wanted): Promise<Versions> {
  const { repo, from, to, name } = wanted;
  const listed: VersionEntry[] = [];
  const ofPackage = (all: readonly VersionEntry[]): VersionEntry[] =>
    ofSeries(all, repo.repo, to?.series ? to : from, name);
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
  const series = released[0]?.version.series || from?.series || undefined;
  const pointing = released.filter(({ body }) => /\/blob\//.test(body) && saysNothing(body)).slice(0, 1);
  const project = { repo, from, name: series ?? name, isOneOfSeveral: series !== undefined };
  const { value: logged = [], failure } = await attempt(() => readLogged(ctx, history, project, pointing));
  for (const entry of ofPackage(logged)) {
    const known = released.find(({ version }) => compareVersions(version, entry.version) === 0);
    if (!known) {
      released.push(entry);
      continue;
    }
    Object.assign(known, { logged: paragraphs(known.logged, entry.logged), loggedAt: known.loggedAt ?? entry.url });
    // "3.2" may only head the line that starts with 3.2.0.
    if (!known.tag && entry.version.numbers.length > known.version.numbers.length)
      Object.assign(known, { version: entry.version, published: entry.published });
  }
  const packages = [...new Set([...listed, ...logged].map(({ version }) => version.series))].filter(Boolean);
  if (released.length === 0 && packages.length > 0) {
    throw new Failure("usage", `This repository releases by package: ${packages.slice(0, 12).join(", ")}`, {
      hint: `Name one, as in --from ${packages[0]}@${from?.text ?? "1.0.0"}.`,
    });
  }
  return { entries: released, isCut, failure: listing.failure ?? failure };
}
