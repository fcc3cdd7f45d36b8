import * as z from "zod/mini";
import { flag } from "../../../shared/cli/flags.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, FailureInfo } from "../../../shared/failure.ts";
import { fenced } from "../../../shared/markdown/write.ts";
import { defineOperation } from "../../../shared/operation.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { lines } from "../../../shared/output/markdown.ts";
import { toJson, type View } from "../../../shared/output/view.ts";
import { expandQuery } from "../query/expand.ts";
import { classifyIntent, INTENTS, type Intent } from "../query/intent.ts";
import { readOperators } from "../query/operators.ts";
import { sourceQuery } from "../search/request.ts";
import { routeOf } from "../search/route.ts";
import { LONGEST_QUERY, PLAN_VERSION, Plan } from "./format.ts";

const Input = z.strictObject({
  query: flag(z.string().check(z.trim(), z.minLength(1), z.maxLength(LONGEST_QUERY)), "What the search is to find out"),
  intent: flag(z.optional(z.enum(INTENTS)), "The kind of answer wanted; classified when absent"),
});

const Printed = z.extend(Plan, { omitted_sub_queries: z.optional(z.number()), failure: z.optional(FailureInfo) });
type Printed = z.infer<typeof Printed>;

/** 1 is a look-up, 2 needs a few angles, 3 is research. */
const COMPLEXITY: Record<Intent, number> = {
  factual: 1,
  resource: 1,
  status: 2,
  news: 2,
  tutorial: 2,
  comparison: 2,
  exploratory: 3,
};
export const MOST_PLANNED = 6;

/** Capitalised words, apart from one that merely starts the sentence. */
function namesIn(question: string): string[] {
  return question.match(/(?<!^|\w)[A-Z][\w+#-]+/g) ?? [];
}

/** The questions of a query that asks several. A later one that names nothing is about what the first named. */
function questionsIn(query: string): string[] {
  const questions = query
    .split(/(?<=\?)\s|(?<=？)|[；\n]/)
    .map((part) => part.trim())
    .filter((part) => part.length > 1);
  const subject = namesIn(questions[0] ?? "");
  return questions.map((question) => (namesIn(question).length > 0 ? question : [...subject, question].join(" ")));
}

/** The sources that a search would ask first, as this user has set them up. */
function sourcesFor(ctx: Context, text: string, intent: Intent): string[] {
  const { tiers, specialists } = routeOf(ctx, { query: sourceQuery(text, { intent }) });
  return [...(tiers.find((tier) => tier.length > 0) ?? []), ...specialists].map(({ id }) => id);
}

async function run(input: z.output<typeof Input>, ctx: Context, view: View<Printed>): Promise<Printed> {
  const { query } = input;
  const { text: plain, words } = readOperators(query, ctx.now());
  const intent = input.intent ?? classifyIntent(words).intent;
  const questions = questionsIn(query);
  const angles = questions.length > 1 ? [query, ...questions] : [query, ...expandQuery(plain, intent).slice(1)];
  const manySided = questions.length > 1 || (intent === "comparison" && angles.length > 3);
  const complexity = Math.min(3, COMPLEXITY[intent] + Number(manySided));
  const texts = complexity === 1 ? [query] : angles;
  const planOf = (count: number): Printed => {
    const sub_queries = texts.slice(0, count).map((text, index) => ({
      id: `q${index + 1}`,
      query: text,
      sources: sourcesFor(ctx, text, intent),
    }));
    return {
      version: PLAN_VERSION,
      query,
      intent,
      core_question: (questions[0] ?? query).replace(/\s+/g, " "),
      complexity,
      sub_queries,
      order: sub_queries.map(({ id }) => id),
      omitted_sub_queries: texts.length - count || undefined,
    };
  };
  const fitted = fullest(view, 1, Math.min(texts.length, MOST_PLANNED), planOf);
  if (view.fits(fitted)) return fitted;
  throw new Failure("usage", "The plan for so long a query does not fit the budget, and a cut plan is of no use", {
    hint: "Raise --budget, or shorten the query.",
  });
}

function render(printed: Printed): string {
  const { omitted_sub_queries: omitted, ...plan } = printed;
  return lines(
    "Plan (nothing was searched). Edit it, then pass it to search or answer with --plan and the same query.",
    omitted !== undefined && `Left out: ${omitted} sub-queries.`,
    fenced(toJson(plan), "json"),
  );
}

export const plan = defineOperation({
  name: "plan",
  summary: "Print a search plan to edit and pass to search or answer; free, and needs no network",
  effect: "read",
  input: Input,
  positionals: ["query"],
  examples: ['"Bun vs Deno for a production API"', '"向量数据库选型" --intent exploratory'],
  output: Printed,
  run,
  render,
});
