import { shownLabel } from "../clean/labels.ts";
import { parseUrl } from "../markdown/addresses.ts";
import { type Element, isText, type Node, textOf } from "../tree.ts";
import { namesOf, walk } from "./surroundings.ts";

// Manuals and blogs link to the next chapter or post with rel="next" too. So one such link is not enough: its address
// must be this page's with the next number, or a pager must count the pages, or its words must say "page".

const NEXT_PAGE =
  /^(?:next page|下一?[页頁]|次の?ページへ?|다음 ?페이지|nächste seite|page suivante|(?:página )?siguiente página|página (?:siguiente|seguinte)|próxima página|pagina successiva|volgende pagina|следующая страница)$/;
const NEXT = /^(?:suivante?|siguiente|次へ|далее)$/;
/** These may go on to name what comes next. */
const LEADS_ON = /^(?:next|continue|read on|weiter|nächste|下一?[页頁]|次の?ページ|다음)|\b(?:page|seite|página) \d/;
const COUNTED =
  /(?:page|seite|página|pagina|part) (\d+) (?:of|von|sur|de|di|\/) (\d+)|第 ?(\d+) ?[页頁]?[ ,，/]*共? ?(\d+) ?[页頁]/i;
const PAGER = /pag(?:e|ing|inat)|fenye/i;
const OTHER_PAGER = /comment|review|sidebar|related|carousel|slider|swiper|calendar/i;
/** What an address may gain for its second page. Some sites count from 0, and forums count posts. */
const PAGE_MARK =
  /(?:[?&](?:page|paged|pg|pn|p|pagenum|page_?no|pagina|seite|start|offset)=|\/(?:page|p|seite)[/-]?|[-_](?:page|p)?|\/)(\d{1,3})(?=$|[/&.])/gi;
const MAX_LINK_CHARS = 100;
const MAX_CANDIDATES = 200;

function plain({ pathname, search }: URL): string {
  return (pathname + search)
    .replace(/\/(?:index)?(?:\.s?html?|\.php)?(?=$|\?)|\.s?html?(?=$|\?)/, "")
    .replaceAll("?", "&");
}

/** Whether one address is the other's with a page number added, or with a number raised that is called a page. */
function isPageAfter(next: URL, current: URL): boolean {
  const here = plain(current);
  const there = next.pathname + next.search;
  return [...there.matchAll(PAGE_MARK)].some(({ 0: mark, 1: digits = "", index }) => {
    const withMark = (other: string): string | undefined => {
      const url = parseUrl(
        (there.slice(0, index) + other + there.slice(index + mark.length)).replace(/^([^?]*)&/, "$1?"),
        current.origin === "null" ? "file:///" : current.origin,
      );
      return url && plain(url);
    };
    const isOffset = /start|offset/.test(mark);
    if (withMark("") === here) return isOffset || digits === "2" || (digits === "1" && !mark.startsWith("/"));
    // A bare number may be another article's, as may WordPress's "p".
    const isCalledPage = /[a-z]/i.test(mark) || /(?:page|part)$/i.test(there.slice(0, index)) || mark.startsWith("_");
    return isCalledPage && !/[?&]p=/.test(mark) && withMark(mark.replace(digits, `${Number(digits) - 1}`)) === here;
  });
}

interface PagerLink {
  saysNext: boolean;
  /** Its words say "page" too. */
  saysPage: boolean;
  number: number;
}

function linkOf(link: Element): PagerLink {
  const { rel = "", accesskey, title = "", "aria-label": label = title } = link.attrs;
  const shown = shownLabel(link).toLowerCase();
  const bare = shown.replace(/[<>»›→\s[\]]+/g, " ").trim();
  const words = bare || label.toLowerCase();
  // An arrow may be drawn, and then only the address tells which way it points.
  const isArrow = /^[>»›→]$/.test(shown) || (!words && /page=2$|\/page\/2\/?$/.test(link.attrs.href ?? ""));
  return {
    saysNext: /\bnext\b/i.test(rel) || [NEXT, NEXT_PAGE, LEADS_ON].some((next) => next.test(words)) || isArrow,
    // DocBook's "next page", which has a key, is the next chapter.
    saysPage: NEXT_PAGE.test(bare) && accesskey === undefined,
    number: Number(/^(?:page |第)?(\d{1,3})页?$/.exec(words)?.[1]),
  };
}

/** The page number that a pager shows as the present one: it is marked so, or is no link. */
function presentNumber(node: Node, isMarked = false): number | undefined {
  if (isText(node))
    return Number(/^[\s[|]*(\d{1,3})[\s\]|]*$/.exec(node.text.replace(/pages?:|分页[:：]/i, ""))?.[1]) || undefined;
  const marked =
    isMarked ||
    node.attrs["aria-current"] !== undefined ||
    /current|active|selected|\b(?:cur|on)\b/.test(node.attrs.class ?? "");
  if (node.tag === "a" && /^[^#]/.test(node.attrs.href ?? "") && !marked) return undefined;
  for (const child of node.children) {
    const number = presentNumber(child, marked);
    if (number) return number;
  }
  return undefined;
}

function leadsOn({ saysPage, number }: PagerLink, path: readonly Element[], next: URL, current: URL): boolean {
  if (saysPage || isPageAfter(next, current)) return true;
  const around = path.slice(-3).filter((node) => node.children.length < 100 && textOf(node).length < 1500);
  // A thread may show the pager of its forum too, whose addresses have nothing of its own.
  if (number > 2 && !new RegExp(`\\D${number - 1}(?!\\d)`).test(current.pathname + current.search)) return false;
  if (number) return around.some((node) => PAGER.test(namesOf(node)) && presentNumber(node) === number - 1);
  const [at = 0, all = 0] = COUNTED.exec(around.map(textOf).join(" "))?.slice(1).filter(Boolean).map(Number) ?? [];
  return at < all;
}

/** The link to the rest of a text that comes in several pages. */
export function findNextPage(root: Element, current: URL, base: string): string | undefined {
  let found: string | undefined;
  let candidates = 0;
  walk(root, (node, path) => {
    if (found || candidates > MAX_CANDIDATES || node.tag === "aside") return false;
    const { href } = node.attrs;
    if (!href || (node.tag !== "a" && node.tag !== "link")) return true;
    if (node.attrs.rel === undefined && textOf(node).trim().length > MAX_LINK_CHARS) return false;
    const link = linkOf(node);
    if (!(link.saysNext || link.number) || /^#|^javascript:|comment|cpage=/i.test(href)) return false;
    candidates++;
    const next = parseUrl(href, base);
    if (!next || next.host !== current.host || next.href.split("#")[0] === current.href.split("#")[0]) return false;
    if (path.slice(-4).some((outer) => outer.tag !== "body" && OTHER_PAGER.test(namesOf(outer)))) return false;
    if (leadsOn(link, path, next, current)) found = href;
    return false;
  });
  return found;
}
