import { load } from "cheerio/slim";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, replyFailure } from "../../../shared/net/api-reply.ts";
import { onDomain, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { unwrapRedirect } from "../../../shared/text/redirect-wrapper.ts";
import type { Hit } from "../rank/hit.ts";
import { withinLimit } from "./keywords.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { periodCovering } from "./window.ts";

const LONGEST_QUERY = { characters: 499 };
const HOME = "https://duckduckgo.com";
const DATE = ".result__extras__url > span:not(.result__icon), .timestamp";
const LINK = ".result__a, .result-link";
/** Regions whose code is not the country's and the language's. */
const ODD_REGIONS: Record<string, string> = { JP: "jp-jp", KR: "kr-kr", GB: "uk-en", TW: "tw-tzh", HK: "hk-tzh" };

function regionOf({ country, language }: SourceQuery): string {
  if (!country) return "wt-wt";
  return ODD_REGIONS[country] ?? `${country.toLowerCase()}-${country === "CN" ? "zh" : language}`;
}

/** A challenge usually comes with status 202. A snippet that mentions one has its brackets escaped. */
function diagnose(reply: ApiReply): Failure | undefined {
  const isChallenge = /<form\b[^<>]{0,500}\bid=["']?challenge-form/.test(reply.text);
  if (!isChallenge && ![202, 403, 429].includes(reply.status)) return undefined;
  return replyFailure("blocked", reply, {
    says: "a bot check",
    hint: "It may not clear for this address. A key for Exa, Tavily or Brave avoids it.",
  });
}

/** The page behind a result's link; undefined for an advertisement. */
function targetOf(href: string | undefined): string | undefined {
  if (!href || !URL.canParse(href, HOME)) return undefined;
  const address = unwrapRedirect(new URL(href, HOME).href);
  const target = parseWebUrl(address);
  return target && !(onDomain(address, "duckduckgo.com") && target.pathname === "/y.js") ? address : undefined;
}

/** Reads the HTML and the lite edition alike: a snippet or a date belongs to the link before it. */
function readPage(markup: string): Hit[] {
  const $ = load(markup);
  const entries: { url: string | undefined; title: string; snippet: string; published_date?: string }[] = [];
  for (const node of $(`${LINK}, ${DATE}, .result__snippet, .result-snippet`)) {
    const [text, last] = [$(node).text().replace(/\s+/g, " "), entries.at(-1)];
    const url = $(node).closest(".result--ad, .result-sponsored").length > 0 ? undefined : targetOf(node.attribs.href);
    if ($(node).is(LINK)) entries.push({ url, title: text, snippet: "" });
    else if (last && $(node).is(DATE)) last.published_date ??= /\d{4}-\d\d-\d\d(?:T[\d:]{8})?/.exec(text)?.[0];
    else if (last) last.snippet += text;
  }
  if (entries.length + $(".no-results").length === 0) {
    throw new Failure("bad_reply", "DuckDuckGo sent a page of unknown markup");
  }
  return entries.flatMap(({ url, ...entry }) => (url ? [{ url, ...entry }] : []));
}

export const duckduckgo = defineProvider({
  supports: ["dates", "site_operator"],
  longestQuery: LONGEST_QUERY,
  async search(query, ctx) {
    // A word like !w is a "bang", which redirects to another site.
    const text = withinLimit(query.text.replace(/(?<=^|\s)!\S+/g, '"$&"'), LONGEST_QUERY);
    const period = periodCovering(query, ctx.now());
    const url = ctx.config.service("duckduckgo").url;
    const edition = url.endsWith("/lite") ? "lite" : "html";
    const reply = await api(ctx, "duckduckgo", { url: url.replace(/\/(?:html|lite)$/, ""), diagnose }).send({
      path: `/${edition}/`,
      headers: { accept: "text/html", "accept-language": query.language, referer: "https://html.duckduckgo.com/" },
      form: { q: text, b: "", kl: regionOf(query), ...(period && { df: period.charAt(0) }) },
    });
    return { hits: readPage(reply.text) };
  },
});
