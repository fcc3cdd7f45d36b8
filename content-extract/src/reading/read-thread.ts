import type { Config } from "../../../shared/config/config.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { accessOf } from "./access.ts";
import { parseAddress } from "./address.ts";
import { API_FRESH_MS } from "./freshness.ts";
import { incompleteOf, readDocument } from "./read-url.ts";
import { type Draft, optionalSteps, type ThreadOptions } from "./readers/draft.ts";
import { type Owner, type ThreadTarget, whyNotReader } from "./readers/reader.ts";
import { ownersOf } from "./readers/registry.ts";
import { PAGE_NOTE, threadContent } from "./readers/thread-content.ts";
import { saveSnapshot } from "./snapshots.ts";

/** Failures that reading the web page instead would only repeat. */
const FINAL_KINDS = new Set(["gone", "cancelled", "config", "refused_address"]);

/** The reader that takes this address for a thread, if one does. */
export async function threadAt(address: string, config: Config): Promise<Owner<ThreadTarget> | undefined> {
  const url = parseAddress(address);
  const owners = url ? await ownersOf(url, config) : [];
  return owners.flatMap(({ reader, target }) => (target.kind === "thread" ? [{ reader, target }] : []))[0];
}

/** All of a thread, or else the page at that address as `extract` reads it. Throws a Failure if it got nothing. */
export async function readDraft(ctx: Context, address: string, options: ThreadOptions): Promise<Draft> {
  const url = parseAddress(address);
  if (!url?.protocol.startsWith("http")) {
    throw new Failure("usage", `Not a web address: ${inline(address, 100)}`, {
      hint: "Give a full URL, such as https://github.com/OWNER/REPO/issues/1.",
    });
  }
  const owner = await threadAt(url.href, ctx.config);
  const readPage = async (): Promise<Draft> => {
    const page = await readDocument(ctx, url, { skipReader: owner !== undefined, freeOnly: options.freeOnly });
    const { source_url, title = "", markdown: body } = page;
    const document_id = page.stored ? page.document_id : undefined;
    return {
      url: source_url,
      type: "web_page",
      title,
      body,
      metadata: {},
      document_id,
      comments: [],
      incomplete: incompleteOf(page),
    };
  };
  if (!owner) return readPage();
  const { reader, target } = owner;
  const turnedOff = whyNotReader(ctx, reader);
  if (turnedOff) throw turnedOff;

  const api = optionalSteps();
  const draft = await api.try(() => target.read(ctx, options));
  if (draft) {
    const about = {
      source_url: draft.url,
      engine: reader.id,
      sources: [],
      access: await accessOf(ctx, url, reader.id),
    };
    const filing = { way: {}, freshUntil: draft.incomplete ? 0 : ctx.now() + API_FRESH_MS };
    const { snapshot, stored } = saveSnapshot(ctx, { ...threadContent(draft), ...about }, filing);
    return { ...draft, document_id: stored ? snapshot.document_id : undefined };
  }
  if (!api.failure) return readPage();
  const pageHelps = target.page?.helps?.(api.failure) ?? !FINAL_KINDS.has(api.failure.kind);
  const page = pageHelps && !ctx.signal.aborted ? await optionalSteps().try(readPage) : undefined;
  if (!page) throw api.failure;
  return { ...page, type: target.page?.type ?? page.type, notes: [PAGE_NOTE], incomplete: api.failure.toJSON() };
}
