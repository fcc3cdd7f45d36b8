import type { FailureKind } from "../../../../shared/failure.ts";
import { fenced } from "../../../../shared/markdown/write.ts";
import { inline, lines, paragraphs, quoted, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { matchWarning, placeOf, renderLeads, renderPassages, type Told } from "../../../../shared/passages/passage.ts";
import { renderRerank } from "../../../../shared/passages/reranker/rerank.ts";
import type { Attempt } from "../../reading/ladder/rung.ts";
import { renderDoubts } from "./doubts.ts";
import type { Batch, Extraction, ExtractOutput, Finding } from "./output.ts";
import { changeLine, renderChanges } from "./render-changes.ts";
import { renderTables, rowsSummary } from "./render-tables.ts";

const ECHO_WEIGHT = 80;
const TITLE_WEIGHT = 120;
const NEEDLESS_PRECISION = /T00:00:00(?:\.0+)?Z$|(?<=T\d\d:\d\d):[\d.]+/;

const dotted = (...parts: (string | number | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

/** A rung that does not suit the page is not worth the agent's reading. These it can do something about. */
const WHY_SKIPPED: Partial<Record<FailureKind, string>> = {
  not_configured: "not set up",
  refused_address: "the URL is private",
  forbidden: "the page is walled",
};

function renderSkipped(attempts: readonly Attempt[]): string | false {
  const groups = Object.entries(WHY_SKIPPED).flatMap(([kind, why]) => {
    const rungs = attempts.filter(({ status, failure }) => status === "skipped" && failure?.kind === kind);
    return rungs.length > 0 ? `${rungs.map(({ engine }) => engine).join(", ")} (${why})` : [];
  });
  return groups.length > 0 && `Not tried: ${groups.join("; ")}`;
}

function renderAttempts(attempts: readonly Attempt[], verdict: string | undefined): string | false {
  const tried = attempts.filter(({ status }) => status === "failed");
  const told = ({ engine, url, failure }: Attempt): string => {
    const cause = failure?.message && failure.message !== verdict ? `: ${inline(failure.message, 200)}` : "";
    return `${engine}${url ? ` on ${inline(url, 100)}` : ""} (${failure?.kind}${cause})`;
  };
  return lines(
    tried.length > 0 && `Tried: ${tried.map(told).join("; ")}`,
    verdict !== undefined && renderSkipped(attempts),
  );
}

function verdictOf({ found, match_count }: Pick<Extraction, "found" | "match_count">): string {
  return found ? `found ${match_count === 1 ? "once" : `${match_count} times`}` : "NOT found";
}

function linesOf(count: number, shown = 0): string {
  if (count === 0) return "No line matches";
  return `${count} ${count === 1 ? "line matches" : "lines match"}${shown < count ? `, ${shown} shown here` : ""}`;
}

function summaryOf(result: Extraction): string {
  const { found, quotes, match, passages, outline, markdown, offset = 0, total_chars: total } = result;
  const doubt = result.ocr ? " in text from OCR" : "";
  if (quotes) {
    const missed = quotes.filter((quote) => !quote.found).length;
    return `${missed > 0 ? `${missed} of ${quotes.length} quotes NOT found` : `All ${quotes.length} quotes found`}${doubt}`;
  }
  if (result.pictures) return `${result.pictures.length === 1 ? "1 picture" : `${result.pictures.length} pictures`}`;
  if (result.changes) return changeLine(result);
  if (found === undefined && result.match_count !== undefined)
    return linesOf(result.match_count, result.matches?.length);
  if (found !== undefined) return `Quote ${verdictOf(result)}${doubt}`;
  if (passages?.length === 0 && match?.strength !== "none")
    return `No passage among the best, from ${total} characters`;
  if (passages)
    return `${passages.length} ${passages.length === 1 ? "passage" : match ? "passages, best first," : "passages"} from ${total} characters`;
  if (result.columns) return rowsSummary(result);
  if (outline) return `Outline of ${total} characters`;
  const shown = markdown?.length ?? 0;
  return shown === total ? `All ${total} characters` : `${shown} of ${total} characters, from offset ${offset}`;
}

/** Matching lines, under one label for each run of them in one place. */
function renderLines(matches: Finding["matches"], told: Told): string[] {
  const runs: string[][] = [];
  let last: string | undefined;
  for (const { text, header, warning, ...place } of matches) {
    const key = placeOf({ ...place, offset: undefined }, told);
    if (key !== last) runs.push([`Match: ${placeOf(place, told)}`]);
    last = key;
    const run = runs.at(-1) ?? [];
    if (warning && !run.includes(warning)) run.splice(1, 0, warning);
    run.push(lines(header && quoted(header), quoted(text)));
  }
  return runs.map((run) => lines(...run));
}

export function renderMatches(matches: Finding["matches"], told: Told): string[] {
  if (matches[0]?.exact === undefined) return renderLines(matches, told);
  return matches.flatMap((match) =>
    renderPassages([match], { label: match.exact ? "Exact match" : "Same words", ...told }),
  );
}

function bodyOf({
  markdown,
  title,
  passages = [],
  matches = [],
  quotes = [],
  outline = [],
  found,
  match,
  changes = [],
  outside_changes = [],
  leads = [],
  source_url,
  final_url: address = source_url,
}: Extraction): string {
  const told = { title, address };
  const top = Math.min(...outline.map(({ level }) => level));
  return paragraphs(
    markdown && fenced(markdown),
    ...renderPassages(passages, { label: found === false ? "Nearest passage" : "Passage", ...told }),
    ...renderChanges(changes, outside_changes, told),
    ...renderMatches(matches, told),
    ...quotes.map((finding, index) =>
      lines(
        `Quote ${index + 1} ${verdictOf(finding)}: "${inline(finding.quote, ECHO_WEIGHT)}"`,
        ...renderMatches(finding.matches, told),
        ...renderPassages(finding.nearest ? [finding.nearest] : [], { label: "Nearest passage", ...told }),
      ),
    ),
    renderLeads(leads, told),
    lines(
      match && outline.length > 0 && "Outline:",
      ...outline.map(
        ({ level, title, page, offset }) =>
          `${"  ".repeat(level - top)}- ${inline(title)} (${dotted(page && `page ${page}`, `offset ${offset}`)})`,
      ),
    ),
  );
}

/** How it was read, where that is not routine: by another reader than ours, after a failure, or at an earlier time. */
function readingOf({ engine, attempts, cached, fetched_at }: Extraction): string | false {
  const by = engine !== "local" || attempts.some(({ status }) => status === "failed") ? ` by ${engine}` : "";
  const at = cached && fetched_at ? ` at ${fetched_at.slice(0, 16)}Z` : "";
  return Boolean(by || at) && `read${by}${at}`;
}

function renderExtraction(result: Extraction, spell: SpellCall): string {
  const { failure, title, author, published, page_count, hidden_chars, document_id, final_url, next } = result;
  const source = `Source: ${inline(result.source_url)}${final_url ? ` → ${inline(final_url)}` : ""}`;
  const attempts = renderAttempts(result.attempts, failure?.message);
  const notes = result.notes.filter((note) => note !== failure?.message).map((note) => `Note: ${inline(note)}`);
  if (failure) return lines(renderFailure(failure), source, attempts, ...notes);
  const head = lines(
    result.match && matchWarning(result.match),
    dotted(
      `${result.status === "partial" ? "Partial document. " : ""}${summaryOf(result)}`,
      page_count && `${page_count} ${page_count === 1 ? "page" : "pages"}`,
      readingOf(result),
      hidden_chars && `${hidden_chars} hidden characters dropped`,
      document_id && `document ${document_id}`,
    ),
    next && `More: ${spell(next)}`,
    (title || author || published || result.modified) &&
      dotted(
        title && `Title: ${inline(title)}`,
        author && `Author: ${inline(author)}`,
        published && `Date: ${inline(published).replace(NEEDLESS_PRECISION, "")}`,
        result.modified && `Updated: ${inline(result.modified).slice(0, 10)}`,
      ),
    source,
    attempts,
    result.changed !== undefined && !result.changes && `${changeLine(result)}.`,
    renderRerank(result.rerank),
    ...notes,
    renderDoubts(result),
    ...(result.pictures ?? []).map(({ page, path }) => `Page ${page}: ${path}`),
  );
  return paragraphs(head, bodyOf(result), renderTables(result));
}

/** One of several documents that were asked together. What they found is told once, above them all. */
function renderMember(result: Extraction): string {
  const { failure, title, document_id, cached, fetched_at } = result;
  const source = `Source: ${inline(result.source_url)}`;
  if (failure) return lines(source, renderFailure(failure));
  const about = dotted(
    source,
    title && inline(title),
    result.status === "partial" && "partial document",
    cached && fetched_at && `read ${fetched_at.slice(0, 16)}Z`,
    result.match_count && `${result.match_count} ${result.match_count === 1 ? "match" : "matches"}`,
    result.passages?.length === 0 && !result.leads?.length && "no passage among the best",
    document_id && `document ${document_id}`,
  );
  return paragraphs(lines(about, ...result.notes.map((note) => `Note: ${inline(note)}`)), bodyOf(result));
}

type Counted = Pick<Batch, "match_count" | "matching_documents" | "found" | "quotes"> & {
  results: Pick<Extraction, "matches">[];
};

export function findingsOf({
  match_count: count,
  matching_documents: among,
  found,
  quotes,
  results,
}: Counted): string | false {
  if (count === undefined) return false;
  if (quotes)
    return lines(...quotes.map((one, at) => `Quote ${at + 1} ${verdictOf(one)}: "${inline(one.quote, ECHO_WEIGHT)}"`));
  const shown = results.reduce((sum, { matches = [] }) => sum + matches.length, 0);
  const told = found === undefined ? linesOf(count, count) : `Quote ${verdictOf({ found, match_count: count })}`;
  return `${told}${count > 0 ? ` in ${among} ${among === 1 ? "document" : "documents"}` : ""}${shown < count ? `, ${shown} shown here` : ""}`;
}

function tallyOf({ count, failed, omitted, coverage, match }: Batch, isOneAnswer: boolean): string {
  const read = coverage?.searched ?? count - failed;
  if (!isOneAnswer && !coverage)
    return `${read} of ${count} URLs read${omitted > 0 ? `; ${omitted} results did not fit` : ""}`;
  const parts = [
    `${read} of ${count} documents ${isOneAnswer ? "searched" : "read"}${match ? ", best first" : ""}`,
    failed > 0 && `${failed} could not be read`,
    read + failed < count && `${count - read - failed} not read yet`,
  ];
  return parts.filter(Boolean).join("; ");
}

function renderListed(result: Extraction): string {
  const { failure, title, total_chars, page_count, cached, fetched_at, document_id } = result;
  return `- ${dotted(
    inline(result.source_url),
    failure && `NOT read (${failure.kind}): ${inline(failure.message)}`,
    title && inline(title, TITLE_WEIGHT),
    total_chars && `${total_chars} characters`,
    page_count && `${page_count} ${page_count === 1 ? "page" : "pages"}`,
    result.status === "partial" && "partial document",
    cached && fetched_at && `read ${fetched_at.slice(0, 16)}Z`,
    document_id && `document ${document_id}`,
  )}`;
}

export function renderBatch(batch: Batch, spell: SpellCall): string {
  const { next, match, rerank, notes = [], results } = batch;
  const isOneAnswer = match !== undefined || batch.match_count !== undefined;
  const head = lines(
    [match && matchWarning(match), tallyOf(batch, isOneAnswer)].filter(Boolean).join(" "),
    findingsOf(batch),
    renderRerank(rerank),
    next && `The rest: ${spell(next)}`,
    ...notes.map((note) => `Note: ${inline(note)}`),
  );
  if (batch.coverage && !isOneAnswer) return paragraphs(head, lines(...results.map(renderListed)));
  const told = results.map((result) => (isOneAnswer ? renderMember(result) : renderExtraction(result, spell)));
  return [head, ...told].join("\n\n---\n\n");
}

export function renderExtract(output: ExtractOutput, spell: SpellCall): string {
  return "results" in output ? renderBatch(output, spell) : renderExtraction(output, spell);
}
