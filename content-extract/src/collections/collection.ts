import type { Context } from "../../../shared/context.ts";
import type { FailureInfo } from "../../../shared/failure.ts";
import type { Content } from "../formats/content.ts";
import type { Steering } from "../reading/quote/quote.ts";
import type { Reading, Unread } from "../reading/read-url.ts";
import { GENERATED, saveSnapshot } from "../reading/snapshots.ts";
import type { PickLimits } from "./pick.ts";

/** Something that may hold a document, known without reading it. */
export interface Item {
  /** Unique in its collection: a path or an address. */
  key: string;
  /** Changes whenever the document may have. While it stays, the item is not read again. */
  stamp: string;
  /**
   * Undefined where it holds no document. Until `withOcr`, a scan fails with `needs_ocr` or comes `unfinished`,
   * and is read again once all the others are in.
   */
  read(ctx: Context, withOcr: boolean): Promise<Reading | undefined>;
}

/** What the index knows of a document. Its text is in the snapshot. */
export interface Indexed {
  document_id: string;
  source_url: string;
  title?: string | undefined;
  engine: string;
  fetched_at: string;
  total_chars: number;
  partial?: boolean | undefined;
}

/** What came of reading an item: a document, a failure, or neither where it held nothing. */
export interface ItemOutcome {
  document?: Indexed | undefined;
  failure?: FailureInfo | undefined;
  awaitsOcr?: boolean | undefined;
}

/** A folder, a site, the history and a package differ only in this. */
export interface Collection {
  /** Names its index. Collections with one key have the same items, but for changes over time. */
  key: string;
  items: readonly Item[];
  /** What could not even be listed. */
  unread?: readonly Unread[];
  /** Such as what was skipped. */
  notes?: readonly string[];
  /** Its documents are copies from earlier calls, and are shown with their dates. */
  isPast?: boolean;
  steering?: Steering;
  /** Less is quicker, and does where each section holds several answers. */
  pickLimits?: PickLimits;
  /** Which of the documents are asked, and their order. By default all, in the order of the items. */
  choose?<Held extends { document: Indexed }>(held: readonly Held[]): Held[];
}

/** From this many on, starting other processes to convert them pays. */
export const MANY_DOCUMENTS = 20;

/** An item whose Markdown is made on demand, and is then stored like any other document. */
export function generatedItem(made: {
  source: string;
  stamp: string;
  content(ctx: Context): Promise<Content | undefined>;
}): Item {
  return {
    key: made.source,
    stamp: made.stamp,
    async read(ctx) {
      const content = await made.content(ctx);
      if (!content) return undefined;
      const saved = saveSnapshot(ctx, {
        ...content,
        source_url: made.source,
        engine: GENERATED,
        access: "file",
        sources: [],
      });
      return { ...saved, attempts: [], cached: false };
    },
  };
}
