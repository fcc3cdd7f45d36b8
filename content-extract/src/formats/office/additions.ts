// anydoc reads the file. What it drops is gathered here, and put back into its Markdown.
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";

export interface Comment {
  author?: string;
  /** The words or the cell that it is about. */
  on?: string;
  text: string;
}

export interface Section {
  /** A sheet's. */
  name?: string;
  hidden?: boolean;
  /** What stands beside a sheet's cells: charts and text boxes. */
  asides?: string[];
  comments: Comment[];
}

export interface Additions {
  /** The sheets or slides, in order. */
  sections: Section[];
  /** On the document as a whole. */
  comments: Comment[];
  notes: string[];
  /** A stand-in to write into the file, which anydoc passes through as text and `restore` turns into this Markdown. */
  token(markdown: string): string;
  restore(markdown: string): string;
}

/** Unicode keeps these code points for a program's own use, so no document holds them. */
export const [TOKEN_START, TOKEN_END, SLIDE_START] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const TOKEN = new RegExp(`${TOKEN_START}(\\d+)${TOKEN_END}`, "g");

export function createAdditions(): Additions {
  const held: string[] = [];
  return {
    sections: [],
    comments: [],
    notes: [],
    token: (markdown) => `${TOKEN_START}${held.push(markdown) - 1}${TOKEN_END}`,
    restore: (markdown) =>
      markdown.replace(TOKEN, (_, index: string) => held[Number(index)] ?? "").replace(/<\/(su[bp])><\1>/g, ""),
  };
}

/** Raised and lowered text is kept apart, or 10⁶ would read as 106. */
export function shifted({ token }: Additions, tag: "sup" | "sub", text: string): string {
  return text.trim() === "" ? text : `${token(`<${tag}>`)}${text}${token(`</${tag}>`)}`;
}

export function renderComments(comments: readonly Comment[]): string {
  const items = comments
    .filter(({ text }) => text.trim() !== "")
    .map(({ author, on, text }) => {
      const about = inline(on ?? "", 120);
      return `- Comment${author?.trim() ? ` by ${inline(author)}` : ""}${about && ` on “${about}”`}: ${inline(text)}`;
    });
  return items.join("\n");
}

export function withComments(markdown: string, comments: readonly Comment[]): string {
  const list = renderComments(comments);
  return list ? paragraphs(markdown.trimEnd(), "## Comments", list) : markdown;
}
