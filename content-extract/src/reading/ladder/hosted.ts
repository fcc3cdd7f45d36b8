import { SERVICES, type ServiceId } from "../../../../shared/config/services.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { notConfigured } from "../../../../shared/net/api.ts";
import type { Fetched, RungRequest } from "./rung.ts";

/** A third party learns a URL only if the user gave it a key or asked for it, and a private URL never. */
export async function whyNotHosted(
  ctx: Context,
  id: ServiceId,
  { url, asked }: Pick<RungRequest, "url" | "asked">,
): Promise<Failure | undefined> {
  const { label, key } = SERVICES[id];
  const { enabled, keys } = ctx.config.service(id);
  if (!enabled) return new Failure("not_configured", `${label} is turned off`, { hint: `Set ${id}.enabled to true.` });
  if (keys.length === 0 && (key === "required" || (key === "optional" && !asked))) return notConfigured(id);
  if (await ctx.network.isPublic(url)) return undefined;
  return new Failure("refused_address", `A private URL is never sent to ${label}`, {
    hint: "Read it with --engine local.",
  });
}

/** A hosted reader's Markdown, in the shape of a page. */
export function fetchedMarkdown(markdown: string, rest: Pick<Fetched, "url"> & Partial<Fetched>): Fetched {
  const headers = { "content-type": "text/markdown; charset=utf-8" };
  return { status: 200, headers, bytes: Buffer.from(markdown), ...rest };
}
