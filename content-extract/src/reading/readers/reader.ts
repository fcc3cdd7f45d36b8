import type { Config } from "../../../../shared/config/config.ts";
import { envNamesOf, SERVICES, type ServiceId } from "../../../../shared/config/services.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { Content, ConvertOptions } from "../../formats/content.ts";
import type { Route } from "../ladder/route.ts";
import type { Fetched } from "../ladder/rung.ts";
import type { Draft, ThreadOptions } from "./draft.ts";

/** A discussion, read through its site's API. */
export interface ThreadTarget {
  kind: "thread";
  /** Equal for every spelling of a thread's address. */
  key: string;
  /** Undefined when the host turns out not to run this forum: any site may have a path like a forum's. */
  read(ctx: Context, options: ThreadOptions): Promise<Draft | undefined>;
  /** The address names one view of the thread, such as its diff, which `extract` should read as a page. */
  isAlsoPage?: boolean;
  /** When the API fails: whether `thread` reads the web page (default: unless the thread is gone), and as what `type`. */
  page?: { helps?(failure: Failure): boolean; type?: string };
}

/** A document that the reader writes itself, from an API or a program. */
export interface DocumentTarget {
  kind: "document";
  /** Undefined when it has no way to, and the ladder should. */
  read(ctx: Context, options: ConvertOptions): Promise<Content | undefined>;
  /** It learns what a visitor would: its word that the page is gone or private is final, and a wall that it meets is the cause. */
  seesPage?: boolean;
  /** The longest that it may take, unless --timeout says otherwise. */
  timeoutMs?: number;
}

/** A page or file for the ladder, which the reader only helps to find. */
export interface PageTarget {
  kind: "page";
  /** Another way to the same bytes. One that `isScarce` waits until the ladder could not get through. */
  api?: { fetch(ctx: Context): Promise<Fetched>; isScarce: boolean };
  /** The part of the file that the address names. */
  pick?(bytes: Buffer): Promise<Content>;
}

/** What a reader makes of one URL. Where its own way fails, the ladder follows, by `route`. */
export type Target = (ThreadTarget | DocumentTarget | PageTarget) & {
  route?: Route;
  /** The next step when the ladder finds it gone or behind a login, which is how a private one looks. */
  privateHint?: string;
};

/** Owns some URLs. A new one is a file like its neighbours and a line in registry.ts. */
export interface Reader {
  /** The `engine` of what it reads. */
  id: string;
  /** The service whose `enabled` setting governs it. */
  service?: ServiceId;
  examples: readonly string[];
  /** Undefined when the URL is not one of its own. Makes no request. */
  locate(url: URL, config: Config): Target | undefined;
}

export interface Owner<Kind = Target> {
  reader: Reader;
  target: Kind;
}

export function whyNotReader(ctx: Context, { service }: Pick<Reader, "service">): Failure | undefined {
  if (!service || ctx.config.service(service).enabled) return undefined;
  return new Failure("config", `${SERVICES[service].label} is turned off`, {
    hint: `Set ${envNamesOf(service).enabled[0]}=true, or read the page with extract.`,
  });
}
