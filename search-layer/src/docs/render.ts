import { renderBatch } from "../../../content-extract/src/index.ts";
import { inline, lines, paragraphs } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import type { DocsOutput, VersionFrom } from "./shapes.ts";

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

export function renderDocs(output: DocsOutput, spell: SpellCall): string {
  const { package: about, upgrade, outline = [], api = [], api_count: count } = output;
  if (count === undefined) return lines(versionLine(about), renderBatch(output, spell));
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
    renderBatch(output, spell),
  );
}
