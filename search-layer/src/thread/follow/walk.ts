import { findShipment, ownAddress, type Shipment, threadAt } from "../../../../content-extract/src/index.ts";
import type { Context } from "../../../../shared/context.ts";
import { interruptionOf } from "../../../../shared/deadline.ts";
import { asFailure, type FailureInfo } from "../../../../shared/failure.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { isCommit, type Ref, type Thread } from "../../../../shared/thread.ts";
import type { VersionHeld } from "../../docs/in-use.ts";
import type { Edge, Resolution } from "../output.ts";
import { readThread } from "../read.ts";
import { refKey } from "../refs/collect.ts";
import { fixesOf, type Graph, isChange, type Verdict } from "./fixes.ts";
import { claimsFix, DECISIVE, promiseOf } from "./leads.ts";
import { resolve } from "./resolution.ts";

/** Once the fix is known, side leads only add colour, and each costs requests of a small quota. */
const NODES_ONCE_FIXED = 5;
export const MAX_REFS_A_NODE = 500;
const COST_OF_DEPTH = 2;

export interface Visit {
  url: string;
  depth: number;
  thread?: Thread;
  failure?: FailureInfo;
}

export interface Trail {
  root: Thread;
  /** In the order of reading, the root first. */
  visits: Visit[];
  edges: Edge[];
  /** Not followed, most promising first. */
  leads: Ref[];
  resolution: Resolution;
}

export interface WalkOptions {
  query?: string;
  depth: number;
  maxNodes: number;
  /** The version that the user has. */
  have?: VersionHeld | undefined;
}

interface Lead {
  ref: Ref;
  key: string;
  from: Visit;
  promise: number;
}

/** The state of one walk. */
interface Walk {
  ctx: Context;
  options: WalkOptions;
  visits: Visit[];
  /** By each key under which a thread is known: a transferred issue has two. */
  byKey: Map<string, Visit>;
  keyOfUrl: Map<string, string>;
  leads: Lead[];
  taken: Lead[];
}

async function identify({ ctx, keyOfUrl }: Walk, url: string): Promise<{ key: string; isThread: boolean }> {
  const found = await threadAt(url, ctx.config);
  const key = found?.target.key ?? refKey(url);
  keyOfUrl.set(url, key);
  return { key, isThread: found !== undefined };
}

function graphOf({ visits, byKey, keyOfUrl }: Walk): Graph {
  return {
    threads: visits.flatMap(({ thread }) => thread ?? []),
    at: (url) => byKey.get(keyOfUrl.get(url) ?? refKey(url))?.thread,
  };
}

/** Adds a thread that was read, and its references as leads. A weak lead's own leads stay weak. */
async function record(walk: Walk, askedKey: string, thread: Thread, depth: number, ceiling: number): Promise<void> {
  const { key } = await identify(walk, thread.url);
  const earlier = walk.byKey.get(key);
  const visit = earlier ?? { url: thread.url, depth, thread, failure: thread.incomplete };
  walk.byKey.set(askedKey, visit).set(key, visit);
  if (earlier) return;
  walk.visits.push(visit);
  const rate = promiseOf(thread, walk.options.query);
  for (const ref of thread.refs.slice(0, MAX_REFS_A_NODE)) {
    const { key, isThread } = await identify(walk, ref.url);
    const own = rate(ref, isThread);
    const promise = own > 0 ? Math.max(1, Math.min(own, ceiling + own / 10) - depth * COST_OF_DEPTH) : 0;
    walk.leads.push({ ref, key, from: visit, promise });
  }
}

async function take(walk: Walk, lead: Lead): Promise<void> {
  const { url } = lead.ref;
  const depth = lead.from.depth + 1;
  walk.ctx.log.trace(`Following ${url}`);
  walk.taken.push(lead);
  try {
    const thread = await readThread(walk.ctx, url, { brief: true, known: graphOf(walk).at });
    await record(walk, lead.key, thread, depth, lead.promise >= DECISIVE ? Number.POSITIVE_INFINITY : lead.promise);
  } catch (error) {
    const visit = { url, depth, failure: asFailure(error).toJSON() };
    walk.visits.push(visit);
    walk.byKey.set(lead.key, visit);
  }
}

/** Each place not yet visited, once, most promising first. */
function openLeads({ leads, byKey }: Walk, usable: (lead: Lead) => boolean): Lead[] {
  const open = leads.filter((lead) => !byKey.has(lead.key) && usable(lead)).sort((a, b) => b.promise - a.promise);
  const seen = new Set<string>();
  return open.filter(({ key }) => !seen.has(key) && seen.add(key));
}

/** A claim to be the fix that did not hold up, such as a fork's patch or an abandoned one, is only a mention. */
function edgeType(ref: Ref, from: Visit, to: Visit, graph: Graph): Edge["type"] {
  if (!claimsFix(ref)) return ref.type;
  if (!from.thread || !to.thread || !isChange(to.thread)) return ref.state === "closed" ? ref.type : "fixed_by";
  if (fixesOf(from.thread, graph).some(({ url }) => url === to.url)) return "fixed_by";
  return ref.closes ? "cross_ref_pr" : isCommit(to.thread) ? "commit" : "pr";
}

