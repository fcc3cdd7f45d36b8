import { ageNotes } from "../../../../shared/output/age.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { checkSource, type Finding } from "./check-source.ts";
import { citedPlace } from "./cited-place.ts";
import type { Claim } from "./claims.ts";
import { literalsOf } from "./literals.ts";
import type { CheckedClaim } from "./output.ts";
import type { Source } from "./sources.ts";
import { type Statement, type Statements, statementsOf } from "./statements.ts";

/** Each figure of a sentence is weighed against all its others. */
export const MOST_FIGURES = 50;
/** A short sentence says little alone, so it is shown with the next. */
const SHORT_PASSAGE = 160;
const ASIDE_WEIGHT = 160;

interface Indexed {
  snapshot: Snapshot;
  statements: Statements;
  locate: ReturnType<typeof locator>;
}

function indexOf(snapshot: Snapshot): Indexed {
  const { markdown, title, author, published, source_url } = snapshot;
  const about = [title, author, published, source_url.replace(/^\w+:\/\/(?:[\d.]+)?|:\d+/g, "")]
    .filter(Boolean)
    .join("\n");
  return { snapshot, statements: statementsOf({ markdown, about }), locate: locator(snapshot) };
}

function passageAt(
  { snapshot, statements, locate }: Indexed,
  { start, end, block, index }: Statement,
): NonNullable<CheckedClaim["passage"]> {
  const { markdown, document_id } = snapshot;
  const next = statements.all[index + 1];
  const isShort = block.kind !== "table" && next?.block === block && weigh(markdown.slice(start, end)) < SHORT_PASSAGE;
  const header =
    block.kind === "table" && start > block.start
      ? markdown.slice(block.start, markdown.indexOf("\n", block.start) + 1)
      : "";
  return {
    text: header + markdown.slice(start, isShort ? next.end : end).trim(),
    ...locate(start),
    document_id,
  };
}

/** Why a source may hold what was not found in it. */
function doubtsAbout({ partial, ocr, fetched_at }: Snapshot, now: number): string[] {
  return [
    partial && "The source was read only in part, and the rest may hold it.",
    ocr && "The source was read by OCR, which can misread.",
    ...ageNotes({ now: () => now }, fetched_at, "--force reads it again."),
  ].filter((doubt) => typeof doubt === "string");
}

/** Judges claims against their sources, each of which is indexed once. */
export function claimChecker(sourceOf: (target: string) => Source, now: number): (claim: Claim) => CheckedClaim {
  const indexed = remembering(indexOf);
  return (claim) => {
    const literals = literalsOf(claim);
    const head = { text: claim.text, line: claim.line, urls: claim.targets };
    if (literals.figures.length > MOST_FIGURES) {
      const note = `Not checked: it has over ${MOST_FIGURES} figures. Split it.`;
      return { ...head, verdict: "to_judge", missing: [], notes: [note] };
    }
    const names = [
      ...literals.quotations,
      ...literals.figures.map(({ start, end }) => claim.text.slice(start, end).trim()),
    ];
    const findings = claim.targets.flatMap((url): (Finding & { url: string; source: Indexed })[] => {
      const { snapshot } = sourceOf(url);
      const source = snapshot && indexed(snapshot);
      return source
        ? [{ url, source, ...checkSource(claim, literals, source.statements, citedPlace(source.snapshot, url)) }]
        : [];
    });
    const unread = claim.targets.filter((url) => sourceOf(url).failure);
    const failure = unread[0] === undefined ? undefined : sourceOf(unread[0]).failure;
    const [best] = findings.sort((a, b) => b.share - a.share);
    if (!best) return { ...head, verdict: "unreadable", missing: [], failure };

    const notes = unread.map((url) => `Could not be read: ${url}`);
    const told = (
      verdict: CheckedClaim["verdict"],
      missing: string[],
      more: string[],
      at?: Statement,
      { url, source } = best,
    ): CheckedClaim => ({
      ...head,
      verdict,
      missing,
      passage: at && { ...passageAt(source, at), url: claim.targets.length > 1 ? url : undefined },
      notes: notes.length + more.length > 0 ? [...new Set([...notes, ...more])] : undefined,
      failure,
    });
    const absent = [...names.keys()].filter((at) => !findings.some(({ sightings }) => sightings[at]?.isFound));
    const doubts = findings.flatMap(({ source }) => doubtsAbout(source.snapshot, now));
    if (absent[0] !== undefined) {
      const missing = [...new Set(absent.flatMap((at) => names[at] ?? []))];
      const { statement, elsewhere } = best.sightings[absent[0]] ?? {};
      const aside = elsewhere ? [`The source has ${names[absent[0]]}, but in: ${inline(elsewhere, ASIDE_WEIGHT)}`] : [];
      return told(failure ? "unreadable" : "not_found", missing, [...aside, ...doubts], statement);
    }
    const grounded = findings.filter(({ isGrounded }) => isGrounded);
    if (grounded.length === 0)
      return told("to_judge", [], best.nearest ? [] : ["The source has none of its words.", ...doubts], best.nearest);
    // One source's doubt is lifted only by another that has the same figures.
    const isSettled = (at: number): boolean =>
      findings.some(({ sightings, doubt }) => sightings[at]?.isFound && !doubt);
    const doubted = grounded.find(
      ({ sightings, doubt }) => doubt && sightings.some(({ isFound }, at) => isFound && !isSettled(at)),
    );
    if (!doubted) return told("found", [], []);
    const seen = doubted.sightings.filter(({ isFound, statement }) => isFound && statement);
    const { statement } = seen.find(({ doubt }) => doubt) ?? seen[0] ?? {};
    return told("to_judge", [], [`Its quotations and figures are there. ${doubted.doubt}`], statement, doubted);
  };
}
