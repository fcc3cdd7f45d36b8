import { cleanTree } from "./clean/clean.ts";
import { embeddedArticle } from "./embedded.ts";
import { type Rendering, renderAnchored } from "./markdown/render.ts";
import { type Head, type Metadata, readHead, readMetadata } from "./metadata.ts";
import type { RenderOptions } from "./modes.ts";
import { parseHtml } from "./parse.ts";
import { chooseBlocks } from "./select/choose.ts";
import { layOut } from "./select/layout.ts";
import { prune } from "./select/prune.ts";
import { type ContentModel, scoreBlocks } from "./select/score.ts";
import { surveyPage } from "./select/survey.ts";
import { findHiddenBody } from "./signs/cover.ts";
import { type PageSigns, readSigns } from "./signs/signs.ts";
import { collapseSpace, countNodes, type Element, textOf } from "./tree.ts";

export interface HtmlPage extends Metadata, Rendering {
  /** Characters of hidden text that were dropped. */
  hiddenChars: number;
  /** From 0 to 1: how well the engine expects its choice of content to agree with a person's. */
  confidence: number;
  /** The document goes on elsewhere. The notes say where. */
  partial?: true;
  signs: PageSigns;
  outside: string | null;
}

/** With less text than this the page may be a shell, whose article is only in its data. */
const SHELL_CHARS = 200;
/** The data must hold this many times more text than the page shows. */
const EMBEDDED_ADVANTAGE = 3;

/** Past this, judging each block could pass the cap on memory, and the page is returned whole. */
export const MAX_JUDGED_NODES = 500_000;

interface Content {
  tree: Element;
  confidence: number;
  chars: number;
  /** The text of each block that was not kept. */
  dropped: string[];
}

function selectContent(root: Element, head: Head, url: string, model: ContentModel): Content {
  if (countNodes(root) > MAX_JUDGED_NODES)
    return { tree: root, confidence: 0, chars: Number.POSITIVE_INFINITY, dropped: [] };
  const page = surveyPage(layOut(root), head, url);
  const { kept, confidence } = chooseBlocks(page, scoreBlocks(page, model));
  const chars = page.blocks.reduce((sum, { index, counts }) => sum + (kept[index] ? counts.chars : 0), 0);
  const dropped = page.blocks.flatMap(({ index, text }) => (kept[index] ? [] : text));
  return { tree: prune(page, kept), confidence, chars, dropped };
}

/** Our own engine. The model is a parameter so that the benchmark can test each page on one that has not seen it. */
export function extractWithModel(html: string, options: RenderOptions, model: ContentModel): HtmlPage {
  const parsed = parseHtml(html);
  const page = readPage(parsed, options, model);
  const hidden = page.signs.cover === "splash" ? findHiddenBody(parsed) : undefined;
  if (!hidden) return page;
  hidden.attrs = { id: hidden.attrs.id };
  const shown = readPage(parsed, options, model);
  return { ...shown, notes: [...shown.notes, "The page hides this text until its scripts have run."] };
}

function readPage(parsed: Element, options: RenderOptions, model: ContentModel): HtmlPage {
  const head = readHead(parsed);
  const { root, hiddenChars, labels } = cleanTree(parsed);
  const { tree, confidence, chars, dropped } = selectContent(root, head, options.url, model);
  const article = chars < SHELL_CHARS ? embeddedArticle(parsed, head.things) : undefined;
  const embedded = article && cleanTree(article);
  const isShell = embedded && collapseSpace(textOf(embedded.root)).length > EMBEDDED_ADVANTAGE * chars;
  const rendering = renderAnchored(isShell ? embedded.root : tree, options, head.base);
  const { signs, notes } = readSigns(parsed, head, options.url, rendering.markdown);
  return {
    ...rendering,
    notes: [...notes, ...rendering.notes],
    ...(notes.length > 0 && { partial: true }),
    signs,
    outside: [...dropped, ...labels, ...(isShell ? [collapseSpace(textOf(tree))] : [])].join("\n"),
    ...readMetadata(head, root, options.url),
    hiddenChars: hiddenChars + (isShell ? embedded.hiddenChars : 0),
    confidence,
  };
}
