import { inline } from "../../../../shared/output/markdown.ts";
import { canonicalUrl } from "../../../../shared/text/canonical-url.ts";
import { readablePath } from "./patterns.ts";
import { type PageClues, questionOf } from "./relevance.ts";
import type { PageSketch, ScannedLink } from "./scan.ts";
import type { MappedPage, MapRequest } from "./shapes.ts";

export const MAX_PAGES_HELD = 60_000;
export const LONGEST_URL = 2000;
export const LONGEST_TITLE = 120;
const ASSET =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|map|woff2?|ttf|mp[34]|webm|zip|gz|tgz|bz2|xz|exe|dmg|whl)$/i;
/** A page under this share of the best score has little more than a stray word. */
const LEAST_SCORE_SHARE = 0.25;
/** Whoever starts at /docs/ wants those pages before the blog's. */
const OUTSIDE_FOLDER_SHARE = 0.7;

export interface KnownPage extends PageClues, Pick<MappedPage, "url" | "title" | "source" | "lastmod"> {
  /** It passes --include. Other pages are only crawled through. */
  wanted: boolean;
  inFolder: boolean;
  /** A request has been made for it. */
  tried?: boolean;
  hasFailed?: boolean;
  /** Its text is known: it was opened, is stored, or is in the site's index. */
  isSearched?: boolean;
  /** How many links from the start it was found. */
  depth?: number;
}

export interface ScoredPage {
  page: KnownPage;
  score?: number;
}

/** The pages of one site that are known so far, each once, with what ties each to the instructions. */
export interface Atlas {
  /** Whether the URL is a page of this site that may be listed or opened. */
  admits(url: URL): boolean;
  /** The page at an admitted URL, added if it is new and there is room. */
  add(url: URL, source: KnownPage["source"], lastmod?: string): KnownPage | undefined;
  find(url: URL): KnownPage | undefined;
  noteLink(page: KnownPage, link: ScannedLink, toSection: boolean): void;
  noteContent(page: KnownPage, content: Pick<PageSketch, "title" | "headings" | "prose"> & { length?: number }): void;
  remove(page: KnownPage): void;
  /** Without instructions, nothing found from here on could be listed. */
  isFull(): boolean;
  /** The pages that could be listed, in the order found. */
  candidates(): KnownPage[];
  scorer(): (page: KnownPage) => number;
  /** The pages to list, best first. */
  ranked(): ScoredPage[];
  /** What a page's score is multiplied by for its place in the site. */
  nearness(page: KnownPage): number;
  /** Whether the texts searched so far hold each telling word of the instructions. */
  isMet(): boolean;
  /** Whether the text of some page has all the parts of this word of the instructions. */
  holds(word: string): boolean;
  coverage(): { searched: number; known: number };
  tally: { seen: number; disallowed: Set<string>; overflowed: boolean };
}

function siteOf({ host }: URL): string {
  return host.replace(/^www\./, "");
}

function addressOf({ href }: URL): string {
  return href.includes("#") ? href.slice(0, href.indexOf("#")) : href;
}

/** llms.txt names the Markdown twins of pages. These are the keys of the page that an address may be the twin of. */
export function twinsOf(address: string, source: KnownPage["source"]): string[] {
  const page = address.replace(/(?:\/index)?(?:\.html)?\.md$/, "");
  return source !== "llms.txt" || page === address ? [] : [canonicalUrl(page), canonicalUrl(`${page}.html`)];
}

export function folderOf({ pathname }: URL): string {
  return /\.\w{1,5}$/.test(pathname) ? pathname.replace(/[^/]{0,300}$/, "") : pathname.replace(/\/?$/, "/");
}

