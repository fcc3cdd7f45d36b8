import { pathToFileURL } from "node:url";
import type { Context } from "../../../shared/context.ts";
import type { Failure } from "../../../shared/failure.ts";
import { checkWall } from "../../../shared/walls/check.ts";
import type { Content } from "../content.ts";
import { type ChainOptions, type Converted, readBytes } from "../formats/chain.ts";
import type { Fetched } from "./rung.ts";

export interface Judged {
  content: Content;
  /** The text is real, but this ends it early. */
  paywall?: Failure;
}

/** Converts what a rung got, and throws a Failure if it is a wall or an error page rather than the document. */
export async function judge(ctx: Context, asked: string, fetched: Fetched, options: ChainOptions): Promise<Judged> {
  const { bytes, url, status, headers } = fetched;
  // The pictures that MinerU's Markdown names lie beside that file, not on the site.
  const saved = fetched.artifacts?.markdown_path;
  const input = { bytes, url: saved ? pathToFileURL(saved).href : url, contentType: headers["content-type"] };
  const { content, carriesWalls, html } = await readBytes(ctx, input, options).catch((error: unknown): Converted => {
    // An error page says what it has to say with its status, whatever its body is.
    if (status >= 400) return { content: { markdown: "" } };
    throw error;
  });
  const title = fetched.title?.trim() || content.title;
  // A saved page may be a wall. The user's own notes are not, whatever they say.
  const mayBeWall = url.startsWith("file:") ? html !== undefined : carriesWalls;
  const isSuspect = mayBeWall || status >= 300 || content.markdown.trim() === "";
  const evidence = { url: asked, finalUrl: url, status, headers, html, title, text: content.markdown };
  const wall = isSuspect ? checkWall(evidence) : undefined;
  if (wall && (wall.kind !== "paywall" || wall.httpStatus || content.markdown.trim() === "")) throw wall;
  const notes = [...(fetched.notes ?? []), ...(content.notes ?? [])];
  if (wall) notes.unshift(`Cut by a paywall: ${wall.message}.`);
  return {
    content: { ...content, title, notes, partial: content.partial || fetched.partial || wall !== undefined },
    paywall: wall,
  };
}
