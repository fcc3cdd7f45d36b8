import type { Context } from "../../../shared/context.ts";
import { claimTurn } from "./chromium/claims.ts";
import type { LaunchOptions } from "./chromium/launch.ts";
import { act } from "./page/act.ts";
import { startBrowsing } from "./page/browsing.ts";
import type { BrowserStep, Seen } from "./step.ts";

/** Takes one step in a browser of its own, which is gone by the time this returns or throws. */
export async function stepOnce(ctx: Context, step: BrowserStep, options: LaunchOptions = {}): Promise<Seen> {
  const release = await claimTurn(ctx);
  try {
    const browsing = await startBrowsing(ctx, options);
    return await act(ctx, browsing, step).finally(browsing.chromium.close);
  } finally {
    release();
  }
}
