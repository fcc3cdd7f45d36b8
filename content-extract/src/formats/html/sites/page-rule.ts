import { load } from "cheerio/slim";
import { escapeAttribute, escapeText } from "entities/escape";
import type { Content } from "../../content.ts";
import { cleanTree } from "../clean/clean.ts";
import { renderAnchored } from "../markdown/render.ts";
import type { RenderOptions } from "../modes.ts";
import { parseHtml } from "../parse.ts";
import { collapseSpace } from "../tree.ts";

/** What a page's scripts carry. It is parsed, never evaluated. */
export interface PageState {
  /** The content as HTML. Absent when the markup holds it. */
  body?: string;
  title?: string;
  author?: string;
  published?: string;
  /** Why this is only part of what the page is about. */
  note?: string;
}

/** Where a site's pages hold their content. Of several CSS selectors, the first that matches is used. */
export interface PageRule {
  body: readonly string[];
  title: readonly string[];
  author: readonly string[];
  /** Removed from the body. */
  drop?: readonly string[];
  /** Each answer that the page shows, with a body and an author of its own. */
  answer?: string;
  state?(html: string, url: URL): PageState;
}

const CHINA_OFFSET_MS = 8 * 3_600_000;
const MAX_ANSWERS = 200;
const OPENING_CHARS = 40;
const REDIRECTOR = /^https?:\/\/link\.(?:zhihu\.com|csdn\.net)\//;

export function chinaTime(epochSeconds: number | undefined): string | undefined {
  if (!epochSeconds || !(epochSeconds > 0 && epochSeconds < 1e10)) return undefined;
  return `${new Date(epochSeconds * 1000 + CHINA_OFFSET_MS).toISOString().slice(0, 19)}+08:00`;
}

export function scriptAfter(html: string, opening: RegExp): string {
  const found = opening.exec(html);
  if (!found) return "";
  const start = found.index + found[0].length;
  return html.slice(start, html.indexOf("</script>", start));
}

export function postHtml(text: string, images: readonly string[]): string {
  const lines = text.split("\n").map((line) => `<p>${escapeText(line)}</p>`);
  return [...lines, ...images.map((url) => `<p><img src="${escapeAttribute(url)}" alt="image"></p>`)].join("");
}

export function readByRule(rule: PageRule, html: string, options: RenderOptions): Content | undefined {
  const $ = load(html);
  type Found = ReturnType<typeof $>;
  const select = (selectors: readonly string[], within: Found = $.root()): Found =>
    $(selectors.map((selector) => within.find(selector)[0]).find(Boolean));
  const textAt = (selectors: readonly string[], within?: Found): string =>
    collapseSpace(select(selectors, within).text());
  const letters = (found: Found): string => found.text().replace(/\s/g, "");

  const state = rule.state?.(html, new URL(options.url)) ?? {};
  // Without the container's own attributes: WeChat serves it hidden, for its scripts to reveal.
  const body = $("<div>").html(state.body || (select(rule.body).html() ?? ""));
  const known = letters(body);
  for (const item of $(rule.answer).slice(0, MAX_ANSWERS)) {
    const text = select(rule.body, $(item));
    if (known.includes(letters(text).slice(0, OPENING_CHARS))) continue;
    // Under a heading, so that it does not pass for the first author's.
    const name = escapeText(textAt(rule.author, $(item)) || "匿名用户");
    body.append(`<h2>Another answer, by ${name}</h2><div>${text.html()}</div>`);
  }
  body.find(rule.drop?.join()).remove();
  body
    .find("a[href]")
    .attr("href", (_, href) => (REDIRECTOR.test(href) && new URL(href).searchParams.get("target")) || href);
  const { root, hiddenChars } = cleanTree(parseHtml(body.html() ?? ""));
  const { markdown, notes } = renderAnchored(root, options);
  if (markdown.trim() === "") return undefined;
  return {
    markdown,
    title: state.title || textAt([...rule.title, "title"]),
    author: state.author || textAt(rule.author),
    published: state.published,
    hidden_chars: hiddenChars,
    notes: state.note ? [state.note, ...notes] : notes,
    partial: Boolean(state.note),
  };
}
