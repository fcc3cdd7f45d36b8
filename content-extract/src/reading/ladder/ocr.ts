import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import type { FailureInfo } from "../../../../shared/failure.ts";
import type { ChainOptions } from "../../formats/chain.ts";
import { type Judged, judge } from "./judge.ts";
import type { Attempt, Fetched } from "./rung.ts";

/** The last step for a scan, after MinerU has had its turn. It fetches nothing: the bytes are in hand. */
export async function readScan(
  ctx: Context,
  scan: Fetched,
  options: ChainOptions,
  verdict: FailureInfo,
): Promise<{ step: Attempt } & ({ judged: Judged } | { judged?: undefined; failure: FailureInfo })> {
  const { value: judged, failure, ms } = await attempt(() => judge(ctx, scan.url, scan, { ...options, isScan: true }));
  if (judged) return { judged, step: { engine: "ocr", status: "ok", ms } };
  const own = failure.toJSON();
  const isMissing = own.kind === "not_configured";
  const step: Attempt = { engine: "ocr", status: isMissing ? "skipped" : "failed", ms, failure: own };
  return { step, failure: isMissing ? { ...verdict, hint: `${own.hint} ${verdict.hint}` } : own };
}
