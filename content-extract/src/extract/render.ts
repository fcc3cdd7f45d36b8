import type { FailureKind } from "../../../shared/failure.ts";
import { fenced, inline, lines, paragraphs, quoted, renderFailure } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import type { Attempt } from "../ladder/rung.ts";
import type { Batch, Extraction, ExtractOutput, Passage } from "./output.ts";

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

export function placeOf({ page, heading, offset }: Passage): string {
  return dotted(page && `page ${page}`, `offset ${offset}`, heading && `under "${inline(heading)}"`);
}

function summaryOf(result: Extraction): string {
  const { found, match_count, passages, outline, markdown, offset = 0, total_chars: total } = result;
  if (found !== undefined)
    return found ? `Quote found ${match_count === 1 ? "once" : `${match_count} times`}` : "Quote NOT found";
  if (passages)
    return `${passages.length} ${passages.length === 1 ? "passage" : "passages, best first,"} from ${total} characters`;
  if (outline) return `Outline of ${total} characters`;
  const shown = markdown?.length ?? 0;
  return shown === total ? `All ${total} characters` : `${shown} of ${total} characters, from offset ${offset}`;
}

function bodyOf({ markdown, passages = [], matches = [], outline = [], found }: Extraction): string {
  const label = found === false ? "Nearest passage" : "Passage";
  return paragraphs(
    markdown && fenced(markdown),
    ...passages.map((passage) => `${label}: ${placeOf(passage)}\n${quoted(passage.text)}`),
    ...matches.map(
      (match) => `${match.exact ? "Exact match" : "Same words"}: ${placeOf(match)}\n${quoted(match.text)}`,
    ),
    lines(
      ...outline.map(
        ({ level, title, page, offset }) =>
          `${"  ".repeat(level - 1)}- ${inline(title)} (${dotted(page && `page ${page}`, `offset ${offset}`)})`,
      ),
    ),
  );
}

function renderExtraction(result: Extraction, spell: SpellCall): string {
  const { failure, title, author, published, page_count, hidden_chars, document_id, final_url, next } = result;
  const source = `Source: ${inline(result.source_url)}${final_url ? ` → ${inline(final_url)}` : ""}`;
  const attempts = renderAttempts(result.attempts, failure?.message);
  const notes = result.notes.filter((note) => note !== failure?.message).map((note) => `Note: ${inline(note)}`);
  if (failure) return lines(renderFailure(failure), source, attempts, ...notes);
  const head = lines(
    dotted(
      `${result.status === "partial" ? "Partial document. " : ""}${summaryOf(result)}`,
      page_count && `${page_count} pages`,
      `read by ${result.engine}${result.cached && result.fetched_at ? ` at ${result.fetched_at.slice(0, 16)}Z` : ""}`,
      hidden_chars && `${hidden_chars} hidden characters dropped`,
      document_id && `document ${document_id}`,
    ),
    next && `More: ${spell(next)}`,
    (title || author || published) &&
      dotted(
        title && `Title: ${inline(title)}`,
        author && `Author: ${inline(author)}`,
        published && `Date: ${inline(published).replace(NEEDLESS_PRECISION, "")}`,
      ),
    source,
    attempts,
    ...notes,
  );
  return paragraphs(head, bodyOf(result));
}

function renderBatch({ count, failed, omitted, next, results }: Batch, spell: SpellCall): string {
  const head = lines(
    `${count - failed} of ${count} URLs read${omitted > 0 ? `; ${omitted} results did not fit` : ""}`,
    next && `The rest: ${spell(next)}`,
  );
  return [head, ...results.map((result) => renderExtraction(result, spell))].join("\n\n---\n\n");
}

export function renderExtract(output: ExtractOutput, spell: SpellCall): string {
  return "results" in output ? renderBatch(output, spell) : renderExtraction(output, spell);
}
