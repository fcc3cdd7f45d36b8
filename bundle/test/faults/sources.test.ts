import { SOURCES, search } from "../../../search-layer/src/index.ts";
import { braveRoutes } from "../../../shared/fakes/brave.ts";
import { duckduckgoRoutes } from "../../../shared/fakes/duckduckgo.ts";
import { exaMcpRoutes, exaRoutes, exaSearch } from "../../../shared/fakes/exa.ts";
import * as forums from "../../../shared/fakes/forum-search.ts";
import * as papers from "../../../shared/fakes/paper-sources.ts";
import { html, type Routes, respond } from "../../../shared/fakes/server.ts";
import { tavilyRoutes } from "../../../shared/fakes/tavily.ts";
import * as web from "../../../shared/fakes/web-sources.ts";
import { wikipediaRoutes } from "../../../shared/fakes/wikipedia.ts";
import { xaiRoutes } from "../../../shared/fakes/xai.ts";
import { crossWithFaults } from "./cross.ts";
import type { Subject } from "./trial.ts";

const FAKES: Record<string, () => Routes> = {
  exa: exaRoutes,
  grok: xaiRoutes,
  tavily: tavilyRoutes,
  brave: braveRoutes,
  exa_mcp: exaMcpRoutes,
  tavily_keyless: tavilyRoutes,
  duckduckgo: duckduckgoRoutes,
  wikipedia: wikipediaRoutes,
  x: xaiRoutes,
  searxng: web.searxngRoutes,
  serper: web.serperRoutes,
  firecrawl: web.firecrawlSearchRoutes,
  kimi: web.kimiRoutes,
  minimax: web.minimaxRoutes,
  bing: web.bingRoutes,
  google_news: web.googleNewsRoutes,
  arxiv: papers.arxivRoutes,
  crossref: papers.crossrefRoutes,
  openalex: papers.openalexRoutes,
  semantic_scholar: papers.semanticScholarRoutes,
  pubmed: papers.pubmedRoutes,
  github: forums.githubSearchRoutes,
  github_repos: forums.githubSearchRoutes,
  stackexchange: () => forums.stackexchangeSearchRoutes([{ link: "https://stackoverflow.com/q/1", title: "Widget?" }]),
  hackernews: forums.hackernewsSearchRoutes,
};

function routesOf(id: string): Routes {
  const routes = FAKES[id];
  if (!routes) throw new Error(`Add the fake of the source "${id}" to FAKES`);
  return routes();
}

function searching(...ids: string[]): Subject {
  return {
    name: ids.join(" with "),
    operation: search,
    argv: ["widget", "--source", ids.join(",")],
    routes: () => Object.assign({}, ...ids.map(routesOf)),
    // Half a result page is a page with fewer results.
    blindTo: ids.includes("duckduckgo") ? "first half of the body" : undefined,
    evidence: ({ totalUnique }) => totalUnique,
    admissions: ({ status }) => (status === "partial" ? [status] : []),
  };
}

crossWithFaults([
  ...SOURCES.filter(({ id }) => id !== "browser").map(({ id }) => searching(id)),
  searching("exa", "brave", "duckduckgo"),
  {
    name: "reading the results",
    operation: search,
    argv: ["widget", "--source=exa", "--read=1"],
    routes: () => ({
      "POST /search": respond(({ origin }) =>
        exaSearch({ pages: [{ url: `${origin}/widget`, title: "Widget", snippet: "About the widget." }] }),
      ),
      "GET /widget": html(`<title>Widget</title><p>${"The widget streams its uploads. ".repeat(20)}</p>`),
    }),
    freeForm: /^GET /,
    evidence: ({ results }) => results[0].read?.status,
    admissions: ({ results }) => [results[0].read?.failure?.kind ?? []].flat(),
  },
]);
