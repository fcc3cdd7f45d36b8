import * as z from "zod/mini";
import { rows } from "../../../../../shared/net/api-reply.ts";
import { compareVersions, ofSeries, parseVersion } from "../../../../../shared/text/versions.ts";
import { optionalSteps, unlessGone } from "../draft.ts";
import { type Repo, repoUrl } from "../repo-address.ts";
import { BACKPORT_NOTE, type FindShipment, type Shipment, type Tag, tagOf, versionTags } from "../shipment.ts";
import { connect, encodePath, type GithubClient, repoPath } from "./client.ts";
import { PER_PAGE } from "./paging.ts";
import { type Release, releasePages } from "./releases.ts";

export const MAX_RELEASE_PAGES = 5;
export const MAX_TAG_PAGES = 3;
/** Releases of older branches come between, so the first few are tried one by one, and only the rest by halves. */
export const MAX_COMPARED_IN_TURN = 6;

const Comparison = z.object({ status: z.string() });

/** One commit's look-ups, each made once. */
interface Search {
  client: GithubClient;
  repo: Repo;
  /** Undefined for a tag that is missing, or has no history in common. */
  contains(tag: string): Promise<boolean | undefined>;
  tags(): Promise<{ tags: Tag[]; all: boolean }>;
}

const publishedAt = (release: Release): number => Date.parse(release.published_at ?? "");

function searchFor(client: GithubClient, repo: Repo, commit: string): Search {
  const compared = new Map<string, boolean | undefined>();
  let tags: ReturnType<Search["tags"]> | undefined;
  return {
    client,
    repo,
    tags: () => (tags ??= listTags(client, repo)),
    async contains(tag) {
      if (!compared.has(tag)) {
        const path = `${repoPath(repo)}/compare/${encodeURIComponent(commit)}...${encodePath(tag)}`;
        const reply = await unlessGone(client.get(path, Comparison, { per_page: 1 }));
        compared.set(tag, reply && ["ahead", "identical"].includes(reply.value.status));
      }
      return compared.get(tag);
    },
  };
}

async function listTags(client: GithubClient, repo: Repo): ReturnType<Search["tags"]> {
  const names: string[] = [];
  let all = false;
  for (let page = 1; page <= MAX_TAG_PAGES && !all; page++) {
    const query = { per_page: PER_PAGE, page: page > 1 ? page : undefined };
    const reply = await unlessGone(client.get(`${repoPath(repo)}/tags`, rows(z.object({ name: z.string() })), query));
    names.push(...(reply?.value ?? []).map(({ name }) => name));
    all = !reply?.link?.includes('rel="next"');
  }
  return { tags: versionTags(names), all };
}

/** Oldest first, from some time before `since`. `all` is false if there are others since then that we did not reach. */
async function listReleases({ client, repo }: Search, since: number): Promise<{ listed: Release[]; all: boolean }> {
  const listed: Release[] = [];
  let [all, pages] = [false, 0];
  for await (const { releases, isLast } of releasePages(client, repo)) {
    listed.push(...releases);
    all = isLast || releases.slice(-1).some((oldest) => publishedAt(oldest) < since);
    if (all || ++pages === MAX_RELEASE_PAGES) break;
  }
  return { listed: listed.sort((a, b) => publishedAt(a) - publishedAt(b)), all };
}

/** Whether a tag is a lower version than another of the same series: `v1.9.3` and `v2.0.0-rc.1`, but not `cli@1.0`. */
function isBehind({ tag_name: tag }: Release, { tag_name: other }: Release): boolean {
  const [one, two] = [parseVersion(tag), parseVersion(other)];
  return one !== undefined && one.series === two?.series && compareVersions(one, two, 3) < 0;
}

/** Leaves out the releases of older branches, which come after a higher version and lack its commits. */
function mainLine(releases: readonly Release[], listed: readonly Release[]): Release[] {
  const overtakes = (other: Release, release: Release): boolean =>
    !other.prerelease && publishedAt(other) <= publishedAt(release) && isBehind(release, other);
  return releases.filter((release) => !listed.some((other) => overtakes(other, release)));
}

/** The earliest that contains the commit, supposing that every one after it does too. */
async function bisect<T>(
  ordered: readonly T[],
  contains: (one: T) => Promise<boolean | undefined>,
): Promise<T | undefined> {
  let found: T | undefined;
  let open = ordered;
  while (open.length > 0) {
    const middle = Math.floor(open.length / 2);
    const one = open[middle];
    const holds = one !== undefined && (await contains(one));
    if (holds) found = one;
    open = holds ? open.slice(0, middle) : open.slice(middle + 1);
  }
  return found;
}

