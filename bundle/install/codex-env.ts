// Codex starts a stdio MCP server with HOME, PATH and little else, so a key or a proxy of the shell's never arrives.
import { join } from "node:path";
import * as z from "zod/mini";
import { attempt } from "../../shared/attempt.ts";
import { readSettingsFile } from "../../shared/config/layers.ts";
import { hasOnlyChatKey } from "../../shared/config/services.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { currentValue } from "../config/current.ts";
import { ENTRIES, type SettableName } from "../config/names.ts";
import { codexFolder } from "./hosts.ts";
import { realRoot } from "./links.ts";

export const SERVER_NAME = "search-skills";

/** Names alone, since a value may be a key. Without `keep_with`, search.json has no place for it. */
export const LostVariable = z.object({ variable: z.string(), keep_with: z.optional(z.string()) });
export type LostVariable = z.infer<typeof LostVariable>;

const PROXY_VARIABLES = /^(?:https?|all)_proxy$/i;
/** Where our files are, and the registries from which `docs` fetches. */
const OTHER_VARIABLES =
  /^(?:no_proxy|SEARCH_SKILLS_(?:HOME|CREDENTIALS)|GROK_SEARCH_ENV_FILE|npm_config_registry|PIP_INDEX_URL)$/i;

async function variablesOf({ config, env }: Context, entry: SettableName): Promise<LostVariable[]> {
  const set = entry.env.filter((name) => env[name]?.trim());
  if (set.length === 0) return [];
  // A value that cannot be read is doctor's to report.
  const { value: found } = await attempt(async () => currentValue(config, entry));
  if (!found || !set.includes(found.origin)) return [];
  // Saved in search.json, a chat key would be spent on every search.
  const isForChat = entry.service && entry.kind === "keys" && hasOnlyChatKey(config.service(entry.service));
  // Keys of several variables make one pool.
  return (entry.kind === "keys" ? set : [found.origin]).map((variable) => ({
    variable,
    keep_with: isForChat ? undefined : `config set ${entry.name}`,
  }));
}

/** The variables of this environment that are in force. */
export async function variablesInForce(ctx: Context): Promise<LostVariable[]> {
  const { http, https } = ctx.config.proxy;
  const names = Object.keys(ctx.env).filter((name) => ctx.env[name]?.trim());
  const isProxy = (name: string): boolean =>
    PROXY_VARIABLES.test(name) && [http, https].some((server) => server?.origin.toUpperCase() === name.toUpperCase());
  const all = [
    ...names.filter(isProxy).map((variable) => ({ variable, keep_with: "config set proxy" })),
    ...(await Promise.all(ENTRIES.map((entry) => variablesOf(ctx, entry)))).flat(),
    ...names.filter((name) => OTHER_VARIABLES.test(name)).map((variable) => ({ variable })),
  ];
  return all.filter(({ variable }, index) => all.findIndex((one) => one.variable === variable) === index);
}

export function codexSettingsPath(ctx: Context): string {
  return join(codexFolder(ctx), "config.toml");
}

const Server = z.object({
  command: z.string(),
  args: z._default(z.array(z.string()), []),
  env: z._default(z.record(z.string(), z.unknown()), {}),
  env_vars: z._default(z.array(z.union([z.string(), z.object({ name: z.string() })])), []),
});
const CodexSettings = z.object({ mcp_servers: z.record(z.string(), z.unknown()) });

/** Our stdio server's entry in Codex's settings: its name, and the variables that it passes by name and by value. */
export async function codexEntry(
  ctx: Context,
): Promise<{ name: string; named: string[]; given: string[] } | undefined> {
  const path = codexSettingsPath(ctx);
  const text = readSettingsFile(path);
  if (!text) return undefined;
  const { parse, TomlError } = await import("smol-toml");
  let servers: Record<string, unknown>;
  try {
    servers = CodexSettings.safeParse(parse(text)).data?.mcp_servers ?? {};
  } catch (error) {
    // The parser's own message quotes the lines around, which may hold a key.
    if (error instanceof TomlError) throw new Failure("config", `${path} is not valid TOML at line ${error.line}`);
    throw error;
  }
  return Object.entries(servers).flatMap(([name, fields]) => {
    const server = Server.safeParse(fields).data;
    const isOurs =
      name === SERVER_NAME || server?.args.some((word) => word.includes(SERVER_NAME) || word.startsWith(realRoot()));
    if (!server?.args.includes("mcp") || !isOurs) return [];
    const named = server.env_vars.map((one) => (typeof one === "string" ? one : one.name));
    return [{ name, named, given: Object.keys(server.env) }];
  })[0];
}

export function envVarsLine(names: readonly string[]): string {
  return `env_vars = [${names.map((name) => JSON.stringify(name)).join(", ")}]`;
}
