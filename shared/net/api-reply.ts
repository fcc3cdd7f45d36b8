import * as z from "zod/mini";
import { Failure, type FailureDetails, type FailureKind } from "../failure.ts";
import { inline } from "../output/markdown.ts";
import { isRecord } from "../text/saved-json.ts";
import { type Reply, retryAfterMs } from "./reply.ts";

export interface ApiReply extends Omit<Reply, "bytes"> {
  /** The service's name, for messages. */
  label: string;
  /** The body as UTF-8, with any echoed key masked. */
  text: string;
  /** The body as JSON; undefined when it is not JSON. */
  json: unknown;
  /** The body, when a file was asked for. */
  file?: Buffer;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The server's own words in an error body, in the shapes that vendors use. */
export function errorText(body: unknown, depth = 0): string | undefined {
  if (typeof body === "string") return inline(body, 200) || undefined;
  if (depth > 3) return undefined;
  if (Array.isArray(body)) return errorText(body[0], depth + 1);
  if (!isRecord(body)) return undefined;
  const fields = ["error", "errors", "detail", "message", "msg", "error_message", "info"];
  return fields.map((field) => errorText(body[field], depth + 1)).find(Boolean);
}

/** A failure that names the service, the status and the server's words. `says` replaces those words. */
export function replyFailure(
  kind: FailureKind,
  reply: ApiReply,
  details: FailureDetails & { says?: string } = {},
): Failure {
  const says = details.says ?? errorText(reply.json ?? (reply.text.includes("<") ? undefined : reply.text));
  return new Failure(kind, `${reply.label} answered HTTP ${reply.status}${says ? `: ${says}` : ""}`, {
    httpStatus: reply.status,
    ...details,
    retryAfterMs: details.retryAfterMs ?? retryAfterMs(reply),
  });
}

/** The reply in the expected shape. HTML, cut-off JSON or an error object under a 200 is a failure, never "nothing". */
export function parseReply<T>(reply: ApiReply, schema: z.ZodMiniType<T>): T {
  const parsed = schema.safeParse(reply.json);
  if (parsed.success) return parsed.data;
  if (reply.json === undefined) {
    const body = reply.text.trim();
    const says = body.startsWith("<") ? "a web page, not JSON" : body ? "broken JSON" : "an empty body";
    throw replyFailure("bad_reply", reply, { says });
  }
  const place = parsed.error.issues[0]?.path.join(".");
  throw replyFailure("bad_reply", reply, {
    says: errorText(reply.json) ?? `an unexpected shape${place ? ` at ${place}` : ""}`,
  });
}

/** A list that keeps its good rows. If it has rows and none is good, the shape has changed, and that is a failure. */
export function rows<T>(row: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return z.pipe(
    z.array(z.unknown()),
    z.transform((items, payload) => {
      const good = items.flatMap((item) => {
        const parsed = row.safeParse(item);
        return parsed.success ? [parsed.data] : [];
      });
      if (items.length > 0 && good.length === 0) payload.issues.push({ code: "custom", input: items });
      return good;
    }),
  );
}

/** A field that we can do without: null, absent or of another type, it reads as undefined. */
export function maybe<T>(field: z.ZodMiniType<T>): z.ZodMiniCatch<z.ZodMiniOptional<z.ZodMiniType<T>>> {
  return z.catch(z.optional(field), undefined);
}
