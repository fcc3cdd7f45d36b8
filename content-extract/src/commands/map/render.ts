import { inline, lines, paragraphs, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { matchWarning, renderPassages } from "../../../../shared/passages/passage.ts";
import { renderRerank } from "../../../../shared/passages/reranker/rerank.ts";
import { type MappedPage, type SiteMap, STOPS, type Step } from "./shapes.ts";

function renderStep({ source, status, count, failure }: Step): string {
  if (!failure) return `${source} ${count}`;
  return `${source} ${count > 0 ? `${count}, partly ` : ""}${status} (${inline(failure.message, 120)})`;
}

function renderPage({ url, title, lastmod, document_id, match, passages = [], failure }: MappedPage): string {
  return lines(
    `- ${inline(url)}${title ? ` · ${inline(title)}` : ""}${lastmod ? ` (${inline(lastmod).slice(0, 10)})` : ""}`,
    failure && `  Not read (${failure.kind}): ${inline(failure.message, 200)}`,
    document_id &&
      `  ${[match && matchWarning(match), `Whole page: extract --document-id ${document_id}`].filter(Boolean).join(" ")}`,
    ...renderPassages(passages, { title, indent: "  " }),
  );
}

export function renderSiteMap(siteMap: SiteMap, spell: SpellCall): string {
  const { status, base_url, count, stop_reason, omitted, next, notes, attempts, results, failure } = siteMap;
  const sources = attempts.length > 0 && `Pages by source: ${attempts.map(renderStep).join("; ")}`;
  if (failure) return lines(renderFailure(failure), sources);
  return paragraphs(
    lines(
      `Map of ${inline(base_url, 200)}: ${count} ${count === 1 ? "page" : "pages"}${status === "partial" ? ", partial" : ""}`,
      omitted !== undefined && `${omitted} more not shown.${next ? ` Continue: ${spell(next)}` : ""}`,
      notes.length > 0 && `${notes.join(". ")}.`,
      renderRerank(siteMap.rerank),
      `Stopped: ${STOPS[stop_reason]}.`,
      sources,
    ),
    lines(...results.map(renderPage)),
  );
}
