import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { withHeadingsBelow } from "../../../../shared/markdown/rewrite.ts";
import { escapedInline, fenced, heading } from "../../../../shared/markdown/write.ts";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import type { PackageDocument } from "../prose.ts";
import { DEPRECATED } from "./names.ts";

/** A question parses the whole of each document that has a likely section, so a large file makes several. */
const DOCUMENT_CHARS = 8000;

/** What a comment or a docstring says. */
export interface Described {
  /** Markdown. */
  text: string;
  /** Set, though perhaps empty, when it is deprecated: since when, or what to use. */
  deprecation?: string | undefined;
  /** Its parameters or options, each of which stands below it as an entry of its own. */
  options: ApiOption[];
}

export interface ApiOption extends Omit<Described, "options"> {
  name: string;
  /** Its type and default, as they are written. */
  type?: string | undefined;
}

/** A function, class, type or property. */
export interface ApiEntry extends Described {
  /** Qualified. */
  name: string;
  signature: string;
  language: string;
  line: number;
  /** It belongs to a class or a type. */
  isMember: boolean;
}

/** An author's Markdown, kept from swallowing the entries after it or passing for one. */
function contained(text: string, level: number): string {
  if (/^\w[^\n]*$/.test(text) || text === "") return text;
  const blocks = blocksOf(text);
  const last = blocks.at(-1);
  const closed = last?.kind === "code" && !last.isClosed ? `${text}\n${last.fence}` : text;
  return blocks.some(({ kind }) => kind === "heading") ? withHeadingsBelow(closed, level) : closed;
}

/** The title says that it is deprecated, since a passage may show only a part of the entry. */
function written(level: number, { name, text, deprecation }: ApiOption, signature: string): string {
  return paragraphs(
    heading(level, `${escapedInline(inline(name, 200))}${deprecation === undefined ? "" : DEPRECATED}`),
    signature,
    deprecation && `Deprecated: ${inline(deprecation)}`,
    contained(text.trim(), level),
  );
}

/** The entries of one file, each with a link to its line. A later document's source names its first line. */
export function documentsOf(file: string, entries: readonly ApiEntry[]): PackageDocument[] {
  const documents: PackageDocument[] = [];
  let [markdown, anchors]: [string, { offset: number; url: string }[]] = ["", []];
  let start = 0;
  const kind = entries.some(({ text }) => text) ? "api" : "signatures";
  for (const [index, entry] of entries.entries()) {
    anchors.push({ offset: markdown.length, url: `${file}#L${entry.line}` });
    const options = entry.options.map((option) => {
      const declared = escapedInline(inline(option.type ? `${option.name}: ${option.type}` : "", 300));
      return written(3, { ...option, text: [declared, option.text.trim()].filter(Boolean).join(". ") }, "");
    });
    markdown += `${[written(2, entry, fenced(entry.signature, entry.language)), ...options].join("\n\n")}\n\n`;
    const next = entries[index + 1];
    // A source names one document, so the next must start at a later line.
    if (next && (markdown.length < DOCUMENT_CHARS || next.line <= start)) continue;
    const source = start === 0 ? file : `${file}#L${start}`;
    start = next?.line ?? 0;
    documents.push({ source, kind, content: { markdown, anchors } });
    [markdown, anchors] = ["", []];
  }
  return documents;
}

/** The lines without the indentation that they share. */
export function dedented(lines: readonly string[]): string[] {
  const least = lines.reduce(
    (min, line) => (line.trim() ? Math.min(min, indentOf(line)) : min),
    Number.MAX_SAFE_INTEGER,
  );
  return lines.map((line) => line.slice(least).trimEnd());
}

export const indentOf = (line: string): number => line.length - line.trimStart().length;
