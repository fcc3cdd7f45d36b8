import { expect, test } from "vitest";
import * as forums from "../../../shared/test/fakes/forum-search.ts";
import * as papers from "../../../shared/test/fakes/paper-sources.ts";
import * as web from "../../../shared/test/fakes/web-sources.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { search } from "../../src/search/search.ts";
import { now, settingsFor } from "./ask-source.ts";

const TUTORIAL = { url: "https://dev.to/a/widgets", title: "Widgets tutorial", snippet: "Learn widgets step by step." };
const ROUTES = {
  searxng: web.searxngRoutes([TUTORIAL]),
  bing: web.bingRoutes(),
  google_news: web.googleNewsRoutes(),
  arxiv: papers.arxivRoutes(),
  crossref: papers.crossrefRoutes(),
  openalex: papers.openalexRoutes(),
  semantic_scholar: papers.semanticScholarRoutes(),
  pubmed: papers.pubmedRoutes(),
  github: forums.githubSearchRoutes(),
  stackexchange: forums.stackexchangeSearchRoutes(),
  hackernews: forums.hackernewsSearchRoutes(),
};
const FEEDS_UNSET = { BING_ENABLED: undefined, GOOGLE_NEWS_ENABLED: undefined };

async function searchAll(argv, env) {
  const settings = {};
  for (const [source, routes] of Object.entries(ROUTES))
    Object.assign(settings, settingsFor(source, await fake(routes)));
  return cli(search, ["widgets", ...argv], { ...settings, ...env }, { now });
}

test.each([
  ["general", FEEDS_UNSET, []],
  ["news", FEEDS_UNSET, []],
  ["news", {}, ["bing", "google_news"]],
  ["code", FEEDS_UNSET, ["github", "github_repos", "stackexchange"]],
  ["community", FEEDS_UNSET, ["hackernews"]],
  ["science", { ...FEEDS_UNSET, SEMANTIC_SCHOLAR_API_KEY: undefined }, ["arxiv", "crossref", "openalex", "pubmed"]],
])("--category %s asks its specialists beside the main source (%#)", async (category, env, specialists) => {
  const { json } = await searchAll(["--category", category], env);
  expect(json.providers.map(({ source }) => source)).toEqual(["searxng", ...specialists]);
  expect(json.status).toBe("ok");
});

test("five records of one paper become one result, above a tutorial", async () => {
  const { json } = await searchAll(["--category", "science"], FEEDS_UNSET);
  const open_access_url = "https://arxiv.org/pdf/2612.00001";
  expect(json.results).toMatchObject([
    { paper: { arxiv_id: "2612.00001", authors: ["A. Writer"], year: 2026, open_access_url } },
    { url: TUTORIAL.url },
  ]);
  expect(json.results[0].sources).toHaveLength(5);
  const { stdout } = await searchAll(["--category", "science", "--format", "markdown"], FEEDS_UNSET);
  for (const fact of ["A. Writer", "2026", open_access_url]) expect(stdout).toContain(fact);
});
