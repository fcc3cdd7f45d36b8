import { cli, fake } from "../../../shared/test/harness.ts";
import { SOURCES } from "../../src/providers/registry.ts";
import { search } from "../../src/search/search.ts";

export const now = () => Date.parse("2026-12-03T00:00:00Z");
export const KEY = "key-0123456789abcdef";

/** The settings that point a source at a fake and turn it on. */
export function settingsFor(source, server) {
  const prefix = (SOURCES.find(({ id }) => id === source)?.service ?? source).toUpperCase();
  return { [`${prefix}_API_URL`]: server.url, [`${prefix}_API_KEY`]: KEY, [`${prefix}_ENABLED`]: "true" };
}

/** The real search command with one source, against a fake. `sent` is the first request's body or query. */
export async function askSource(source, routes, argv = ["widget"], env = {}) {
  const server = await fake(routes);
  const { code, json, stdout } = await cli(
    search,
    [...argv, "--source", source],
    { ...settingsFor(source, server), ...env },
    { now },
  );
  const [first] = server.calls;
  const sent = first && (first.json ?? Object.fromEntries(first.query));
  return {
    code,
    json,
    stdout,
    calls: server.calls,
    sent,
    results: json.results,
    failure: json.providers?.[0]?.failure,
  };
}
