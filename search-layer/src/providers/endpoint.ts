import type { ServiceId } from "../../../shared/config/services.ts";
import type { Context } from "../../../shared/context.ts";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { type ApiReply, replyFailure } from "../../../shared/net/api-reply.ts";
import { kindOfStatus } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";

/** The configured URL without whatever start of `path` it ends with: people paste the host, the base or the whole. */
export function baseBefore(ctx: Context, service: ServiceId, path: string): string {
  const { url } = ctx.config.service(service);
  const starts = path.split("/").map((_, index, segments) => segments.slice(0, index + 1).join("/"));
  return url.slice(0, url.length - (starts.findLast((start) => url.endsWith(start))?.length ?? 0));
}

/** The failure for a service's own error code, which may come under any status. Without a `kind`, the status decides. */
export function codeFailure(
  reply: ApiReply,
  code: string | number,
  message = "no message",
  kind?: FailureKind,
): Failure {
  const says = inline(`code ${code}, ${message}`, 200);
  return replyFailure(kind ?? (reply.status < 400 ? "bad_request" : kindOfStatus(reply.status)), reply, { says });
}
