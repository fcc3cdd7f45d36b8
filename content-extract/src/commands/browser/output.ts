import * as z from "zod/mini";
import { FailureInfo } from "../../../../shared/failure.ts";
import { fenced } from "../../../../shared/markdown/write.ts";
import { formatBytes } from "../../../../shared/net/reply.ts";
import { inline, lines, paragraphs, renderFailure } from "../../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../../shared/output/view.ts";
import { PageResponse, Refusal, SavedFile } from "../../browser/step.ts";

const ListedResponse = z.extend(PageResponse, {
  /** Set when `body` is only a part: where it starts, and the length of the whole. */
  body_offset: z.optional(z.number()),
  body_chars: z.optional(z.number()),
});
export type ListedResponse = z.infer<typeof ListedResponse>;

export const BrowserOutput = z.object({
  ok: z.boolean(),
  action: z.string(),
  session: z.optional(z.string()),
  failure: z.optional(FailureInfo),
  url: z.optional(z.string()),
  title: z.optional(z.string()),
  http_status: z.optional(z.number()),
  notes: z.optional(z.array(z.string())),
  /** Requests that offline mode or the address guard stopped, and the first of them. */
  refused_count: z.optional(z.number()),
  refused: z.optional(z.array(Refusal)),
  /** How many lines, passages, results or responses did not fit the budget. */
  omitted: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
  /** The page's outline; or, after an action that stayed on the page, only its new lines. */
  outline: z.optional(z.array(z.string())),
  changes: z.optional(z.array(z.string())),
  document_id: z.optional(z.string()),
  total_chars: z.optional(z.number()),
  next_offset: z.optional(z.number()),
  markdown: z.optional(z.string()),
  passages: z.optional(z.array(z.object({ text: z.string(), offset: z.number() }))),
  engine: z.optional(z.string()),
  results: z.optional(z.array(z.object({ url: z.string(), title: z.string(), snippet: z.string() }))),
  responses: z.optional(z.array(ListedResponse)),
  file: z.optional(SavedFile),
});
export type BrowserOutput = z.infer<typeof BrowserOutput>;

export function renderBrowser(output: BrowserOutput, spell: SpellCall): string {
  const { action, session, failure, url, title, file, omitted, next, refused = [], refused_count: refusals } = output;
  const status = output.http_status && output.http_status >= 400 ? ` (HTTP ${output.http_status})` : "";
  const head = lines(
    failure ? renderFailure(failure) : `browser ${action}: done${session ? ` in session ${session}` : ""}`,
    url && `Page: ${title ? `${inline(title)} ` : ""}<${inline(url)}>${status}`,
    file && `Saved: ${inline(file.path)} (${formatBytes(file.bytes)})`,
    ...(output.notes ?? []).map((text) => `Note: ${inline(text)}`),
    refusals ? `Refused ${refusals} of the page's requests:` : undefined,
    ...refused.map(({ url, reason }) => `- <${inline(url)}>: ${inline(reason)}`),
    output.document_id && `Document ${output.document_id}: ${output.total_chars} characters`,
    output.next_offset !== undefined && `Shown: the first ${output.next_offset}`,
    omitted ? `Left out: ${omitted} more${next ? "" : "; raise --budget to see them"}` : undefined,
    next && `Next: ${spell(next)}`,
  );
  return paragraphs(head, ...bodyOf(output));
}

function bodyOf({
  outline,
  changes,
  markdown,
  passages,
  engine,
  results,
  responses,
  omitted,
}: BrowserOutput): string[] {
  if (outline) return [fenced(outline.join("\n"), "outline")];
  if (changes?.length) return [lines("New or changed on the page:", fenced(changes.join("\n"), "outline"))];
  if (changes) return omitted ? [] : ["Nothing new on the page."];
  if (passages?.length === 0 && !omitted) return ["No passage has a word of the query."];
  if (passages) return passages.map(({ text, offset }) => lines(`Passage at offset ${offset}:`, fenced(text)));
  if (markdown !== undefined) return [fenced(markdown)];
  if (results) {
    const listed = results.map(({ url, title, snippet }, index) =>
      lines(`${index + 1}. ${inline(title)} <${inline(url)}>`, snippet && `   > ${inline(snippet)}`),
    );
    return [lines(results.length > 0 || omitted ? `Results from ${engine}:` : `${engine} found nothing.`, ...listed)];
  }
  if (responses) return [responses.length > 0 ? lines(...responses.map(renderResponse)) : "No responses."];
  return [];
}

function renderResponse({ method, url, status, error, type, body, ...rest }: ListedResponse): string {
  const kind = [type, rest.content_type, error].filter(Boolean).join(", ");
  const from = rest.body_offset ?? 0;
  return lines(
    `- ${status ?? "failed"} ${inline(method)} <${inline(url)}> (${inline(kind)})`,
    rest.body_chars !== undefined && `Characters ${from} to ${from + (body?.length ?? 0)} of ${rest.body_chars}:`,
    body && fenced(body, "json"),
  );
}
