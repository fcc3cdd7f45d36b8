import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import type { Content, ConvertOptions } from "../content.ts";
import { convert, type DocumentInput, openSource } from "./convert.ts";
import { formatOf } from "./registry.ts";

export const CONVERSION_MS = 300_000;

export interface ChainOptions extends ConvertOptions {
  timeoutMs?: number;
}

export interface Converted {
  content: Content;
  /** Sites send their refusals in this format. */
  carriesWalls?: boolean;
  /** The markup, if it was HTML. */
  html?: string;
}

/** Bytes as a document, wherever they came from. */
export async function readBytes(ctx: Context, input: DocumentInput, options: ChainOptions): Promise<Converted> {
  const source = await openSource(input, options.encoding);
  const content = await within(ctx, options.timeoutMs ?? CONVERSION_MS, ({ signal }) =>
    convert(source, options, signal),
  );
  const format = formatOf(source);
  return { content, carriesWalls: format?.carriesWalls, html: format?.name === "html" ? source.text : undefined };
}
