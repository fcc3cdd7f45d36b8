import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser } from "htmlparser2";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { formatBytes, type Reply } from "../../../../shared/net/reply.ts";
import { decodeStream } from "../../../../shared/text/decode.ts";

/** The protocol's own limit, compressed or not. */
export const MAX_SITEMAP_BYTES = 50 * 2 ** 20;
const CHUNK_BYTES = 65_536;
const LONGEST_FIELD = 2048;

export interface SitemapEntry {
  /** A sitemap index names other sitemaps. */
  kind: "url" | "sitemap";
  loc: string;
  lastmod?: string | undefined;
}

function* slices(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

async function* textOf(bytes: Buffer): AsyncGenerator<string> {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const chunks = decodeStream(isGzip ? createGunzip().end(bytes) : Readable.from(slices(bytes)));
  let size = 0;
  try {
    for await (const chunk of chunks) {
      size += Buffer.byteLength(chunk);
      if (size > MAX_SITEMAP_BYTES) break;
      yield chunk;
    }
  } catch (cause) {
    throw new Failure("bad_reply", `A sitemap is damaged: ${messageOf(cause)}`, { hint: "Try again.", cause });
  }
  if (size > MAX_SITEMAP_BYTES)
    throw new Failure("too_large", `A sitemap is larger than ${formatBytes(MAX_SITEMAP_BYTES)}`);
}

interface Reader {
  write(text: string): void;
  /** Says whether the file ended where it should. */
  end(): boolean;
}

function xmlReader(found: SitemapEntry[]): Reader {
  const path: string[] = [];
  let fields = { loc: "", lastmod: "" };
  const parser = new Parser(
    {
      onopentagname: (name) => path.push(name.slice(name.indexOf(":") + 1)),
      ontext(text) {
        // Deeper down, `loc` belongs to an image or a video.
        const field = path.length === 3 ? path[2] : undefined;
        if ((field === "loc" || field === "lastmod") && fields[field].length < LONGEST_FIELD) fields[field] += text;
      },
      onclosetag(_name, isImplied) {
        const kind = path.pop();
        if (path.length !== 1 || (kind !== "url" && kind !== "sitemap")) return;
        // Where the file is cut off, so is its last address.
        if (!isImplied) found.push({ kind, loc: fields.loc.trim(), lastmod: fields.lastmod.trim() || undefined });
        fields = { loc: "", lastmod: "" };
      },
    },
    { xmlMode: true },
  );
  return {
    write: (text) => parser.write(text),
    end() {
      const isWhole = path[0] !== "urlset" && path[0] !== "sitemapindex";
      parser.end();
      return isWhole;
    },
  };
}

/** The protocol also allows plain text, one URL a line. */
function lineReader(found: SitemapEntry[]): Reader {
  let rest = "";
  const write = (text: string): void => {
    const lines = (rest + text).split(/[\r\n]/);
    rest = lines.pop()?.slice(0, LONGEST_FIELD) ?? "";
    for (const line of lines) if (/^\s?https?:\/\//.test(line)) found.push({ kind: "url", loc: line.trim() });
  };
  return {
    write,
    end() {
      write("\n");
      return true;
    },
  };
}

/** The entries of a sitemap, a few at a time, so that neither its text nor its tree is ever whole in memory. */
export async function* sitemapEntries(ctx: Context, { bytes }: Reply): AsyncGenerator<SitemapEntry[]> {
  const found: SitemapEntry[] = [];
  let reader: Reader | undefined;
  for await (const text of textOf(bytes)) {
    if (ctx.signal.aborted) throw abortFailure(ctx.signal);
    reader ??= text.trimStart().startsWith("<") ? xmlReader(found) : lineReader(found);
    reader.write(text);
    yield found.splice(0);
  }
  const isWhole = reader?.end() ?? true;
  yield found;
  if (!isWhole) throw new Failure("bad_reply", "A sitemap is cut off", { hint: "Try again." });
}
