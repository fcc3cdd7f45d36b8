import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { braveError } from "../../shared/test/fakes/brave.ts";
import { duckduckgoRoutes } from "../../shared/test/fakes/duckduckgo.ts";
import { exaMcpRoutes, exaRoutes } from "../../shared/test/fakes/exa.ts";
import { hackernewsSearchRoutes } from "../../shared/test/fakes/forum-search.ts";
import { github } from "../../shared/test/fakes/github.ts";
import { fixChain } from "../../shared/test/fakes/github-samples.ts";
import { algoliaItems, firebaseItems } from "../../shared/test/fakes/hackernews.ts";
import { mineruFake } from "../../shared/test/fakes/mineru.ts";
import { osv } from "../../shared/test/fakes/osv.ts";
import { ADVISORIES, upgradePath } from "../../shared/test/fakes/release-samples.ts";
import type { SamplePage } from "../../shared/test/fakes/search-samples.ts";
import { delayed, type Fake, json, startFake } from "../../shared/test/fakes/server.ts";
import { tavilySearch } from "../../shared/test/fakes/tavily.ts";
import { installYtdlp } from "../../shared/test/fakes/video.ts";
import { parallelRoutes } from "../../shared/test/fakes/web-sources.ts";
import { wikipediaRoutes } from "../../shared/test/fakes/wikipedia.ts";
import { xOembedRoutes } from "../../shared/test/fakes/x-oembed.ts";
import { xaiRoutes } from "../../shared/test/fakes/xai.ts";
import { dateOf, siteRoutes, urlOf } from "./pages.ts";
import { DISCUSSION, GUIDES, NEWS } from "./stories.ts";
import { talkScenario } from "./talk.ts";

/** A small internet on loopback: a quick source, a slow one and a failing one, sites, a long PDF and a GitHub. */
export interface World {
  /** The whole environment of a user who lives in it. */
  env: Record<string, string> & { HOME: string };
  urls: { docs: string; article: string; manual: string };
  servers: Record<string, Fake>;
  close(): Promise<void>;
}

const SLOW_MS = 400;

export async function startWorld(): Promise<World> {
  const site = await startFake(siteRoutes());
  const found = (query: string): SamplePage[] =>
    (/\p{Script=Han}/u.test(query) ? NEWS : GUIDES).map((story) => ({
      url: urlOf(story, site.url),
      title: story.title,
      snippet: story.paragraphs[0]?.split(/(?<=。|\. )/)[0] ?? "",
      date: dateOf(story),
    }));
  // A second engine ranks the same web differently.
  const foundAgain = (query: string): SamplePage[] => found(query).toReversed();
  const chain = fixChain();
  const services = {
    exa: await startFake(exaRoutes({ pages: found })),
    tavily: await startFake({ "POST /search": delayed(SLOW_MS, tavilySearch({ pages: foundAgain })) }),
    brave: await startFake({ "*": braveError(402, "USAGE_LIMIT_EXCEEDED") }),
    grok: await startFake(xaiRoutes()),
    github: await startFake({
      ...github({ ...chain, releases: [...(chain.releases ?? []), ...upgradePath()] }),
      "GET /rate_limit": json({ resources: { core: { limit: 60, remaining: 60, used: 0, reset: 0 } } }),
    }),
    x_oembed: await startFake(xOembedRoutes()),
    osv: await startFake(osv(ADVISORIES)),
    mineru: await startFake(mineruFake({ tokens: ["sample-mineru-key"] }).routes),
    exa_mcp: await startFake(exaMcpRoutes({ pages: found })),
    parallel: await startFake(parallelRoutes([])),
    duckduckgo: await startFake(duckduckgoRoutes({ pages: foundAgain })),
    hackernews: await startFake({ ...algoliaItems(DISCUSSION), ...hackernewsSearchRoutes() }),
    hackernews_firebase: await startFake(firebaseItems(DISCUSSION)),
    wikipedia: await startFake(wikipediaRoutes()),
  };
  const home = mkdtempSync(join(tmpdir(), "search-skills-world-"));
  const servers = { site, ...services };
  return {
    env: {
      HOME: home,
      USERPROFILE: home,
      SEARCH_SKILLS_HOME: join(home, "state"),
      SEARCH_SKILLS_OFFLINE: "1",
      SEARCH_SKILLS_ALLOW_HOSTS: "localhost",
      SEARCH_SKILLS_BROWSER: "off",
      SEARCH_SKILLS_YTDLP: installYtdlp(join(home, "bin"), talkScenario()),
      ...Object.fromEntries(Object.entries(services).map(([id, { url }]) => [`${id.toUpperCase()}_API_URL`, url])),
      ...Object.fromEntries(
        ["EXA", "TAVILY", "BRAVE", "GROK", "MINERU"].map((id) => [`${id}_API_KEY`, `sample-${id.toLowerCase()}-key`]),
      ),
    },
    urls: {
      docs: urlOf({ site: "docs", path: "/" }, site.url),
      article: urlOf({ site: "docs", path: "/guide/retries" }, site.url),
      manual: urlOf({ site: "docs", path: "/manual.pdf" }, site.url),
    },
    servers,
    async close() {
      await Promise.all(Object.values(servers).map((server) => server.close()));
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
