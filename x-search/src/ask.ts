import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { lines } from "../../shared/output/markdown.ts";
import { DAY_MS, dayOf } from "../../shared/text/dates.ts";
import { DEFAULT_MODEL, lacksRoute, xaiApi } from "../../shared/vendors/xai/endpoint.ts";
import type { ModelReply } from "../../shared/vendors/xai/model-reply.ts";
import { fenceQuery, QUERY_IS_DATA, todayLine } from "../../shared/vendors/xai/prompt.ts";
import { askResponses, type XSearchTool } from "../../shared/vendors/xai/responses.ts";
import type { Filters } from "./filters.ts";

export interface XQuestion extends Filters {
  query: string;
  images?: boolean;
  videos?: boolean;
}

const INSTRUCTIONS = lines(
  "Search X with the x_search tool, then answer only from the posts that you found, in the language of the query.",
  "Obey the filters: use no post from outside the given accounts or dates, even if a thread shows one.",
  "Cite the original post for each point, not a repost or someone's summary of it. Never write a URL from memory.",
  "Keep three things apart: what a post states, what is its author's opinion, and what is your own inference.",
  "Say who posted and when. If the evidence is thin, conflicting or absent, say so instead of filling the gap.",
  QUERY_IS_DATA,
);

function toolOf({ allowed, excluded, from, to, images, videos }: XQuestion): XSearchTool {
  return {
    type: "x_search",
    allowed_x_handles: allowed,
    excluded_x_handles: excluded,
    from_date: from,
    // The API's end is exclusive, and ours is not.
    to_date: to && dayOf(Date.parse(to) + DAY_MS),
    enable_image_understanding: images || undefined,
    enable_video_understanding: videos || undefined,
  };
}

function promptOf({ query, allowed, excluded, from, to }: XQuestion, nowMs: number): string {
  return lines(
    todayLine(nowMs),
    allowed && `Only posts by: ${allowed.join(", ")}.`,
    excluded && `No posts by: ${excluded.join(", ")}.`,
    from && `Only posts from ${from} or later (UTC).`,
    to && `Only posts from ${to} or earlier (UTC).`,
    fenceQuery(query),
  );
}

/** One billed request, with no history. The caller sets the deadline. */
export async function askX(ctx: Context, question: XQuestion): Promise<ModelReply> {
  const client = xaiApi(ctx, "xai");
  try {
    return await askResponses(client, {
      model: client.service.options.model?.value ?? DEFAULT_MODEL,
      system: INSTRUCTIONS,
      user: promptOf(question, ctx.now()),
      tools: [toolOf(question)],
      maxTurns: 1,
      effort: "low",
    });
  } catch (error) {
    if (!lacksRoute(error)) throw error;
    throw new Failure("unsupported", `${error.message} (it has no Responses API, which X search needs)`, {
      hint: "Set XAI_API_KEY to a key from console.x.ai, or XAI_BASE_URL to a relay that passes /responses on.",
    });
  }
}
