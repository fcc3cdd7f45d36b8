import { fetchPage } from "../../../../shared/net/page.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import type { Rung } from "./rung.ts";

const MARKDOWN_FIRST = "text/markdown, text/html;q=0.9, */*;q=0.8";
const HTML_FIRST = "text/html, */*;q=0.8";
/** What servers answer when they look for a Markdown version and have none. */
const NO_MARKDOWN = new Set([400, 404, 406, 415]);

/** Some challenges answer 503, and asking again only draws more suspicion. */
function isWall({ url, status, headers, bytes }: Reply): boolean {
  return checkWall({ url, status, headers, html: bytes.toString("latin1", 0, 100_000), text: "" })?.kind === "blocked";
}

/** A plain request from this machine, or a file on it. */
export const local: Rung = {
  timeoutMs: 30_000,
  async fetch(ctx, { url, maxBytes, conditions, file, get }) {
    if (get) return get(ctx, url, conditions);
    if (file) return { url: url.href, bytes: file, status: 200, headers: {} };
    const accepting = (accept: string): Promise<Reply> =>
      fetchPage(ctx, url, { headers: { accept, ...conditions }, maxBytes, isFinal: isWall });
    const reply = await accepting(MARKDOWN_FIRST);
    const isBlank =
      reply.status === 200 && reply.bytes.length === 0 && reply.headers["content-type"]?.includes("markdown");
    return NO_MARKDOWN.has(reply.status) || isBlank ? accepting(HTML_FIRST) : reply;
  },
};
