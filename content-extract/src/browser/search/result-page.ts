import { load } from "cheerio/slim";
import { Failure } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import type { Seen } from "../step.ts";
import { ENGINES, type EngineName, type SearchPage } from "./engines.ts";

export interface ListedResult {
  url: string;
  title: string;
  snippet: string;
  /** `url` is the engine's own, and only its redirect tells the page. */
  opaque?: boolean;
}

const MAX_TITLE_WEIGHT = 300;
const MAX_SNIPPET_WEIGHT = 1000;
/** The engines' own hosts and paths for advertisements, which a wrapped link may also lead to. */
const ADVERTISEMENT = /^https?:\/\/(?:[^/]*\.)?(?:duckduckgo\.com\/y\.js|bing\.com\/aclic?k|googleadservices\.com\/)/;
const SAYS_NONE = /\b(?:no results (?:found )?for|did not match any documents)\b|没有与此相关的结果|找不到和您的?查询/i;

/** The results on a page. A challenge or unknown markup is a Failure, never an empty list. */
export function readResultPage(name: EngineName, page: Pick<Seen, "url" | "html" | "wall">): ListedResult[] {
  const engine = ENGINES[name];
  const $ = load(page.html ?? "");
  $(`${engine.noise}, script, style`).remove();
  const listings = [...$(engine.link)].flatMap((link): ListedResult[] => {
    // Google nests its blocks. A link's result is the outermost block that holds no other link, or else the nearest.
    const blocks = [...$(link).parents(engine.result)];
    const block = $(blocks.findLast((each) => $(each).find(engine.link).length === 1) ?? blocks[0]);
    if (block.find(engine.link)[0] !== link) return [];
    const target = targetOf(name, engine, $(link).attr("href"), page.url);
    const title = inline((engine.title ? $(link).find(engine.title) : $(link)).text(), MAX_TITLE_WEIGHT);
    const snippet = inline(block.find(engine.snippet).first().text(), MAX_SNIPPET_WEIGHT);
    return target && title ? [{ ...target, title, snippet }] : [];
  });
  if (listings.length > 0) return listings;

  const { host, pathname } = new URL(page.url);
  const hint = "Try another engine, or pass it yourself with `browser open URL --session S --headed --profile NAME`.";
  if ($(engine.challenge).length > 0 || engine.challengeUrl?.test(host + pathname)) {
    throw new Failure("blocked", `${engine.label} shows a verification or consent page`, { hint });
  }
  if ($(engine.none).length > 0) return [];
  if (page.wall) throw new Failure(page.wall.kind, page.wall.message, { hint });
  if (SAYS_NONE.test($.text())) return [];
  throw new Failure("bad_reply", `${engine.label} sent a page of unknown markup`, { hint: "Try another engine." });
}

function targetOf(
  name: EngineName,
  engine: SearchPage,
  href: string | undefined,
  base: string,
): Pick<ListedResult, "url" | "opaque"> | undefined {
  if (!href || !URL.canParse(href, base)) return undefined;
  const link = new URL(href, base);
  const isOwn = link.origin === new URL(base).origin || [`${name}.com`, `www.${name}.com`].includes(link.hostname);
  const address = isOwn ? engine.unwrap(link) : link.href;
  if (address === "ask") return { url: link.href, opaque: true };
  return address && /^https?:/i.test(address) && parseWebUrl(address) && !ADVERTISEMENT.test(address)
    ? { url: address }
    : undefined;
}
