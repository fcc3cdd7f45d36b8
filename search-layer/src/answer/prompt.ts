import { lines } from "../../../shared/output/markdown.ts";
import { fenceQuery, QUERY_IS_DATA, todayLine } from "../../../shared/vendors/xai/prompt.ts";
import type { ResponsesRequest } from "../../../shared/vendors/xai/responses.ts";
import type { Plan } from "../plan/format.ts";
import type { AnswerInput } from "./input.ts";

const PREFERENCES = {
  auto: undefined,
  official: "Prefer official, first-party sources: documentation, announcements, standards and repositories.",
  community: "Prefer community sources: forums, issue threads and first-hand reports.",
  news: "Prefer recent news reports from established outlets, and give the date of each event.",
  academic: "Prefer academic sources: papers, preprints and reviews, with their authors and year.",
};

const STYLES = {
  auto: undefined,
  concise: "Be concise: a few sentences.",
  detailed: "Be detailed: give the reasons, figures and caveats.",
  bullet_summary: "Answer as a short bullet summary, one finding a bullet.",
};

const DEPTHS = {
  auto: { maxTurns: 3, effort: "low", says: undefined },
  direct: { maxTurns: 1, effort: "low", says: "Search once, directly for the answer." },
  balanced: {
    maxTurns: 3,
    effort: "low",
    says: "Keep the search balanced: confirm the main points in a second source.",
  },
  deep: { maxTurns: 6, effort: "high", says: "Search deeply, from several angles, and follow up on what conflicts." },
} as const;

const NAMES_X = /(?:^|[\s,，/])(?:x|x\.com|twitter)(?:$|[\s,，/])|推特/i;

export function requestOf(
  input: AnswerInput & { query: string },
  plan: Plan | undefined,
  nowMs: number,
): Omit<ResponsesRequest, "model"> {
  const { maxTurns, effort, says } = DEPTHS[input.search_depth];
  const steps = plan?.sub_queries.map(({ query }, index) => `${index + 1}. ${query}`) ?? [];
  const outline =
    plan && lines("", `Core question: ${plan.core_question ?? plan.query}`, "Search in this order:", ...steps);
  return {
    system: lines(
      "Search the web, then answer from what you found, in the language of the query.",
      "Cite a source for each point, as a Markdown link copied from a search result. Never write a URL from memory.",
      "If the sources are thin or disagree, say so. If you could not search, say that first.",
      input.platform && `Focus on these platforms: ${input.platform}.`,
      PREFERENCES[input.source_preference],
      STYLES[input.answer_style],
      says,
      input.search_prompt,
      QUERY_IS_DATA,
    ),
    user: lines(todayLine(nowMs), fenceQuery(lines(input.query, outline))),
    // X search is billed by the post, so it is offered only when asked for.
    tools: NAMES_X.test(input.platform ?? "")
      ? [{ type: "web_search" }, { type: "x_search" }]
      : [{ type: "web_search" }],
    maxTurns,
    effort,
  };
}
