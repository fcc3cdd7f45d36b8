import * as z from "zod/mini";
import type { PackageFile } from "./copy.ts";

/** `signatures` are entries without any comment. */
export const Kind = z.enum(["readme", "guide", "changelog", "api", "signatures"]);
export type Kind = z.infer<typeof Kind>;

export const isApi = (kind: Kind): boolean => kind === "api" || kind === "signatures";

export interface PackageDocument {
  source: string;
  kind: Kind;
  content: { markdown: string; title?: string | undefined; anchors?: { offset: number; url: string }[] | undefined };
}

const MARKED_UP = /\.(?:mdx?|markdown|rst|adoc)$/i;
const README = /^readme(?:\.\w+)?$|-info\/(?:METADATA|PKG-INFO)$/i;
const CHANGELOG = /(?:^|\/)(?:change(?:s|log)|history|news|releases?(?:[-_]?notes)?|whatsnew)(?:[-_.][^/]*|\/.*)?$/i;
const BARE_ANCHOR = /^<a (?:id|name)="[^"\n]*"><\/a>$\n/gm;
/** About the project, and not about using it. */
const HOUSEKEEPING =
  /^security\.|(?:^|\/)(?:licen[cs]e|notice|authors|contribut|code[-_]of[-_]conduct|governance|third[-_]?party)/i;

export function isProse(path: string): boolean {
  const isPlain = /^(?:readme|changelog|changes|history)(?:\.txt)?$|(?:^|\/)docs?\/.*\.txt$/i.test(path);
  return (MARKED_UP.test(path) || isPlain) && !HOUSEKEEPING.test(path);
}

/** A README, guide or changelog as a document. */
export async function proseOf({ path, url }: PackageFile, text: string): Promise<PackageDocument> {
  const kind = README.test(path) ? "readme" : CHANGELOG.test(path) ? "changelog" : "guide";
  const isMarkdown = /\.(?:mdx?|markdown)$/i.test(path);
  const markdown = isMarkdown
    ? text.replace(BARE_ANCHOR, "")
    : (await import("./api/restructured.ts")).fromRestructured(text);
  if (!markdown.trim()) return { source: url, kind, content: { markdown: "" } };
  const { extractDocument } = await import("../../../content-extract/src/index.ts");
  // As a local file, its relative links stay as they are written.
  const input = { bytes: Buffer.from(markdown), url: "file:///document.md", contentType: "text/markdown" };
  const content = await extractDocument(input, { images: "none" });
  return { source: url, kind, content: { markdown: content.markdown, title: content.title } };
}
