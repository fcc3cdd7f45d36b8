import * as z from "zod/mini";
import type { Context } from "../context.ts";
import { Failure } from "../failure.ts";
import { api } from "../net/api.ts";
import { type ApiReply, maybe } from "../net/api-reply.ts";
import type { Repeat } from "../net/retry.ts";
import { inline, printable } from "../output/markdown.ts";
import { onDomain, parseWebUrl } from "../text/canonical-url.ts";

/** X's ids count milliseconds from this moment, above their 22 low bits. */
export const ID_EPOCH_MS = 1288834974657;
/** Ids from before November 2010 are serial numbers. */
const LONGEST_SERIAL_ID = 11;
const TRAILING_LINKS = /(?:\s?(?:https?:\/\/t\.co|pic\.(?:twitter|x)\.com)\/\w{1,40}){1,8}$/;

/** A post as X itself shows it. */
export interface ShownPost {
  url: string;
  /** The handle, without its @. */
  author: string;
  author_name?: string;
  language?: string;
  text: string;
  /** X shows only the start of a long post, and only the link of an Article. */
  isCut: boolean;
}

export function isOnX(url: string): boolean {
  return onDomain(url, "x.com") || onDomain(url, "twitter.com");
}

export function postIdOf(url: string): string | undefined {
  const path = isOnX(url) ? parseWebUrl(url)?.pathname : undefined;
  return /^\/(?:i\/web|\w+)\/status(?:es)?\/(\d{1,20})(?:\/|$)/.exec(path ?? "")?.[1];
}

/** When a post was made; undefined for an id that carries no time. */
export function timeOfPost(id: string): number | undefined {
  return id.length > LONGEST_SERIAL_ID ? Number(BigInt(id) >> 22n) + ID_EPOCH_MS : undefined;
}

const Reply = z.object({ html: z.string(), author_url: z.string(), author_name: maybe(z.string()) });

function diagnose({ status }: ApiReply): Failure | undefined {
  if (status === 404) return new Failure("gone", "X has no such post: it was deleted, or never existed");
  return status === 403
    ? new Failure("login_required", "X does not show this post: its account is protected or suspended")
    : undefined;
}

/** One post through oEmbed, which needs no key. The author is the reply's: a URL may name anyone. */
export async function readPost(ctx: Context, url: string, repeat?: Repeat): Promise<ShownPost> {
  const id = postIdOf(url);
  const client = api(ctx, "x_oembed", { url: ctx.config.service("x_oembed").url.replace(/\/oembed$/, ""), diagnose });
  const asked = `https://x.com/${new URL(url).pathname.split("/")[1]}/status/${id}`;
  const reply = await client.get("/oembed", Reply, { query: { url: asked, omit_script: true, dnt: true }, repeat });
  const [, attributes = "", markup] = /<p\b([^<>]*)>([\s\S]*?)<\/p>/.exec(reply.html) ?? [];
  const author = /\/(\w{1,15})\/?$/.exec(reply.author_url)?.[1];
  if (markup === undefined || !author)
    throw new Failure("bad_reply", "X's oEmbed answered in a form that is not known");
  const { decodeHTML } = await import("entities/decode");
  const text = printable(decodeHTML(markup.replace(/<br\s?\/?>/g, "\n").replace(/<[^<>]*>/g, ""))).trim();
  const words = text.replace(TRAILING_LINKS, "").trimEnd();
  return {
    url: `https://x.com/${author}/status/${id}`,
    author,
    author_name: reply.author_name && inline(reply.author_name, 100),
    language: /\blang="(?!und|zxx|q..)([\w-]{2,10})"/.exec(attributes)?.[1],
    text,
    isCut: words === "" || words.endsWith("…"),
  };
}
