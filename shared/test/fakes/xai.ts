import * as z from "zod/mini";
import { type Call, type Handler, json, type Routes, respond } from "./server.ts";

export const SAMPLE_POST = "https://x.com/i/status/2127734454481846272";
const SAMPLE_PAGES = [
  { title: "Widget 2 release notes", url: "https://example.org/widget-2", snippet: "Widget 2 adds streaming." },
  { title: "Upgrading to Widget 2", url: "https://docs.example.org/upgrade", snippet: "How to upgrade from Widget 1." },
];
const MODELS = ["grok-4.7", "grok-4.6", "grok-4.5", "grok-4.3", "grok-4.20-0309-reasoning", "grok-build-0.1"];

export interface Said {
  text: string;
  /** The tool that ran. "none" counts no call; "unrecorded" strips every record, as some relays do. */
  search: "x" | "web" | "none" | "unrecorded";
  /** Pages that the web search met. */
  sources?: string[];
  /** Replaces those made from the text's `[[1]](url)` markers. */
  annotations?: unknown[];
}

/** Annotations for the text's markers, with offsets in code points, as xAI counts. */
export function annotate(text: string): unknown[] {
  const pointsBefore = (index: number): number => [...text.slice(0, index)].length;
  return [...text.matchAll(/\[\[(\d+)\]\]\(([^\s)]+)\)/g)].map(({ 0: marker, 1: title, 2: url, index }) => ({
    type: "url_citation",
    url,
    title,
    start_index: pointsBefore(index),
    end_index: pointsBefore(index + marker.length),
  }));
}

export function messageItem(text: string, annotations = annotate(text)): Record<string, unknown> {
  const content = [{ type: "output_text", text, annotations }];
  return { type: "message", id: "msg_1", role: "assistant", status: "completed", content };
}

/** The body of a Responses reply. */
export function responseOf({ text, search, sources = [], annotations }: Said): Record<string, unknown> {
  const status = "completed";
  const action = { type: "search", query: "widget", sources: sources.map((url) => ({ type: "url", url })) };
  const calls = {
    x: [{ type: "custom_tool_call", id: "ctc_1", call_id: "xs_call_1", name: "x_keyword_search", input: "{}", status }],
    web: [{ type: "web_search_call", id: "ws_1", action, status }],
    none: [],
    unrecorded: [],
  }[search];
  const usage = {
    input_tokens: 4000,
    output_tokens: 500,
    num_sources_used: 0,
    cost_in_usd_ticks: 610_000_000,
    server_side_tool_usage_details: {
      web_search_calls: Number(search === "web"),
      x_search_calls: Number(search === "x"),
    },
  };
  return {
    id: "r-0001",
    object: "response",
    created_at: 1_798_000_000,
    model: "grok-4.3",
    status,
    output: [{ type: "reasoning", id: "rs_1", summary: [], status }, ...calls, messageItem(text, annotations)],
    usage: search === "unrecorded" ? null : usage,
  };
}

const Handles = z.optional(z.array(z.string().check(z.regex(/^\w{1,15}$/))).check(z.maxLength(20)));
const Domains = z.optional(z.array(z.string()).check(z.maxLength(5)));
const Day = z.optional(z.iso.date());
const Flag = z.optional(z.boolean());
const Tool = z.union([
  z
    .strictObject({
      type: z.literal("x_search"),
      allowed_x_handles: Handles,
      excluded_x_handles: Handles,
      // xAI ignores a date in any other form. Refusing it here shows the mistake.
      from_date: Day,
      to_date: Day,
      enable_image_understanding: Flag,
      enable_video_understanding: Flag,
    })
    .check(z.refine((tool) => !(tool.allowed_x_handles && tool.excluded_x_handles))),
  z
    .strictObject({ type: z.literal("web_search"), allowed_domains: Domains, excluded_domains: Domains })
    .check(z.refine((tool) => !(tool.allowed_domains && tool.excluded_domains))),
]);
const Messages = z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.unknown() }));
const ResponsesRequest = z.strictObject({
  model: z.string(),
  input: Messages,
  tools: z.optional(z.array(Tool)),
  max_turns: z.optional(z.int().check(z.gte(1))),
  reasoning: z.optional(z.strictObject({ effort: z.enum(["low", "medium", "high", "xhigh"]) })),
  include: z.optional(z.array(z.string().check(z.regex(/^(?:no_inline_citations|web_search_call\.|reasoning\.)/)))),
  store: Flag,
});
const ChatRequest = z.strictObject({ model: z.string(), messages: Messages, stream: Flag });

