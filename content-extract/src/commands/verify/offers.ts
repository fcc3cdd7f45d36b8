import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { Interruption, within } from "../../../../shared/deadline.ts";
import type { Failure } from "../../../../shared/failure.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { lastSnapshotOf } from "../../reading/snapshots.ts";
import { checkClaim } from "./check-claim.ts";
import type { Claim } from "./claims.ts";
import type { Verification } from "./output.ts";
import { type IndexedSource, indexSource } from "./statements.ts";

type Offer = Pick<Verification["uncited"][number], "passage" | "fetched_at">;

const UNCITED_WEIGHT = 120;
const QUERY_WEIGHT = 600;
const OFFERS_MS = 5000;

/** Whether work was cut short while its caller still wants what was done. */
export const isOutOfTime = (failure: Failure): boolean => failure.kind === "timeout" || failure instanceof Interruption;

/** Uncited sentences, each with a document that was read earlier and bears it out, if one is found in a few seconds. */
export function withOffers(ctx: Context, claims: readonly Claim[], draft: string): Promise<Verification["uncited"]> {
  const known = new Map<string, IndexedSource>();
  const offerFor = async (bounded: Context, claim: Claim): Promise<Offer | undefined> => {
    const { searchHistory } = await import("../../collections/history.ts");
    for (const snapshot of await searchHistory(bounded, clip(claim.text, QUERY_WEIGHT))) {
      // The draft itself may have been read, and a page may since have been seen to be gone.
      if (snapshot.markdown.trim() === draft.trim() || !lastSnapshotOf(ctx, snapshot.source_url)) continue;
      const source = known.get(snapshot.document_id) ?? (await indexSource(bounded, snapshot));
      known.set(snapshot.document_id, source);
      const { verdict, passages } = await checkClaim(bounded, claim, new Map([[source, snapshot.source_url]]));
      if (verdict === "found") return { passage: passages[0], fetched_at: snapshot.fetched_at };
    }
    return undefined;
  };
  return within(ctx, OFFERS_MS, async (bounded) => {
    const uncited: Verification["uncited"] = [];
    for (const claim of claims) {
      const { value: offer, failure } = await attempt(async () =>
        bounded.signal.aborted ? undefined : offerFor(bounded, claim),
      );
      if (failure && !isOutOfTime(failure)) throw failure;
      uncited.push({ text: clip(claim.text, UNCITED_WEIGHT), line: claim.line, ...offer });
    }
    return uncited;
  });
}
