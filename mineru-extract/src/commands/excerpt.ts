import * as z from "zod/mini";
import { fenced } from "../../../shared/markdown/write.ts";
import { inline, lines } from "../../../shared/output/markdown.ts";
import type { SpellCall, View } from "../../../shared/output/view.ts";
import type { Parsed } from "../records.ts";

const CUT_MARK = "\n\n[TRUNCATED]";

export const excerptFields = {
  markdown: z.optional(z.string()),
  total_chars: z.optional(z.number()),
  next_offset: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
};
export type DocumentExcerpt = z.infer<z.ZodMiniObject<typeof excerptFields>>;

export interface ExcerptRange {
  offset: number;
  /** The most characters. */
  length: number;
  /** What the caller gave as --max-chars, for the call that continues. */
  maxChars: number;
}

/** A part of the Markdown, never cut inside a character, and the call that reads on from the saved result. */
export function excerptOf(
  { markdown, task_id }: Parsed,
  span: ExcerptRange,
  view: Pick<View<never>, "next">,
): DocumentExcerpt {
  const { offset, length, maxChars } = span;
  const total_chars = markdown.length;
  const splitsPair = length > 0 && (markdown.codePointAt(offset + length - 1) ?? 0) > 0xffff;
  const end = offset + length + (splitsPair ? (length > 1 ? -1 : 1) : 0);
  if (end >= total_chars) return { markdown: markdown.slice(offset), total_chars };
  return {
    markdown: markdown.slice(offset, end) + CUT_MARK,
    total_chars,
    next_offset: end,
    next: view.next(["mineru", "--task-id", task_id, "--print", "--offset", `${end}`, "--max-chars", `${maxChars}`]),
  };
}

interface Shown extends DocumentExcerpt {
  markdown_path?: string | null | undefined;
  notes?: string[] | undefined;
}

/** Where the Markdown is, what to know about it, how to go on, and then the text. */
export function renderExcerpt(shown: Shown, spell: SpellCall): string {
  const { markdown, markdown_path, total_chars, next_offset, next, notes = [] } = shown;
  const text = next_offset === undefined ? markdown : markdown?.slice(0, -CUT_MARK.length);
  return lines(
    markdown_path && `Markdown: ${inline(markdown_path)}${total_chars ? ` (${total_chars} characters)` : ""}`,
    ...notes.map((note) => `Note: ${inline(note)}`),
    next && `${next_offset === undefined ? "Collect it" : `Cut at character ${next_offset}. Continue`}: ${spell(next)}`,
    text && fenced(text),
  );
}
