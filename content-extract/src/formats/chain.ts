import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import type { Content, ConvertOptions } from "../content.ts";
import { type Converted, convert, type DocumentInput, openSource } from "./convert.ts";
import { formatOf } from "./registry.ts";

export type { Converted };

export const CONVERSION_MS = 300_000;
/** The densest markup of this size converts in about half a second. */
export const LIGHT_BYTES = 500_000;

export interface ChainOptions extends ConvertOptions {
  timeoutMs?: number;
}

/** A small text is converted here, at no extra cost. All else goes where a deadline and a cap on memory can stop it. */
async function convertAnywhere(input: DocumentInput, options: ConvertOptions, signal: AbortSignal): Promise<Converted> {
  const source = input.bytes.length <= LIGHT_BYTES ? await openSource(input, options.encoding) : undefined;
  if (source && !formatOf(source)?.unpacks) return convert(source, options);
  return (await import("./converter/client.ts")).inConverter(signal, "convert", input, options);
}

async function withoutOcr({ content, unreadable }: Converted): Promise<Content> {
  return unreadable ? (await import("../pdf/read-pdf.ts")).withoutOcr({ content, unreadable }) : content;
}

/** Bytes as a document, wherever they came from. */
export async function readBytes(ctx: Context, input: DocumentInput, options: ChainOptions): Promise<Converted> {
  const converted = await within(ctx, options.timeoutMs ?? CONVERSION_MS, ({ signal }) =>
    convertAnywhere(input, options, signal),
  );
  return { ...converted, content: await withoutOcr(converted) };
}

/** The same for a caller with no Context, and so with no OCR. */
export async function contentOf(input: DocumentInput, options: ConvertOptions): Promise<Content> {
  return withoutOcr(await convertAnywhere(input, options, AbortSignal.timeout(CONVERSION_MS)));
}
