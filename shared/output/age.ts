import type { Context } from "../context.ts";
import { formatSpan } from "../deadline.ts";

/** As long as a page is ever served without asking again. */
const FRESH_MS = 3_600_000;

/** Says how old a stored answer is, once it is not fresh. `remedy` is how to get a new one. */
export function ageNotes(ctx: Pick<Context, "now">, readAt: string, remedy: string): string[] {
  const age = ctx.now() - Date.parse(readAt);
  return age > FRESH_MS ? [`This was read ${formatSpan(age)} ago. ${remedy}`] : [];
}
