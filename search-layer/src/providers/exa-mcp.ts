import { createParser } from "eventsource-parser";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, errorText, maybe, parseJson, parseReply, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { ExaReply, exaFilters, exaHit, HIGHLIGHT_CHARACTERS } from "./exa.ts";
import { defineProvider } from "./provider.ts";

const ADVANCED_TOOL = "web_search_advanced_exa";
const ToolReply = z.object({
  result: z.object({ isError: maybe(z.boolean()), content: rows(z.object({ text: z.string() })) }),
});
const Response = z.union([z.object({ result: z.object({}) }), z.object({ error: z.object({}) })]);

/** The JSON-RPC response, sent as plain JSON or as one event of a stream. */
function responseIn(reply: ApiReply): unknown {
  const events: unknown[] = [reply.json];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${reply.text}\n\n`);
  return events.find((event) => Response.safeParse(event).success) ?? reply.json;
}

async function callTool(ctx: Context, name: string, args: Record<string, unknown>): Promise<string> {
  const reply = await api(ctx, "exa_mcp").send({
    path: new URL(ctx.config.service("exa_mcp").url).pathname === "/" ? "/mcp" : "",
    query: { tools: name === ADVANCED_TOOL ? name : undefined },
    headers: { accept: "application/json, text/event-stream" },
    json: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } },
  });
  const { result } = parseReply({ ...reply, json: responseIn(reply) }, ToolReply);
  const text = result.content.map((part) => part.text).join("\n\n---\n\n");
  if (result.isError) throw new Failure("server_error", `${reply.label} could not search: ${errorText(text)}`);
  return text;
}

function readBlock(block: string): Hit[] {
  const bodyStart = /^(?:Highlights:\s|Text: )/m.exec(block);
  const head = block.slice(0, bodyStart?.index).split("\n");
  const field = (name: string): string | undefined => {
    const value = head.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
    return value?.trim() === "N/A" ? undefined : value?.trim();
  };
  const url = field("URL");
  const snippet = bodyStart ? block.slice(bodyStart.index + bodyStart[0].length).trim() : undefined;
  const title = field("Title");
  return url
    ? [{ url, title, snippet: snippet?.slice(0, HIGHLIGHT_CHARACTERS), published_date: field("Published") }]
    : [];
}

/** Highlights can hold a rule of their own, so a block ends only where a title follows. */
function readHits(text: string): Hit[] {
  if (text.startsWith("No search results found")) return [];
  const structured = ExaReply.safeParse(parseJson(text)).data;
  if (structured) return structured.results.map(exaHit);
  const hits = text.split(/\n\n---\n\n(?=Title: )/).flatMap(readBlock);
  if (hits.length === 0) throw new Failure("bad_reply", "Exa's hosted MCP answered in a form that is not known");
  return hits;
}

export const exaMcp = defineProvider({
  supports: ["dates", "domains"],
  async search(query, ctx) {
    const plain = { query: query.text, numResults: Math.min(query.num, 100) };
    const { userLocation: _notTaken, ...filters } = exaFilters(query);
    const advanced = { ...plain, ...filters, enableHighlights: true, highlightsMaxCharacters: HIGHLIGHT_CHARACTERS };
    const text = Object.values(filters).some(Boolean)
      ? await callTool(ctx, ADVANCED_TOOL, { ...advanced, textMaxCharacters: HIGHLIGHT_CHARACTERS })
      : await callTool(ctx, "web_search_exa", plain);
    return { hits: readHits(text) };
  },
});
