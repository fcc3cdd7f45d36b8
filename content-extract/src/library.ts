import type { Context } from "../../shared/context.ts";
import type { askCollection as askNow } from "./commands/extract/ask-collection.ts";
import type { answerTogether as answerNow } from "./commands/extract/together.ts";
import type { Content, ConvertOptions } from "./formats/content.ts";
import type { DocumentInput } from "./formats/convert.ts";
import type { quote as quoteNow } from "./reading/quote/quote.ts";
import { loadSnapshot, type Snapshot } from "./reading/snapshots.ts";

/** The Markdown and metadata of a document in any supported format and encoding. It makes no request. */
export async function extractDocument(input: DocumentInput, options: ConvertOptions = {}): Promise<Content> {
  const { contentOf } = await import("./formats/chain.ts");
  // A page's signs are for the ladder. Its notes say the same.
  const {
    signs: _,
    outside: _outside,
    plain: _plain,
    ...content
  }: Content & { signs?: unknown } = await contentOf(input, options);
  return content;
}

export function recallDocument(ctx: Context, id: string | undefined): Snapshot | undefined {
  return id === undefined ? undefined : loadSnapshot(ctx, id);
}

export const quote: typeof quoteNow = async (...args) => (await import("./reading/quote/quote.ts")).quote(...args);

export const answerTogether: typeof answerNow = async (...args) =>
  (await import("./commands/extract/together.ts")).answerTogether(...args);

export { holdsPrivate } from "./reading/access.ts";
export type { ReadOptions } from "./reading/ladder/climb.ts";
export { type Document, incompleteOf, readDocument } from "./reading/read-url.ts";

export const askCollection: typeof askNow = async (...args) =>
  (await import("./commands/extract/ask-collection.ts")).askCollection(...args);
