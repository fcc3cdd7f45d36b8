import * as z from "zod/mini";
import { type Handler, json, respond } from "./server.ts";

const between = (min: number, max: number): z.ZodMiniOptional<z.ZodMiniNumber> =>
  z.optional(z.number().check(z.gte(min), z.lte(max)));
const Expressions = z.optional(z.array(z.string()));

const MapRequest = z.strictObject({
  url: z.url(),
  max_depth: between(1, 5),
  max_breadth: between(1, 500),
  limit: between(1, Number.MAX_SAFE_INTEGER),
  instructions: z.optional(z.string()),
  select_paths: Expressions,
  exclude_paths: Expressions,
  allow_external: z.boolean(),
  timeout: between(10, 150),
});

/** Tavily's `POST /map`, for a site that has these paths. */
export function tavilyMap(paths: readonly string[] = ["/", "/docs", "/pricing"]): Handler {
  return respond(({ bearer, json: sent }) => {
    if (!bearer) return json({ detail: { error: "Unauthorized: missing or invalid API key." } }, 401);
    const { data, error } = MapRequest.safeParse(sent);
    if (!data) return json({ detail: error.issues.map(({ path, message }) => ({ loc: path, msg: message })) }, 422);
    const results = paths.slice(0, data.limit ?? 50).map((path) => new URL(path, data.url).href);
    return json({ base_url: data.url, results, response_time: 0.1 });
  });
}
