import * as z from "zod/mini";
import { generatedItem, type Item } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { VERSION } from "../../../shared/version.ts";
import { countMentions, ownName } from "./api/names.ts";
import { type Copy, Missed, type PackageFile, readEach } from "./copy.ts";
import type { Reference } from "./ecosystems/ecosystem.ts";
import { isProse, Kind, type PackageDocument, proseOf } from "./prose.ts";
import { Overview } from "./shapes.ts";

/** No overview has room for more. */
const MOST_LISTED = 300;

/** What is known of a set of documents without their texts, which are in the collection's index. */
const Contents = z.extend(Overview, {
  documents: z.array(z.object({ source: z.string(), kind: Kind, chars: z.number(), stamp: z.string() })),
  /** Those of the entries and their options, with spaces between. */
  names: z.string(),
  mentions: z.array(z.tuple([z.string(), z.number()])),
  missed: z.array(Missed),
  notes: z.array(z.string()),
});
export type Contents = z.infer<typeof Contents> & { items: Item[] };

const CONTENTS: Shelf<z.infer<typeof Contents>> = {
  name: "package-contents",
  version: 1,
  schema: Contents,
  ttlMs: 30 * 24 * 3_600_000,
  maxBytes: 50_000_000,
};

export interface Origin {
  /** Tells it from every other, and changes when its files do. */
  key: string;
  files: Copy["files"];
  reference?(files: PackageFile[]): Promise<Reference>;
}

type Built = { known: z.infer<typeof Contents>; documents: Map<string, PackageDocument> };

async function build(ctx: Context, origin: Origin): Promise<Built> {
  const [{ documentsOf }, { headingsOf }] = await Promise.all([
    import("./api/entry.ts"),
    import("../../../shared/text/outline.ts"),
  ]);
  const files = await origin.files();
  const {
    entries = new Map(),
    prose = [],
    unread = [],
    notes = [],
  }: Partial<Reference> = (await origin.reference?.(files)) ?? {};
  const written: PackageDocument[] = [];
  const missed = await readEach(ctx, [...prose, ...files.filter(({ path }) => isProse(path))], async (text, file) => {
    written.push(await proseOf(file, text));
  });
  const isReadme = ({ kind }: PackageDocument): number => Number(kind === "readme");
  written.sort((a, b) => isReadme(b) - isReadme(a));
  const stamped = new Map<string, PackageDocument>();
  for (const document of [...written, ...[...entries].flatMap(([file, own]) => documentsOf(file.url, own))]) {
    const { markdown, anchors } = document.content;
    const stamp = digest(markdown + JSON.stringify(anchors));
    if (markdown.trim() && !stamped.has(stamp)) stamped.set(stamp, document);
  }
  const depth = (name: string): number => name.split(/[.:]/).length;
  const all = [...entries.values()].flat();
  const mentions = countMentions(new Set(all.map(({ name }) => ownName(name))), [
    ...all.map(({ text }) => text),
    ...written.flatMap(({ kind, content }) => (kind === "changelog" ? [] : content.markdown.split("\n\n"))),
  ]);
  const counts = new Map(mentions);
  const tops = all.filter(({ isMember }) => !isMember);
  const rank = ({ name, text }: (typeof tops)[number]): number =>
    depth(name) + (text ? 0 : 0.15) + 0.85 / (1 + (counts.get(ownName(name)) ?? 0));
  const api = [...new Set(tops.sort((a, b) => rank(a) - rank(b)).map(({ name }) => name))];
  const headings = headingsOf(written.find(isReadme)?.content.markdown ?? "");
  const deepest = Math.max(2, headings[1]?.level ?? 0);
  return {
    documents: new Map([...stamped.values()].map((document) => [document.source, document])),
    known: {
      documents: [...stamped].map(([stamp, { source, kind, content }]) => ({
        source,
        kind,
        stamp,
        chars: content.markdown.length,
      })),
      outline: headings.flatMap(({ level, title }) => (level <= deepest ? { level, title } : [])).slice(0, MOST_LISTED),
      api: api.slice(0, MOST_LISTED),
      api_count: api.length,
      names: [...new Set(all.flatMap((entry) => [entry, ...entry.options]).map(({ name }) => ownName(name)))].join(" "),
      mentions,
      missed: [...missed, ...unread],
      notes,
    },
  };
}

/** The documents as items of a collection. No file is read while the index still has them. */
export async function contentsOf(ctx: Context, origin: Origin): Promise<Contents> {
  const key = `${VERSION}\n${origin.key}`;
  let building: Promise<Built> | undefined;
  const built = (): Promise<Built> => {
    building ??= build(ctx, origin);
    return building;
  };
  const stored = ctx.store.get(CONTENTS, key);
  const known = stored ?? (await built()).known;
  if (!stored) ctx.store.set(CONTENTS, key, known);
  const items = known.documents.map(({ source, stamp }) =>
    generatedItem({ source, stamp, content: async () => (await built()).documents.get(source)?.content }),
  );
  return { ...known, items };
}
