import type { SettingValue } from "../../config/layers.ts";
import type { ServiceConfig } from "../../config/service-config.ts";
import { booleanOf } from "../../config/values.ts";
import type { Context } from "../../context.ts";
import { Failure } from "../../failure.ts";
import { canonicalUrl, onDomain } from "../../text/canonical-url.ts";
import { askChat } from "./chat.ts";
import { DEFAULT_MODEL, lacksRoute, xaiApi } from "./endpoint.ts";
import type { ModelReply } from "./model-reply.ts";
import { askResponses, type ResponsesRequest } from "./responses.ts";

/** The name under which relays of the Grok app offer their quick model. */
const DEFAULT_RELAY_MODEL = "grok-4.1-fast";

type Route = "responses" | "chat";

export interface GrokReply extends ModelReply {
  /** True on any evidence of a search, or on the user's word for the relay; null when there is no record. */
  searched: boolean | null;
  /** Whether a link in the text came from a search rather than from the model's memory. */
  vouchesFor(url: string): boolean;
}

/** The `grok.api` setting. Undefined for "auto". */
export function chosenRoute({ value, origin }: SettingValue): Route | undefined {
  if (/^responses$/i.test(value)) return "responses";
  if (/^chat(?:[-_/ ]?completions)?$/i.test(value)) return "chat";
  if (/^auto$/i.test(value)) return undefined;
  throw new Failure("config", `${origin} must be responses, chat or auto`);
}

/** The routes to try. The second is tried only where the first does not exist, which costs nothing. */
function routesOf({ url, keys, options }: ServiceConfig): [Route] | [Route, Route] {
  const chosen = options.api && chosenRoute(options.api);
  if (chosen) return [chosen];
  if (onDomain(url, "x.ai") || url.endsWith("/responses")) return ["responses"];
  if (url.endsWith("/chat/completions")) return ["chat"];
  // A key of xAI's own means a gateway in front of xAI, where chat cannot search.
  return keys[0]?.startsWith("xai-") ? ["responses", "chat"] : ["chat", "responses"];
}

/** Asks the `grok` service to search the web, through whichever API it speaks. */
export async function askGrok(
  ctx: Context,
  request: Omit<ResponsesRequest, "model"> & { model?: string },
): Promise<GrokReply> {
  const service = ctx.config.service("grok");
  const trusted = service.options.searches ? booleanOf(service.options.searches) : false;
  const client = xaiApi(ctx, "grok");
  const model = request.model ?? service.options.model?.value;
  const ask = (route: Route): Promise<ModelReply> =>
    route === "chat"
      ? askChat(client, { ...request, model: model ?? DEFAULT_RELAY_MODEL })
      : askResponses(client, { ...request, model: model ?? DEFAULT_MODEL });
  const [first, second] = routesOf(service);
  const reply = await ask(first).catch((error: unknown) => {
    if (second && lacksRoute(error)) return ask(second);
    throw error;
  });

  const met = new Set([...reply.citations.map(({ url }) => url), ...reply.consulted].map(canonicalUrl));
  const recorded = met.size > 0 || reply.searchedX || reply.searchedWeb;
  // The user's word stands in for a missing record. It does not overrule a record that says no.
  const onTrust = trusted && recorded !== false;
  return { ...reply, searched: onTrust || recorded, vouchesFor: (url) => onTrust || met.has(canonicalUrl(url)) };
}
