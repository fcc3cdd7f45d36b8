import { fetchPage } from "../../../shared/net/page.ts";
import type { Reply } from "../../../shared/net/reply.ts";
import { checkWall } from "../../../shared/walls/check.ts";
import type { Rung } from "./rung.ts";

const MARKDOWN_FIRST = "text/markdown, text/html;q=0.9, */*;q=0.8";
const HTML_FIRST = "text/html, */*;q=0.8";
const LONGEST_STUB = 2000;

/** Some challenges answer 503, and asking again only draws more suspicion. */
function isWall({ url, status, headers, bytes }: Reply): boolean {
  return checkWall({ url, status, headers, html: bytes.toString("latin1", 0, 100_000), text: "" })?.kind === "blocked";
}

/** Where a stub sends its reader at once, as static sites do for a page that has moved. A wall's refresh is a test. */
function refreshTarget(reply: Reply): URL | undefined {
  if (reply.status !== 200 || reply.bytes.length > LONGEST_STUB || !reply.headers["content-type"]?.includes("html")) {
    return undefined;
  }
  const [scriptless = ""] = reply.bytes.toString().split(/<noscript/i);
  const tag = /<meta\s[^<>]{0,1000}?http-equiv=["']?refresh[^<>]*>/i.exec(scriptless)?.[0];
  const address = /content=["']?\s?[01]\s?;\s?url\s?=\s?'?([^"'\s>]+)/i.exec(tag ?? "")?.[1]?.replaceAll("&amp;", "&");
  return address && URL.canParse(address, reply.url) && !isWall(reply) ? new URL(address, reply.url) : undefined;
}

/** A plain request from this machine, or a file on it. */
export const local: Rung = {
  timeoutMs: 30_000,
  async fetch(ctx, { url, maxBytes, conditions, file }) {
    if (file) return { url: url.href, bytes: file, status: 200, headers: {} };
    const get = async (address: URL, headers = {}): Promise<Reply> => {
      const accepting = (accept: string): Promise<Reply> =>
        fetchPage(ctx, address, { headers: { accept, ...headers }, maxBytes, isFinal: isWall });
      const reply = await accepting(MARKDOWN_FIRST);
      return reply.status === 406 ? accepting(HTML_FIRST) : reply;
    };
    const reply = await get(url, conditions);
    const target = refreshTarget(reply);
    if (!target) return reply;
    const moved = await get(target);
    // These would be sent back to the stub's address, whose answer says nothing of the page.
    return { ...moved, headers: { ...moved.headers, etag: undefined, "last-modified": undefined } };
  },
};
