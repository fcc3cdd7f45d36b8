import * as z from "zod/mini";
import { flag, integer } from "../../../shared/cli/flags.ts";
import { FailureInfo } from "../../../shared/failure.ts";
import { Match } from "../../../shared/passages/match.ts";
import { projectFlag } from "../docs/project-flag.ts";

const text = (most: number) => z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(most)));

export const ReleasesInput = z.strictObject({
  repo: flag(text(500), "A GitHub repository as OWNER/REPO or a URL, or a package as npm:NAME or pypi:NAME"),
  from: flag(text(200), "The version in use; PACKAGE@VERSION in a monorepo", { value: "VERSION" }),
  to: flag(text(200), "The version to move to (default: the highest)", { value: "VERSION" }),
  query: flag(text(500), "Only the changes that mention this"),
  package: flag(text(300), "Add OSV's advisories for --from, as in npm:axios", { value: "ECOSYSTEM:NAME" }),
  project: projectFlag,
  prereleases: flag(z.optional(z.boolean()), "List pre-releases apart, and those with no release yet"),
  all_branches: flag(z.optional(z.boolean()), "Include later releases of older branches"),
  timeout: flag(z._default(z.number().check(z.positive(), z.lte(3600)), 60), "Seconds to spend; what was read is kept"),
  releases_id: flag(text(64), "From `next`: the stored rest of an answer", { value: "ID" }),
  offset: flag(z._default(integer(0, 10_000_000), 0), "From `next`: the place in it"),
});
export type ReleasesInput = z.output<typeof ReleasesInput>;

/** Most urgent first. */
export const RISKS = ["breaking", "removal", "security", "deprecation"] as const;
export type Risk = (typeof RISKS)[number];

export const Advisory = z.object({
  id: z.string(),
  summary: z.string(),
  /** Null when OSV knows of no fixed version. */
  fixed: z.nullable(z.string()),
  severity: z.optional(z.string()),
  aliases: z.optional(z.array(z.string())),
});
export type Advisory = z.infer<typeof Advisory>;

const ReleaseHead = z.object({
  version: z.string(),
  tag: z.optional(z.string()),
  published_at: z.nullable(z.string()),
  url: z.string(),
  prerelease: z.optional(z.boolean()),
  /** The pre-releases whose notes are among its own. */
  includes: z.optional(z.array(z.string())),
});
export type ReleaseHead = z.infer<typeof ReleaseHead>;

export const ReleasesOutput = z.object({
  /** `empty`: the history was read, and holds nothing in the range or for the query. */
  status: z.enum(["ok", "partial", "empty"]),
  repo: z.string(),
  from: z.optional(z.string()),
  to: z.optional(z.string()),
  source: z.optional(z.enum(["releases", "changelog", "both"])),
  /** How many versions are in the range, shown or not. */
  count: z.number(),
  query: z.optional(z.string()),
  match: z.optional(Match),
  notes: z.array(z.string()),
  /** Where the project tells how to upgrade. */
  migration_guides: z.optional(z.array(z.string())),
  /** Why a part is missing. */
  incomplete: z.optional(FailureInfo),
  omitted: z.optional(z.object({ advisories: z.number(), risky_changes: z.number(), other_changes: z.number() })),
  next: z.optional(z.array(z.string())),
  /** Absent when OSV was not asked, or did not answer. */
  advisories: z.optional(z.array(Advisory)),
  releases: z.array(
    z.extend(ReleaseHead, {
      /** Markdown. The first `risky_chars` are the changes of the kinds in `risks`. */
      notes: z.string(),
      risks: z.optional(z.array(z.enum(RISKS))),
      risky_chars: z.optional(z.number()),
    }),
  ),
  failure: z.optional(FailureInfo),
});
export type ReleasesOutput = z.infer<typeof ReleasesOutput>;

/** The order in which changes get their share of a budget. */
export const TIERS = [
  "risk",
  "behaviour",
  "deprecation",
  "major",
  "minor",
  "behaviour_of_patch",
  "patch",
  "second_telling",
  "chore",
] as const;
export type Tier = (typeof TIERS)[number];

/** One item of a release's notes. */
export const ReleaseChange = z.object({
  text: z.string(),
  heading: z.string(),
  risk: z.optional(z.enum(RISKS)),
  tier: z.enum(TIERS),
});
export type ReleaseChange = z.infer<typeof ReleaseChange>;

/** A whole answer, before it is fitted to a budget. */
export const Upgrade = z.object({
  head: ReleasesOutput,
  releases: z.array(z.extend(ReleaseHead, { changes: z.array(ReleaseChange) })),
});
export type Upgrade = z.infer<typeof Upgrade>;
