import type { Context } from "../../shared/context.ts";
import type { MineruSource } from "./document.ts";
import type { ParseOptions } from "./options.ts";
import type { Parsed } from "./records.ts";

export { mineru } from "./commands/mineru.ts";
export { parseDocuments } from "./commands/parse-documents.ts";
export type { Parsed, ParseOptions };

/**
 * Has MinerU parse one URL or file, within the context's deadline, and throws a Failure if it cannot.
 * A saved result or a job under way is used before a new job is paid for.
 */
export async function parseWithMineru(
  ctx: Context,
  source: string | URL | { name: string; bytes: Uint8Array },
  options: ParseOptions = {},
): Promise<Parsed> {
  const { parseOne } = await import("./parse.ts");
  const named: MineruSource =
    typeof source === "string" || source instanceof URL
      ? { label: String(source) }
      : { label: source.name, read: async () => source.bytes };
  const outcome = await parseOne(ctx, named, { ...options, wait: true });
  if (outcome.parsed) return outcome.parsed;
  throw outcome.failure;
}
