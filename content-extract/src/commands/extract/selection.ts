import type { Context } from "../../../../shared/context.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import type { ExtractInput } from "./input.ts";
import type { Extraction } from "./output.ts";
import type { Scope } from "./places.ts";

/** What one way of answering (text, passages, matches, outline) has to work with. */
export interface Selection {
  ctx: Context;
  snapshot: Snapshot;
  input: ExtractInput;
  scope: Scope;
  /** The result so far: everything but the answer. */
  frame: Extraction;
  /** The most that the result may weigh. Infinity when there is no budget. */
  room: number;
  weigh(candidate: Extraction): number;
  fits(candidate: Extraction): boolean;
  /** The `next_offset` and `next` that continue this same request from an offset. */
  continueAt(offset: number): Pick<Extraction, "next_offset" | "next">;
}
