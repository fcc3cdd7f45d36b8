import * as z from "zod/mini";
import { createRedactor, isOrdinary } from "../config/redact.ts";
import type { ServiceConfig } from "../config/service-config.ts";
import { envNamesOf, type Rate, SERVICES, type ServiceId } from "../config/services.ts";
import { positiveNumberOf } from "../config/values.ts";
import type { Context } from "../context.ts";
import { remainingMs, sleep } from "../deadline.ts";
import { Failure } from "../failure.ts";
import type { Shelf } from "../state/store.ts";
import { type ApiReply, parseJson, parseReply, replyFailure } from "./api-reply.ts";
import { exchange, userAgent } from "./exchange.ts";
import { type Caller, callersOf, inTurn, wakeful } from "./key-pool.ts";
import type { Method } from "./network.ts";
import { loginSecrets } from "./proxy-rules.ts";
import { kindOfStatus } from "./reply.ts";
import { restFailure, restMsFor, startRest } from "./rest.ts";
import { type Repeat, retryDelayMs, waitToRetry } from "./retry.ts";

export interface ApiRequest {
  method?: Method;
  /** Appended to the base URL. A full URL (a next page) must be on the base URL's origin. Encode what you put in it. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  json?: unknown;
  form?: Record<string, string>;
  maxBytes?: number;
  repeat?: Repeat;
  /** Statuses outside 2xx to return instead of failing on, such as 304. */
  accept?: readonly number[];
  /** A successful reply is a file, and comes as `file` with no text. */
  isFile?: boolean;
}

/** How one service differs from the usual. */
export interface Dialect {
  /** Sees every reply first, 200 too. The failure's kind decides whether to retry, rest the key or stop. */
  diagnose?: (reply: ApiReply) => Failure | undefined;
  /** The rate that a reply's headers announce. It is remembered for the key, across runs. */
  rateOf?: (reply: ApiReply) => Rate | undefined;
  headers?: Record<string, string>;
  /** Replaces the configured base URL, where a service has variants of it. */
  url?: string;
  /** Replaces the configured keys: a token just obtained, or none, for a keyless route. */
  keys?: string[];
  /** Names a part of the service that is limited apart, so that its rests do not stop the others. */
  quota?: string;
}

export interface Api {
  service: ServiceConfig;
  send(request: ApiRequest): Promise<ApiReply>;
  get<T>(path: string, schema: z.ZodMiniType<T>, request?: Omit<ApiRequest, "path">): Promise<T>;
  post<T>(path: string, json: unknown, schema: z.ZodMiniType<T>, request?: Omit<ApiRequest, "path">): Promise<T>;
}

const RATES: Shelf<Rate> = {
  name: "rates",
  version: 1,
  schema: z.object({ requests: z.number(), perMs: z.number() }),
  ttlMs: 7 * 24 * 3_600_000,
  maxBytes: 100_000,
};

/** A 429 that asks for a longer wait than this is the service turning us away, not spacing us. */
const LONGEST_PACING_MS = 5000;

/** The client for an endpoint that the user configured. It owns keys, rests, pacing and retries. */
export function api(ctx: Context, id: ServiceId, dialect: Dialect = {}): Api {
  const configured = ctx.config.service(id);
  const service = { ...configured, url: dialect.url ?? configured.url, keys: dialect.keys ?? configured.keys };
  const send = async (request: ApiRequest): Promise<ApiReply> => {
    if (!service.url || (SERVICES[id].key === "required" && service.keys.length === 0 && !dialect.keys)) {
      throw notConfigured(id);
    }
    return sendWithPool({ ctx, service, dialect, request });
  };
  return {
    service,
    send,
    get: async (path, schema, request) => parseReply(await send({ ...request, path }), schema),
    post: async (path, json, schema, request) =>
      parseReply(await send({ ...request, method: "POST", path, json }), schema),
  };
}

export function notConfigured(id: ServiceId): Failure {
  const { label, url, signup, keyEnv } = SERVICES[id];
  const env = envNamesOf(id);
  const variable = url ? (keyEnv?.find((name) => name.endsWith("_TOKEN")) ?? env.keys[1]) : env.url.at(-1);
  return new Failure("not_configured", `${label} has no ${url ? "key" : "URL"}`, {
    hint: `Set ${variable}, or "${id}" in search.json${signup ? ` (keys: ${signup})` : ""}.`,
  });
}

interface Call {
  ctx: Context;
  service: ServiceConfig;
  dialect: Dialect;
  request: ApiRequest;
}

