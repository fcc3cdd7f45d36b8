import { foldName } from "../../shared/config/layers.ts";
import { lookupsOf } from "../../shared/config/service-config.ts";
import { envNamesOf, SERVICE_IDS, SERVICES, type ServiceId } from "../../shared/config/services.ts";
import { SETTINGS } from "../../shared/config/settings.ts";
import { Failure } from "../../shared/failure.ts";
import { closest } from "../../shared/text/suggest.ts";

/** One thing that search.json can set. */
export interface SettableName {
  /** `proxy`, `exa.apiKey`. */
  name: string;
  service?: ServiceId;
  field: string;
  /** Every spelling of `field` that the file may use. */
  spellings: string[];
  env: readonly string[];
  kind: "keys" | "url" | "boolean" | "number" | "list" | "secret" | "text";
  help: string;
}

const KINDS: Record<string, SettableName["kind"]> = {
  offline: "boolean",
  searches: "boolean",
  private: "boolean",
  browserIdle: "number",
  keyCooldownSeconds: "number",
  timeout: "number",
  allowHosts: "list",
  blockDomains: "list",
};

function entriesOf(service: ServiceId): SettableName[] {
  const { key, url, optIn, options = {} } = SERVICES[service];
  const [env, lookups] = [envNamesOf(service), lookupsOf(service)];
  const entry = (
    field: string,
    rest: Pick<SettableName, "env" | "kind" | "help">,
    paths = [[service, field]],
  ): SettableName => ({
    name: `${service}.${field}`,
    service,
    field,
    spellings: paths.flatMap((path) => path.slice(1)),
    ...rest,
  });
  const pathsOf = ({ paths }: { paths: readonly (readonly string[])[] }): string[][] => paths.map((path) => [...path]);
  return [
    ...(key === "none"
      ? []
      : [entry("apiKey", { env: env.keys, kind: "keys", help: "One key" }, pathsOf(lookups.keys))]),
    entry(
      "apiUrl",
      { env: env.url, kind: "url", help: url ? `Default ${url}` : "The server's URL" },
      pathsOf(lookups.url),
    ),
    entry("enabled", { env: env.enabled, kind: "boolean", help: `Default ${!optIn}` }),
    ...Object.entries(options).map(([field, { env, help, secret }]) =>
      entry(field, { env, help, kind: secret ? "secret" : (KINDS[field] ?? "text") }),
    ),
  ];
}

export const ENTRIES: readonly SettableName[] = [
  ...Object.entries(SETTINGS).map(([name, { env, help }]) => ({
    name,
    field: name,
    spellings: [name],
    env,
    help,
    kind: KINDS[name] ?? "text",
  })),
  ...SERVICE_IDS.flatMap(entriesOf),
];

/** The entry that the user means by `exa`, `Exa.api_key` or `EXA_API_KEY`. */
export function entryNamed(typed: string): SettableName {
  const names = ({ service, spellings, env }: SettableName): string[] => [
    ...spellings.map((spelling) => (service ? `${service}.${spelling}` : spelling)),
    ...env,
    // A service's name alone means its first entry: the key, or the URL where it takes no key.
    service ?? "",
  ];
  const found = ENTRIES.find((entry) => names(entry).some((name) => name && foldName(name) === foldName(typed)));
  if (found) return found;
  const meant = closest(typed, [...SERVICE_IDS, ...ENTRIES.map(({ name }) => name)]);
  // What was typed is not repeated: it may be a key in the wrong place.
  throw new Failure("usage", "There is no setting of that name", {
    hint: meant ? `Did you mean ${meant}?` : "Names look like exa, grok.apiUrl or proxy; docs/settings.md lists them.",
  });
}
