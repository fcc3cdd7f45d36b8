import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { SNAPSHOT_TTL_MS, type Snapshot } from "./snapshots.ts";

/** The PDFs and images that snapshots were made of, in base64, so that a picture shows the very page that was read. */
const ORIGINALS: Shelf<string> = {
  name: "originals",
  version: 1,
  schema: z.string(),
  ttlMs: SNAPSHOT_TTL_MS,
  maxBytes: 500e6,
};
/** A larger one is downloaded again. */
const MOST_KEPT_BYTES = 30e6;

/** A file on this machine is not copied. */
export function keepOriginal(ctx: Context, snapshot: Snapshot, bytes: Buffer): void {
  const isDrawable = snapshot.page_count ? bytes.includes("%PDF-") : snapshot.ocr;
  if (isDrawable && !isAbsolute(snapshot.source_url) && bytes.length <= MOST_KEPT_BYTES)
    ctx.store.set(ORIGINALS, snapshot.document_id, bytes.toString("base64"));
}

export function keptOriginal(ctx: Context, { document_id }: Snapshot): Buffer | undefined {
  const kept = ctx.store.get(ORIGINALS, document_id);
  return kept ? Buffer.from(kept, "base64") : undefined;
}

/** Why the source as it is now may not be what the snapshot was made of. */
export async function changeSince({ source_url: source, fetched_at }: Snapshot): Promise<string | undefined> {
  if (!isAbsolute(source)) return "This is from a new download, which may differ from the snapshot.";
  const isChanged = (await stat(source)).mtimeMs > Date.parse(fetched_at) + 1;
  return isChanged ? "The file has been saved again since it was read. This shows it as it is now." : undefined;
}
