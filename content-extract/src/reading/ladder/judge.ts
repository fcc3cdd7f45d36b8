import { pathToFileURL } from "node:url";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import { lostPath } from "../../../../shared/walls/lost-path.ts";
import { type ChainOptions, type Converted, readBytes } from "../../formats/chain.ts";
import type { Content } from "../../formats/content.ts";
import type { PageSigns } from "../../formats/html/signs/signs.ts";
import { cutBodyNote } from "./cut-body.ts";
import type { Fetched } from "./rung.ts";

export interface Judged {
  content: Content;
  /** The text is real, but this ends it early. */
  paywall?: Failure;
  /** The next request may get more, so this one must not answer for it. */
  isPassing?: boolean;
  /** The text is that of a page and its frame, so the frame's address did not serve all of it. */
  isFramed?: boolean;
}

export interface Examined extends Judged {
  signs?: PageSigns;
  /** The page has no text, but it leads to some. This stands if the lead is not followed. */
  unfilled?: Failure;
}

export interface JudgeOptions extends ChainOptions {
  /** The bytes are as the site sent them, and not a browser's or a service's rendering. */
  isRaw?: boolean;
}

function redirectNote(asked: string, landed: string): string | undefined {
  const isLost = URL.canParse(asked) && URL.canParse(landed) && lostPath(new URL(asked), new URL(landed)) === "above";
  return isLost
    ? `The address redirects to a more general page, so this may not be the one asked for: ${landed}`
    : undefined;
}

/** Converts what a rung got, and throws a Failure if it is a wall or an error page rather than the document. */
export async function judge(ctx: Context, asked: string, fetched: Fetched, options: JudgeOptions): Promise<Judged> {
  const { unfilled, ...judged } = await examine(ctx, asked, fetched, options);
  if (unfilled) throw unfilled;
  return judged;
}

/** The same, for a caller that can follow a page to its frame or its refresh. */
export async function examine(ctx: Context, asked: string, fetched: Fetched, options: JudgeOptions): Promise<Examined> {
  const { bytes, url, status, headers } = fetched;
  // The pictures that MinerU's Markdown names lie beside that file, not on the site.
  const saved = fetched.artifacts?.markdown_path;
  const input = { bytes, url: saved ? pathToFileURL(saved).href : url, contentType: headers["content-type"] };
  const { carriesWalls, html, ...converted } = await readBytes(ctx, input, options).catch(
    (error: unknown): Converted => {
      // An error page says what it has to say with its status, whatever its body is.
      if (status >= 400) return { content: { markdown: "" } };
      throw error;
    },
  );
  const { signs, ...content }: Content & { signs?: PageSigns } = converted.content;
  const title = fetched.title?.trim() || content.title;
  // A saved page may be a wall. The user's own notes are not, whatever they say.
  const mayBeWall = url.startsWith("file:") ? html !== undefined : carriesWalls;
  const isSuspect = mayBeWall || status >= 300 || content.markdown.trim() === "";
  const evidence = {
    url: asked,
    finalUrl: url,
    status,
    headers,
    html,
    title,
    text: content.markdown,
    cover: signs?.cover,
  };
  const wall = isSuspect ? checkWall(evidence) : undefined;
  if (wall?.kind === "empty_shell" && (signs?.refresh || signs?.frames.length)) {
    const unfilled = new Failure(wall.kind, `${wall.message}. ${content.notes?.[0]}`);
    return { content: { ...content, title }, signs, unfilled };
  }
  if (wall && (wall.kind !== "paywall" || wall.httpStatus || content.markdown.trim() === "")) throw wall;
  const cut = options.isRaw ? cutBodyNote(fetched, html) : undefined;
  const doubts = [wall && `Cut by a paywall: ${wall.message}.`, cut, redirectNote(asked, url)].filter(
    (note) => note !== undefined,
  );
  const notes = [...doubts, ...(fetched.notes ?? []), ...(content.notes ?? [])];
  return {
    content: { ...content, title, notes, partial: content.partial || fetched.partial || doubts.length > 0 },
    paywall: wall,
    isPassing: wall !== undefined || cut !== undefined,
    signs,
  };
}
