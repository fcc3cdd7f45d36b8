import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { notConfigured } from "../../../shared/net/api.ts";
import { defineOperation } from "../../../shared/operation.ts";
import type { View } from "../../../shared/output/view.ts";
import { askGrok } from "../../../shared/vendors/xai/grok.ts";
import { applyPlan } from "../plan/apply.ts";
import { composeSession } from "./compose.ts";
import { AnswerInput } from "./input.ts";
import { AnswerPart, fitAnswer, renderAnswer } from "./part.ts";
import { requestOf } from "./prompt.ts";
import { sessions } from "./session.ts";

function resume(ctx: Context, cursor: string, view: View<AnswerPart>): AnswerPart {
  const [, id = cursor, offset = "0"] = /^(\w+)\.(\d{1,9})$/.exec(cursor) ?? [];
  const { whole, onward } = sessions.resume(ctx, view, id);
  return fitAnswer(whole, Math.min(Number(offset), whole.content.length), view, onward);
}

async function run(input: AnswerInput, ctx: Context, view: View<AnswerPart>): Promise<AnswerPart> {
  const { query, extra_sources: wanted } = input;
  if (input.resume) return resume(ctx, input.resume, view);
  if (!query) throw new Failure("usage", "QUERY is required", { hint: 'Write answer "your question".' });
  const planning = await applyPlan(ctx, input, query);
  if (ctx.config.service("grok").keys.length === 0) {
    const { message, hint } = notConfigured("grok");
    throw new Failure("not_configured", message, { hint: `${hint} \`search\` works without a key.` });
  }

  const request = { ...requestOf({ ...input, query }, planning.plan, ctx.now()), model: input.model || undefined };
  ctx.log.progress("Asking Grok; this can take two minutes");
  const [outcome, extras] = await within(ctx, input.timeout * 1000, async (timed) =>
    Promise.all([
      attempt(() => askGrok(timed, request)),
      wanted > 0
        ? import("./extra-sources.ts").then(({ findExtraSources }) => findExtraSources(timed, query, wanted))
        : { found: [], warnings: [] },
    ]),
  );
  const session = composeSession(outcome, { ...extras, wanted }, planning);
  return sessions.start(ctx, view, session, (onward) => fitAnswer(session, 0, view, onward));
}

export const answer = defineOperation({
  name: "answer",
  summary: "Get Grok's searched answer to a question, with its sources kept apart",
  effect: "read",
  input: AnswerInput,
  positionals: ["query"],
  examples: [
    '"What changed in the latest Node.js LTS?" --source-preference official --answer-style concise',
    '"Is Bun ready for production?" --platform Reddit --search-depth deep --extra-sources 5',
  ],
  output: AnswerPart,
  run,
  render: renderAnswer,
  failureFields: () => ({ status: "failed", answer_ready: false, content: "", sources_count: 0, sources_preview: [] }),
});
