import type { FailureKind } from "../../../shared/failure.ts";
import { siteOf } from "../sites/rules.ts";
import { RUNG_NAMES, type RungName } from "./ladder.ts";

/** One rung, on one address of the document. */
export interface Step {
  rung: RungName;
  url: URL;
  /** The address is that of a paper's HTML version, not of the PDF that was asked for. */
  htmlVersion?: boolean;
}

export interface RouteOptions {
  /** Try this rung alone. */
  rung?: RungName;
  archive?: boolean;
  /** Default: true. */
  htmlFallback?: boolean;
}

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

/** A GitHub file's page is mostly scripts. Its raw address serves the file itself. */
function directAddress(url: URL): URL {
  const blob = /^(?:www\.)?github\.com$/.test(url.host) && /^(\/[^/]+\/[^/]+)\/(?:blob|raw)(\/.+)$/.exec(url.pathname);
  return blob ? new URL(`${url.protocol}//raw.githubusercontent.com${blob[1]}${blob[2]}`) : url;
}

function htmlVersionsOf({ protocol, host, pathname }: URL): URL[] {
  const id = /^(?:www\.|export\.)?arxiv\.org$/.test(host) && /^\/pdf\/(.+?)(?:\.pdf)?$/.exec(pathname)?.[1];
  return id ? ["arxiv.org", "ar5iv.labs.arxiv.org"].map((mirror) => new URL(`${protocol}//${mirror}/html/${id}`)) : [];
}

function rungsFor(url: URL, { rung, archive }: RouteOptions): RungName[] {
  const usual = RUNG_NAMES.filter((name) => name !== "archive");
  const live: RungName[] = rung ? [rung] : siteOf(url.href) ? ["local", "mineru", ...usual] : usual;
  return [...new Set<RungName>(archive ? [...live, "archive"] : live)];
}

/** Every step that may be taken, in order. What is free comes before what is paid for. */
export function routeTo(asked: URL, options: RouteOptions): Step[] {
  const url = directAddress(asked);
  const versions = options.htmlFallback === false ? [] : htmlVersionsOf(url);
  return rungsFor(url, options).flatMap((rung) => {
    const mirrors = rung === "local" ? versions : versions.slice(0, 1);
    return [{ rung, url }, ...mirrors.map((mirror) => ({ rung, url: mirror, htmlVersion: true }))];
  });
}
