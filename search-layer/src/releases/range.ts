import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { compareVersions, parseVersion, type Version } from "../../../shared/text/versions.ts";
import type { ReleasesInput } from "./shapes.ts";

/** One version, from a release or a changelog. */
export interface VersionEntry {
  version: Version;
  /** Absent for one that only a changelog has. */
  tag?: string;
  url: string;
  /** Its release's title and notes. */
  body: string;
  /** Its part of the changelog, and that file's address. */
  logged?: string;
  loggedAt?: string;
  /** Those that led up to it, the highest first. Their notes are its own. */
  prereleases?: VersionEntry[];
  published?: string;
  /** When its commit was made. */
  committed?: string;
  isPrerelease: boolean;
}

export interface Range {
  /** Not itself in the range. */
  from?: Version;
  to?: Version;
}

export function rangeOf(input: ReleasesInput): Range {
  const read = (flag: "from" | "to"): Version | undefined => {
    const typed = input[flag];
    if (typed === undefined || (flag === "to" && /^(?:latest|newest)$/i.test(typed))) return undefined;
    const version = parseVersion(typed);
    if (version) return version;
    throw new Failure("usage", `--${flag} is not a version: ${inline(typed, 60)}`, {
      hint: "Write it as 1.7.2, v1.7.2 or PACKAGE@1.7.2.",
    });
  };
  const [from, to] = [read("from"), read("to")];
  if (from && to && compareVersions(from, to, to.numbers.length) > 0) {
    throw new Failure("usage", `--from ${from.text} is higher than --to ${to.text}`, { hint: "Swap them." });
  }
  return { from, to };
}

const highestFirst = (a: VersionEntry, b: VersionEntry): number => compareVersions(b.version, a.version);

/** It came out after a higher line had, so its changes are copies of ones that the higher line tells of. */
function isOfOlderBranch(entry: VersionEntry, others: readonly VersionEntry[]): boolean {
  // A mistyped date must not hide a release: only a line's first release opens it, and a new major is never old.
  const [, minor = 0, patch = 0] = entry.version.numbers;
  if (minor === 0 && patch === 0) return false;
  const time = (date: string | undefined): number => Date.parse(date ?? "");
  return others.some(
    (other) =>
      compareVersions(other.version, entry.version, patch === 0 ? 1 : 2) > 0 &&
      time(other.published) < time(entry.published) &&
      // Old releases are sometimes published long after their commits.
      !(time(other.committed) > time(entry.committed)),
  );
}

/** The entries between the two versions, highest first, and those that are left out unless asked for. */
export function select(
  entries: readonly VersionEntry[],
  { from, to }: Range,
  input: ReleasesInput,
): { shown: VersionEntry[]; prereleases: VersionEntry[]; olderBranches: VersionEntry[] } {
  // `--to 2` takes in every 2.x, unless there is a release of just that name.
  const isExact =
    to?.suffix || (to?.numbers.length ?? 0) > 2 || entries.some(({ version }) => version.text === to?.text);
  const between = entries
    .filter(({ version }) => !from || compareVersions(version, from) > 0)
    .filter(({ version }) => !to || compareVersions(version, to, isExact ? undefined : to.numbers.length) <= 0)
    .sort(highestFirst);
  const leadsUpTo = ({ version }: VersionEntry): boolean =>
    to !== undefined && (to.isPrerelease ? compareVersions(version, to, 3) : compareVersions(version, to)) === 0;
  const hasOnlyPrereleases = entries.every(({ isPrerelease }) => isPrerelease);
  const prereleases = between.filter(
    (entry) => entry.isPrerelease && !input.prereleases && !leadsUpTo(entry) && !hasOnlyPrereleases,
  );
  const wanted = between.filter((entry) => !prereleases.includes(entry));
  const candidates = wanted.filter((entry) => !entry.isPrerelease || leadsUpTo(entry));
  const opensLine = (entry: VersionEntry, index: number): boolean => {
    const lower = candidates[index + 1];
    return !lower || compareVersions(entry.version, lower.version, 2) > 0;
  };
  const lines = candidates.filter(opensLine);
  const releaseOf = new Map(
    prereleases.map((early) => [early, wanted.findLast(({ version }) => compareVersions(version, early.version) >= 0)]),
  );
  const leadingTo = (release: VersionEntry | undefined): VersionEntry[] =>
    prereleases.filter((one) => releaseOf.get(one) === release);
  const whole = wanted.map((entry) => ({ ...entry, prereleases: leadingTo(entry) }));
  const olderBranches = input.all_branches ? [] : whole.filter((entry) => isOfOlderBranch(entry, lines));
  return {
    shown: whole.filter((entry) => !olderBranches.includes(entry)),
    prereleases: leadingTo(undefined),
    olderBranches,
  };
}
