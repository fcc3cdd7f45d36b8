import { existsSync } from "node:fs";
import { readUserFile, userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { isUrl, type MineruSource, maxFileBytes } from "../document.ts";
import { kindOfName } from "../file-type.ts";
import type { ParseOptions } from "../options.ts";

/** A URL, a path, or "-" for standard input. */
export function sourceOf(ctx: Context, typed: string, options: ParseOptions): MineruSource {
  const label = typed.trim();
  if (isUrl(label)) return { label };
  const read = (): Promise<Buffer> => readUserFile(ctx, label, maxFileBytes(options));
  if (label !== "-") return { label, read };
  const once = read();
  // It is awaited later; until then a failure must not count as unhandled.
  once.catch(() => {});
  return { label, read: () => once };
}

/** Parts a list at line ends, and at those commas that are not inside a URL or a file's name. */
export function splitSources(ctx: Context, list: string): string[] {
  const exists = (path: string): boolean => ctx.localFiles && !isUrl(path) && existsSync(userPath(ctx, path));
  const continues = (source: string, comma: string, piece: string): boolean => {
    if (!piece.trim() || isUrl(unquoted(piece))) return false;
    if (!isUrl(source)) return !exists(source) && exists(unquoted(source + comma + piece));
    const startsPath = /^(?:\s|\.{0,2}\/|~\/|[a-z]:\\|file:)/i.test(piece) || exists(piece);
    const isComplete = kindOfName(source) === "document" && !source.includes("?");
    return !startsPath && !isComplete;
  };
  return list.split(/[\r\n]/).flatMap((line) => {
    const sources: string[] = [];
    for (const [, comma = "", piece = ""] of line.matchAll(/(^|[,，])([^,，]*)/g)) {
      const last = sources.at(-1);
      if (last && continues(unquoted(last), comma, piece)) sources[sources.length - 1] = last + comma + piece;
      else sources.push(piece);
    }
    return sources.map(unquoted).filter(Boolean);
  });
}

function unquoted(text: string): string {
  return text.trim().replace(/^["']|["']$/g, "");
}
