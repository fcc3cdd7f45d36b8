import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { INSTALL_ROOT } from "../install-root.ts";
import { type ProxyRules, proxyPasswords, readProxyRules } from "../net/proxy-rules.ts";
import { expandHome, homeFolder, stateFolder } from "../state/folders.cjs";
import {
  credentialsLayer,
  type Env,
  envFileLayer,
  envLayer,
  type Layer,
  type Lookup,
  type SettingValue,
} from "./layers.ts";
import { createRedactor, isOrdinary } from "./redact.ts";
import { firstOf, lookupsOf, readService, type ServiceConfig, withBorrowedKey } from "./service-config.ts";
import { SERVICE_IDS, SERVICES, type ServiceId } from "./services.ts";
import { SETTINGS, type SettingName } from "./settings.ts";
import { booleanOf, keysOf, listOf } from "./values.ts";

export type { Env };

export interface Config {
  /** Throws a `config` Failure if this service's own settings are malformed; other services still work. */
  service(id: ServiceId): ServiceConfig;
  setting(name: SettingName): SettingValue | undefined;
  proxy: ProxyRules;
  offline: boolean;
  allowHosts: string[];
  home: string;
  stateFolder: string;
  credentialsPath: string;
  /** Masks keys in any text, evidence included. A secret that is an ordinary word stays. */
  redact(text: string): string;
  /** Masks those too: for settings, requests and a service's errors. */
  redactAll(text: string): string;
  /** Settings that were ignored, and why. */
  warnings: string[];
  /** Files and settings that could not be read. Only commands that mend them run while there are any. */
  faults: Failure[];
}

/** The environment, then search.json, then env files. Never the working directory, which could redirect a key. */
export async function loadConfig(env: Env): Promise<Config> {
  const home = homeFolder(env);
  const warnings: string[] = [];
  const faults: Failure[] = [];
  const noting = async <T>(read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      faults.push(error);
      return undefined;
    }
  };
  const namedFile = (variable: string): string | undefined => {
    const path = env[variable] ? expandHome(env[variable], env) : undefined;
    if (path && !existsSync(path)) warnings.push(`${variable} names ${path}, which does not exist`);
    return path;
  };

  const credentialsPath =
    namedFile("SEARCH_SKILLS_CREDENTIALS") ?? join(home, ".openclaw", "credentials", "search.json");
  const envFiles = [
    namedFile("GROK_SEARCH_ENV_FILE"),
    join(INSTALL_ROOT, ".env"),
    join(INSTALL_ROOT, "mineru-extract", "scripts", ".env"),
    join(INSTALL_ROOT, "mineru-extract", ".env"),
    join(home, ".config", "web-search", ".env"),
  ].filter((path) => path !== undefined);
  const files = await Promise.all([
    noting(() => credentialsLayer(credentialsPath, warnings)),
    ...envFiles.map((path) => noting(() => envFileLayer(path))),
  ]);
  const layers = [envLayer(env), ...files.filter((layer) => layer !== undefined)];

  const setting = (name: SettingName): SettingValue | undefined =>
    firstOf(layers, { env: SETTINGS[name].env, paths: [[name]] });
  const read = (id: ServiceId): ServiceConfig => readService(id, layers, []);
  const services = new Map<ServiceId, ServiceConfig>();
  const offline = setting("offline");
  const proxy = (await noting(() => readProxyRules(setting("proxy"), layers))) ?? { bypass: [] };
  const secrets = [...secretsIn(layers, warnings), ...proxyPasswords(proxy)];
  return {
    service(id) {
      const service = services.get(id) ?? withBorrowedKey(read(id), read);
      services.set(id, service);
      return service;
    },
    setting,
    proxy,
    offline: offline ? ((await noting(() => booleanOf(offline))) ?? true) : false,
    allowHosts: listOf(setting("allowHosts")?.value ?? ""),
    home,
    stateFolder: stateFolder(env),
    credentialsPath,
    redact: createRedactor(secrets.filter((secret) => !isOrdinary(secret))),
    redactAll: createRedactor(secrets),
    warnings,
    faults,
  };
}

/** Every key in every layer, also those that a higher layer overrides. */
function secretsIn(layers: readonly Layer[], warnings: string[]): string[] {
  return SERVICE_IDS.flatMap((id) => {
    const { key, options = {} } = SERVICES[id];
    const lookups = Object.entries(options)
      .filter(([, option]) => option.secret)
      .map(([name, { env }]) => ({ env, paths: [[id, name]] }));
    const all = key === "none" ? lookups : [lookupsOf(id).keys, ...lookups];
    const valuesOf = (lookup: Lookup): SettingValue[] => layers.flatMap((layer) => layer(lookup));
    return [
      ...all.flatMap(valuesOf).flatMap((found) => keysOf(found, warnings)),
      ...valuesOf(lookupsOf(id).url).flatMap(({ value }) => secretsInUrl(value)),
    ];
  });
}

/** Some endpoints take their key in the URL, as in `/mcp?exaApiKey=…`. */
function secretsInUrl(text: string): string[] {
  const parameters = text.includes("?") && URL.canParse(text) ? [...new URL(text).searchParams] : [];
  return parameters.filter(([name]) => /key|token|secret/i.test(name)).map(([, value]) => value);
}
