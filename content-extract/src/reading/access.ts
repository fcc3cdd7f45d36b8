import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";

/**
 * What it took to get a snapshot. All but `public` are private.
 * - `login`: a user name or password in the address.
 * - `profile`: a browser session or profile, which may be logged in.
 * - `token`: a token or cookies from the settings, or an address that is itself a credential.
 * - `unknown`: it was stored before this was recorded.
 */
export const Access = z.enum(["public", "login", "profile", "token", "private_host", "file", "unknown"]);
export type Access = z.infer<typeof Access>;

/** A site does not say whether our token is what let us see a thing. */
async function sendsToken({ config }: Context, engine: string, { host }: URL): Promise<boolean> {
  if (engine.startsWith("gitlab")) return config.service("gitlab").keys.length > 0;
  if (engine === "v2ex") return config.service("v2ex").keys.length > 0;
  if (engine === "yt-dlp") return config.setting("ytdlpCookies") !== undefined;
  if (!engine.startsWith("github")) return false;
  return (await import("../../../shared/vendors/github.ts")).githubEndpoint(config, host).keys.length > 0;
}

/** The access of what `engine` has just read from `asked`, which led to `landed`. */
export async function accessOf(ctx: Context, asked: URL, engine: string, landed = asked.href): Promise<Access> {
  if (!asked.protocol.startsWith("http")) return "file";
  if (asked.username || asked.password) return "login";
  const [{ isCredential }, { isOwnHost }] = await Promise.all([
    import("../../../shared/net/credential-address.ts"),
    import("../../../shared/net/guard.ts"),
  ]);
  if (isCredential(asked) || (await sendsToken(ctx, engine, asked))) return "token";
  // With no host allowed, the guard has let no name resolve privately, and DNS need not be asked again.
  const isOpen = async (url: URL): Promise<boolean> =>
    ctx.config.allowHosts.length === 0 ? !isOwnHost(ctx.config, url) : isOnPublicHost(ctx, url.href);
  return (await isOpen(asked)) && (await isOpen(new URL(landed))) ? "public" : "private_host";
}

/** A public page may redirect to a signed address, so only the host counts. */
async function isOnPublicHost(ctx: Context, address: string): Promise<boolean> {
  return URL.canParse("/", address) && ctx.network.isPublic(new URL("/", address));
}

/** Whatever could pass stored text on asks this. A text that does not say how it was obtained is private. */
export async function isPrivate(
  ctx: Context,
  { access, source_url: source = "" }: { access?: Access; source_url?: string },
): Promise<boolean> {
  // A forge that the user configured is reached without the guard, so only DNS can tell that it is an intranet's.
  return access !== "public" || !(await isOnPublicHost(ctx, source));
}

export async function holdsPrivate(
  ctx: Context,
  documents: readonly Parameters<typeof isPrivate>[1][],
): Promise<boolean> {
  for (const document of documents) if (await isPrivate(ctx, document)) return true;
  return false;
}
