import { escapeHtml, pagesFor, type SamplePage, type SamplePages } from "./search-samples.ts";
import { type Handler, html, type Routes, redirect, respond, status } from "./server.ts";

export const duckduckgoChallenge: Handler = html(
  '<form id="challenge-form" action="//duckduckgo.com/anomaly.js?sv=html&amp;cc=botnet"><div class="anomaly-modal__title">Bots use DuckDuckGo too.</div></form>',
  202,
);

const ADVERTISEMENT =
  '<div class="result results_links result--ad"><h2 class="result__title"><a class="result__a" href="https://duckduckgo.com/y.js?ad_domain=shop.example">Ad</a></h2><a class="result__snippet">Buy it</a></div>';

function resultMarkup({ url, title, snippet, date }: SamplePage): string {
  const href = `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=0f0f`;
  const text =
    snippet && `<a class="result__snippet" href="${href}">${escapeHtml(snippet).replace(/^\S+/, "<b>$&</b>")}</a>`;
  const dated = date ? `<div class="result__extras__url"><span>&nbsp; ${date.slice(0, 19)}.0000000</span></div>` : "";
  return `<div class="result results_links web-result"><div class="result__body"><h2 class="result__title"><a rel="nofollow" class="result__a" href="${href}">${escapeHtml(title)}</a></h2>${dated}${text}</div></div>`;
}

export function duckduckgoRoutes({ pages }: { pages?: SamplePages } = {}): Routes {
  return {
    "POST /html/": respond((call) => {
      const form = new URLSearchParams(call.text);
      const query = form.get("q") ?? "";
      if (!query || query.length > 499 || !/^[dwmy]?$/.test(form.get("df") ?? "")) return status(400);
      if (/(?:^|\s)!\w/.test(query)) return redirect(`${call.origin}/bang`, 303);
      const results = pagesFor(pages, "duckduckgo", query).map(resultMarkup).join("\n");
      const list = results ? ADVERTISEMENT + results : '<div class="no-results">No results.</div>';
      return html(`<html><body><div id="links" class="results">${list}</div></body></html>`);
    }),
  };
}
