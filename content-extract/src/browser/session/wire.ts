import type { Socket } from "node:net";
import * as z from "zod/mini";
import type { Config } from "../../../../shared/config/config.ts";
import { FailureInfo } from "../../../../shared/failure.ts";
import { parseJson } from "../../../../shared/net/api-reply.ts";
import { digest } from "../../../../shared/state/digest.ts";
import type { Shelf } from "../../../../shared/state/store.ts";
import { BrowserStep, Seen } from "../step.ts";

/** The hidden command of run.mjs that holds a session's browser. */
export const HELPER_COMMAND = "browser-session";

/** How to reach a session. Windows lets any user open a named pipe, so each request also proves that it read this. */
export const Address = z.object({ socket: z.string(), token: z.string() });
export type Address = z.infer<typeof Address>;

/** By the session's name. The version also covers the messages below. */
export const SESSIONS: Shelf<Address> = {
  name: "browser-sessions",
  version: 1,
  lasting: true,
  schema: Address,
  ttlMs: 30 * 24 * 3_600_000,
  maxBytes: 1_000_000,
};

export const StepRequest = z.object({
  token: z.string(),
  step: BrowserStep,
  timeoutMs: z.number(),
  rules: z.string(),
  headed: z.optional(z.boolean()),
  profile: z.optional(z.string()),
});
export type StepRequest = z.infer<typeof StepRequest>;

export const Request = z.union([StepRequest, z.object({ token: z.string(), close: z.literal(true) })]);
export type Request = z.infer<typeof Request>;

/** Neither field answers a request to close. */
export const SessionReply = z.object({ seen: z.optional(Seen), failure: z.optional(FailureInfo) });
export type SessionReply = z.infer<typeof SessionReply>;

/** Names the network settings, which a session takes from the command that opened it. */
export function rulesOf({ offline, allowHosts, proxy }: Config): string {
  const servers = [proxy.http?.url.href, proxy.https?.url.href];
  return digest(JSON.stringify([offline, allowHosts.toSorted(), servers, servers.some(Boolean) && proxy.bypass]));
}

/** One connection carries one line of JSON each way. */
export function lineOf(message: Request | SessionReply): string {
  return `${JSON.stringify(message)}\n`;
}

/** Undefined when the other side goes away first, or sends anything else. */
export function receive<T>(socket: Socket, schema: z.ZodMiniType<T>, maxBytes: number): Promise<T | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    socket.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) socket.destroy();
      else if (chunk.includes(10)) resolve(schema.safeParse(parseJson(Buffer.concat(chunks).toString())).data);
    });
    socket.on("error", () => socket.destroy()).once("close", () => resolve(undefined));
  });
}
