import { braveSearch } from "../../shared/test/fakes/brave.ts";
import { exaSearch } from "../../shared/test/fakes/exa.ts";
import type { SamplePage } from "../../shared/test/fakes/search-samples.ts";
import { delayed, type Handler, type Routes, startFake } from "../../shared/test/fakes/server.ts";
import { tavilySearch } from "../../shared/test/fakes/tavily.ts";
import { dateOf } from "../world/pages.ts";
import { GUIDES, NEWS } from "../world/stories.ts";
import type { Env } from "./measure.ts";

export interface Engines {
  env: Env;
  /** How many requests came since the last time of asking. */
  takeRequests(): number;
  close(): Promise<void>;
}

/** Each engine finds the same stories in its own order, and has some of them on a site of its own. */
function pagesOf(engine: string, shift: number): (query: string) => SamplePage[] {
  return (query) => {
    const stories = /\p{Script=Han}/u.test(query) ? NEWS : GUIDES;
    return [...stories.slice(shift), ...stories, ...stories].slice(0, 10).map((story, index) => ({
      url: `https://${story.site}.example.org${index < 3 ? "" : `/${engine}/${index}`}${story.path}`,
      title: story.title,
      snippet: story.paragraphs.join(" "),
      date: dateOf(story),
    }));
  };
}

/** Exa, Tavily and Brave. With a pool of keys, a service's rate for each key is not what gets measured. */
export async function startEngines({ delayMs = 0, keys = 1 } = {}): Promise<Engines> {
  const paced = (handler: Handler): Handler => (delayMs > 0 ? delayed(delayMs, handler) : handler);
  const services: Record<string, Routes> = {
    EXA: { "POST /search": paced(exaSearch({ pages: pagesOf("exa", 0) })) },
    TAVILY: { "POST /search": paced(tavilySearch({ pages: pagesOf("tavily", 1) })) },
    BRAVE: { "GET *": paced(braveSearch({ pages: pagesOf("brave", 2), perSecond: 10_000 })) },
  };
  const fakes = await Promise.all(
    Object.entries(services).map(async ([name, routes]) => ({ name, ...(await startFake(routes)) })),
  );
  const variables = fakes.flatMap(({ name, url }) => [
    [`${name}_API_URL`, url],
    [`${name}_API_KEYS`, Array.from({ length: keys }, (_, index) => `sample-${name}-key-${index}`).join(",")],
  ]);
  return {
    env: Object.fromEntries(variables),
    takeRequests: () => fakes.flatMap(({ calls }) => calls.splice(0)).length,
    close: async () => void (await Promise.all(fakes.map((fake) => fake.close()))),
  };
}
