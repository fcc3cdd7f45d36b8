import type { Context } from "../../../../shared/context.ts";
import { githubEndpoint } from "../../../../shared/vendors/github.ts";
import type { Snapshot } from "../snapshots.ts";

/** A code host does not say whether our token is what let us see a thing. */
function mayBeBehindToken({ config }: Context, engine: string): boolean {
  if (engine.startsWith("github")) return githubEndpoint(config).keys.length > 0;
  return engine.startsWith("gitlab") && config.service("gitlab").keys.length > 0;
}

/** Whether any of these is not known to be open to everyone: a file, an intranet's page, one behind a login. */
export async function holdsPrivate(ctx: Context, documents: readonly Partial<Snapshot>[]): Promise<boolean> {
  const isPublic = async (address: string): Promise<boolean> =>
    URL.canParse(address) && ctx.network.isPublic(new URL(address));
  for (const { source_url: source = "", final_url: final = source, with_login, engine = "" } of documents) {
    if (with_login || mayBeBehindToken(ctx, engine) || !(await isPublic(source)) || !(await isPublic(final)))
      return true;
  }
  return false;
}
