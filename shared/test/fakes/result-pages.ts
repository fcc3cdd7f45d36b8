import { html, type Routes, redirect, respond, status } from "./server.ts";

export interface Listed {
  url: string;
  title: string;
  snippet?: string;
}

export const LISTED: readonly Listed[] = [
  { url: "https://example.org/a?x=1%262", title: "Widget 2", snippet: "Widget 2 adds streaming." },
  { url: "https://example.net/bare", title: "Widget 2 manual" },
  { url: "https://example.com/zh", title: "Widget 2 发布", snippet: "新增流式输出。" },
];

const page = (body: string): string => `<!doctype html><title>Results</title><body>${body}</body>`;

export function bingPage(listed: readonly Listed[]): string {
  const rows = listed.map(({ url, title, snippet }) => {
    const link = `https://www.bing.com/ck/a?!&amp;p=0f&amp;u=a1${Buffer.from(url).toString("base64url")}`;
    const caption = snippet ? `<p><span class="algoSlug_icon">WEB</span>${snippet}</p>` : "";
    return `<li class="b_algo"><h2><a href="${link}">${title}</a></h2>${caption}</li>`;
  });
  const advertisement = '<li class="b_ad"><h2><a href="https://shop.example/">Buy</a></h2></li>';
  return page(`<ol id="b_results">${rows.length > 0 ? advertisement + rows.join("") : '<li class="b_no">'}</ol>`);
}

export function duckduckgoPage(listed: readonly Listed[]): string {
  const advertisement = { url: "https://duckduckgo.com/y.js?ad_domain=shop.example", title: "Buy" };
  const rows = [advertisement, ...listed].map(
    ({ url, title, snippet = "" }: Listed) => `<article data-testid="result">
      <a data-testid="result-title-a" href="${url}">${title}</a><div data-result="snippet">${snippet}</div></article>`,
  );
  return page(listed.length > 0 ? rows.join("") : '<div class="no-results">No results.</div>');
}

/** The last link is of the opaque kind. */
export function googlePage(listed: readonly Listed[]): string {
  const rows = listed.map(({ url, title, snippet = "" }, index) => {
    const link = index === listed.length - 1 ? `/goto?url=token${index}` : `/url?q=${encodeURIComponent(url)}`;
    return `<div data-hveid="r${index}"><div data-hveid="t${index}"><a href="${link}"><h3>${title}</h3><cite>site</cite></a>
      </div><div class="VwiC3b">${snippet}</div></div>`;
  });
  const none = "<p>Your search did not match any documents.</p>";
  return page(rows.length > 0 ? `<div id="rso"><div data-hveid="all">${rows.join("")}</div></div>` : none);
}

/** One server for the three engines, under /bing, /duckduckgo and /google. Scripts write the results. */
export function resultPages(listed: readonly Listed[] = LISTED): Routes {
  const scripted = (markup: string): Routes[string] =>
    respond(({ query }) =>
      query.get("q") ? html(page(`<script>document.body.innerHTML = ${JSON.stringify(markup)}</script>`)) : status(400),
    );
  return {
    "GET /bing/search": scripted(bingPage(listed)),
    "GET /duckduckgo/": scripted(duckduckgoPage(listed)),
    "GET /google/search": scripted(googlePage(listed)),
    "GET /goto": respond(({ query }) => {
      const target = listed[Number(query.get("url")?.replace("token", ""))];
      return target ? redirect(target.url) : status(400);
    }),
  };
}
