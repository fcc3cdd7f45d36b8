import type { ServiceId } from "../../../../shared/config/services.ts";

export const ENGINE_NAMES = ["bing", "duckduckgo", "google"] as const satisfies readonly ServiceId[];
export type EngineName = (typeof ENGINE_NAMES)[number];

export interface EngineQuery {
  text: string;
  /** ISO 639-1 and ISO 3166-1. */
  language?: string;
  country?: string;
  period?: "day" | "week" | "month" | "year";
}

/** One engine's result page, as selectors. */
export interface SearchPage {
  label: string;
  /** The page's address without its query, from the service's base URL. */
  page(base: string): string;
  parameters(query: EngineQuery): Record<string, string | undefined>;
  result: string;
  link: string;
  /** Inside the link; its whole text when absent. */
  title?: string;
  snippet: string;
  /** Advertisements and decorations. */
  noise: string;
  /** Says that nothing was found, which an unknown page does not. */
  none?: string;
  challenge: string;
  /** Matches the host and path of a verification or consent page. */
  challengeUrl?: RegExp;
  /** What one of the engine's own links leads to. "ask" when only following it tells; nothing when it is no result. */
  unwrap(link: URL): string | null | undefined;
}

const HOME_COUNTRIES: Readonly<Record<string, string>> = { zh: "CN", ja: "JP", ko: "KR" };

export const ENGINES: Readonly<Record<EngineName, SearchPage>> = {
  bing: {
    label: "Bing",
    page: (base) => `${base}/search`,
    parameters: ({ text, language = "en", country = HOME_COUNTRIES[language] ?? "US" }) => ({
      q: text,
      mkt: `${language}-${country}`,
    }),
    result: "#b_results > li.b_algo",
    link: "h2 a",
    snippet: "p",
    noise: "span.algoSlug_icon",
    none: "#b_results > .b_no",
    challenge: "#b_captcha, #turnstile-widget, .captcha",
    unwrap(link) {
      const packed = link.pathname === "/ck/a" ? link.searchParams.get("u") : undefined;
      return packed?.startsWith("a1") ? Buffer.from(packed.slice(2), "base64url").toString() : undefined;
    },
  },
  duckduckgo: {
    label: "DuckDuckGo",
    // The service's URL names the edition without scripts.
    page: (base) => `${base.replace("://html.", "://").replace(/\/(?:html|lite)$/, "")}/`,
    // A word like !w is a "bang", which redirects to another site.
    parameters: ({ text, period }) => ({ q: text.replace(/(?<=^|\s)!\S+/g, '"$&"'), df: period?.charAt(0) }),
    result: '[data-testid="result"], .result',
    link: '[data-testid="result-title-a"], a.result__a',
    snippet: '[data-result="snippet"], .result__snippet',
    noise: '[data-testid="ad"], .result--ad',
    none: '.no-results, [data-testid="no-results"]',
    challenge: 'form#challenge-form, [class*="anomaly-modal"]',
    unwrap: (link) => link.searchParams.get("uddg"),
  },
  google: {
    label: "Google",
    page: (base) => `${base}/search`,
    parameters: ({ text, language, period }) => ({ q: text, hl: language, tbs: period && `qdr:${period.charAt(0)}` }),
    result: "#rso div[data-hveid]",
    link: "a:has(h3)",
    title: "h3",
    snippet: ".VwiC3b, [data-sncf]",
    noise: "[data-text-ad]",
    challenge: 'form#captcha-form, form[action*="consent.google"]',
    challengeUrl: /^(?:sorry|consent)\.|^[^/]*\/sorry\//,
    unwrap(link) {
      if (link.pathname === "/goto") return "ask";
      return link.pathname === "/url" ? (link.searchParams.get("q") ?? link.searchParams.get("url")) : undefined;
    },
  },
};
