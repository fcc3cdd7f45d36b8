import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Context } from "../context.ts";
import { untilAborted } from "../deadline.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { formatBytes } from "../net/reply.ts";
import { expandHome } from "../state/folders.cjs";

/** The absolute path of a file that the caller named, to read or to write. Refused where the caller may name none. */
export function userPath(ctx: Context, path: string): string {
  if (!ctx.localFiles) {
    throw new Failure("forbidden", "This server does not use local files", {
      hint: "Give a URL. Only a stdio server started with `mcp --allow-local-files` uses files.",
    });
  }
  if (/^file:\/\/\//i.test(path)) return fileURLToPath(path);
  return resolve(ctx.cwd, expandHome(path, ctx.env));
}

/** The bytes of a file that the caller named, or of standard input for "-". */
export async function readUserFile(ctx: Context, path: string, maxBytes: number): Promise<Buffer> {
  const name = path === "-" ? "Standard input" : path;
  const tooLarge = new Failure("too_large", `${name} is larger than ${formatBytes(maxBytes)}`);
  const collect = async (stream: AsyncIterable<Uint8Array | string>): Promise<Buffer> => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of stream) {
      const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
      size += bytes.length;
      if (size > maxBytes) throw tooLarge;
      chunks.push(bytes);
    }
    return Buffer.concat(chunks);
  };
  try {
    if (path === "-" && ctx.stdin) return await untilAborted(ctx.signal, collect(ctx.stdin));
    const file = userPath(ctx, path);
    if ((await stat(file)).size > maxBytes) throw tooLarge;
    return await untilAborted(ctx.signal, collect(createReadStream(file)));
  } catch (error) {
    if (error instanceof Failure) throw error;
    const causes: Record<string, string> = {
      ENOENT: "there is no such file",
      EISDIR: "it is a folder",
      EACCES: "permission denied",
    };
    throw new Failure("usage", `Cannot read ${name}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}`, {
      hint: "Check the path.",
    });
  }
}
