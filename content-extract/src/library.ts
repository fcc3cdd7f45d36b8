import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import type { answerTogether as answerNow } from "./commands/extract/together.ts";
import type { Content, ConvertOptions } from "./formats/content.ts";
import type { DocumentInput } from "./formats/convert.ts";
import type { ReadOptions } from "./reading/ladder/climb.ts";
import type { Attempt } from "./reading/ladder/rung.ts";
import type { quote as quoteNow } from "./reading/quote/quote.ts";
import { readUrl } from "./reading/read-url.ts";
import { loadSnapshot, type Snapshot } from "./reading/snapshots.ts";

export type { ReadOptions };
export type Document = Snapshot & { attempts: Attempt[] };

/** The Markdown and metadata of a document in any supported format and encoding. It makes no request. */
export async function extractDocument(input: DocumentInput, options: ConvertOptions = {}): Promise<Content> {
  const { contentOf } = await import("./formats/chain.ts");
  // A page's signs are for the ladder. Its notes say the same.
  const { signs: _, ...content }: Content & { signs?: unknown } = await contentOf(input, options);
  return content;
}

/** Reads a URL as `extract` does, from its snapshot or by the ladder. Throws a Failure if no rung can. */
export async function readDocument(ctx: Context, url: string | URL, options: ReadOptions = {}): Promise<Document> {
  const reading = await readUrl(ctx, String(url), options);
  if (!reading.failure) return { ...reading.snapshot, attempts: reading.attempts };
  const { kind, message, hint } = reading.failure;
  throw new Failure(kind, message, { hint });
}

export function recallDocument(ctx: Context, id: string | undefined): Snapshot | undefined {
  return id === undefined ? undefined : loadSnapshot(ctx, id);
}

export async function holdsPrivate(ctx: Context, documents: readonly Partial<Snapshot>[]): Promise<boolean> {
  return (await import("./reading/quote/privacy.ts")).holdsPrivate(ctx, documents);
}

export const quote: typeof quoteNow = async (...args) => (await import("./reading/quote/quote.ts")).quote(...args);

export const answerTogether: typeof answerNow = async (...args) =>
  (await import("./commands/extract/together.ts")).answerTogether(...args);