/** One edge for each ordered pair of nodes, those that the walk took first. */
function edgesOf(walk: Walk): Edge[] {
  const { taken, leads, byKey } = walk;
  const edges = new Map<string, Edge>();
  for (const { ref, key, from } of [...taken, ...leads]) {
    const to = byKey.get(key);
    const pair = `${from.url} ${to?.url}`;
    if (!to || to === from || edges.has(pair)) continue;
    edges.set(pair, { from: from.url, to: to.url, type: edgeType(ref, from, to, graphOf(walk)) });
  }
  return [...edges.values()];
}

/** Whether the walk may still take a lead. A site whose quota is spent would only say so again. */
function isWithinReach({ visits, options }: Walk, { ref, promise, from }: Lead): boolean {
  const isSpent = visits.some(({ url, failure }) => failure?.kind === "quota" && sameSite(url, ref.url));
  return promise > 0 && from.depth < options.depth && !isSpent;
}

const sameSite = (one: string, other: string): boolean => parseWebUrl(one)?.host === parseWebUrl(other)?.host;

/** What a verdict short of a fix must admit: an original or a claimed fix that was not read, or not all of it. */
function doubtOf({ leads, byKey, visits }: Walk): string {
  const isUnread = (visit: Visit | undefined): boolean => !visit || visit.failure !== undefined;
  const lead = leads.find(({ promise, key }) => promise >= DECISIVE && isUnread(byKey.get(key)));
  const url = lead?.ref.url ?? (isUnread(visits[0]) ? visits[0]?.url : undefined);
  return url ? `${url} may settle it, but was not read in full. ` : "";
}

/** Looks up each commit's release once. */
function releaseFinder(ctx: Context, have: VersionHeld | undefined): (verdict: Verdict) => Promise<Shipment> {
  const found = new Map<string, Shipment>();
  return async ({ url = "", commit, landedAt = "" }) => {
    const address = ownAddress(url);
    if (!address || address.kind === "issues") return {};
    if (!commit) return { release_note: "Not looked up, since the fixing commit was not read." };
    // Owners change more often than names, and a manifest keeps the old address.
    const isElsewhere = have?.repo !== undefined && have.repo.repo.toLowerCase() !== address.repo.toLowerCase();
    const fix = { commit, landedAt, have: isElsewhere ? undefined : have?.version };
    const shipment = found.get(commit) ?? (await findShipment(ctx, address, fix));
    found.set(commit, shipment);
    if (!have?.note) return shipment;
    const said = isElsewhere
      ? `The fix is in ${address.owner}/${address.repo}, which is not its repository.`
      : shipment.version_note;
    return { in_your_version: null, ...shipment, version_note: `${have.note} ${said ?? ""}`.trim() };
  };
}

/** What can be said of the user's version when there is no commit to compare it with. */
function uncompared(status: Verdict["status"]): Shipment {
  if (status === "fix_pending") return { in_your_version: false, version_note: "The fix is not merged yet." };
  return { in_your_version: null, version_note: "No fixing commit is known to compare it with." };
}

/** Walks the references from a URL, best first. Throws only if that first thread cannot be read. */
export async function follow(ctx: Context, url: string, options: WalkOptions): Promise<Trail> {
  const root = await readThread(ctx, url);
  const walk: Walk = { ctx, options, visits: [], byKey: new Map(), keyOfUrl: new Map(), leads: [], taken: [] };
  await record(walk, (await identify(walk, url)).key, root, 0, Number.POSITIVE_INFINITY);
  const releaseOf = releaseFinder(ctx, options.have);

  let verdict = resolve(root, graphOf(walk));
  while (walk.visits.length < options.maxNodes && !ctx.signal.aborted) {
    const [lead] = openLeads(walk, (one) => isWithinReach(walk, one));
    if (!lead) break;
    if (verdict.commit && lead.promise < DECISIVE) {
      if (walk.visits.length >= NODES_ONCE_FIXED) break;
      // Before side leads can use up the quota.
      await releaseOf(verdict);
    }
    await take(walk, lead);
    verdict = resolve(root, graphOf(walk));
  }

  const { status, url: link, commit, landedAt: _landedAt, linkedFix, ...grounds } = verdict;
  // The doubt comes first, since a small budget cuts the reason's end.
  if (status !== "fixed") grounds.reason = doubtOf(walk) + grounds.reason;
  const { release, ...shipment } = status === "fixed" ? await releaseOf(verdict) : {};
  const linked = linkedFix && {
    linked_fix_url: linkedFix.url,
    linked_fix_release: (await releaseFinder(ctx, undefined)(linkedFix)).release,
  };
  const incomplete = interruptionOf(ctx, true)?.toJSON() ?? root.incomplete;
  return {
    root: { ...root, incomplete },
    visits: walk.visits,
    edges: edgesOf(walk),
    leads: openLeads(walk, ({ ref }) => !commit || !ref.url.endsWith(commit)).map(({ ref }) => ref),
    resolution: {
      status,
      url: link,
      commit,
      release,
      ...grounds,
      ...(options.have && uncompared(status)),
      ...shipment,
      ...linked,
    },
  };
}
