import { load } from "cheerio/slim";
import { escapeText } from "entities/escape";
import type { Content } from "../content.ts";
import { cleanTree } from "../html/clean/clean.ts";
import { renderMarkdown } from "../html/markdown/render.ts";
import type { RenderOptions } from "../html/modes.ts";
import { parseHtml } from "../html/parse.ts";
import { collapseSpace } from "../html/tree.ts";
import type { SiteRule } from "./rules.ts";
import { STATE_READERS } from "./state.ts";

const MAX_ANSWERS = 200;
const OPENING_CHARS = 40;
const REDIRECTOR = /^https?:\/\/link\.(?:zhihu\.com|csdn\.net)\//;

/** The content where the rule says it is. Undefined when it is not there, as on a wall or the site's other pages. */
export function readSite(rule: SiteRule, html: string, options: RenderOptions): Content | undefined {
  const $ = load(html);
  type Found = ReturnType<typeof $>;
  const select = (selectors: readonly string[], within: Found = $.root()): Found =>
    $(selectors.map((selector) => within.find(selector)[0]).find(Boolean));
  const textAt = (selectors: readonly string[], within?: Found): string =>
    collapseSpace(select(selectors, within).text());
  const letters = (found: Found): string => found.text().replace(/\s/g, "");

  const state = STATE_READERS[rule.id]?.(html, new URL(options.url)) ?? {};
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
  body.find(rule.drop.join()).remove();
  body
    .find("a[href]")
    .attr("href", (_, href) => (REDIRECTOR.test(href) && new URL(href).searchParams.get("target")) || href);
  const { root, hiddenChars } = cleanTree(parseHtml(body.html() ?? ""));
  const markdown = renderMarkdown(root, options);
  if (markdown.trim() === "") return undefined;
  const notes = state.note ? [state.note] : [];
  return {
    markdown,
    title: state.title || textAt([...rule.title, "title"]),
    author: state.author || textAt(rule.author),
    published: state.published,
    hidden_chars: hiddenChars,
    notes,
    partial: notes.length > 0,
  };
}
