import { Failure } from "../../../../shared/failure.ts";
import type { Span } from "../../../../shared/markdown/blocks.ts";
import { pageStarts } from "../../../../shared/markdown/pages.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { headingsOf, namesOf, sectionEnd } from "../../../../shared/text/outline.ts";
import { closest } from "../../../../shared/text/suggest.ts";
import { fold } from "../../../../shared/text/words.ts";
import type { Content, OutlineItem } from "../../formats/content.ts";
import type { Snapshot } from "../../reading/snapshots.ts";

/** A PDF's bookmarks, or else the document's headings. */
export function contentsOf({ markdown, outline }: Content): OutlineItem[] {
  return outline ?? headingsOf(markdown);
}

/** "3,10-12" or "140-", as ranges from 1. */
export function parsePages(typed: string): [first: number, last: number][] {
  const plain = typed.normalize("NFKC").replace(/\s*[-–—~]\s*/g, "-");
  return plain
    .split(/[,、\s]+/)
    .filter(Boolean)
    .map((range) => {
      const [, first, dash, last] = /^(\d+)(-)?(\d+)?$/.exec(range) ?? [];
      const [from, to] = [Number(first), Number(last ?? (dash ? Number.POSITIVE_INFINITY : first))];
      if (from >= 1 && to >= from) return [from, to];
      throw new Failure("usage", `"${inline(range, 40)}" is not a page range`, {
        hint: "Count from 1, as in 3,10-12 or 140-.",
      });
    });
}

function pageSpans({ markdown, page_count }: Snapshot, typed: string): Span[] {
  if (!page_count) {
    throw new Failure("usage", "This document has no pages", { hint: "Use --outline, then --section, or --query." });
  }
  const starts = pageStarts(markdown);
  const spans: Span[] = [];
  for (const [first, last] of parsePages(typed).sort(([a], [b]) => a - b)) {
    const start = starts[first - 1];
    if (start === undefined) {
      throw new Failure("usage", `There is no page ${first}: the document has ${page_count}`, {
        hint: `Use --pages within 1-${page_count}.`,
      });
    }
    const end = starts[last] ?? markdown.length;
    const previous = spans.at(-1);
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end);
    else spans.push({ start, end });
  }
  return spans;
}

const wordsOf = (title: string): string =>
  ` ${fold(title)
    .replace(/\.(?!\d)|[^\p{L}\p{N}.+#]/gu, " ")
    .replace(/\s+/g, " ")
    .trim()} `;

function sectionSpan(snapshot: Snapshot, typed: string): Scope {
  const outline = contentsOf(snapshot);
  const wanted = wordsOf(typed.replace(/^#+\s|…$|.* › /g, ""));
  const titles = outline.map(({ title }) => wordsOf(title));
  const name = typed.replace(/`|\(.*/g, "").trim();
  const isEntry = (_: string, index: number): boolean => namesOf(outline[index]?.title ?? "").includes(name);
  const tests: ((title: string, index: number) => boolean)[] = [
    (title, index) => name.startsWith("-") && isEntry(title, index),
    (title) => title === wanted,
    isEntry,
    (title: string) => title.startsWith(wanted),
    (title: string) => title.includes(wanted),
    (title: string) => wanted.trim() !== "" && title.includes(wanted.trim()),
  ];
  const matches =
    tests
      .map((test) => titles.flatMap((title, index) => (test(title, index) ? [index] : [])))
      .find(({ length }) => length > 0) ?? [];
  const [index = -1, ...others] = matches;
  const heading = outline[index];
  if (!heading) {
    const meant = closest(
      typed,
      outline.slice(0, 2000).map(({ title }) => title.slice(0, 64)),
    );
    throw new Failure("usage", `No section is titled "${inline(typed, 80)}"`, {
      hint: `${meant ? `Did you mean "${meant}"? ` : ""}--outline lists the headings.`,
    });
  }
  const elsewhere = others.slice(0, 5).map((other) => outline[other]?.offset);
  return {
    spans: [{ start: heading.offset, end: sectionEnd(outline, heading) ?? snapshot.markdown.length }],
    notes: others.length > 0 ? [`${others.length} more headings match; use --offset ${elsewhere.join(", ")}.`] : [],
  };
}

/** The parts of a document that a call is about. */
export interface Scope {
  spans: Span[];
  notes: string[];
}

export function scopeOf(snapshot: Snapshot, { pages, section }: { pages?: string; section?: string }): Scope {
  if (section) return sectionSpan(snapshot, section);
  return { spans: pages ? pageSpans(snapshot, pages) : [{ start: 0, end: snapshot.markdown.length }], notes: [] };
}

/** The text of some spans, and the way from a place in that text back to its offset in the document. */
export function joinSpans(markdown: string, spans: readonly Span[]): { text: string; offsetOf(index: number): number } {
  return {
    text: spans.map(({ start, end }) => markdown.slice(start, end)).join(""),
    offsetOf(index) {
      let rest = index;
      for (const { start, end } of spans) {
        if (rest < end - start) return start + rest;
        rest -= end - start;
      }
      return spans.at(-1)?.end ?? 0;
    },
  };
}
