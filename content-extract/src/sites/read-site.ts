import type { Content } from "../content.ts";
import { cleanTree } from "../html/clean/clean.ts";
import { renderMarkdown } from "../html/markdown/render.ts";
import type { RenderOptions } from "../html/modes.ts";
import { parseHtml } from "../html/parse.ts";
import { collapseSpace, type Element, element, find, isElement, textOf } from "../html/tree.ts";
import type { SiteRule } from "./rules.ts";
import { STATE_READERS } from "./state.ts";

function matches({ attrs }: Element, selector: string): boolean {
  const name = selector.slice(1);
  return selector.startsWith("#") ? attrs.id === name : (attrs.class?.split(/\s+/).includes(name) ?? false);
}

function select(root: Element, selectors: readonly string[]): Element | undefined {
  return selectors.map((selector) => find(root, (node) => matches(node, selector))).find(Boolean);
}

/** Drops the rule's furniture, and points links past the site's redirector. */
function tidy(parent: Element, drop: readonly string[]): void {
  parent.children = parent.children.filter((node) => !isElement(node) || !drop.some((each) => matches(node, each)));
  const { href = "" } = parent.attrs;
  if (/^https?:\/\/link\.(?:zhihu\.com|csdn\.net)\//.test(href)) {
    parent.attrs.href = new URL(href).searchParams.get("target") ?? href;
  }
  for (const child of parent.children) if (isElement(child)) tidy(child, drop);
}

/** The content where the rule says it is. Undefined when it is not there, as on a wall or the site's other pages. */
export function readSite(rule: SiteRule, html: string, options: RenderOptions): Content | undefined {
  const page = parseHtml(html);
  const state = STATE_READERS[rule.id]?.(html, new URL(options.url)) ?? {};
  const container = state.body ? parseHtml(state.body) : select(page, rule.body);
  if (!container) return undefined;
  const textAt = (selectors: readonly string[]): string =>
    collapseSpace(textOf(select(page, selectors) ?? element("p")));
  const pageTitle = collapseSpace(textOf(find(page, ({ tag }) => tag === "title") ?? element("title")));
  const title = state.title || textAt(rule.title) || pageTitle;
  const author = state.author || textAt(rule.author);

  // Without the container's own attributes: WeChat serves it hidden, for its scripts to reveal.
  const body = element("div", {}, container.children);
  tidy(body, rule.drop);
  const { root, hiddenChars } = cleanTree(body);
  const markdown = renderMarkdown(root, options);
  if (markdown.trim() === "") return undefined;
  const notes = state.note ? [state.note] : [];
  return {
    markdown,
    title,
    author,
    published: state.published,
    hidden_chars: hiddenChars,
    notes,
    partial: notes.length > 0,
  };
}