async function sendWithPool(call: Call): Promise<ApiReply> {
  const { ctx, service, dialect, request } = call;
  const { awake, firstToWake } = wakeful(ctx, inTurn(ctx, service, callersOf(service, dialect.quota)));
  let [caller, ...spares] = awake;
  if (!caller) throw firstToWake ? restFailure(ctx, firstToWake) : notConfigured(service.id);
  for (let retries = 0; ; ) {
    await awaitTurn(call, caller);
    try {
      return await sendOnce(call, caller);
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      const restMs = restMsOf(service, failure);
      const spare: Caller | undefined = restMs === undefined ? undefined : spares.shift();
      const waitMs = spare ? undefined : retryDelayMs(ctx, failure, retries++, request.repeat ?? "freely");
      if (waitMs !== undefined) {
        if (failure.kind === "rate_limited" && waitMs <= LONGEST_PACING_MS) ctx.onPaced?.(waitMs);
        await waitToRetry(ctx, failure, waitMs);
        continue;
      }
      if (restMs !== undefined) startRest(ctx, caller.name, failure, restMs);
      if (!spare) throw failure;
      caller = spare;
    }
  }
}

function restMsOf(service: ServiceConfig, failure: Failure): number | undefined {
  const cooldown = failure.kind === "rate_limited" ? service.options.keyCooldownSeconds : undefined;
  return cooldown ? Math.max(positiveNumberOf(cooldown) * 1000, failure.retryAfterMs ?? 0) : restMsFor(failure);
}

function rateFor({ ctx, service, dialect }: Call, caller: Caller): Rate | undefined {
  return (dialect.rateOf && ctx.store.get(RATES, caller.name)) || SERVICES[service.id].rate;
}

async function awaitTurn(call: Call, caller: Caller): Promise<void> {
  const { ctx, service } = call;
  const rate = rateFor(call, caller);
  const timeLeft = remainingMs(ctx);
  const waitMs = rate ? ctx.network.pacer.reserve(caller.name, rate, timeLeft) : 0;
  if (waitMs === 0) return;
  if (waitMs > timeLeft) {
    throw new Failure("rate_limited", `${SERVICES[service.id].label}'s rate leaves no turn before the deadline`, {
      hint: "Send fewer queries at once, or allow a longer --timeout.",
    });
  }
  ctx.onPaced?.(waitMs);
  await sleep(ctx, waitMs);
}

async function sendOnce(call: Call, caller: Caller): Promise<ApiReply> {
  const { ctx, service, dialect, request } = call;
  const { label, auth, wantsContact } = SERVICES[service.id];
  const url = urlOf(service, request);
  const credentials: Record<string, string> = {};
  if (caller.key && !auth) credentials.authorization = `Bearer ${caller.key}`;
  else if (caller.key && auth && "header" in auth) credentials[auth.header] = caller.key;
  else if (caller.key && auth && "query" in auth) url.searchParams.set(auth.query, caller.key);
  // Like a key, the user's address does not follow a redirect to another origin.
  if (wantsContact) credentials["user-agent"] = userAgent(ctx.config.setting("contact")?.value);
  const { type, body } = bodyOf(request);
  const { bytes, ...head } = await exchange(ctx, {
    url,
    trust: "endpoint",
    method: request.method ?? (body === undefined ? "GET" : "POST"),
    headers: {
      accept: "application/json",
      ...(type && { "content-type": type }),
      ...dialect.headers,
      ...request.headers,
    },
    credentials,
    body,
    maxBytes: request.maxBytes,
  });
  // A key from the dialect (git's token, an OAuth token) and the URL's login are not among the configured secrets.
  const isError = head.status >= 400;
  const own = [...(dialect.keys ?? []), ...loginSecrets(url)].filter((secret) => isError || !isOrdinary(secret));
  const redact = isError ? ctx.config.redactAll : ctx.config.redact;
  const file = request.isFile && !isError ? bytes : undefined;
  const text = file ? "" : createRedactor(own)(redact(bytes.toString().replace(/^\ufeff/, "")));
  const reply: ApiReply = { ...head, label, text, json: parseJson(text), ...(file && { file }) };

  const announced = dialect.rateOf?.(reply);
  const known = announced && rateFor(call, caller);
  if (
    announced &&
    announced.requests >= 1 &&
    (announced.requests !== known?.requests || announced.perMs !== known.perMs)
  ) {
    ctx.store.set(RATES, caller.name, announced);
  }
  const failure = dialect.diagnose?.(reply);
  if (failure) throw failure;
  if (reply.status < 300 || request.accept?.includes(reply.status)) return reply;
  throw replyFailure(kindOfStatus(reply.status), reply);
}

function urlOf(service: ServiceConfig, { path, query = {} }: ApiRequest): URL {
  const base = new URL(service.url);
  const absolute = /^https?:\/\//i.test(path);
  const address = absolute ? path : service.url.replace(/[?#].*/, "").replace(/\/$/, "") + path;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.origin !== base.origin) {
    throw new Failure("bad_reply", `${SERVICES[service.id].label} pointed to another host, which gets no key`);
  }
  for (const [name, value] of [...base.searchParams, ...Object.entries(query)]) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}

function bodyOf({ json, form }: ApiRequest): { type?: string; body?: string } {
  if (form) return { type: "application/x-www-form-urlencoded", body: new URLSearchParams(form).toString() };
  return json === undefined ? {} : { type: "application/json", body: JSON.stringify(json) };
}
