import type { CookieJar } from "tough-cookie";
import type { Context } from "../context.ts";
import { untilAborted, within } from "../deadline.ts";
import { Failure } from "../failure.ts";
import { VERSION } from "../version.ts";
import type { Trust } from "./guard.ts";
import type { Hop, Method, RawReply } from "./network.ts";
import { basicAuthOf } from "./proxy-rules.ts";
import type { Reply } from "./reply.ts";

export const DEFAULT_MAX_BYTES = 20_000_000;
const DEFAULT_TIMEOUT_MS = 60_000;
export const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface Exchange {
  url: URL;
  trust: Trust;
  method: Method;
  headers?: Record<string, string>;
  /** Sent to the first URL's origin and nowhere else. */
  credentials?: Record<string, string>;
  body?: string | Uint8Array;
  /** The cap on the body, both as sent and as decoded. */
  maxBytes?: number;
  /** Return a redirect instead of following it. */
  manualRedirects?: boolean;
}

/** An honest name fares better with bot walls than a browser's. */
export function userAgent(contact = ""): string {
  return `search-skills/${VERSION} (${contact.replace(/[^ -~]|[()]/g, "") || "a research tool run by its user"})`;
}

/** One request and its redirects, each hop checked, the whole under the context's deadline. Cookies last that long. */
export function exchange(ctx: Context, request: Exchange): Promise<Reply> {
  if (Number.isFinite(ctx.deadline)) return follow(ctx, request);
  return within(ctx, DEFAULT_TIMEOUT_MS, (bounded) => follow(bounded, request));
}

async function follow(ctx: Context, request: Exchange): Promise<Reply> {
  const [{ checkUrl }, { decompress }] = await Promise.all([import("./guard.ts"), import("./decompress.ts")]);
  const login = basicAuthOf(request.url);
  const credentials = { ...(login && { authorization: login }), ...request.credentials };
  const headers: Record<string, string> = { "user-agent": userAgent(), "accept-encoding": "gzip, deflate, br" };
  for (const [name, value] of Object.entries(request.headers ?? {})) headers[name.toLowerCase()] = value;
  let { url, trust, method, body } = request;
  let atHome = true;
  let jar: CookieJar | undefined;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    checkUrl(ctx.config, url, trust);
    const cookie = jar?.getCookieStringSync(url.href);
    const hop: Hop = {
      url,
      trust,
      method,
      body,
      headers: { ...headers, ...(atHome && credentials), ...(cookie && { cookie }) },
      maxBytes: request.maxBytes ?? DEFAULT_MAX_BYTES,
      signal: ctx.signal,
    };
    const raw = await traced(ctx, hop);
    const { location } = raw.headers;
    if (!REDIRECTS.has(raw.status) || !location || request.manualRedirects) {
      const bytes = await untilAborted(ctx.signal, decompress(raw, hop));
      return { status: raw.status, headers: raw.headers, url: withoutLogin(url), bytes };
    }
    for (const line of raw.headers["set-cookie"]?.split("\n") ?? []) {
      jar ??= new (await import("tough-cookie")).CookieJar(undefined, { looseMode: true });
      jar.setCookieSync(line, url.href, { ignoreError: true });
    }
    url = redirectTarget(location, url);
    if (url.origin !== request.url.origin) {
      atHome = false;
      trust = "page";
    }
    if (raw.status === 303 || (raw.status <= 302 && method === "POST")) {
      [method, body] = ["GET", undefined];
      delete headers["content-type"];
    }
  }
  throw new Failure("bad_reply", `${request.url.host} redirects more than ${MAX_REDIRECTS} times`, {
    hint: "The site may need scripts or a login. Read it with a browser.",
  });
}

async function traced(ctx: Context, hop: Hop): Promise<RawReply> {
  const transport = await ctx.network.transport();
  const started = Date.now();
  const trace = (end: unknown): void =>
    ctx.log.trace(`${hop.method} ${withoutLogin(hop.url)} → ${end} (${Date.now() - started} ms)`);
  try {
    const raw = await transport.send(hop);
    trace(raw.status);
    return raw;
  } catch (error) {
    trace(error);
    throw error;
  }
}

function withoutLogin(url: URL): string {
  return url.origin + url.pathname + url.search;
}

function redirectTarget(location: string, from: URL): URL {
  // Header bytes arrive as Latin-1, but servers write unescaped paths in UTF-8.
  const text = /[\u0100-\uffff]/.test(location) ? location : Buffer.from(location, "latin1").toString();
  if (URL.canParse(text, from.href)) return new URL(text, from);
  throw new Failure("bad_reply", `${from.host} redirects to something that is not a URL`, {
    hint: "Check the address.",
  });
}
