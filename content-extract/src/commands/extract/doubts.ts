import { inline } from "../../../../shared/output/markdown.ts";
import type { Passage } from "../../../../shared/passages/passage.ts";
import type { Doubt } from "../../formats/content.ts";
import { formatPages } from "../../formats/page-markers.ts";
import { doubtFinder, doubtWarner, pictureCommand } from "../../reading/quote/doubts.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import type { Extraction } from "./output.ts";
import type { Scope } from "./places.ts";

const NAMES: Record<Doubt["kind"], string> = {
  table: "tables may be misread",
  formula: "formulas may be misread",
  order: "the order of the text may be wrong",
  figure: "figures are not in the text",
};

function quotedIn({ passages = [], matches = [], quotes = [] }: Extraction): Pick<Passage, "page">[] {
  return [...passages, ...matches, ...quotes.flatMap((finding) => finding.matches)];
}

/** Gives a result the doubts of the pages that it shows or quotes from. */
export function doubtAdder(snapshot: Snapshot, scope?: Scope): (result: Extraction) => Extraction {
  if (!snapshot.doubts) return (result) => result;
  const doubtsIn = doubtFinder(snapshot);
  return (result) => {
    const [from, to] = [result.offset ?? 0, result.next_offset ?? snapshot.markdown.length];
    const spans = result.markdown ? (scope?.spans ?? [{ start: from, end: to }]) : [];
    const shown = spans.flatMap(({ start, end }) =>
      start < to && end > from ? doubtsIn(Math.max(start, from), Math.min(end, to)) : [],
    );
    const pages = new Set(quotedIn(result).map(({ page }) => page));
    const all = [...shown, ...(snapshot.doubts ?? []).filter(({ page }) => pages.has(page))];
    return {
      ...result,
      doubts: [...new Map(all.map(({ page, kind }) => [`${page} ${kind}`, { page, kind }])).values()],
    };
  };
}

/** Gives a match the warning of the places that its text covers. */
export function matchWarner(snapshot: Snapshot): <Match extends Passage>(match: Match) => Match {
  const warningOn = doubtWarner(snapshot);
  return (match) => ({ ...match, warning: warningOn(match.offset, match.offset + match.text.length) });
}

/** One line for the text that is shown. A passage carries its own. */
export function renderDoubts({ doubts = [], markdown, document_id: id }: Extraction): string | false {
  const [first] = doubts;
  if (!first || !markdown) return false;
  const told = Object.entries(NAMES).flatMap(([kind, name]) => {
    const pages = doubts.filter((doubt) => doubt.kind === kind).map(({ page }) => page);
    return pages.length > 0 ? `${name} (${pages.length > 1 ? "pages" : "page"} ${inline(formatPages(pages), 80)})` : [];
  });
  return `Doubts: ${told.join("; ")}.${id ? ` See a page: ${pictureCommand(id, first.page)}` : ""}`;
}
