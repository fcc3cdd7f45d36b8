import * as z from "zod/mini";
import { Failure, type FailureKind } from "../../../../shared/failure.ts";
import { api } from "../../../../shared/net/api.ts";
import { maybe } from "../../../../shared/net/api-reply.ts";
import { fetchPage } from "../../../../shared/net/page.ts";
import { whyNotHosted } from "./hosted.ts";
import type { Rung } from "./rung.ts";

const Copy = z.object({ url: z.url(), timestamp: z.string().check(z.regex(/^\d{14}$/)) });
const Availability = z.object({ archived_snapshots: z.object({ closest: maybe(Copy) }) });

const WALLS: readonly (FailureKind | undefined)[] = ["blocked", "login_required", "paywall"];

/** The Wayback Machine's latest copy of a dead link. */
export const archive: Rung = {
  timeoutMs: 60_000,
  async whyNot(ctx, request) {
    const kinds = request.earlier.map(({ failure }) => failure?.kind);
    if (kinds.some((kind) => WALLS.includes(kind)) && !kinds.includes("gone")) {
      return new Failure("forbidden", "The archive is for dead links, and this one is behind a wall");
    }
    return whyNotHosted(ctx, "wayback", request);
  },
  async fetch(ctx, { url, maxBytes }) {
    const wayback = api(ctx, "wayback");
    // Without a time, the API often finds nothing for a page that it holds.
    const today = new Date(ctx.now()).toISOString().slice(0, 10).replaceAll("-", "");
    const reply = await wayback.get("/wayback/available", Availability, { query: { url: url.href, timestamp: today } });
    const copy = reply.archived_snapshots.closest;
    if (!copy) throw new Failure("gone", "The Wayback Machine has no copy of this page");
    // `id_` asks for the bytes as they were captured, without the archive's banner and rewritten links.
    const original = copy.url
      .replace(`/${copy.timestamp}/`, `/${copy.timestamp}id_/`)
      .replace(/^http:(?=\/\/web\.archive\.org\/)/, "https:");
    const page = await fetchPage(ctx, original, { maxBytes, namedBy: wayback.service.url });
    const archivedAt = copy.timestamp.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6Z");
    return {
      ...page,
      url: url.href,
      archivedAt,
      sources: [copy.url],
      notes: [`This is the Wayback Machine's copy of ${archivedAt.slice(0, 10)}, not the live page.`],
    };
  },
};