async function amongReleases(
  search: Search,
  listed: readonly Release[],
  all: boolean,
  since: number,
): Promise<Shipment> {
  const later = listed.filter((release) => publishedAt(release) >= since);
  const uncompared: Release[] = [];
  const contains = async (release: Release): Promise<boolean | undefined> => {
    const holds = await search.contains(release.tag_name);
    if (holds === undefined) uncompared.push(release);
    return holds;
  };
  const firstContaining = async (releases: readonly Release[]): Promise<Release | undefined> => {
    for (const release of releases) if (await contains(release)) return release;
    return undefined;
  };

  const inTurn = later.slice(0, MAX_COMPARED_IN_TURN);
  const first = await firstContaining(inTurn);
  const found = first ?? (await bisect(mainLine(later.slice(inTurn.length), listed), contains));
  if (!found) {
    if (later.length === 0) return { release_note: "No release has been published since." };
    const which = later.length > inTurn.length || uncompared.length > 0 ? "that were checked, of the" : "of the";
    return { release_note: `Not in any ${which} ${later.length} releases published since.` };
  }
  const fullReleases = found.prerelease
    ? later.slice(later.indexOf(found)).filter((one) => !one.prerelease && !isBehind(one, found))
    : [];
  const stable = await optionalSteps().try(() => firstContaining(fullReleases.slice(0, 3)));
  const sure = all && (first || later.indexOf(found) === inTurn.length);
  const skipped = uncompared.find((release) => publishedAt(release) <= publishedAt(found));
  const doubts = [
    found.prerelease && "It is a pre-release.",
    skipped && `The earlier ${skipped.tag_name} could not be compared.`,
    !sure && "An earlier release may contain it too.",
  ];
  return {
    release: found.tag_name,
    release_url: found.html_url ?? `${repoUrl(search.repo)}/releases/tag/${encodeURIComponent(found.tag_name)}`,
    stable_release: stable?.tag_name,
    release_note: doubts.filter(Boolean).join(" ") || undefined,
  };
}

/** A tag with no release that holds the commit before any release does. Tags have no dates, so versions order them. */
async function amongTags(
  search: Search,
  listed: readonly Release[],
  since: number,
  released: Shipment,
): Promise<Shipment> {
  const { tags, all } = await search.tags();
  const ceiling = parseVersion(released.release ?? "");
  const ofIt = (some: readonly Tag[]): Tag[] => ofSeries(some, search.repo.repo, ceiling);
  const before = listed.filter((release) => publishedAt(release) < since && !release.prerelease);
  const floor = ofIt(versionTags(before.map(({ tag_name }) => tag_name))).at(-1)?.version;
  const open = ofIt(tags).filter(
    ({ name, version }) =>
      !listed.some(({ tag_name }) => tag_name === name) &&
      !(floor && compareVersions(version, floor) <= 0) &&
      !(ceiling && compareVersions(version, ceiling) >= 0),
  );
  const found = await bisect(open, ({ name }) => search.contains(name));
  if (!found) return released;
  const full =
    found.version.isPrerelease && open.slice(open.indexOf(found)).find(({ version }) => !version.isPrerelease);
  const laterRelease = released.stable_release ?? (ceiling?.isPrerelease ? undefined : released.release);
  const doubts = [
    "It is a tag with no GitHub release.",
    found.version.isPrerelease && "It is a pre-release.",
    !all && !floor && found === open[0] && "An earlier tag may contain it too.",
  ];
  return {
    release: found.name,
    release_url: `${repoUrl(search.repo)}/releases/tag/${encodePath(found.name)}`,
    stable_release:
      full && (await search.contains(full.name)) ? full.name : found.version.isPrerelease ? laterRelease : undefined,
    release_note: doubts.filter(Boolean).join(" "),
  };
}

async function firstShipment(search: Search, landedAt: string): Promise<Shipment> {
  if (!landedAt) return { release_note: "Not looked up, since the fixing commit was not read." };
  const since = Date.parse(landedAt) || 0;
  const optional = optionalSteps();
  const { listed = [], all = false } = (await optional.try(() => listReleases(search, since))) ?? {};
  const released = optional.failure ? undefined : await optional.try(() => amongReleases(search, listed, all, since));
  if (!released) return { release_note: `Releases could not be checked: ${optional.failure?.message}.` };
  const tagged = await optional.try(() => amongTags(search, listed, since, released));
  const doubt = `Tags with no release could not be checked: ${optional.failure?.message}.`;
  return tagged ?? { ...released, release_note: [released.release_note, doubt].filter(Boolean).join(" ") };
}

async function inVersion(search: Search, have: string): Promise<Shipment> {
  const { text = have, series } = parseVersion(have) ?? {};
  const tag = tagOf(have, (await search.tags()).tags, search.repo);
  // The list of tags may be cut short.
  for (const name of tag ? [tag] : new Set(series ? [have] : [`v${text}`, text, have])) {
    const holds = await search.contains(name);
    if (holds === undefined) continue;
    const version_note = holds
      ? `${name} contains the commit.`
      : `${name} does not contain the commit. ${BACKPORT_NOTE}`;
    return { in_your_version: holds, version_note };
  }
  return {
    in_your_version: null,
    version_note: `No tag of ${have} was found. In a monorepo, write it as PACKAGE@VERSION.`,
  };
}

/** By the compare API. The user's own version is asked about first, since the quota may not last. */
export const findShipment: FindShipment = async (ctx, repo, { commit, landedAt, have }) => {
  const search = searchFor(connect(ctx, repo.origin), repo, commit);
  const optional = optionalSteps();
  const yours = have ? await optional.try(() => inVersion(search, have)) : {};
  const unknown = {
    in_your_version: null,
    version_note: `${have} could not be checked: ${optional.failure?.message}.`,
  };
  return { ...(await firstShipment(search, landedAt)), ...(yours ?? unknown) };
};
