import type { Context } from "../../../shared/context.ts";
import type { Snapshot } from "../reading/snapshots.ts";
import type { Collection, Indexed } from "./collection.ts";
import { storedDocuments } from "./history.ts";

/** A map shows a site as any visitor finds it now: nothing from behind a login, and no archive's copy. */
const isOpenPage = ({ access, archived_at }: Snapshot): boolean =>
  (access === "public" || access === "private_host") && !archived_at;

/** The stored pages of one site, which `belongs` tells. All sites share one index. */
export function storedPages(ctx: Context, belongs: (page: Indexed) => boolean): Collection {
  return storedDocuments(ctx, "pages", isOpenPage, belongs);
}
