import * as z from "zod/mini";
import { SOURCES, search } from "../../search-layer/src/index.ts";
import { attempt } from "../../shared/attempt.ts";
import { hasOnlyChatKey, SERVICE_IDS, SERVICES, type ServiceId } from "../../shared/config/services.ts";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { Failure, type FailureInfo } from "../../shared/failure.ts";
import { api } from "../../shared/net/api.ts";
import { replyFailure } from "../../shared/net/api-reply.ts";
import { type Answer, invoke, type Operation } from "../../shared/operation.ts";
import { createView } from "../../shared/output/view.ts";
import { rerankerOf } from "../../shared/passages/reranker/rerank.ts";
import { listModels, xSearch } from "../../x-search/src/index.ts";
import { maskKey } from "../config/current.ts";
import type { LiveCheck } from "./report.ts";
import type { ServiceReport } from "./services.ts";

/** The cheapest call that shows a service to work. It returns a few words on what it saw, or throws. */
interface Probe {
  /** About the most that it costs, by the vendors' price lists. */
  usd: number;
  run(ctx: Context): Promise<string>;
}

const PROBE_MS = 190_000;
const QUERY = "water";

function rethrow({ kind, message, hint }: FailureInfo): never {
  throw new Failure(kind, message, { hint });
}

function call<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
  input: z.input<Input>,
  ctx: Context,
): Promise<Output> {
  return invoke(operation, input, ctx, createView(operation, { format: "json", spell: (args) => args.join(" ") }));
}

/** A real search through the real client, which fails on a reply of any other shape. */
function searchProbe(source: string, usd: number): Probe {
  return {
    usd,
    async run(ctx) {
      const { providers } = await call(search, { query: QUERY, source: [source], num: 1, intent: "none" }, ctx);
      const [outcome] = providers;
      if (outcome?.failure) rethrow(outcome.failure);
      if (!outcome?.count) throw new Failure("bad_reply", `Found nothing for "${QUERY}", so its API may have changed`);
      return "answered in the expected shape";
    },
  };
}

const MinerUEnvelope = z.object({ code: z.union([z.number(), z.string()]) });

const PROBES: Partial<Record<ServiceId, Probe>> = {
  rerank: {
    usd: 0,
    async run(ctx) {
      const reranker = rerankerOf(ctx);
      await reranker?.score({ query: QUERY, texts: ["Water boils.", "Stone sinks."], isPrivate: async () => false });
      const failure = reranker?.report().failure;
      return failure ? rethrow(failure) : "scored two texts";
    },
  },
  grok: {
    usd: 0,
    async run(ctx) {
      const models = await listModels(ctx, "grok");
      const chosen = ctx.config.service("grok").options.model?.value;
      const unlisted =
        chosen && !models.includes(chosen) ? `; ${chosen} is not among them, though an alias may work` : "";
      return `models: ${models.slice(0, 20).join(", ")}${unlisted}`;
    },
  },
  xai: {
    usd: 0.25,
    async run(ctx) {
      const { failure, search_performed } = await call(
        xSearch,
        { query: "The latest post, in one line", allowed_x_handles: ["xai"] },
        ctx,
      );
      if (failure) rethrow(failure);
      if (search_performed) return "X was really searched";
      throw new Failure("no_answer", "The model answered with no record of a search on X", {
        hint: "A relay may drop the x_search tool. Set XAI_API_KEY to a key for api.x.ai.",
      });
    },
  },
  mineru: {
    usd: 0,
    async run(ctx) {
      // Asking after a task that does not exist tests the token and the envelope, and creates no job.
      const url = ctx.config.service("mineru").url.replace(/\/api\/v4$/, "");
      const reply = await api(ctx, "mineru", { url }).send({
        path: "/api/v4/extract/task/00000000-0000-0000-0000-000000000000",
      });
      const code = MinerUEnvelope.safeParse(reply.json).data?.code;
      if (code === undefined || String(code).startsWith("A02"))
        throw replyFailure(code === undefined ? "bad_reply" : "auth", reply);
      return "the token is accepted";
    },
  },
  github: {
    usd: 0,
    async run(ctx) {
      const Limits = z.object({
        resources: z.object({ core: z.object({ limit: z.number(), remaining: z.number() }) }),
      });
      const { core } = (await api(ctx, "github").get("/rate_limit", Limits)).resources;
      return `${core.remaining} of ${core.limit} requests left this hour`;
    },
  },
  v2ex: {
    usd: 0,
    async run(ctx) {
      await api(ctx, "v2ex").get("/api/v2/topics/1", z.object({ result: z.object({ id: z.number() }) }));
      return "the token is accepted";
    },
  },
};

function probeFor(ctx: Context, id: ServiceId): Probe | undefined {
  const keyed = ctx.config.service(id).keys.length > 0;
  const sources = SOURCES.filter(({ service }) => service === id);
  const source = sources.find(({ role }) => (role === "fallback") !== keyed) ?? sources[0];
  return PROBES[id] ?? (source && searchProbe(source.id, keyed ? 0.01 : 0));
}

/** Whatever the user set up, and the keyless sources when search has nothing else. */
function servicesToCheck(ctx: Context, reports: readonly ServiceReport[]): ServiceId[] {
  const usable = SERVICE_IDS.filter((id) =>
    reports.some((report) => report.id === id && /ready|keyless|resting/.test(report.status)),
  );
  const setUp = usable.filter((id) => Object.values(ctx.config.service(id).origins).some(Boolean));
  const serves = (id: ServiceId, role: string): boolean =>
    SOURCES.some((source) => source.service === id && source.role === role);
  const hasMain = setUp.some((id) => serves(id, "main") && !hasOnlyChatKey(ctx.config.service(id)));
  const keyless = hasMain ? [] : usable.filter((id) => serves(id, "fallback"));
  return [...new Set([...setUp, ...keyless])];
}

/** One key alone, with nothing remembered: a rest or a cached answer would hide what the service says today. */
function isolated(ctx: Context, id: ServiceId, key: string | undefined): Context {
  const service = { ...ctx.config.service(id), keys: key ? [key] : [] };
  return {
    ...ctx,
    config: { ...ctx.config, service: (asked) => (asked === id ? service : ctx.config.service(asked)) },
    store: { ...ctx.store, get: () => undefined, set: () => false },
    log: { ...ctx.log, progress: ctx.log.trace },
  };
}

export async function checkLive(ctx: Context, reports: readonly ServiceReport[]): Promise<LiveCheck[]> {
  const checks = servicesToCheck(ctx, reports).flatMap((id) => {
    const probe = probeFor(ctx, id);
    const { keys } = ctx.config.service(id);
    return probe ? (keys.length > 0 ? keys : [undefined]).map((key) => ({ id, key, probe })) : [];
  });
  const usd = checks.reduce((sum, { probe }) => sum + probe.usd, 0);
  const labels = [...new Set(checks.map(({ id }) => SERVICES[id].label))];
  ctx.log.progress(
    `Calling ${labels.join(", ")}, once for each key. This may cost ${usd ? `about ${usd.toFixed(2)} USD` : "nothing"}.`,
  );
  return Promise.all(
    checks.map(async ({ id, key, probe }): Promise<LiveCheck> => {
      const { value, failure, ms } = await attempt(() => within(isolated(ctx, id, key), PROBE_MS, probe.run));
      return {
        service: id,
        key: key && maskKey(key),
        status: failure ? "failed" : "ok",
        ms,
        note: value,
        failure: failure?.toJSON(),
      };
    }),
  );
}
