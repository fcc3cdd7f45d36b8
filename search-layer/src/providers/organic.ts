import * as z from "zod/mini";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import type { SourceQuery } from "./provider.ts";
import { periodCovering } from "./window.ts";

/** Rows in the shape that resellers of Google's results share. */
export const OrganicHits = rows(
  z.pipe(
    z.object({ link: z.string(), title: maybe(z.string()), snippet: maybe(z.string()), date: maybe(z.string()) }),
    z.transform(({ link, title, snippet, date }): Hit => ({ url: link, title, snippet, published_date: date })),
  ),
);

/** Google's `tbs` value for the shortest recent period that holds the window. */
export function recentTbs(query: SourceQuery, nowMs: number): string | undefined {
  const period = periodCovering(query, nowMs);
  return period && `qdr:${period.charAt(0)}`;
}
