import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { maybe, rows } from "../../../../shared/net/api-reply.ts";
import { optionalSteps, unlessGone } from "../draft.ts";
import { text } from "../fields.ts";
import { type GithubAddress, repoUrl } from "./address.ts";
import { type Client, connect, repoPath } from "./client.ts";
import { PER_PAGE } from "./paging.ts";

const MAX_RELEASE_PAGES = 5;
/** Releases of older branches come between, so the first few are tried one by one, and only the rest by halves. */
const MAX_COMPARED_IN_TURN = 6;
const VERSIONED = /(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?/;

const Release = z.object({
  tag_name: z.string(),
  html_url: text,
  draft: maybe(z.boolean()),
  prerelease: maybe(z.boolean()),
  published_at: text,
});
type Release = z.infer<typeof Release>;
const Comparison = z.object({ status: z.string() });

export interface Shipment {
  release?: string;
  release_url?: string;
  /** Set when `release` is a pre-release and a later full release is known to contain the commit too. */
  stable_release?: string;
  /** Why no release is named, or what is unsure about the one that is. */
  release_note?: string;
}

const publishedAt = (release: Release): number => Date.parse(release.published_at ?? "");

/** Oldest first, from some time before `since`. `all` is false if there are others since then that we did not reach. */
async function listReleases(client: Client, path: string, since: number): Promise<{ listed: Release[]; all: boolean }> {
  const listed: Release[] = [];
  let all = false;
  for (let page = 1; page <= MAX_RELEASE_PAGES && !all; page++) {
    const query = { per_page: PER_PAGE, page: page > 1 ? page : undefined };
    const { value, link } = await client.get(`${path}/releases`, rows(Release), query);
    const published = value.filter((release) => !release.draft && release.published_at);
    listed.push(...published);
    const oldest = published.at(-1);
    all = !link?.includes('rel="next"') || (oldest !== undefined && publishedAt(oldest) < since);
  }
  return { listed: listed.sort((a, b) => publishedAt(a) - publishedAt(b)), all };
}

/** Whether a tag is a lower version than another of the same series: `v1.9.3` and `v2.0.0-rc.1`, but not `cli@1.0`. */
function isBehind({ tag_name: tag }: Release, { tag_name: other }: Release): boolean {
  const [one, two] = [VERSIONED.exec(tag), VERSIONED.exec(other)];
  if (!one || !two || tag.slice(0, one.index) !== other.slice(0, two.index)) return false;
  const gaps = [1, 2, 3].map((part) => Number(one[part] ?? 0) - Number(two[part] ?? 0));
  return (gaps.find((gap) => gap !== 0) ?? 0) < 0;
}

/** Leaves out the releases of older branches, which come after a higher version and lack its commits. */
function mainLine(releases: readonly Release[], listed: readonly Release[]): Release[] {
  const overtakes = (other: Release, release: Release): boolean =>
    !other.prerelease && publishedAt(other) <= publishedAt(release) && isBehind(release, other);
  return releases.filter((release) => !listed.some((other) => overtakes(other, release)));
}

/** The earliest that contains the commit, supposing that every release after it does too. */
async function bisect(
  releases: readonly Release[],
  contains: (release: Release) => Promise<boolean>,
): Promise<Release | undefined> {
  let found: Release | undefined;
  let open = releases;
  while (open.length > 0) {
    const middle = Math.floor(open.length / 2);
    const release = open[middle];
    const holds = release !== undefined && (await contains(release));
    if (holds) found = release;
    open = holds ? open.slice(0, middle) : open.slice(middle + 1);
  }
  return found;
}

async function search(client: Client, address: GithubAddress, commit: string, since: number): Promise<Shipment> {
  const path = repoPath(address);
  const { listed, all } = await listReleases(client, path, since);
  const later = listed.filter((release) => publishedAt(release) >= since);
  const uncompared: Release[] = [];
  const contains = async (release: Release): Promise<boolean> => {
    const tag = release.tag_name;
    const range = `${encodeURIComponent(commit)}...${tag.split("/").map(encodeURIComponent).join("/")}`;
    // A deleted tag, or one with no history in common, is a 404.
    const reply = await unlessGone(client.get(`${path}/compare/${range}`, Comparison, { per_page: 1 }));
    if (!reply) uncompared.push(release);
    return reply?.value.status === "ahead" || reply?.value.status === "identical";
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
    release_url: found.html_url ?? `${repoUrl(address)}/releases/tag/${encodeURIComponent(found.tag_name)}`,
    stable_release: stable?.tag_name,
    release_note: doubts.filter(Boolean).join(" ") || undefined,
  };
}

/** The first release, of those published after `landedAt`, that the compare API says contains the commit. */
export async function firstRelease(
  ctx: Context,
  address: GithubAddress,
  commit: string,
  landedAt: string,
): Promise<Shipment> {
  const optional = optionalSteps();
  const client = connect(ctx, address.origin);
  const shipment = await optional.try(() => search(client, address, commit, Date.parse(landedAt) || 0));
  return shipment ?? { release_note: `Releases could not be checked: ${optional.failure?.message}.` };
}
