import * as z from "zod/mini";
import type { ServiceConfig } from "../config/service-config.ts";
import type { Context } from "../context.ts";
import type { Shelf } from "../state/store.ts";
import { currentRest, type Rest } from "./rest.ts";

/** A key, or keyless use, with the name under which its rests and its pace are kept. */
export interface Caller {
  key: string | undefined;
  name: string;
}

const TURNS: Shelf<number> = {
  name: "key-turns",
  version: 1,
  schema: z.number(),
  ttlMs: 24 * 3_600_000,
  maxBytes: 100_000,
};

/** `quota` names a part of the service that is limited apart, such as GitHub's search. */
export function callersOf(service: ServiceConfig, quota = ""): Caller[] {
  const keys = service.keys.length > 0 ? service.keys : [undefined];
  return keys.map((key) => ({ key, name: [service.id, service.url, quota, key ?? ""].join(" ") }));
}

/** The pool, starting one key further on than the last request of any process did. */
export function inTurn(ctx: Context, service: ServiceConfig, callers: Caller[]): Caller[] {
  if (callers.length < 2) return callers;
  const pool = `${service.id} ${service.url}`;
  const turn = (ctx.store.get(TURNS, pool) ?? 0) % callers.length;
  ctx.store.set(TURNS, pool, turn + 1);
  return [...callers.slice(turn), ...callers.slice(0, turn)];
}

/** Those that may be tried, and the rest that ends first among the others. */
export function wakeful(ctx: Context, callers: Caller[]): { awake: Caller[]; firstToWake: Rest | undefined } {
  const rests = callers.map((caller) => currentRest(ctx, caller.name));
  return {
    awake: callers.filter((_, index) => !rests[index]),
    firstToWake: rests.filter((rest) => rest !== undefined).sort((a, b) => a.until - b.until)[0],
  };
}
