import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { pageMarker, pageStarts } from "../../../../shared/markdown/pages.ts";
import { inline, paragraphs, printable } from "../../../../shared/output/markdown.ts";
import type { Content, OcrOptions } from "../content.ts";
import { formatPages } from "../page-markers.ts";
import type { Recognised } from "./hocr.ts";
import { otherLanguageNotes } from "./other-language.ts";
import { FAIR_CONFIDENCE, LANGUAGE_HINT, LEAST_CONFIDENCE, readPages } from "./read-pages.ts";
import { languagesFor, type Tesseract } from "./tesseract.ts";

/** Of --pages. */
const LONGEST_LIST = 400;
/** Of pipes, or of aligned text where its cells are unsure. */
const hasTable = (markdown: string): boolean =>
  blocksOf(markdown).some((block) => block.kind === "table" || (block.kind === "code" && block.language === "text"));

const listed = (pages: readonly number[]): string => inline(formatPages(pages), 100);

/** The document with these pages' text replaced. */
function withPages(content: Content, texts: ReadonlyMap<number, Recognised>): Content {
  const starts = pageStarts(content.markdown);
  if (starts.length === 0) return { ...content, markdown: printable(texts.get(1)?.markdown ?? "") };
  const pages = starts.map((start, index) => {
    const read = texts.get(index + 1);
    if (!read) return content.markdown.slice(start, starts[index + 1]);
    return `${paragraphs(pageMarker(index + 1), printable(read.markdown))}\n\n`;
  });
  const markdown = pages.join("").trimEnd();
  const moved = pageStarts(markdown);
  const follow = <T extends { offset: number }>(place: T): T => {
    const index = starts.findLastIndex((start) => start <= place.offset);
    const within = texts.has(index + 1) ? 0 : place.offset - (starts[index] ?? 0);
    return { ...place, offset: (moved[index] ?? 0) + within };
  };
  const tables = [...texts].flatMap(([page, read]) =>
    hasTable(read.markdown) ? { page, kind: "table" as const, from: 0, to: pages[page - 1]?.length ?? 0 } : [],
  );
  const doubts = [...(content.doubts ?? []).filter(({ page }) => !texts.has(page)), ...tables];
  return {
    ...content,
    markdown,
    outline: content.outline?.map(follow),
    anchors: content.anchors?.map(follow),
    doubts: doubts.sort((a, b) => a.page - b.page),
  };
}

/** The flags with which a later call reads the `pending` pages. */
function flagsFor(
  pending: readonly number[],
  { ocr, ocrLanguage, maxBytes }: OcrOptions & { maxBytes?: number },
  timeoutMs: number | undefined,
): string[] {
  const list = formatPages(pending).replaceAll(" ", "");
  return [
    ...["--pages", list.length <= LONGEST_LIST ? list : `${pending[0]}-${pending.at(-1)}`],
    ...(ocr === "force" ? ["--ocr", ocr] : []),
    ...(ocrLanguage ? ["--ocr-language", ocrLanguage] : []),
    ...(maxBytes ? ["--max-bytes", `${maxBytes}`] : []),
    ...(timeoutMs ? ["--timeout", `${timeoutMs / 1000}`] : []),
  ];
}

/** A PDF or an image, with the text of its `unreadable` pages by OCR, and an account of what came from where. */
export async function withOcr(
  ctx: Context,
  tesseract: Tesseract,
  { bytes, content, unreadable: all }: { bytes: Uint8Array; content: Content; unreadable: readonly number[] },
  options: OcrOptions & { timeoutMs?: number },
): Promise<Content> {
  const isPdf = content.page_count !== undefined;
  const languages = languagesFor(tesseract, options.ocrLanguage);
  const ranges = isPdf ? options.ocrPages : undefined;
  const wanted = all.filter((page) => ranges?.some(([first, last]) => page >= first && page <= last) ?? true);
  const scan = { bytes, isPdf, tesseract, languages };
  const { texts, fresh, failure } = await readPages(ctx, scan, { all, wanted }, options.timeoutMs);

  const pagesWhere = (holds: (read: Recognised) => boolean): number[] =>
    all.filter((page) => {
      const read = texts.get(page);
      return read !== undefined && holds(read);
    });
  const good = new Map([...texts].filter(([, { confidence }]) => confidence >= LEAST_CONFIDENCE));
  const noise = pagesWhere(({ markdown, confidence }) => markdown !== "" && confidence < LEAST_CONFIDENCE);
  const wordless = pagesWhere(({ markdown }) => markdown === "");
  const doubtful = pagesWhere(({ confidence }) => confidence >= LEAST_CONFIDENCE && confidence < FAIR_CONFIDENCE);
  const tabled = pagesWhere(({ markdown, confidence }) => confidence >= LEAST_CONFIDENCE && hasTable(markdown));
  const unread = all.filter((page) => !texts.has(page));
  const pending = wanted.filter((page) => !texts.has(page));
  const ranOut = failure?.kind === "timeout" || failure?.kind === "cancelled";
  const continues = isPdf && ranOut && pending.length > 0;
  if (good.size === 0 && options.isScan && !(continues && fresh > 0) && (wanted.length > 0 || !ranges)) {
    const hint = `${LANGUAGE_HINT} Handwriting needs MinerU.`;
    throw failure ?? new Failure("needs_ocr", `OCR (${languages}) found no text that it could read`, { hint });
  }

  const where = (pages: readonly number[]): string => (isPdf ? ` on pages ${listed(pages)}` : "");
  const notes = [
    unread.length > 0 &&
      `Pages not yet read by OCR: ${listed(unread)}. ${continues ? "Time ran out; `next` continues" : (failure?.message ?? "Ask for them with --pages")}.`,
    good.size > 0 &&
      `The text${where(pagesWhere(({ confidence }) => confidence >= LEAST_CONFIDENCE))} is from OCR (${languages}), which can misread letters and figures, or miss some.`,
    tabled.length > 0 &&
      `In tables${where(tabled)}, cells may be missing or in the wrong column: an empty cell may not be empty on the page.`,
    noise.length > 0 && `OCR could not read what is${where(noise)}. ${LANGUAGE_HINT}`,
    doubtful.length > 0 && `OCR was unsure of many words${where(doubtful)}. ${LANGUAGE_HINT}`,
    ...otherLanguageNotes([...good.values()].map(({ markdown }) => markdown).join("\n"), options.ocrLanguage),
    wordless.length > 0 && `OCR found no words${where(wordless)}.`,
  ].filter((note) => note !== false);
  return {
    ...withPages(content, good),
    ocr: good.size > 0 || content.ocr,
    partial: content.partial || unread.length + noise.length > 0,
    notes: [...notes, ...(content.notes ?? [])],
    // A limit under which no page was read would make `next` go round for ever.
    unfinished:
      unread.length === 0
        ? undefined
        : continues
          ? flagsFor(pending, options, fresh > 0 ? options.timeoutMs : undefined)
          : [],
  };
}