function error(code: number, message: string): Handler {
  return json({ code: "Client specified an invalid argument", error: message }, code);
}

function withKey(key: string | undefined, choose: (call: Call) => Handler): Handler {
  return respond((call) => {
    if (!call.bearer) return error(401, "No credentials presented.");
    if (!key || call.bearer === key) return choose(call);
    return error(400, `Incorrect API key provided: ${call.bearer.slice(0, 6)}***${call.bearer.slice(-4)}.`);
  });
}

function sampleFor(call: Call): Said {
  if (call.text.includes('"x_search"')) return { text: `Widget 2 shipped.[[1]](${SAMPLE_POST})`, search: "x" };
  const prose = SAMPLE_PAGES.map(({ snippet, url }, index) => `${snippet}[[${index + 1}]](${url})`).join(" ");
  const text = call.text.includes("JSON") ? JSON.stringify({ results: SAMPLE_PAGES }) : prose;
  return { text, search: "web", sources: SAMPLE_PAGES.map(({ url }) => url) };
}

export interface XaiOptions {
  /** The one key that works; any when absent. */
  key?: string;
  /** What a valid request gets: what the model said, or any reply. */
  reply?: Said | Handler;
}

/** xAI's own API. Its base URL is the server's origin. */
export function xaiRoutes({ key, reply }: XaiOptions = {}): Routes {
  return {
    "GET /models": withKey(key, () => json({ object: "list", data: MODELS.map((id) => ({ id, object: "model" })) })),
    "POST /responses": withKey(key, (call) => {
      if (call.text.includes('"search_parameters"')) return error(410, "Live search is deprecated.");
      const request = ResponsesRequest.safeParse(call.json);
      if (!request.success) return error(422, `Failed to deserialize at ${request.error.issues[0]?.path.join(".")}`);
      const { model, reasoning } = request.data;
      if (!model.startsWith("grok-")) return error(404, `The model ${model} does not exist.`);
      if (reasoning && !/^grok-4\.[3-7]$/.test(model)) {
        return error(400, `Model ${model} does not support parameter reasoningEffort.`);
      }
      return typeof reply === "function" ? reply : json({ ...responseOf(reply ?? sampleFor(call)), model });
    }),
  };
}

export function completion(content: string, finish_reason = "stop"): Handler {
  const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason }];
  return json({ id: "c-1", object: "chat.completion", model: "grok-4.1-fast", choices });
}

/** A completion streamed unasked, under the wrong content type, in writes that split characters. */
export function forcedStream(content: string): Handler {
  const deltas = (content.match(/[\s\S]{1,5}/gu) ?? []).map((part) => ({ choices: [{ delta: { content: part } }] }));
  const events = [{ choices: [] }, ...deltas].map((event) => `data: ${JSON.stringify(event)}\n\n`);
  const bytes = Buffer.from(`: keep-alive\n\n${events.join("")}data: [DONE]\n\n`);
  return (_call, response) => {
    response.writeHead(200, { "content-type": "application/json" });
    for (let start = 0; start < bytes.length; start += 7) response.write(bytes.subarray(start, start + 7));
    response.end();
  };
}

/** An OpenAI-compatible relay, which has chat completions and no Responses API. */
export function relayRoutes({ key, reply }: { key?: string; reply?: Handler } = {}): Routes {
  return {
    "POST /chat/completions": withKey(key, (call) => {
      if (!ChatRequest.safeParse(call.json).success) return error(400, "Invalid request");
      return reply ?? completion(sampleFor(call).text);
    }),
  };
}
