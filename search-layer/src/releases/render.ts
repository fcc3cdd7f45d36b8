import { inline, lines, paragraphs, quoted } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import { matchWarning } from "../../../shared/passages/passage.ts";
import type { Advisory, ReleasesOutput } from "./shapes.ts";

type Release = ReleasesOutput["releases"][number];

const SOURCES = {
  releases: "GitHub's releases",
  changelog: "the changelog",
  both: "GitHub's releases and the changelog",
};

function renderAdvisory({ id, summary, fixed, severity, aliases = [] }: Advisory): string {
  const marks = [severity, ...aliases].filter(Boolean).join(", ");
  return inline(
    `- ${id}${marks && ` (${marks})`}: ${summary} — ${fixed ? `fixed in ${fixed}` : "no fixed version is known"}`,
  );
}

/** The address is given where it is worth its room: with a risk or a match. */
function renderRelease(
  { version, published_at: date, prerelease, includes, url }: Release,
  notes: string,
  withUrl: boolean,
): string {
  const marks = [date?.slice(0, 10), prerelease && "pre-release", includes && "with its pre-releases"]
    .filter(Boolean)
    .join(", ");
  return lines(
    inline(`### ${version}${marks && ` (${marks})`} ${withUrl ? url : ""}`),
    notes ? quoted(notes) : "No notes.",
  );
}

function renderGaps({ omitted, incomplete, notes, next }: ReleasesOutput, spell: SpellCall): string {
  const counts = Object.entries(omitted ?? {}).flatMap(([name, count]) =>
    count > 0 ? `${count} ${name.replace("_", " ")}` : [],
  );
  return lines(
    incomplete && `Incomplete (${incomplete.kind}): ${inline(incomplete.message)}. ${inline(incomplete.hint)}`,
    ...notes.map((note) => `Note: ${inline(note)}`),
    counts.length > 0 && `Left out: ${counts.join(", ")}.`,
    next && `Next: ${spell(next)}`,
  );
}

export function renderReleases(output: ReleasesOutput, spell: SpellCall): string {
  const { status, repo, from, to, source, count, query, match, advisories = [], releases } = output;
  const section = (heading: string, rows: readonly string[]): string =>
    rows.length > 0 ? lines(`## ${heading}`, ...rows) : "";
  const risky = releases.filter(({ risky_chars }) => risky_chars);
  const others = releases.filter(({ notes, risky_chars = -1 }) => notes.length > risky_chars);
  return paragraphs(
    lines(
      inline(`# ${repo}${from ? ` after ${from}` : ""}${to ? ` up to ${to}` : ""}`),
      `Status: ${status}. ${source ? `${count} ${count === 1 ? "version" : "versions"}, from ${SOURCES[source]}.` : ""}`,
      match && matchWarning(match),
      ...(output.migration_guides ?? []).map((url) => `Migration guide: ${inline(url)}`),
      renderGaps(output, spell),
    ),
    section(`Advisories for ${inline(from ?? "")} (OSV)`, advisories.map(renderAdvisory)),
    section(
      "Breaking changes, removals and security fixes",
      risky.map((one, index) =>
        renderRelease(one, one.notes.slice(0, one.risky_chars), one.url !== risky[index - 1]?.url),
      ),
    ),
    section(
      query ? "Matches" : "Other changes",
      others.map((one) => renderRelease(one, one.notes.slice(one.risky_chars), query !== undefined)),
    ),
  );
}
