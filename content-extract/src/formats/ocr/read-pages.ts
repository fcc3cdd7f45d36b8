import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, untilAborted, within } from "../../../../shared/deadline.ts";
import type { Failure } from "../../../../shared/failure.ts";
import { digest } from "../../../../shared/state/digest.ts";
import type { Shelf } from "../../../../shared/state/store.ts";
import { DAY_MS } from "../../../../shared/text/dates.ts";
import { inConverter } from "../converter/client.ts";
import { checkedImage, type EmbeddedPicture } from "../embedded-pictures.ts";
import { Recognised, readHocr } from "./hocr.ts";
import { recognise, type Tesseract } from "./tesseract.ts";

/** Under the minute after which many hosts end a tool call. */
export const OCR_MS = 45_000;
export const OCR_PAGES_AT_ONCE = 3;
/** Below this confidence the words are noise: a photograph, a page upside down, or another language. */
export const LEAST_CONFIDENCE = 55;
/** Below this confidence, a word or two of each line is wrong. */
export const FAIR_CONFIDENCE = 80;
export const LANGUAGE_HINT =
  "If it is in another language, name that with --ocr-language; doctor lists those installed.";
const DPI = 300;
/** Left of the caller's own deadline, to answer in. */
const ANSWER_MS = 1000;

const inTurn = pLimit(Math.min(OCR_PAGES_AT_ONCE, availableParallelism()));

export const PAGES: Shelf<Recognised> = {
  name: "ocr-pages",
  version: 1,
  schema: Recognised,
  ttlMs: 7 * DAY_MS,
  maxBytes: 50e6,
};

export interface Scan {
  bytes: Uint8Array;
  /** Else it is an image, and its own only page. */
  isPdf: boolean;
  /** If given, these are its pages. */
  pictures?: readonly EmbeddedPicture[];
  tesseract: Tesseract;
  languages: string;
}

export interface PagesRead {
  texts: Map<number, Recognised>;
  /** How many this call read. The others were kept from earlier ones. */
  fresh: number;
  /** The last thing that went wrong. */
  failure?: Failure;
}

async function pictureOf(ctx: Context, { bytes, isPdf, pictures }: Scan, page: number): Promise<Uint8Array> {
  if (isPdf) return inConverter(ctx.signal, "drawPage", bytes, page);
  const { bytes: own = bytes, isStrip } = pictures?.[page - 1] ?? {};
  return isStrip ? own : checkedImage(own);
}

async function readPage(ctx: Context, scan: Scan, page: number): Promise<Recognised> {
  const { isPdf, tesseract, languages } = scan;
  const picture = await pictureOf(ctx, scan, page);
  const read = async (turn: boolean): Promise<Recognised> =>
    readHocr(await recognise(ctx, tesseract, picture, { languages, dpi: isPdf ? DPI : undefined, turn }));
  const first = await read(false);
  const mayBeTurned = tesseract.turnsPages && first.markdown !== "" && first.confidence < LEAST_CONFIDENCE + 10;
  const second = mayBeTurned ? await read(true) : first;
  return second.confidence > first.confidence ? second : first;
}

/** Reads the `wanted` pages until time runs out. Each is kept as it ends, and any of `all` that was kept is given. */
export async function readPages(
  ctx: Context,
  scan: Scan,
  { all, wanted }: Record<"all" | "wanted", readonly number[]>,
  timeoutMs = OCR_MS,
): Promise<PagesRead> {
  const file = digest(scan.bytes);
  const keyOf = (page: number): string => `${file} ${page} ${scan.languages}`;
  const read: PagesRead = { texts: new Map(), fresh: 0 };
  for (const page of all) {
    const kept = ctx.store.get(PAGES, keyOf(page));
    if (kept) read.texts.set(page, kept);
  }
  const waiting = wanted.filter((page) => !read.texts.has(page));
  await within(ctx, Math.max(0, Math.min(timeoutMs, remainingMs(ctx) - ANSWER_MS)), async (bounded) => {
    const readOne = async (page: number): Promise<void> => {
      const { value, failure } = await attempt(() => {
        bounded.signal.throwIfAborted();
        return untilAborted(
          bounded.signal,
          inTurn(() => readPage(bounded, scan, page)),
        );
      });
      read.failure = failure ?? read.failure;
      if (!value) return;
      read.texts.set(page, value);
      ctx.store.set(PAGES, keyOf(page), value);
      ctx.log.progress(`OCR: read page ${page} (${++read.fresh} of ${waiting.length})`);
    };
    if (waiting.length > 0) ctx.log.progress(`OCR: starting tesseract (${scan.languages})`);
    await pMap(waiting, readOne, { concurrency: OCR_PAGES_AT_ONCE });
  });
  return read;
}
