import { askCollection, type Batch, type Collection } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { DEFAULT_MARKDOWN_BUDGET, type View } from "../../../shared/output/view.ts";
import { clip, weigh } from "../../../shared/text/weight.ts";
import { type ChosenVersion, chooseVersion } from "./choose.ts";
import { type Contents, contentsOf } from "./contents.ts";
import type { Copy } from "./copy.ts";
import { projectOf } from "./project.ts";
import { isApi } from "./prose.ts";
import { repoOf, repositoryDocs } from "./repository.ts";
import type { DocsInput, DocsOutput } from "./shapes.ts";

/** With less README and guides than this, the package's manual is likely kept elsewhere. */
export const LITTLE_PROSE_CHARS = 40_000;
/** Of the budget, for each of the overview's lists, and for a line of the head. */
const LIST_SHARE = 0.15;
const LINE_SHARE = 0.1;
/** An entry of the API is short, so a section holds several. */
const PICK_LIMITS = { sections: 50, chars: 250_000 };

function ownContents(ctx: Context, { ecosystem }: ChosenVersion, copy: Copy): Promise<Contents> {
  const { about, typings = [] } = copy;
  return contentsOf(ctx, {
    key: JSON.stringify([copy, ...typings].map((one) => [one.folder, one.about.name, one.stamp()])),
    files: copy.files,
    reference: async (files) =>
      ecosystem.reference(ctx, about.name, files, await Promise.all(typings.map((one) => one.files()))),
  });
}

function leading<T>(list: readonly T[], room: number): T[] {
  let left = room;
  return list.filter((one) => {
    left -= weigh(JSON.stringify(one)) + 2;
    return left >= 0;
  });
}

/** The ranker's notes may advise flags that only `extract` has. */
const withCommand = (note: string): string =>
  note.replace(/--(?:section|outline|sql)\b/g, "extract --document-id ID $&");

async function answer(input: DocsInput, ctx: Context, view: View<DocsOutput>): Promise<DocsOutput> {
  const choice = await chooseVersion(ctx, input.package, projectOf(ctx, input.project));
  const copy = await choice.open();
  const { about, typings = [] } = copy;
  const own = await ownContents(ctx, choice, copy);
  const prose = own.documents.reduce(
    (sum, { kind, chars }) => sum + (kind === "readme" || kind === "guide" ? chars : 0),
    0,
  );
  const added = prose < LITTLE_PROSE_CHARS && !copy.isUnpublished ? await repositoryDocs(ctx, about) : { notes: [] };
  const all = [own, ...(added.contents ? [added.contents] : [])];

  const room = Math.min(view.budget, DEFAULT_MARKDOWN_BUDGET);
  const isAsked = input.query !== undefined || input.grep !== undefined;
  const described = new Set(own.documents.flatMap(({ kind, source }) => (isApi(kind) ? source : [])));
  const [question] = [input.query ?? []].flat();
  const types = typings.map((one) => `${one.about.name} ${one.about.version}`).join(" and ");
  const notes = [
    ...choice.notes,
    ...(types ? [`Types are from ${inline(types, 200)}.`] : []),
    ...own.notes,
    ...added.notes,
  ];
  const collection: Collection = {
    key: JSON.stringify(["package", choice.ecosystem.id, about.name, copy.folder ?? copy.stamp()]),
    items: all.flatMap(({ items }) => items),
    unread: all
      .flatMap(({ missed }) => missed)
      .map(({ source, cause }) => ({
        source,
        attempts: [],
        failure: { kind: "unsupported", message: cause, hint: "Open the file itself." },
      })),
    notes: notes.map((note) => clip(note, Math.max(80, room * LINE_SHARE))),
    steering: question === undefined ? undefined : (await import("./steering.ts")).steeringFor(all, question),
    pickLimits: PICK_LIMITS,
    // The overview names the API by its entries, and lists only the prose if there is any.
    ...(!isAsked &&
      prose > 0 && { choose: (held) => held.filter(({ document }) => !described.has(document.source_url)) }),
  };

  const name = `${choice.ecosystem.id}:${about.name}`;
  const inProject = input.project === undefined ? [] : [`--project=${input.project}`];
  const head: Omit<DocsOutput, keyof Batch> = {
    package: {
      ecosystem: choice.ecosystem.id,
      name: about.name,
      version: about.version,
      version_from: choice.from,
      found_in: choice.where,
      ...(!isAsked && {
        description: about.description && inline(about.description, Math.min(300, room * LINE_SHARE)),
        docs_url: about.docs_url?.slice(0, 300),
      }),
    },
    ...(!isAsked &&
      !input.offset && {
        upgrade: repoOf(ctx, about) && ["releases", name, "--from", about.version, ...inProject],
        outline: leading(own.outline, room * LIST_SHARE),
        api: leading(own.api, room * LIST_SHARE),
        api_count: own.api_count,
      }),
  };
  const whole = (batch: Batch): DocsOutput => ({ ...head, ...batch, notes: batch.notes?.map(withCommand) });
  const headed = {
    ...view,
    weigh: (batch: Batch) => view.weigh(whole(batch)),
    fits: (batch: Batch) => view.fits(whole(batch)),
  };
  // The newest may be another by the time of the next call.
  const again = ["docs", choice.from === "newest" ? `${name}@${about.version}` : input.package, ...inProject];
  const { query, grep, offset } = input;
  return whole(await askCollection(ctx, collection, { query, grep, offset }, headed, again));
}

export async function runDocs(input: DocsInput, ctx: Context, view: View<DocsOutput>): Promise<DocsOutput> {
  if (input.query !== undefined && input.grep !== undefined)
    throw new Failure("usage", "Use --query or --grep, not both");
  return within(ctx, input.timeout * 1000, (bounded) => answer(input, bounded, view));
}
