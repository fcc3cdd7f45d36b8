import { cleanTree } from "./clean/clean.ts";
import { renderMarkdown } from "./markdown/render.ts";
import type { RenderOptions } from "./modes.ts";
import { parseHtml } from "./parse.ts";

/** Renders all the visible content of a piece of HTML, such as a forum comment or a feed entry. */
export function htmlToMarkdown(html: string, options: RenderOptions): string {
  return renderMarkdown(cleanTree(parseHtml(html)).root, options);
}
