import * as z from "zod/mini";
import { Failure } from "../../failure.ts";
import type { Api } from "../../net/api.ts";
import { type ApiReply, errorText, maybe, parseReply, replyFailure } from "../../net/api-reply.ts";
import { isRecord } from "../../text/saved-json.ts";
import { joinBlocks } from "./annotations.ts";
import { eventsOf, streamError } from "./event-stream.ts";
import { type ModelReply, type Prompt, usdOf } from "./model-reply.ts";
import { isRefusal } from "./model-text.ts";

export interface XSearchTool {
  type: "x_search";
  allowed_x_handles?: string[];
  excluded_x_handles?: string[];
  from_date?: string;
  /** Exclusive. */
  to_date?: string;
  enable_image_understanding?: boolean;
  enable_video_understanding?: boolean;
}

export interface WebSearchTool {
  type: "web_search";
  allowed_domains?: string[];
  excluded_domains?: string[];
}

export interface ResponsesRequest extends Prompt {
  model: string;
  tools: (XSearchTool | WebSearchTool)[];
  maxTurns?: number;
  effort: "low" | "medium" | "high";
}

/** These answer 400 to any effort, or read it as a number of agents. */
const TAKES_NO_EFFORT = /grok-4\.20|grok-build|non-reasoning|multi-agent/;
const X_SEARCHES = new Set(["x_keyword_search", "x_semantic_search", "x_user_search", "x_thread_fetch"]);

const Block = z.object({
  type: maybe(z.string()),
  text: maybe(z.string()),
  refusal: maybe(z.string()),
  annotations: maybe(z.array(z.unknown())),
});
const Visited = z.catch(z.object({ url: maybe(z.string()) }), {});
const Item = z.object({
  type: maybe(z.string()),
  name: maybe(z.string()),
  status: maybe(z.string()),
  content: maybe(z.array(z.catch(Block, {}))),
  action: maybe(z.object({ url: maybe(z.string()), sources: maybe(z.array(Visited)) })),
});
type Item = z.infer<typeof Item>;

const Response = z
  .object({
    model: maybe(z.string()),
    status: maybe(z.string()),
    incomplete_details: maybe(z.object({ reason: maybe(z.string()) })),
    error: z.optional(z.unknown()),
    output: maybe(z.array(z.catch(Item, {}))),
    citations: maybe(z.array(z.unknown())),
    usage: maybe(
      z.object({
        cost_in_usd_ticks: maybe(z.number()),
        server_side_tool_usage_details: maybe(
          z.object({ web_search_calls: maybe(z.number()), x_search_calls: maybe(z.number()) }),
        ),
      }),
    ),
  })
  .check(
    z.refine(({ output, status = "" }) => output !== undefined || /^(?:failed|incomplete|in_progress)$/.test(status)),
  );

/** One billed request to the Responses API, which alone runs xAI's search tools. */
export async function askResponses(client: Api, request: ResponsesRequest): Promise<ModelReply> {
  const { model, system, user, tools, maxTurns, effort } = request;
  const body = {
    model,
    input: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
    tools,
    max_turns: maxTurns,
    include: tools.some((tool) => tool.type === "web_search") ? ["web_search_call.action.sources"] : undefined,
    store: false,
  };
  const send = async (json: unknown): Promise<ModelReply> =>
    readResponse(await client.send({ path: "/responses", json, repeat: "if_refused" }));
  if (TAKES_NO_EFFORT.test(model)) return send(body);
  try {
    return await send({ ...body, reasoning: { effort } });
  } catch (error) {
    const refusedEffort = error instanceof Failure && error.kind === "bad_request" && /reasoning/i.test(error.message);
    if (!refusedEffort) throw error;
    return send(body);
  }
}

export function readResponse(reply: ApiReply): ModelReply {
  const raw = finalResponseOf(reply);
  const response = parseReply({ ...reply, json: raw }, Response);
  const items = response.output ?? [];
  const blocks = items.filter((item) => item.type === "message").flatMap((item) => item.content ?? []);
  const { text, citations } = joinBlocks(
    blocks
      .filter((block) => block.type === "output_text")
      .map((block) => ({ text: block.text ?? "", annotations: block.annotations ?? [] })),
  );
  // Some replies list their sources at the top, beside the annotations or in their place.
  const listed = joinBlocks([{ text: "", annotations: response.citations ?? [] }]).citations;
  const done = items.filter((item) => (item.status ?? "completed") === "completed");
  const webCalls = done.filter((item) => item.type === "web_search_call");
  const counts = response.usage?.server_side_tool_usage_details;
  return {
    model: response.model,
    ...outcomeOf(response),
    text,
    refusal: blocks.find((block) => block.refusal)?.refusal ?? (isRefusal(text) ? text : undefined),
    citations: citations.length > 0 ? citations : listed,
    consulted: [...webCalls.flatMap(({ action }) => [action, ...(action?.sources ?? [])]), ...listed].flatMap(
      (link) => link?.url ?? [],
    ),
    searchedWeb: searched(counts?.web_search_calls, webCalls.length > 0),
    searchedX: searched(counts?.x_search_calls, done.some(isXSearch)),
    costUsd: usdOf(response.usage?.cost_in_usd_ticks),
    raw,
  };
}

/** A forced stream ends with an event that holds the whole response. */
function finalResponseOf(reply: ApiReply): unknown {
  const events = eventsOf(reply);
  if (!events) return reply.json;
  const last = events.filter(isRecord).findLast((event) => isRecord(event.response));
  const error = streamError(events);
  if (error && last?.type !== "response.failed") throw replyFailure("bad_reply", reply, { says: error });
  if (!last) throw replyFailure("bad_reply", reply, { says: "a stream with no response in it" });
  return last.response;
}

function outcomeOf(response: z.infer<typeof Response>): Pick<ModelReply, "status" | "reason"> {
  const { status = "completed", error } = response;
  if (status === "failed" || error) return { status: "failed", reason: errorText(error) };
  if (status === "completed") return { status };
  return { status: "incomplete", reason: response.incomplete_details?.reason ?? status };
}

function isXSearch({ type, name }: Item): boolean {
  if (type === "x_search_call") return name !== "view_x_video";
  return type === "custom_tool_call" && X_SEARCHES.has(name ?? "");
}

/** A relay may strip both the count and the call items, and then nobody knows. */
function searched(count: number | undefined, hasCall: boolean): boolean | null {
  if (hasCall) return true;
  return count === undefined ? null : count > 0;
}
