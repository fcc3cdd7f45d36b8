import { inline, lines, paragraphs, quoted, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { placeOf } from "../../../../shared/passages/passage.ts";
import { type CheckedClaim, VERDICTS, type Verification } from "./output.ts";

const TITLES: Readonly<Record<CheckedClaim["verdict"], string>> = {
  not_found: "Not found: mend these",
  unreadable: "Unreadable: not checked",
  to_judge: "To judge: read the passage",
  found: "Found: the quotations and figures are in the source, which does not make a claim true",
};
const FOUND_WEIGHT = 110;

function renderClaim({ text, line, urls, verdict, missing, passage, notes = [], failure }: CheckedClaim): string {
  if (verdict === "found")
    return [`- Line ${line}: ${inline(text, FOUND_WEIGHT)}`, ...notes.map((note) => `(${inline(note)})`)].join(" ");
  return lines(
    `- Line ${line}: ${inline(text)}`,
    missing.length > 0 && `  Missing: ${missing.map((literal) => `"${inline(literal)}"`).join(", ")}`,
    failure && `  Cause (${failure.kind}): ${inline(failure.message)}. ${inline(failure.hint)}`,
    ...notes.map((note) => `  Note: ${inline(note)}`),
    `  Source: ${inline(passage?.url ?? urls.join(" "))}${passage ? ` · ${placeOf(passage)}` : ""}`,
    passage && quoted(passage.text, "  "),
  );
}

export function renderVerification(
  { counts, omitted, next, notes, failure, claims, uncited }: Verification,
  spell: SpellCall,
): string {
  const total = VERDICTS.reduce((sum, verdict) => sum + counts[verdict], 0);
  const tally = VERDICTS.filter((verdict) => counts[verdict] > 0).map(
    (verdict) => `${counts[verdict]} ${verdict.replace("_", " ")}`,
  );
  const sections = VERDICTS.map((verdict) => {
    const rows = claims.filter((claim) => claim.verdict === verdict).map(renderClaim);
    return rows.length > 0 && lines(`## ${TITLES[verdict]}`, ...rows);
  });
  return paragraphs(
    lines(
      failure && renderFailure(failure),
      total > 0 && `Cited sentences: ${total} (${tally.join(", ")})`,
      counts.uncited > 0 && `With a figure or quotation and no citation: ${counts.uncited}`,
      ...notes.map((note) => `Note: ${inline(note)}`),
      omitted !== undefined && `${omitted} did not fit${next ? `: ${spell(next)}` : ""}`,
    ),
    ...sections.slice(0, -1),
    uncited.length > 0 && lines("## Uncited", ...uncited.map(({ text, line }) => `- Line ${line}: ${inline(text)}`)),
    sections.at(-1),
  );
}
