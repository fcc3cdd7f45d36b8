import type { Socket } from "node:net";
import type { Config } from "../config/config.ts";
import type { Resolver, Trust } from "./guard.ts";
import { createPacer, type Pacer } from "./pacer.ts";

export type Method = "GET" | "HEAD" | "POST" | "PUT" | "DELETE";

/** One request, with no redirects or retries. */
export interface Hop {
  url: URL;
  trust: Trust;
  method: Method;
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  maxBytes: number;
  signal: AbortSignal;
}

export interface RawReply {
  status: number;
  headers: Record<string, string | undefined>;
  /** As they were sent, perhaps compressed. */
  bytes: Buffer;
}

export interface Transport {
  send(hop: Hop): Promise<RawReply>;
  /** A TCP stream under the same proxy, offline and address rules, for traffic that we relay but do not make. */
  dial(url: URL, trust: Trust): Promise<Socket>;
  /** The same for one plain HTTP request, with the path and added headers that the other end expects. */
  dialPlain(url: URL, trust: Trust): Promise<{ socket: Socket; path: string; headers: Record<string, string> }>;
  close(): Promise<void>;
}

/** What the requests of one process share. Make requests through api.ts and page.ts. */
export interface Network {
  transport(): Promise<Transport>;
  pacer: Pacer;
  /** Whether a hosted reader may be told this URL. */
  isPublic(url: URL): Promise<boolean>;
  close(): Promise<void>;
}

export interface NetworkOptions {
  resolve?: Resolver;
  connectMs: number;
}

/** Loads nothing until a request is made: a cached answer or --help needs no HTTP client. */
export function createNetwork(config: Config, options: NetworkOptions): Network {
  let transport: Promise<Transport> | undefined;
  const load = async (): Promise<Transport> => {
    const [{ createTransport }, { systemResolver }] = await Promise.all([
      import("./transport.ts"),
      import("./guard.ts"),
    ]);
    return createTransport({ ...options, config, resolve: options.resolve ?? systemResolver });
  };
  return {
    transport() {
      transport ??= load();
      return transport;
    },
    pacer: createPacer(),
    async isPublic(url) {
      const { isPublicUrl, systemResolver } = await import("./guard.ts");
      return isPublicUrl(config, url, options.resolve ?? systemResolver);
    },
    close: async () => (await transport)?.close(),
  };
}
