import { Failure, type FailureKind } from "../failure.ts";

export interface Reply {
  status: number;
  /** Lower-case names. */
  headers: Record<string, string | undefined>;
  /** The final URL, after redirects. */
  url: string;
  /** The body, decompressed. */
  bytes: Buffer;
}

export const MAX_HEAD_BYTES = 128 * 1024;

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${bytes} bytes` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}

export function tooLarge(url: URL, maxBytes: number): Failure {
  return new Failure("too_large", `The reply from ${url.host} is larger than ${formatBytes(maxBytes)}`);
}

/** `bad_reply`, so that the ladder goes on: a browser and the hosted readers accept more than we do. */
export function refusedReply(host: string, cause: string): Failure {
  return new Failure("bad_reply", `The reply from ${host} cannot be read: ${cause}`, {
    hint: "Check the scheme and the port. A browser may read it: try --engine browser.",
  });
}

/** Retry-After, given in seconds or as a date. */
export function retryAfterMs({ headers }: Pick<Reply, "headers">): number | undefined {
  const value = headers["retry-after"]?.trim();
  if (!value) return undefined;
  const ms = /^\d+(?:\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** What an error status means when the service has no meaning of its own for it. */
export function kindOfStatus(status: number): FailureKind {
  if (status >= 500 || status === 408) return "server_error";
  const kinds: Record<number, FailureKind> = {
    401: "auth",
    402: "quota",
    403: "forbidden",
    404: "gone",
    410: "gone",
    413: "too_large",
    429: "rate_limited",
    451: "forbidden",
  };
  return kinds[status] ?? (status >= 400 ? "bad_request" : "bad_reply");
}
