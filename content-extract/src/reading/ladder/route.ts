import type { FailureKind } from "../../../../shared/failure.ts";
import type { Content } from "../../formats/content.ts";
import { RUNG_NAMES, type RungName } from "./ladder.ts";

/** One rung, on one address of the document. */
export interface LadderStep {
  rung: RungName;
  url: URL;
  /** The address is that of another version of the document. */
  isMirror?: boolean;
}

/** What a site's reader knows of the way to a document. */
export interface Route {
  /** Where to ask instead. */
  address?: URL;
  /** Other versions of the document, tried when it cannot be read itself. */
  mirrors?: { urls: URL[]; accept(url: string, content: Content): Content };
  /** The rungs to try before the others. */
  firstRungs?: readonly RungName[];
}

export interface RouteOptions {
  /** Try this rung alone. */
  rung?: RungName;
  archive?: boolean;
  /** Leave out the rungs that cost money. */
  freeOnly?: boolean;
  /** Default: true. */
  htmlFallback?: boolean;
}

export const isPaid = (rung: RungName): boolean => ["tavily", "firecrawl", "mineru"].includes(rung);

/** After these verdicts on a page, only the rungs listed can help. After any other, all may. */
const STILL_USEFUL: Partial<Record<FailureKind, readonly RungName[]>> = {
  gone: ["archive"],
  needs_ocr: ["mineru"],
  needs_conversion: ["mineru"],
  refused_address: [],
  too_large: [],
  encrypted: [],
  unsupported: [],
  paywall: [],
};

export function mayHelp(rung: RungName, after: FailureKind): boolean {
  return STILL_USEFUL[after]?.includes(rung) ?? true;
}

/** Every step that may be taken, in order. What is free comes before what is paid for. */
export function routeTo(asked: URL, route: Route, options: RouteOptions): LadderStep[] {
  const { rung: only, archive, htmlFallback, freeOnly } = options;
  const { address: url = asked, mirrors, firstRungs = [] } = route;
  const live = only
    ? [only]
    : [...firstRungs, ...RUNG_NAMES].filter((name) => name !== "archive" && !(freeOnly && isPaid(name)));
  const versions = (htmlFallback !== false && mirrors?.urls) || [];
  return [...new Set<RungName>(archive ? [...live, "archive"] : live)].flatMap((rung) => [
    { rung, url },
    ...versions.slice(0, rung === "local" ? undefined : 1).map((mirror) => ({ rung, url: mirror, isMirror: true })),
  ]);
}
