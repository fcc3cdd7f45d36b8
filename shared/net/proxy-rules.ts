import { unescape as unescapeUrl } from "node:querystring";
import type { Layer, SettingValue } from "../config/layers.ts";
import { firstOf } from "../config/service-config.ts";
import { listOf } from "../config/values.ts";
import { Failure } from "../failure.ts";

export interface ProxyServer {
  url: URL;
  origin: string;
}

export interface ProxyRules {
  http?: ProxyServer;
  https?: ProxyServer;
  /** NO_PROXY's entries. */
  bypass: string[];
}

export function readProxyRules(own: SettingValue | undefined, layers: readonly Layer[]): ProxyRules {
  const variable = (name: string): SettingValue | undefined =>
    firstOf(layers, { env: [name, name.toLowerCase()], paths: [] });
  const bypass = listOf(variable("NO_PROXY")?.value.replace(/\s+/g, ",") ?? "");
  if (own?.value.toLowerCase() === "direct") return { bypass };
  const [https, http, all] = [variable("HTTPS_PROXY"), variable("HTTP_PROXY"), variable("ALL_PROXY")];
  // Whoever needs a proxy for one scheme needs it for the other, and many set only one variable.
  return { https: serverOf(own ?? https ?? all ?? http), http: serverOf(own ?? http ?? all ?? https), bypass };
}

function serverOf(found: SettingValue | undefined): ProxyServer | undefined {
  if (!found) return undefined;
  const text = found.value.includes("://") ? found.value : `http://${found.value}`;
  const url = /^(?:https?|socks5?h?):\/\/./i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url) return { url, origin: found.origin };
  throw new Failure("config", `${found.origin} is not a proxy URL`, {
    hint: "Use the form http://127.0.0.1:7890 or socks5://127.0.0.1:1080, or set SEARCH_SKILLS_PROXY=direct.",
  });
}

export function credentialsOf(url: URL): { user: string; password: string } | undefined {
  return url.username ? { user: unescapeUrl(url.username), password: unescapeUrl(url.password) } : undefined;
}

/** The value of an Authorization or Proxy-Authorization header for a URL's `user:password@`. */
export function basicAuthOf(url: URL): string | undefined {
  const login = credentialsOf(url);
  return login && `Basic ${Buffer.from(`${login.user}:${login.password}`).toString("base64")}`;
}

/** A URL's password, as it is and as Basic authentication spells it. */
export function loginSecrets(url: URL): string[] {
  return url.password ? [unescapeUrl(url.password), basicAuthOf(url)?.slice("Basic ".length) ?? ""] : [];
}

export function proxyPasswords({ http, https }: ProxyRules): string[] {
  return [http, https].flatMap((server) => (server ? loginSecrets(server.url) : []));
}
