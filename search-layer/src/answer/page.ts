import * as z from "zod/mini";
import { inline, lines, paragraphs, quoted, renderFailure } from "../../../shared/output/markdown.ts";
import { largestFitting, type SpellCall, type View } from "../../../shared/output/view.ts";
import { clip, endWithin, weigh } from "../../../shared/text/weight.ts";
import { AnswerSource, type Session, sourceLine, summaryFields } from "./session.ts";

const PREVIEWED = 3;

export const AnswerPage = z.object({
  /** Null when nothing could be saved. */
  session_id: z.nullable(z.string()),
  ...summaryFields,
  sources_count: z.number(),
  sources_preview: z.array(AnswerSource),
  omitted_chars: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
});
export type AnswerPage = z.infer<typeof AnswerPage>;

/** The content from `offset`, as far as the view allows. The preview gives way first, since `sources` has it too. */
export function fitAnswer(session: Session, id: string | null, offset: number, view: View<AnswerPage>): AnswerPage {
  const { sources, content, ...summary } = session;
  const page = (weight: number, previewed: number, warningWeight = Number.POSITIVE_INFINITY): AnswerPage => {
    const end = endWithin(content, weight, offset);
    const left = content.length - end;
    return {
      session_id: id,
      ...summary,
      warnings: summary.warnings.map((warning) => clip(warning, warningWeight)),
      content: content.slice(offset, end),
      sources_count: sources.length,
      sources_preview: sources.slice(0, previewed).map((source) => ({ ...source, snippet: undefined })),
      omitted_chars: left || undefined,
      next: left > 0 && id ? view.next(["answer", "--resume", `${id}.${end}`]) : undefined,
    };
  };
  const textLeft = weigh(content.slice(offset));
  const mostPreviewed = offset === 0 ? PREVIEWED : 0;
  if (view.fits(page(textLeft, mostPreviewed))) return page(textLeft, mostPreviewed);

  const textShare = Math.min(textLeft, view.budget / 4);
  const warningWeight = largestFitting(40, 500, (weight) => view.fits(page(textShare, 0, weight)));
  const previewed = largestFitting(0, mostPreviewed, (count) => view.fits(page(textShare, count, warningWeight)));
  const oneCharacter = 4;
  const weight = largestFitting(oneCharacter, textLeft, (size) => view.fits(page(size, previewed, warningWeight)));
  return page(weight, previewed, warningWeight);
}

export function renderAnswer(page: AnswerPage, spell: SpellCall): string {
  const { session_id: id, sources_preview: preview, sources_count: count, omitted_chars: left } = page;
  const status = [
    `Answer: ${page.status}`,
    `${count} source${count === 1 ? "" : "s"}`,
    id && `session ${id}`,
    page.model && inline(page.model, 40),
    page.cost_usd !== undefined && `$${page.cost_usd.toFixed(4)}`,
    page.planning_applied && "plan applied",
  ];
  return paragraphs(
    lines(
      status.filter(Boolean).join(" · "),
      page.failure && renderFailure(page.failure),
      ...page.warnings.map((warning) => `Warning: ${inline(warning)}`),
      left !== undefined && `Left out: ${left} characters.${page.next ? ` The rest, free: ${spell(page.next)}` : ""}`,
      id && count > preview.length && `All sources, free: ${spell(["sources", id, "--format", "markdown"])}`,
    ),
    page.content && quoted(page.content),
    lines(...preview.map(sourceLine)),
  );
}
