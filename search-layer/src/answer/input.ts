import * as z from "zod/mini";
import { flag, integer } from "../../../shared/cli/flags.ts";
import { planInput } from "../plan/apply.ts";

const text = (most: number): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  z.optional(z.string().check(z.trim(), z.maxLength(most)));

export const AnswerInput = z.strictObject({
  query: flag(text(8000), "The question"),
  platform: flag(text(100), "Sites to focus on, such as Reddit, GitHub or X", { value: "NAME" }),
  model: flag(text(100), "The model, for this call", { value: "NAME" }),
  search_prompt: flag(text(8000), "Your own guidance on how to search and answer"),
  source_preference: flag(
    z._default(z.enum(["auto", "official", "community", "news", "academic"]), "auto"),
    "The kind of source to favour",
  ),
  answer_style: flag(
    z._default(z.enum(["auto", "concise", "detailed", "bullet_summary"]), "auto"),
    "The answer's form",
  ),
  search_depth: flag(z._default(z.enum(["auto", "direct", "balanced", "deep"]), "auto"), "Deeper costs more"),
  extra_sources: flag(z._default(integer(0, 20), 0), "Add this many sources from Tavily and Firecrawl"),
  ...planInput,
  timeout: flag(z._default(integer(1, 900), 180), "Seconds to wait"),
  resume: flag(text(100), "From `next`: the rest of a cut answer, free", { value: "CURSOR" }),
});
export type AnswerInput = z.output<typeof AnswerInput>;
