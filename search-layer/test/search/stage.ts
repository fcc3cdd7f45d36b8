import type { ServiceId as Service } from "../../../shared/config/services.ts";
import type { SamplePage, SamplePages } from "../../../shared/test/fakes/search-samples.ts";
import type { Fake, Handler, Routes } from "../../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { search } from "../../src/search/search.ts";
import { routesOf } from "../sources/fakes.ts";

/** The usual fake, the usual fake with these pages, one reply to everything, or routes. */
type Behaviour = true | readonly SamplePage[] | Handler | Routes;

/** A user whose services are fakes. Exa, Tavily and Brave get a key. Searches share one state folder. */
export async function stage<Used extends Service>(
  services: Record<Used, Behaviour>,
  extra: Record<string, string> = {},
) {
  const servers = {} as Record<Used, Fake>;
  const settings: Record<string, string> = {};
  for (const [name, how] of Object.entries(services) as [Used, Behaviour][]) {
    const usual = how === true || Array.isArray(how);
    const pages = Array.isArray(how) ? (how as SamplePages) : undefined;
    servers[name] = await fake(
      usual ? routesOf(name, pages && { pages }) : typeof how === "function" ? { "*": how } : (how as Routes),
    );
    settings[`${name.toUpperCase()}_API_URL`] = servers[name].url + (name === "exa_mcp" ? "/mcp" : "");
    if (["exa", "tavily", "brave"].includes(name)) settings[`${name.toUpperCase()}_API_KEY`] = `${name}-key-0123456789`;
  }
  const env = sandbox({ ...settings, ...extra });
  const hurried = (...argv: string[]) => cli(search, argv, env, { waits: { grace: 300, backoff: 5 } });
  return { ...servers, env, search: (...argv: string[]) => cli(search, argv, env), hurried };
}

export function page(name: string, fields: Partial<SamplePage> = {}): SamplePage {
  return {
    url: `https://${name}.example/widget`,
    title: `Widget ${name}`,
    snippet: `Widget notes by ${name}.`,
    ...fields,
  };
}

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
export const urlsOf = (output: any): string[] => output.results.map(({ url }: any) => url);
export const faresOf = (output: any): string[] =>
  output.providers.map(({ source, status, failure }: any) => `${source} ${failure?.kind ?? status}`);
export const sent = (server: Fake, index = 0): any => server.calls[index]?.json;
