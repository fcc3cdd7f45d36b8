import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { type Batch, renderBatch } from "../../../content-extract/src/index.ts";
import { inline, lines, paragraphs } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import type { DocsOutput, VersionFrom } from "./shapes.ts";

const LEAD_PLACE_WEIGHT = 100;

const HOW: Readonly<Record<VersionFrom, (where: string) => string>> = {
  named: (where) => (where ? `as named, and installed in ${where}` : "as named"),
  installed: (where) => `installed in ${where}`,
  lockfile: (where) => `not installed; the version in the lockfile ${where}`,
  manifest: (where) => `not installed; the version in ${where}`,
  newest: () => "the newest; the project gives no version",
};

/** Which version, and how we know. */
export function versionLine({ ecosystem, name, version, version_from, found_in = "" }: DocsOutput["package"]): string {
  return `${ecosystem}:${inline(name, 220)} ${inline(version, 100)} (${HOW[version_from](inline(found_in))})`;
}

/** The first line gives the package's folder, and each passage its own line. */
function withShortSources({ package: { found_in }, results, ...rest }: DocsOutput): Batch {
  const shortened = (source: string): string =>
    found_in && source.startsWith("file:") ? relative(found_in, fileURLToPath(source)) : source.replace(/#L\d+$/, "");
  return { ...rest, results: results.map((result) => ({ ...result, source_url: shortened(result.source_url) })) };
}

/** A name opens its entry, so the leads of all documents make one list, without a heading for each document. */
function renderAnswer({ results, ...rest }: Batch, spell: SpellCall): string {
  const leads = results.flatMap((result) => result.leads ?? []);
  const quoting = results.flatMap((result) =>
    result.leads?.length && !result.passages?.length ? [] : { ...result, leads: [] },
  );
  const placeOf = (path: readonly string[]): string =>
    inline(path.slice(/^\S+(?:: \S+)?$/.test(path.at(-2) ?? "") ? -2 : -1).join(" › "), LEAD_PLACE_WEIGHT);
  return paragraphs(
    renderBatch({ ...rest, results: quoting }, spell),
    lines(
      leads.length > 0 && "Other names that may answer. To read about one, give it as --query:",
      ...leads.map(({ path, text }) => `- ${[placeOf(path), inline(text)].filter(Boolean).join(": ")}`),
    ),
  );
}

export function renderDocs(output: DocsOutput, spell: SpellCall): string {
  const { package: about, upgrade, outline = [], api = [], api_count: count } = output;
  const answer = renderAnswer(withShortSources(output), spell);
  if (count === undefined) return lines(versionLine(about), answer);
  const more = count > api.length ? `, and ${count - api.length} more` : "";
  return paragraphs(
    lines(
      versionLine(about),
      about.description && `About: ${inline(about.description)}`,
      about.docs_url && `Docs site, which may be for another version: ${inline(about.docs_url)}`,
      upgrade && `What an upgrade changes: ${spell(upgrade)}`,
    ),
    outline.length > 0 && `README: ${outline.map(({ title }) => inline(title)).join(" · ")}`,
    api.length > 0 && `API: ${inline(api.join(", "))}${more}`,
    answer,
  );
}
