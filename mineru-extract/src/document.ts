import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { fetchPage, pageFailure } from "../../shared/net/page.ts";
import { formatBytes } from "../../shared/net/reply.ts";
import { inline } from "../../shared/output/markdown.ts";
import { digest } from "../../shared/state/digest.ts";
import { baseOf, type JobOrder } from "./client.ts";
import { kindOfName, kindOfUrl, modelFor, uploadName } from "./file-type.ts";
import { HTML_MODEL, type ParseOptions } from "./options.ts";

export const MAX_FILE_BYTES = 200 * 2 ** 20;
export const MAX_TOKENLESS_BYTES = 10 * 2 ** 20;

/** MinerU fetches from China, and its docs warn that these time out. */
const HARD_TO_REACH = /(?:^|\.)(?:github\.com|githubusercontent\.com|amazonaws\.com)$/;

/** A URL, or with `read` a file. It is read again for its upload, so that a long list is never all in memory. */
export interface MineruSource {
  label: string;
  read?: () => Promise<Uint8Array>;
}

/** A source that has been checked, and what to tell MinerU about it. */
export interface MineruDocument extends MineruSource, JobOrder {}

export function maxFileBytes(options: ParseOptions): number {
  return options.tokenless ? MAX_TOKENLESS_BYTES : MAX_FILE_BYTES;
}

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** Names the result: the same content, parsed the same way by the same service. */
function cacheKey(ctx: Context, content: string, model: string, options: ParseOptions): string {
  const { language = "ch", ocr = false, formula = true, table = true, pageRanges, extraFormats } = options;
  const layout = model === HTML_MODEL ? [] : [ocr, formula, table, pageRanges, extraFormats];
  return digest(JSON.stringify([baseOf(ctx, options), content, model, language, layout]));
}

function modelOf(kind: ReturnType<typeof kindOfName>, options: ParseOptions): string {
  if (!options.tokenless) return modelFor(kind, options.model);
  if (kind !== "html") return "agent";
  throw new Failure("unsupported", "The tokenless API reads no web pages", {
    hint: "Read it with extract, or set MINERU_TOKEN and drop --tokenless.",
  });
}

/** Makes no request, so that a saved result costs none. */
export async function describeSource(
  ctx: Context,
  source: MineruSource,
  options: ParseOptions,
): Promise<MineruDocument> {
  if (source.read) {
    const bytes = await source.read();
    const file = await describeFile(source.label, bytes, options);
    return { ...source, ...file, key: cacheKey(ctx, digest(bytes), file.model, options) };
  }
  if (!isUrl(source.label) || !URL.canParse(source.label)) {
    throw new Failure("usage", `Not a URL: ${inline(source.label, 200)}`, { hint: "Give a full http or https URL." });
  }
  const url = new URL(source.label);
  url.hash = "";
  const model = modelOf(kindOfUrl(url), options);
  return { ...source, sent: "url", urlOrName: url.href, model, key: cacheKey(ctx, url.href, model, options) };
}

async function describeFile(path: string, bytes: Uint8Array, options: ParseOptions): Promise<Omit<JobOrder, "key">> {
  const shown = inline(path, 200);
  if (bytes.length === 0) throw new Failure("unsupported", `${shown} is empty`, { hint: "Check the file." });
  if (bytes.length > maxFileBytes(options)) {
    throw new Failure("too_large", `${shown} is larger than ${formatBytes(maxFileBytes(options))}`, {
      hint: "Split it into parts.",
    });
  }
  const name = await uploadName(path, bytes);
  if (!name) {
    throw new Failure("unsupported", `MinerU does not read files like ${shown}`, {
      hint: "It reads PDF, images, Word, PowerPoint, Excel and HTML. Read text files with extract --file.",
    });
  }
  return { sent: "file", urlOrName: name, model: modelOf(kindOfName(name), options) };
}

/** The document as it should first be sent. MinerU is never told a private URL. */
export async function chooseRoute(
  ctx: Context,
  document: MineruDocument,
  options: ParseOptions,
): Promise<MineruDocument> {
  if (document.sent === "file") return document;
  const url = new URL(document.urlOrName);
  if (!(await ctx.network.isPublic(url))) {
    if (options.uploadPrivate) return asUpload(ctx, document, options);
    throw privateUrl(url);
  }
  if (!HARD_TO_REACH.test(url.hostname)) return document;
  return asUpload(ctx, document, options).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    ctx.log.trace(`${error.message}; leaving the download to MinerU`);
    return document;
  });
}

function privateUrl({ host }: URL): Failure {
  return new Failure(
    "refused_address",
    `This URL on ${host} is private or holds a credential, so it is not sent to MinerU`,
    {
      hint: "Save the file and pass its path.",
    },
  );
}

/** Downloads a URL here, so that its bytes can be sent instead. It keeps its cache key. */
export async function asUpload(ctx: Context, document: MineruDocument, options: ParseOptions): Promise<MineruDocument> {
  const reply = await fetchPage(ctx, document.label, { maxBytes: maxFileBytes(options) });
  if (reply.status >= 300) throw pageFailure(reply);
  const landed = new URL(reply.url);
  if (!options.uploadPrivate && !(await ctx.network.isPublic(new URL(landed.origin)))) throw privateUrl(landed);
  const name = landed.pathname.replace(/[^\w./-]/g, "_");
  const isPage = reply.headers["content-type"]?.includes("html") && kindOfName(name) === "unknown";
  const file = await describeFile(isPage ? "page.html" : name, reply.bytes, options);
  return { ...document, ...file, read: async () => reply.bytes };
}
