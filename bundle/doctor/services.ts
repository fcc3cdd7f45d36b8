import * as z from "zod/mini";
import { hasOnlyChatKey, LOCAL_RERANKER, SERVICE_IDS, SERVICES, type ServiceId } from "../../shared/config/services.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { notConfigured } from "../../shared/net/api.ts";
import { callersOf, wakeful } from "../../shared/net/key-pool.ts";
import { restFailure } from "../../shared/net/rest.ts";
import { findLocalReranker } from "../../shared/passages/reranker/model-files.ts";
import { githubEndpoint } from "../../shared/vendors/github.ts";
import { maskKey } from "../config/current.ts";

export const ServiceReport = z.object({
  id: z.string(),
  status: z.enum(["ready", "keyless", "resting", "missing", "off", "broken"]),
  key_count: z.number(),
  /** Masked. */
  keys: z.array(z.string()),
  note: z.optional(z.string()),
  fix: z.optional(z.string()),
});
export type ServiceReport = z.infer<typeof ServiceReport>;

function reportOn(ctx: Context, id: ServiceId): ServiceReport {
  const service = ctx.config.service(id);
  const base = { id, key_count: service.keys.length, keys: service.keys.map(maskKey) };
  if (!service.enabled) return { ...base, status: "off", fix: `Run \`config set ${id}.enabled true\`.` };
  if (!service.url || (SERVICES[id].key === "required" && service.keys.length === 0)) {
    return { ...base, status: "missing", fix: notConfigured(id).hint };
  }
  if (service.url === LOCAL_RERANKER) findLocalReranker(ctx);
  const callers = callersOf(service);
  const { awake, firstToWake } = wakeful(ctx, callers);
  const rest = firstToWake && restFailure(ctx, firstToWake);
  if (rest && awake.length === 0) return { ...base, status: "resting", note: rest.message, fix: rest.hint };
  const gitToken = id === "github" ? githubEndpoint(ctx.config).note : undefined;
  if (gitToken) return { ...base, status: "ready", note: gitToken };
  const whenUsed = hasOnlyChatKey(service)
    ? `a chat key: used only with --source ${id}, or after \`config set ${id}.enabled true\``
    : undefined;
  const status = service.keys.length > 0 || !SERVICES[id].url ? "ready" : "keyless";
  return {
    ...base,
    status,
    note: rest ? `${callers.length - awake.length} of ${callers.length} keys: ${rest.message}` : whenUsed,
    fix: rest?.hint,
  };
}

export function reportOnServices(ctx: Context): ServiceReport[] {
  return SERVICE_IDS.map((id) => {
    try {
      return reportOn(ctx, id);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { id, status: "broken", key_count: 0, keys: [], note: error.message, fix: error.hint };
    }
  });
}