export function createAtlas(request: MapRequest, home: URL, allows: (url: URL) => boolean): Atlas {
  const { filter, instructions, limit } = request;
  const question = instructions ? questionOf(instructions) : undefined;
  const pages = new Map<string, KnownPage>();
  /** A search needs a page's text once. A list names the twin too, which an agent may prefer. */
  const byTwin = new Map<string, KnownPage>();
  const pageAt = (key: string): KnownPage | undefined => pages.get(key) ?? byTwin.get(key);
  const folder = folderOf(request.start);
  const tally = { seen: 0, disallowed: new Set<string>(), overflowed: false };
  let [listable, unheld] = [0, 0];

  const candidates = (): KnownPage[] => [...pages.values()].filter(({ wanted }) => wanted);
  const nearness = ({ inFolder }: KnownPage): number => (inFolder ? 1 : OUTSIDE_FOLDER_SHARE);
  const scorer = (): ((page: KnownPage) => number) => {
    const score = question?.scorer([...pages.values()], tally.seen);
    return (page) => (score?.(page) ?? 1) * nearness(page);
  };

  return {
    tally,
    scorer,
    candidates,
    nearness,
    holds: (word) => question?.isHeld(word, candidates()) ?? false,
    isMet: () => question?.isMet(candidates()) ?? true,
    coverage: () => ({
      searched: candidates().filter(({ isSearched }) => isSearched).length,
      known: candidates().length + unheld,
    }),
    find: (url) => pageAt(canonicalUrl(addressOf(url))),
    isFull: () => !question && listable > limit,
    admits(url) {
      if (siteOf(url) !== siteOf(home) || url.username || url.href.length > LONGEST_URL) return false;
      if (ASSET.test(url.pathname) || filter.isExcluded(url)) return false;
      if (allows(url)) return true;
      if (tally.disallowed.size < MAX_PAGES_HELD) tally.disallowed.add(url.pathname + url.search);
      return false;
    },
    add(url, source, lastmod) {
      const address = addressOf(url);
      const key = canonicalUrl(address);
      const twins = question ? twinsOf(address, source) : [];
      const known = [key, ...twins].map(pageAt).find(Boolean);
      if (known && twins.length > 0) byTwin.set(key, known);
      if (known) return known;
      tally.seen++;
      const wanted = filter.isIncluded(url) && !filter.isExcluded(url);
      const inFolder = `${url.pathname}/`.startsWith(folder);
      const page: KnownPage = { url: address, source, lastmod, wanted, inFolder, name: 0 };
      question?.noteName(page, readablePath(url).replace(/\.\w{1,5}$/, ""));
      // Sitemaps may hold millions of pages. Most of the room is kept for the promising ones, and some for the crawl.
      const room = wanted && (question ? page.name !== 0 : inFolder) ? MAX_PAGES_HELD : MAX_PAGES_HELD / 3;
      if (source === "sitemap" && pages.size >= room) {
        unheld += Number(wanted);
        tally.overflowed ||= room === MAX_PAGES_HELD;
        return undefined;
      }
      if (pages.size >= 2 * MAX_PAGES_HELD) return undefined;
      pages.set(key, page);
      for (const twin of twins) byTwin.set(twin, page);
      if (wanted && inFolder) listable++;
      return page;
    },
    noteLink(page, { text, notes = "" }, toSection) {
      question?.noteLabel(page, text);
      if (notes) question?.noteLabel(page, notes);
      if (toSection || page.tried) return;
      const title = inline(text, LONGEST_TITLE);
      // "Next" and "more" are shorter than any real title.
      if (title.length <= (page.title?.length ?? 0)) return;
      page.title = title;
      question?.noteName(page, title);
    },
    noteContent(page, { title, headings, prose, length }) {
      page.isSearched = true;
      page.title = inline(title || (headings[0] ?? ""), LONGEST_TITLE) || page.title;
      question?.noteName(page, title);
      for (const heading of headings) question?.noteLabel(page, heading);
      question?.noteProse(page, prose, length);
    },
    remove(page) {
      if (page.wanted && page.inFolder) listable--;
      page.wanted = false;
    },
    ranked() {
      const scoreOf = scorer();
      const scored = candidates().map((page) => ({ page, score: scoreOf(page) }));
      scored.sort((a, b) => b.score - a.score);
      if (!question) return scored.map(({ page }) => ({ page }));
      const least = (scored[0]?.score ?? 0) * LEAST_SCORE_SHARE;
      return scored.filter(({ score }) => score > 0 && score >= least);
    },
  };
}

export function listed({ page, score }: ScoredPage): MappedPage {
  const { url, title, source, lastmod } = page;
  return { url, title, source, lastmod, score: score && Number(score.toFixed(3)) };
}
