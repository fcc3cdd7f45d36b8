import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, parseJson, replyFailure } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { ExaReply, exaFilters, exaHit, HIGHLIGHT_CHARACTERS } from "./exa.ts";
import { callTool, responseIn } from "./mcp-tool.ts";
import { defineProvider } from "./provider.ts";

const ADVANCED_TOOL = "web_search_advanced_exa";
/** A list of hits starts otherwise, even when they are about rate limits. */
const LIMIT_NOTICE = /^(?!Title: |\{).{0,100}\brate.limit/i;
const Limited = z.object({
  result: z.union([
    z.object({ _meta: z.object({ "ai.exa/rateLimited": z.literal(true) }) }),
    z.object({ content: z.tuple([z.object({ text: z.string().check(z.regex(LIMIT_NOTICE)) })]) }),
  ]),
});

/** The limit also comes as a 200, flagged or in words alone, with instructions that are not passed on. */
function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status !== 429 && !Limited.safeParse(responseIn(reply)).success) return undefined;
  return replyFailure("rate_limited", reply, {
    says: "its free rate limit is reached",
    hint: "Try again later, or set EXA_API_KEY.",
  });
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
  supports: ["dates", "domains", "paths"],
  async search(query, ctx) {
    const plain = { query: query.text, numResults: Math.min(query.num, 100) };
    const { userLocation: _notTaken, ...filters } = exaFilters(query);
    const sizes = { highlightsMaxCharacters: HIGHLIGHT_CHARACTERS, textMaxCharacters: HIGHLIGHT_CHARACTERS };
    const advanced = { ...plain, ...filters, ...sizes, enableHighlights: true };
    const client = api(ctx, "exa_mcp", { diagnose });
    const texts = Object.values(filters).some(Boolean)
      ? await callTool(client, { name: ADVANCED_TOOL, arguments: advanced }, { tools: ADVANCED_TOOL })
      : await callTool(client, { name: "web_search_exa", arguments: { ...plain, objective: query.text } });
    return { hits: readHits(texts.join("\n\n---\n\n")) };
  },
});
