import { inline, lines, paragraphs, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { matchWarning, renderPassages } from "../../../../shared/passages/passage.ts";
import { renderRerank } from "../../../../shared/passages/reranker/rerank.ts";
import { findingsOf, renderMatches } from "../extract/render.ts";
import { type MappedPage, type MapStep, type SiteMap, STOPS } from "./shapes.ts";

function renderStep({ source, status, count, failure }: MapStep): string {
  if (!failure) return `${source} ${count}`;
  return `${source} ${count > 0 ? `${count}, partly ` : ""}${status} (${inline(failure.message, 120)})`;
}

function renderPage(page: MappedPage): string {
  const { url, title, lastmod, document_id, passages = [], matches = [], found, failure } = page;
  return lines(
    `- ${inline(url)}${title ? ` · ${inline(title)}` : ""}${lastmod ? ` (${inline(lastmod).slice(0, 10)})` : ""}`,
    failure && `  Not read (${failure.kind}): ${inline(failure.message, 200)}`,
    document_id && (page.passages || page.matches) && `  Whole page: extract --document-id ${document_id}`,
    page.passages?.length === 0 && "  No passage among the best.",
    ...renderPassages(passages, {
      title,
      address: url,
      indent: "  ",
      label: found === false ? "Nearest passage" : "Passage",
    }),
    ...renderMatches(matches, { title, address: url }),
  );
}

export function renderSiteMap(siteMap: SiteMap, spell: SpellCall): string {
  const { status, base_url, count, coverage, match, stop_reason, omitted, next, notes, attempts, results, failure } =
    siteMap;
  const sources = attempts.length > 0 && `Pages by source: ${attempts.map(renderStep).join("; ")}`;
  if (failure) return lines(renderFailure(failure), sources);
  const searched = coverage ? `; ${coverage.searched} of ${coverage.known} known pages searched` : "";
  const onward = [omitted !== undefined && `${omitted} more not shown.`, next && `Continue: ${spell(next)}`];
  return paragraphs(
    lines(
      `Map of ${inline(base_url, 200)}: ${count} ${count === 1 ? "page" : "pages"}${status === "partial" ? ", partial" : ""}${searched}`,
      match && matchWarning(match),
      findingsOf(siteMap),
      onward.filter(Boolean).join(" "),
      notes.length > 0 && `${notes.map((note) => note.replace(/\.$/, "")).join(". ")}.`,
      renderRerank(siteMap.rerank),
      `Stopped: ${STOPS[stop_reason]}.`,
      sources,
    ),
    lines(...results.map(renderPage)),
  );
}
