import { createParser } from "eventsource-parser";
import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import type { Api, ApiRequest } from "../../../shared/net/api.ts";
import { type ApiReply, errorText, maybe, parseJson, parseReply, rows } from "../../../shared/net/api-reply.ts";

const ToolReply = z.object({
  result: z.object({ isError: maybe(z.boolean()), content: rows(z.object({ text: z.string() })) }),
});
const Response = z.union([z.object({ result: z.object({}) }), z.object({ error: z.object({}) })]);

/** The JSON-RPC response, sent as plain JSON or as one event of a stream. */
export function responseIn(reply: ApiReply): unknown {
  const events: unknown[] = [reply.json];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${reply.text}\n\n`);
  return events.find((event) => Response.safeParse(event).success) ?? reply.json;
}

/** The texts that a tool of a hosted MCP server returns. These servers need no handshake. */
export async function callTool(
  client: Api,
  params: { name: string; arguments: Record<string, unknown> },
  query?: ApiRequest["query"],
): Promise<string[]> {
  const reply = await client.send({
    path: new URL(client.service.url).pathname === "/" ? "/mcp" : "",
    query,
    headers: { accept: "application/json, text/event-stream" },
    json: { jsonrpc: "2.0", id: 1, method: "tools/call", params },
  });
  const { result } = parseReply({ ...reply, json: responseIn(reply) }, ToolReply);
  const texts = result.content.map((part) => part.text);
  if (result.isError) throw new Failure("server_error", `${reply.label} could not search: ${errorText(texts)}`);
  return texts;
}
