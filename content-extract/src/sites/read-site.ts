import type { Content } from "../content.ts";
import { cleanTree } from "../html/clean/clean.ts";
import { renderMarkdown } from "../html/markdown/render.ts";
import type { RenderOptions } from "../html/modes.ts";
import { parseHtml } from "../html/parse.ts";
import { collapseSpace, type Element, element, find, findAll, isElement, textNode, textOf } from "../html/tree.ts";
import type { SiteRule } from "./rules.ts";
import { STATE_READERS } from "./state.ts";

const MAX_ANSWERS = 200;
const OPENING_CHARS = 40;

function matches({ attrs }: Element, selector: string): boolean {
  const name = selector.slice(1);
  return selector.startsWith("#") ? attrs.id === name : (attrs.class?.split(/\s+/).includes(name) ?? false);
}

function select(root: Element, selectors: readonly string[]): Element | undefined {
  return selectors.map((selector) => find(root, (node) => matches(node, selector))).find(Boolean);
}

function textAt(root: Element, selectors: readonly string[]): string {
  return collapseSpace(textOf(select(root, selectors) ?? element("p")));
}

/** The answers that the page shows besides those in `main`, each under a heading so that none passes for its author's. */
function otherAnswers(page: Element, main: Element, { answer, body, author }: SiteRule): Element[] {
  if (!answer) return [];
  const letters = (node: Element): string => textOf(node).replace(/\s/g, "");
  const known = letters(main);
  return findAll(page, (node) => matches(node, answer))
    .slice(0, MAX_ANSWERS)
    .flatMap((item) => {
      const text = select(item, body);
      if (!text || known.includes(letters(text).slice(0, OPENING_CHARS))) return [];
      const heading = element("h2", {}, [textNode(`Another answer, by ${textAt(item, author) || "匿名用户"}`)]);
      return [heading, element("div", {}, text.children)];
    });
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
  const pageTitle = collapseSpace(textOf(find(page, ({ tag }) => tag === "title") ?? element("title")));
  const title = state.title || textAt(page, rule.title) || pageTitle;
  const author = state.author || textAt(page, rule.author);

  // Without the container's own attributes: WeChat serves it hidden, for its scripts to reveal.
  const body = element("div", {}, [...container.children, ...otherAnswers(page, container, rule)]);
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
