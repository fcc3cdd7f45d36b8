import * as z from "zod/mini";
import type { Api } from "../../net/api.ts";
import { type ApiReply, maybe, parseReply, replyFailure } from "../../net/api-reply.ts";
import { joinBlocks } from "./annotations.ts";
import { eventsOf, streamError } from "./event-stream.ts";
import { type ModelReply, type Prompt, usdOf } from "./model-reply.ts";
import { isRefusal } from "./model-text.ts";

const Parts = z.pipe(
  z.array(z.object({ text: maybe(z.string()) })),
  z.transform((parts) => parts.map((part) => part.text ?? "").join("")),
);
const Message = z.object({
  content: maybe(z.union([z.string(), Parts])),
  refusal: maybe(z.string()),
  annotations: maybe(z.array(z.unknown())),
});
/** A whole completion, or one chunk of a streamed one. */
const Chunk = z.object({
  model: maybe(z.string()),
  choices: z.array(z.object({ message: maybe(Message), delta: maybe(Message), finish_reason: maybe(z.string()) })),
  citations: maybe(z.array(z.unknown())),
  usage: maybe(z.object({ cost_in_usd_ticks: maybe(z.number()) })),
});

/** One billed request to a relay's chat completions. It has no search tool: the relay searches by itself or not at all. */
export async function askChat(client: Api, { model, system, user }: Prompt & { model: string }): Promise<ModelReply> {
  const messages = [
    { role: "system", content: system },
    { role: "user", content: user },
  ];
  const json = { model, messages, stream: false };
  return readChat(await client.send({ path: "/chat/completions", json, repeat: "if_refused" }));
}

export function readChat(reply: ApiReply): ModelReply {
  const events = eventsOf(reply);
  const chunks = events?.flatMap((event) => Chunk.safeParse(event).data ?? []) ?? [parseReply(reply, Chunk)];
  const error = events && streamError(events);
  if (chunks.length === 0) throw replyFailure("bad_reply", reply, { says: error ?? "a stream of an unexpected shape" });

  const choices = chunks.flatMap((chunk) => chunk.choices.slice(0, 1));
  const deltas = choices.flatMap((choice) => choice.delta ?? []);
  const messages = deltas.length > 0 ? deltas : choices.flatMap((choice) => choice.message ?? []);
  const listed = chunks.findLast((chunk) => chunk.citations)?.citations ?? [];
  const { text, citations } = joinBlocks([
    {
      text: messages.map((message) => message.content ?? "").join(""),
      annotations: [...messages.flatMap((message) => message.annotations ?? []), ...listed],
    },
  ]);
  const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  const stoppedEarly = finish === "length" || finish === "content_filter";
  return {
    model: chunks.find((chunk) => chunk.model)?.model,
    status: error ? "failed" : stoppedEarly ? "incomplete" : "completed",
    reason: error ?? (stoppedEarly ? finish : undefined),
    text,
    refusal: messages.map((message) => message.refusal ?? "").join("") || (isRefusal(text) ? text : undefined),
    citations,
    consulted: [],
    searchedWeb: null,
    searchedX: null,
    costUsd: usdOf(chunks.findLast((chunk) => chunk.usage)?.usage?.cost_in_usd_ticks),
    raw: events ?? reply.json,
  };
}
