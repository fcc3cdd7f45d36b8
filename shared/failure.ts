import * as z from "zod/mini";

/** Every way a call can fail, with the next step to offer when the caller knows no better one. */
const DEFAULT_HINTS = {
  usage: "Run the command with --help.",
  config: "Mend the setting, then run doctor.",
  not_configured: "Run doctor to see what is missing.",
  auth: "Check the key, then run doctor.",
  quota: "Add credit or another key, or wait for the quota to reset.",
  rate_limited: "Wait a little, then try again.",
  resting: "Try again later, or run `config clear-cache` to try now.",
  blocked: "The site refuses automated readers. Use another source, or open it yourself.",
  login_required: "The page needs an account. Use another source, or save the page and pass the file.",
  paywall: "The full text is for subscribers. Use another source.",
  empty_shell: "The page is built by scripts. Read it with a browser.",
  gone: "Check the address.",
  forbidden: "The service does not allow this request. Use another source.",
  bad_request: "Change the request; sending it again will not help.",
  bad_reply: "Check the service's URL. `doctor --live` shows whether its API has changed.",
  no_answer: "Rephrase the question, or use another source.",
  server_error: "The fault is on their side. Try again later.",
  network: "Check the connection. Behind a proxy, set SEARCH_SKILLS_PROXY.",
  proxy: "Check that the proxy is running and that its URL is right, or set SEARCH_SKILLS_PROXY=direct.",
  offline: "Unset SEARCH_SKILLS_OFFLINE to reach the internet.",
  refused_address: "If you trust this host, add it to SEARCH_SKILLS_ALLOW_HOSTS.",
  timeout: "Try again, with a longer --timeout if there is one.",
  cancelled: "Run it again if you still need it.",
  too_large: "Ask for less.",
  unsupported: "Convert it to a supported format.",
  needs_ocr: "Set MINERU_TOKEN so that MinerU can read the scan.",
  needs_conversion: "Set MINERU_TOKEN so that MinerU can convert the file.",
  encrypted: "Remove the password, then pass the file.",
  unavailable: "See each attempt's cause, or run doctor.",
  internal: "This is a bug in search-skills. Please report it, with the output of --verbose.",
} as const;

export type FailureKind = keyof typeof DEFAULT_HINTS;

function isFailureKind(name: string): name is FailureKind {
  return Object.hasOwn(DEFAULT_HINTS, name);
}

export const FailureInfo = z.object({
  kind: z.enum(Object.keys(DEFAULT_HINTS).filter(isFailureKind)),
  message: z.string(),
  hint: z.string(),
});
export type FailureInfo = z.infer<typeof FailureInfo>;

export interface FailureDetails {
  hint?: string;
  httpStatus?: number;
  /** How long the server asked us to stay away. */
  retryAfterMs?: number;
  /** The connection was never made, so nothing can have been billed. */
  unsent?: boolean;
  cause?: unknown;
}

/** An expected failure: it has a kind and a next step. Anything else that is thrown is our bug. */
export class Failure extends Error {
  readonly kind: FailureKind;
  readonly hint: string;
  readonly httpStatus: number | undefined;
  readonly retryAfterMs: number | undefined;
  readonly unsent: boolean;

  constructor(kind: FailureKind, message: string, details: FailureDetails = {}) {
    super(message, { cause: details.cause });
    this.name = "Failure";
    this.kind = kind;
    this.hint = details.hint ?? DEFAULT_HINTS[kind];
    this.httpStatus = details.httpStatus;
    this.retryAfterMs = details.retryAfterMs;
    this.unsent = details.unsent ?? false;
  }

  toJSON(): FailureInfo {
    return { kind: this.kind, message: this.message, hint: this.hint };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** For places where one part's bug must not lose the other parts' results. */
export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("internal", messageOf(error), { cause: error });
}

/** 2 for bad usage or configuration, 1 for any other failure. */
export function exitCodeOf(failure: FailureInfo | undefined): 0 | 1 | 2 {
  if (!failure) return 0;
  return ["usage", "config", "not_configured"].includes(failure.kind) ? 2 : 1;
}
