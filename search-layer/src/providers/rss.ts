import type { Context } from "../../../shared/context.ts";
import type { Failure } from "../../../shared/failure.ts";
import { type ApiRequest, api } from "../../../shared/net/api.ts";
import { type ApiReply, replyFailure } from "../../../shared/net/api-reply.ts";
import type { SourceQuery } from "./provider.ts";
import { ACCEPT_XML, type XmlElement, xmlItems } from "./xml.ts";

function diagnose(reply: ApiReply): Failure | undefined {
  const isPage = reply.status < 300 && /^\s*<(?:!doctype html|html)/i.test(reply.text);
  if (!isPage && ![403, 429, 503].includes(reply.status)) return undefined;
  return replyFailure("blocked", reply, { says: "a bot check instead of the feed" });
}

/** The items of a search engine's RSS feed. */
export async function searchFeed(
  ctx: Context,
  service: "bing" | "google_news",
  request: Pick<ApiRequest, "path" | "query">,
): Promise<XmlElement[]> {
  return xmlItems(await api(ctx, service, { diagnose, headers: ACCEPT_XML }).send(request), "rss", "item");
}

/** The feeds need a country, so a query without one gets its language's likeliest. */
export function marketCountry({ language, country }: SourceQuery): string {
  return country ?? new Intl.Locale(language).maximize().region ?? "US";
}
