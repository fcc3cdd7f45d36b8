import { inline, lines, paragraphs, quoted, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { placeOf } from "../../../../shared/passages/passage.ts";
import { type CheckedClaim, type Evidence, VERDICTS, type Verification } from "./output.ts";

const TITLES: Readonly<Record<CheckedClaim["verdict"], string>> = {
  not_found: "Not found: the source lacks a figure or quotation, or has another",
  unreadable: "Unreadable: not checked",
  to_judge: "To judge",
  found: "Found: the figures and quotations are there, which does not prove the rest",
};
/** The writer has the draft, and needs only to know the sentence again. */
const CLAIM_WEIGHT = 240;

const isTitleOf = ({ text, url }: Evidence, passages: readonly Evidence[]): boolean =>
  passages.some((other) => other.url === url && other.text !== text && [other.title, other.heading].includes(text));

/** Gives a printer of evidence. It numbers each passage, and prints no passage, title or date twice. */
function evidencePrinter(): (passages: readonly Evidence[]) => string {
  const [labels, introduced] = [new Map<string, string>(), new Set<string | undefined>()];
  const keyOf = ({ document_id, url, offset, text }: Evidence): string => `${document_id ?? url} ${offset} ${text}`;
  const sectionOf = ({ url, path, page, seconds }: Evidence): string => JSON.stringify([url, path, page, seconds]);
  return (passages) => {
    const earlier = passages.flatMap((passage) => labels.get(keyOf(passage)) ?? []);
    const fresh = passages.filter(
      // A title or heading stands in the line that names the source.
      (passage) => !labels.has(keyOf(passage)) && !(passages.length > 1 && isTitleOf(passage, passages)),
    );
    const printed = [...new Set(fresh.map(sectionOf))].flatMap((section) => {
      const own = fresh.filter((passage) => sectionOf(passage) === section).sort((a, b) => a.offset - b.offset);
      return own.flatMap((passage, at) => {
        const { url = "", link, title = "", published, text, warning } = passage;
        const about = introduced.has(url) ? [] : [title && `"${inline(title, CLAIM_WEIGHT)}"`, published?.slice(0, 10)];
        const address = link?.startsWith("http") ? link : url.replace(/#.*/, "");
        const source = [address, ...about, placeOf({ ...passage, link: undefined }, { title })]
          .filter(Boolean)
          .join(" · ");
        const [header, row] = text.split("\n");
        const label = `E${labels.size + 1}`;
        labels.set(keyOf(passage), label);
        introduced.add(url);
        return lines(
          at === 0 && `  Source: ${inline(source)}`,
          warning !== own[at - 1]?.warning && warning && `  ${inline(warning)}`,
          quoted(row && own[at - 1]?.text.startsWith(`${header}\n`) ? row : text, `  ${label} `),
        );
      });
    });
    return lines(earlier.length > 0 && `  See ${earlier.join(", ")} above.`, ...printed);
  };
}

function renderClaim(
  { text, line, urls, missing, passages, notes = [], failure }: CheckedClaim,
  evidence: string,
): string {
  return lines(
    `- Line ${line}: ${inline(text, CLAIM_WEIGHT)}`,
    missing.length > 0 && `  Missing: ${missing.map((literal) => `"${inline(literal)}"`).join(", ")}`,
    failure && `  Cause (${failure.kind}): ${inline(failure.message)}. ${inline(failure.hint)}`,
    ...notes.map((note) => `  Note: ${inline(note)}`),
    passages.length > 0 ? evidence : `  Source: ${inline(urls.join(" "))}`,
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
  const print = evidencePrinter();
  const sections = VERDICTS.map((verdict) => {
    const rows = claims
      .filter((claim) => claim.verdict === verdict)
      .map((claim) => renderClaim(claim, print(claim.passages)));
    return rows.length > 0 && lines(`## ${TITLES[verdict]}`, ...rows);
  });
  return paragraphs(
    lines(
      failure && renderFailure(failure),
      total > 0 &&
        `Cited sentences: ${total} (${tally.join(", ")}). Words were matched, not meanings: read the evidence.`,
      counts.uncited > 0 && `With a figure or quotation and no citation: ${counts.uncited}`,
      ...notes.map((note) => `Note: ${inline(note)}`),
      omitted !== undefined &&
        `${omitted} did not fit${next ? `: ${spell(next)}` : ", and could not be stored. Check them in a shorter draft."}`,
    ),
    ...sections,
    uncited.length > 0 &&
      lines(
        "## Uncited",
        ...uncited.map(({ text, line, passage, fetched_at = "" }) =>
          lines(
            `- Line ${line}: ${inline(text)}`,
            passage && `  A document read on ${fetched_at.slice(0, 10)} has it:\n${print([passage])}`,
          ),
        ),
      ),
  );
}
