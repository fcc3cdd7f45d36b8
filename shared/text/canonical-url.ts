const TRACKING_PREFIX = /^(?:utm_|pk_|mtm_|hsa_|mc_|_hs|__hs|share_(?:source|medium|plat|from|tag)|sharer_|oly_|vero_)/;
const TRACKING: ReadonlySet<string> = new Set(
  `_ga _gl cmpid dclid fbclid gad_source gbraid gclid gclsrc guccounter igsh igshid mkt_tok msclkid ncid ocid ref_src ref_url
  scm smid spm spm_id_from srsltid trk ttclid twclid vd_source wbraid wt.mc_id xsec_source xsec_token yclid`.split(
    /\s+/,
  ),
);
/** Elsewhere these select content: `?ref=main` is a branch and `?from=20` a page. Only the values below mark a visit. */
const REFERRER = /^(?:ref|referrer|source|from|via)$/;
const REFERRER_VALUE =
  /^(?:rss|feed|newsletter|email|share|search|twitter|facebook|reddit|hn|hackernews|producthunt|timeline|singlemessage|groupmessage|[\w.-]+\.(?:com|org|net|io))$/i;

/** Sites whose pages are named by these parameters alone. */
const IDENTIFYING: Readonly<Record<string, readonly string[]>> = {
  "mp.weixin.qq.com/s": ["__biz", "mid", "idx", "sn", "signature"],
  "youtube.com/watch": ["v"],
};
const SAME_SITE: Readonly<Record<string, string>> = {
  "twitter.com": "x.com",
  "old.reddit.com": "reddit.com",
  "export.arxiv.org": "arxiv.org",
  "dx.doi.org": "doi.org",
};
const ESCAPE = /%[\da-f]{2}/gi;
const EDITION_LABEL = /^(?:www\d?|m|mobile|wap|amp)$/;

/** The URL if it is an http or https one. */
export function parseWebUrl(text: string): URL | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
}

/** The page behind an AMP cache's or a shortener's address, where the address itself spells it out. */
function unwrap(url: URL): URL {
  if (url.hostname === "youtu.be") return parseWebUrl(`https://youtube.com/watch?v=${url.pathname.slice(1)}`) ?? url;
  const isCache = url.hostname.endsWith(".cdn.ampproject.org") || /^(?:www\.)?google\.[a-z.]{2,6}$/.test(url.hostname);
  const inner = isCache ? /^\/(?:amp|c|v)\/(?:s\/)?(.+)/.exec(url.pathname)?.[1] : undefined;
  return (inner && parseWebUrl(`https://${inner}${url.search}`)) || url;
}

function canonicalHost(url: URL): string {
  const labels = url.hostname.replace(/\.$/, "").split(".");
  // The last two labels are the site's own name: m.me is not a mobile edition of "me".
  const host = labels.filter((label, index) => index >= labels.length - 2 || !EDITION_LABEL.test(label)).join(".");
  return (Object.hasOwn(SAME_SITE, host) ? SAME_SITE[host] : host) + (url.port && `:${url.port}`);
}

function normalizeEscape(sequence: string): string {
  const character = String.fromCharCode(Number.parseInt(sequence.slice(1), 16));
  return /[\w.~(),:@!'*-]/.test(character) ? character : sequence.toUpperCase();
}

function canonicalPath(host: string, pathname: string): string {
  const segments = pathname.replace(ESCAPE, normalizeEscape).split("/").filter(Boolean);
  const isRepository = host === "github.com" || host === "gitlab.com";
  if (isRepository) return segments.map((segment, index) => `/${index < 2 ? segment.toLowerCase() : segment}`).join("");
  if (/^index\.(?:html?|php)$/.test(segments.at(-1) ?? "")) segments.pop();
  if (segments.length > 1 && segments.at(-1) === "amp") segments.pop();
  if (segments.length > 1 && segments[0] === "amp") segments.shift();
  const path = segments.map((segment) => `/${segment}`).join("");
  if (host === "arxiv.org") return path.replace(/^\/(?:abs|pdf|html)\/(.{1,40}?)(?:v\d+)?(?:\.pdf)?$/, "/abs/$1");
  return path.replace(/\.amp(\.html)?$/, "$1");
}

function isNoise(host: string, name: string, value: string): boolean {
  if (TRACKING.has(name) || TRACKING_PREFIX.test(name)) return true;
  if (name === "amp" || name === "amp_js_v" || name === "usqp") return true;
  if (/^output(?:type)?$/.test(name)) return value === "amp";
  if (host === "x.com" && (name === "s" || name === "t")) return true;
  return REFERRER.test(name) && REFERRER_VALUE.test(value);
}

/** The parameters stay encoded: decoding as UTF-8 would make all GBK values of one length alike. */
function canonicalQuery(host: string, path: string, search: string): string {
  if (host === "mp.weixin.qq.com" && path.startsWith("/s/")) return "";
  const identifying = IDENTIFYING[`${host}${path || "/"}`];
  const pairs = search.slice(1).replaceAll("+", "%20").replace(ESCAPE, normalizeEscape).split("&").filter(Boolean);
  return pairs
    .map((pair) => ({ name: pair.split("=", 1).join(""), value: pair.split("=").slice(1).join("%3D") }))
    .filter(({ name, value }) => (identifying ? identifying.includes(name) : !isNoise(host, name.toLowerCase(), value)))
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ name, value }) => `${name}=${value}`)
    .join("&");
}

/**
 * A key that is equal for the spellings of one page. It is for comparing, not for fetching.
 * Text that is no web URL is its own key.
 */
export function canonicalUrl(text: string): string {
  const parsed = parseWebUrl(text.trim());
  if (!parsed) return text.trim();
  const url = unwrap(parsed);
  const host = canonicalHost(url);
  const path = canonicalPath(host, url.pathname);
  const query = canonicalQuery(host, path, url.search);
  // In a single-page application the fragment is the path.
  const route = /^#!?\/./.test(url.hash) ? url.hash : "";
  return `https://${host}${path}${query && `?${query}`}${route}`;
}

/** The lower-case ASCII host of a URL or of a bare host name; "" when there is none. */
export function hostOf(urlOrHost: string): string {
  const text = urlOrHost.trim();
  return parseWebUrl(text.includes("://") ? text : `https://${text}`)?.hostname.replace(/\.$/, "") ?? "";
}

/** A domain as people type it (`*.Example.com`, `https://www.example.com/`) as a bare host; "" when it is none. */
export function bareDomain(domain: string): string {
  return hostOf(domain.trim().replace(/^\*?\./, "")).replace(/^www\.(?=.+\.)/, "");
}

/** Whether the host is the domain or one of its subdomains. Never a mere substring. */
export function onDomain(urlOrHost: string, domain: string): boolean {
  const parent = bareDomain(domain);
  return parent !== "" && `.${hostOf(urlOrHost)}`.endsWith(`.${parent}`);
}
