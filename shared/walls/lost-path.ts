const ERROR_PATH =
  /(?:^|\/)(?:(?:error|errors|page)?[-_]?404(?:[-_]?(?:error|page|not-?found))?|(?:page[-_]?)?not[-_]?found)(?:\.\w{3,5})?\/?$/i;
const ERROR_QUERY = /[?&](?:(?:error|status|code)=)?404(?:$|[;&])/i;
const FAULT_PATH = /^(?:\/errors?)?\/(?:error|(?:error[-_]?)?50[03]|maintenance)(?:\.\w{3,5})?\/?$/i;
/** Segments that name no page of their own: a language, an index, or whichever version is current. */
const NO_PAGE =
  /^(?:[a-z]{2}(?:[-_][a-z]{2,4})?|(?:index|default|home|main|welcome)(?:\.\w{3,5})?|latest|stable|current)$/i;
/** A whole path that lists a site's pages. */
const HUB = /^(?:search|blog|news|articles|products|shop|archives?|docs|help|support|sitemap)(?:\.\w{3,5})?$/i;

function segmentsOf({ pathname }: URL): string[] {
  return pathname.split("/").filter((segment) => segment !== "" && !NO_PAGE.test(segment));
}

const siteOf = ({ hostname }: URL): string => hostname.replace(/^(?:www|m)\./, "");

/**
 * How a redirect lost the page that was asked for: it ended at an `error` or a `fault` page, at the site's own `home` page, or
 * `above` the page, at a section's index, a search page or another site's home. Undefined if it may have led to the page.
 */
export function lostPath(asked: URL, landed: URL): "error" | "fault" | "home" | "above" | undefined {
  if (ERROR_PATH.test(landed.pathname) && !/404|found/i.test(asked.pathname)) return "error";
  if (FAULT_PATH.test(landed.pathname) && !/err|50[03]|maint/i.test(asked.pathname)) return "fault";
  const [from, to] = [segmentsOf(asked), segmentsOf(landed)];
  if (to.length > 0 && ERROR_QUERY.test(landed.search) && !asked.href.includes("404")) return "error";
  const [hub = ""] = HUB.exec(to.join("/")) ?? [];
  if (hub && from.length > 1 && !asked.pathname.includes(hub) && (!landed.search || /^search/i.test(hub)))
    return "above";
  if (from.length <= to.length || to.some((segment, at) => segment !== from[at])) return undefined;
  // The name may have moved into the query, the fragment or the host.
  const name = from.at(-1)?.replace(/\.\w{3,5}$/, "") ?? "";
  const isCarried =
    `${landed.hostname}${landed.hash}`.includes(name) ||
    (landed.search.includes(name) && !/[?&](?:from|ref|\w*error\w*|404)/i.test(landed.search));
  if (isCarried || (/^\d{1,2}$/.test(name) && to.length > 0)) return undefined;
  if (siteOf(asked) === siteOf(landed)) return to.length === 0 ? "home" : "above";
  // A short link may well stand for a home page.
  return from.length > 1 || /[-.]/.test(from[0] ?? "") ? "above" : undefined;
}
