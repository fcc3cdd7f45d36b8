// What keeps a server that others reach from showing them what is not theirs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { parseAddress } from "../../content-extract/src/index.ts";
import type { Config } from "../../shared/config/config.ts";
import { SERVICES } from "../../shared/config/services.ts";
import { type Context, type ContextOptions, createContext } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { isCredential } from "../../shared/net/credential-address.ts";
import { digest } from "../../shared/state/digest.ts";
import { openStore, type Store } from "../../shared/state/store.ts";

/** What the owner's settings open to every client, and the setting's value. */
function grantsOf(config: Config): [what: string, value: unknown][] {
  const site = (id: "github" | "gitlab" | "v2ex", beyond: string): [string, unknown][] => {
    try {
      const { keys, url, enabled, origins } = config.service(id);
      const token = `all that the ${SERVICES[id].label} token (${origins.keys}) can read, ${beyond} too`;
      if (!enabled || (keys.length === 0 && !origins.url)) return [];
      return [[keys.length > 0 ? token : `what ${new URL(url).host} shows without a token`, [url, keys]]];
    } catch (error) {
      // A service whose settings are malformed reads nothing, and each call to it says why.
      if (error instanceof Failure) return [];
      throw error;
    }
  };
  const cookies = config.setting("ytdlpCookies");
  const others: [string, unknown][] = [
    [`the private hosts ${config.allowHosts.join(", ")}`, config.allowHosts.join()],
    [`the videos that your cookies (${cookies?.origin}) open`, cookies?.value],
  ];
  return [
    ...site("github", "private repositories"),
    ...site("gitlab", "private projects"),
    ...site("v2ex", "members' topics"),
    ...others.filter(([, value]) => value),
  ];
}

export function reachOf(config: Config): string {
  const granted = grantsOf(config).map(([what]) => what);
  return `Every client can read ${["the public web", ...granted].join("; ")}. ~/.git-credentials is not used.`;
}

function storeIn({ config, now }: Context, folder: string): Store {
  return openStore({ folder, now, redact: config.redact });
}

/**
 * A shared server has a store of its own, so nothing that the owner read is in it, by whatever id or address.
 * It is named for what the server can reach: once a token is taken away, so is all that was read with it.
 */
export async function createSharedContext(options: ContextOptions): Promise<Context> {
  const ctx = await createContext({ ...options, env: { ...options.env, SEARCH_SKILLS_GIT_CREDENTIALS: "off" } });
  const name = `shared-${digest(JSON.stringify(grantsOf(ctx.config).map(([, value]) => value))).slice(0, 16)}`;
  const folder = join(ctx.store.folder() ?? ctx.config.stateFolder, "caches", name);
  const store = storeIn(ctx, folder);
  // A store that cannot use its folder falls back on a temporary one, which may be the owner's too.
  return { ...ctx, isShared: true, store: store.folder() === folder ? store : keepingNothing(store) };
}

function keepingNothing(store: Store): Store {
  return {
    ...store,
    get: () => undefined,
    set: () => false,
    delete: () => {},
    list: () => [],
    folder: () => undefined,
  };
}

/** It ends where the next begins, as of two links side by side. */
const ADDRESS = /https?:\/\/(?:(?!https?:\/\/)[^\s"<>])+/gi;
const Obtained = z.object({ access: z.string(), source_url: z.string() });

function holdsCredential(argument: unknown): boolean {
  if (typeof argument === "object") return Object.values(argument ?? {}).some(holdsCredential);
  if (typeof argument !== "string") return false;
  const spellings = [...(argument.match(ADDRESS) ?? []), ...(argument.includes("\n") ? [] : [argument.slice(0, 8000)])];
  return spellings.map(parseAddress).some((url) => url && isCredential(url));
}

/** A draft can spell an address in ways that no pattern foresees, so the snapshot has the last word. */
function tookCredential(stored: unknown): boolean {
  const { data } = Obtained.safeParse(stored);
  return data !== undefined && (data.access === "login" || holdsCredential(data.source_url));
}

/**
 * What a client reads with a credential of its own, and whatever is made from that, is stored for its session alone.
 * A client with no session cannot be told from the next, so for it nothing of the kind is kept.
 */
export function forClient(ctx: Context, session: string | undefined, args: unknown): Context {
  const common = ctx.store;
  const root = common.folder();
  if (!root) return ctx;
  const folder = join(root, "caches", `client-${digest(session ?? `${Math.random()}`).slice(0, 32)}`);
  const opened = storeIn(ctx, folder);
  let isPrivate = holdsCredential(args);
  const own = (): Store => (opened.folder() === folder ? opened : keepingNothing(opened));
  const store: Store = {
    ...common,
    get(shelf, key) {
      const kept = existsSync(folder) ? opened.get(shelf, key) : undefined;
      isPrivate ||= kept !== undefined;
      return kept ?? common.get(shelf, key);
    },
    set(...entry) {
      isPrivate ||= tookCredential(entry[2]);
      return isPrivate ? session !== undefined && own().set(...entry) : common.set(...entry);
    },
    delete: (...entry) => (isPrivate ? own() : common).delete(...entry),
    folder: (name) => (isPrivate ? own() : common).folder(name),
  };
  return { ...ctx, store };
}
