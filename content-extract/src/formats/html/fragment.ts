import { cleanTree } from "./clean/clean.ts";
import { type Rendering, renderAnchored } from "./markdown/render.ts";
import type { RenderOptions } from "./modes.ts";
import { parseHtml } from "./parse.ts";

/** Renders all the visible content of a piece of HTML, such as a forum comment or a feed entry. */
export function renderFragment(html: string, options: RenderOptions): Rendering {
  return renderAnchored(cleanTree(parseHtml(html)).root, options);
}

export const htmlToMarkdown = (html: string, options: RenderOptions): string => renderFragment(html, options).markdown;
