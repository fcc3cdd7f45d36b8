import type { Config } from "../../../../shared/config/config.ts";
import { envNamesOf, SERVICES, type ServiceId } from "../../../../shared/config/services.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { Content, ConvertOptions } from "../../formats/content.ts";
import type { RenderOptions } from "../../formats/html/modes.ts";
import type { RungName } from "../ladder/ladder.ts";
import type { Fetched } from "../ladder/rung.ts";
import type { Draft, ThreadOptions } from "./draft.ts";

/** What a reader makes of one URL. If `thread`, `read` or `fetch` fails or gives undefined, the ladder follows. */
export interface Target {
  /** Equal for every spelling of a thread's address. */
  key?: string;
  /** Undefined when the host turns out not to run this forum: any site may have a path like a forum's. */
  thread?(ctx: Context, options: ThreadOptions): Promise<Draft | undefined>;
  /** The document, when it is not a thread. */
  read?(ctx: Context, options: ConvertOptions): Promise<Content | undefined>;
  /** The file itself, to be converted like any other. */
  fetch?(ctx: Context): Promise<Fetched>;
  /** `fetch` spends a scarce quota, so it waits until the ladder could not get through. */
  fetchesLast?: boolean;
  /** The part of the file that the address names. */
  pick?(bytes: Buffer): Promise<Content>;
  /** The address names one view of the thread, such as its diff, which `extract` should read as a page. */
  isAlsoPage?: boolean;
  /** The longest that it may take, unless --timeout says otherwise. */
  timeoutMs?: number;
  /** `read` learns what a visitor would: its word that the page is gone or private is final, and a wall that it meets is the cause. */
  seesPage?: boolean;
  /** Where the ladder should ask instead. */
  address?: URL;
  /** Other versions of the document, tried when it cannot be read itself. */
  mirrors?: { urls: URL[]; accept(url: string, content: Content): Content };
  /** The rungs to try before the others. */
  firstRungs?: readonly RungName[];
}

/** Owns some URLs. A new one is a file like its neighbours and a line in registry.ts. */
export interface Reader {
  /** The `engine` of what it reads. */
  id: string;
  /** The service whose `enabled` setting governs it. */
  service?: ServiceId;
  examples: readonly string[];
  /** Undefined when the URL is not one of its own. Makes no request. */
  locate(url: URL, config: Config): Target | undefined;
  /** The content of one of its pages, whichever rung got it. Undefined when it is not there, as on a wall. */
  fromHtml?(html: string, options: RenderOptions): Content | undefined;
  /** Whether `thread` should read the web page when this failure stops the API. Default: unless the thread is gone. */
  pageHelps?(failure: Failure): boolean;
  /** The thread's `type` when its page is read instead. Default: `web_page`. */
  pageType?: string;
}

export interface Owner {
  reader: Reader;
  target: Target;
}

export function whyNotReader(ctx: Context, { service }: Pick<Reader, "service">): Failure | undefined {
  if (!service || ctx.config.service(service).enabled) return undefined;
  return new Failure("config", `${SERVICES[service].label} is turned off`, {
    hint: `Set ${envNamesOf(service).enabled[0]}=true, or read the page with extract.`,
  });
}
