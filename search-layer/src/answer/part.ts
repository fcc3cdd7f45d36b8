import * as z from "zod/mini";
import { fill, LEAST_TEXT } from "../../../shared/output/fit.ts";
import { inline, lines, paragraphs, quoted, renderFailure } from "../../../shared/output/markdown.ts";
import type { Onward } from "../../../shared/output/pager.ts";
import type { SpellCall, View } from "../../../shared/output/view.ts";
import { clip, endWithin, weigh } from "../../../shared/text/weight.ts";
import { AnswerSource, type Session, sourceLine, summaryFields } from "./session.ts";

const PREVIEWED = 3;
const UNSAVED = "Nothing could be saved, so there is no paging. Set SEARCH_SKILLS_HOME.";

export const AnswerPart = z.object({
  /** Null when nothing could be saved. */
  session_id: z.nullable(z.string()),
  ...summaryFields,
  sources_count: z.number(),
  sources_preview: z.array(AnswerSource),
  omitted_chars: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
});
export type AnswerPart = z.infer<typeof AnswerPart>;

/** The content from `offset`, as far as the view allows. The preview gives way first, since `sources` has it too. */
export function fitAnswer(
  session: Session,
  offset: number,
  view: View<AnswerPart>,
  { id, next }: Onward<number>,
): AnswerPart {
  const { sources, content, ...summary } = session;
  const part = (weight: number, previewed: number, warningWeight = Number.POSITIVE_INFINITY): AnswerPart => {
    const end = endWithin(content, weight, offset);
    const left = content.length - end;
    return {
      session_id: id ?? null,
      ...summary,
      warnings: [...summary.warnings, ...(id ? [] : [UNSAVED])].map((warning) => clip(warning, warningWeight)),
      content: content.slice(offset, end),
      sources_count: sources.length,
      sources_preview: sources.slice(0, previewed).map((source) => ({ ...source, snippet: undefined })),
      omitted_chars: left || undefined,
      next: left > 0 ? next(end) : undefined,
    };
  };
  const textLeft = weigh(content.slice(offset));
  const mostPreviewed = offset === 0 ? PREVIEWED : 0;
  if (view.fits(part(textLeft, mostPreviewed))) return part(textLeft, mostPreviewed);

  const text = [LEAST_TEXT, textLeft, Math.min(textLeft, view.budget / 4)] as const;
  return fill(view, { warning: [40, 500], previewed: [0, mostPreviewed], text }, (amount) =>
    part(amount("text"), amount("previewed"), amount("warning")),
  );
}

export function renderAnswer(part: AnswerPart, spell: SpellCall): string {
  const { session_id: id, sources_preview: preview, sources_count: count, omitted_chars: left } = part;
  const status = [
    `Answer: ${part.status}`,
    `${count} source${count === 1 ? "" : "s"}`,
    id && `session ${id}`,
    part.model && inline(part.model, 40),
    part.cost_usd !== undefined && `$${part.cost_usd.toFixed(4)}`,
    part.planning_applied && "plan applied",
  ];
  return paragraphs(
    lines(
      status.filter(Boolean).join(" · "),
      part.failure && renderFailure(part.failure),
      ...part.warnings.map((warning) => `Warning: ${inline(warning)}`),
      left !== undefined && `Left out: ${left} characters.${part.next ? ` The rest, free: ${spell(part.next)}` : ""}`,
      id && count > preview.length && `All sources, free: ${spell(["sources", id, "--format", "markdown"])}`,
    ),
    part.content && quoted(part.content),
    lines(...preview.map(sourceLine)),
  );
}
