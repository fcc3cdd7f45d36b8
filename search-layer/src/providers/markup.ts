import type { Hit } from "../rank/hit.ts";

const TAG = /<(\/?)([a-z][a-z\d]{0,9})(?=[\s/>])([^<>]{0,500})>/gi;
const HIGHLIGHT = /^(?:strong|b|em|i|span|mark|a|p|br)$/;
const BREAKS_LINE = /^(?:br|p|div|li|t[dhr]|h\d)$/;

/**
 * The text of a short piece of HTML, such as a snippet with highlights. Tags go first, so `&lt;b&gt;` stays text.
 * A lone `<div>` or `Vec<T>` is what the text talks about, and stays too.
 */
export async function plainText(markup: string | undefined): Promise<string | undefined> {
  if (!markup || !/[<&]/.test(markup)) return markup;
  const closed = new Set([...markup.matchAll(TAG)].map(([, slash, name]) => slash && name?.toLowerCase()));
  const text = markup.replace(TAG, (tag, _slash, spelled: string, attributes: string) => {
    const name = spelled.toLowerCase();
    if (!HIGHLIGHT.test(name) && !closed.has(name) && !/=\s?["']/.test(attributes)) return tag;
    return BREAKS_LINE.test(name) ? " " : "";
  });
  return (text.includes("&") ? (await import("entities/decode")).decodeHTML(text) : text).trim();
}

/** Hits whose titles and snippets came with tags or entities. */
export function plainHits(hits: readonly Hit[]): Promise<Hit[]> {
  return Promise.all(
    hits.map(async (hit) => ({ ...hit, title: await plainText(hit.title), snippet: await plainText(hit.snippet) })),
  );
}
