// anydoc reads the file. What it drops is gathered here, and put back into its Markdown.
import { heading } from "../../../../shared/markdown/write.ts";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import type { Grid } from "../grid.ts";
import type { Showings } from "./pictures.ts";

export interface MarginComment {
  author?: string;
  /** The words or the cell that it is about. */
  on?: string;
  text: string;
}

export interface Section {
  /** A sheet's, or a chapter's file. */
  name?: string;
  hidden?: boolean;
  /** What stands beside a sheet's cells: charts and text boxes. */
  asides?: string[];
  grid?: Grid;
  /** The file has cells for this sheet, whether or not they were read. */
  hasCells?: boolean;
  comments: MarginComment[];
}

export interface Additions {
  /** The sheets, slides or chapters that the file lists, in order. */
  sections: Section[];
  /** On the document as a whole. */
  comments: MarginComment[];
  notes: string[];
  /** What the file lists and our text lacks, in whole or in part. */
  lost: string[];
  /** The distinct running headers and footers. */
  headers: Set<string>;
  footers: Set<string>;
  showings: Showings;
  /** A stand-in to write into the file, which anydoc passes through as text and `restore` turns into this Markdown. */
  token(markdown: string): string;
  restore(markdown: string): string;
}

/** Unicode keeps these code points for a program's own use, so no document holds them. */
export const [TOKEN_START, TOKEN_END, SECTION_START, TOKEN_NUMERAL] = ["\ufdd4", "\ufdd5", "\ufdd2", "\ufdd3"];
const TOKEN = new RegExp(`${TOKEN_START}(\\d+)${TOKEN_END}`, "g");

export function createAdditions(): Additions {
  const held: string[] = [];
  return {
    sections: [],
    comments: [],
    notes: [],
    lost: [],
    headers: new Set(),
    footers: new Set(),
    showings: new Map(),
    token: (markdown) => `${TOKEN_START}${held.push(markdown) - 1}${TOKEN_END}`,
    restore: (markdown) =>
      markdown.replace(TOKEN, (_, index: string) => held[Number(index)] ?? "").replace(/<\/(su[bp])><\1>/g, ""),
  };
}

/** A paragraph of this text marks where a slide or a chapter starts, which anydoc does not. */
export function sectionStart(number: number): string {
  return `${SECTION_START}${number}${SECTION_START}`;
}

/** Keeps a running header or footer, unless it only numbers the pages. */
export function addRunning(kept: Set<string>, text: string): void {
  const line = inline(text);
  if (/[\p{L}\p{N}]/u.test(line.replace(/\b(?:page|of)\b|[第页頁共]|^\W*\d{1,4}\W*$/giu, ""))) kept.add(line);
}

/** Raised and lowered text is kept apart, or 10⁶ would read as 106. */
export function shifted({ token }: Additions, tag: "sup" | "sub", text: string): string {
  return text.trim() === "" ? text : `${token(`<${tag}>`)}${text}${token(`</${tag}>`)}`;
}

export function renderComments(comments: readonly MarginComment[]): string {
  const items = comments
    .filter(({ text }) => text.trim() !== "")
    .map(({ author, on, text }) => {
      const about = inline(on ?? "", 120);
      return `- Comment${author?.trim() ? ` by ${inline(author)}` : ""}${about && ` on “${about}”`}: ${inline(text)}`;
    });
  return items.join("\n");
}

export function withComments(markdown: string, comments: readonly MarginComment[]): string {
  const list = renderComments(comments);
  return list ? paragraphs(markdown.trimEnd(), heading(2, "Comments"), list) : markdown;
}
