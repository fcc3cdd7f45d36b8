import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { setImmediate as yieldToTimers } from "node:timers/promises";
import * as z from "zod/mini";
import { abortFailure } from "../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { maybe } from "../../../shared/net/api-reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Content } from "../content.ts";
import { formatPages } from "../page-markers.ts";
import { readBookmarks } from "./bookmarks.ts";
import { type Page, type Pdf, readPage } from "./fragments.ts";
import { layOut } from "./layout.ts";

const MOST_PAGES = 10_000;
/** A scan may have a typed cover. Past this share of pages without text, the rest is not the document. */
const SCAN_SHARE = 0.9;
/** Books leave a few pages blank. More than this share suggests scans. */
const BLANK_SHARE = 0.05;
const GARBLED_SHARE = 0.3;

const Info = z.object({ Title: maybe(z.string()), Author: maybe(z.string()), Language: maybe(z.string()) });

/** Serves pdf.js the character maps without which most Chinese PDFs read as empty. unpdf ships none. */
class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    const manifest = createRequire(join(INSTALL_ROOT, "package.json")).resolve("pdfjs-dist/package.json");
    const folder = kind === "cMapUrl" ? "cmaps" : "standard_fonts";
    return new Uint8Array(await readFile(join(dirname(manifest), folder, basename(filename))));
  }
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  const { getDocumentProxy } = await import("unpdf");
  try {
    // pdf.js takes the buffer for its own, and prints its warnings to stdout.
    const options = { BinaryDataFactory: CharacterMaps, useWorkerFetch: false, verbosity: 0 };
    return await getDocumentProxy(new Uint8Array(bytes), options);
  } catch (cause) {
    if (cause instanceof Error && cause.name === "PasswordException") {
      throw new Failure("encrypted", "The PDF is encrypted, and needs a password");
    }
    throw damaged(cause);
  }
}

function damaged(cause: unknown): Failure {
  return new Failure("bad_reply", `The PDF is damaged or cut short: ${inline(messageOf(cause), 200)}`, {
    hint: "Get the file again, or try --engine mineru.",
    cause,
  });
}

/** A damaged page costs only itself. */
async function readPages(pdf: Pdf, signal?: AbortSignal): Promise<{ pages: Page[]; broken: number[] }> {
  const pages: Page[] = [];
  const broken: number[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    await yieldToTimers();
    if (signal?.aborted) throw abortFailure(signal);
    try {
      pages.push(await readPage(pdf, number));
    } catch (cause) {
      if (broken.push(number) === pdf.numPages) throw damaged(cause);
      pages.push({ height: 0, fragments: [], turned: "" });
    }
  }
  return { pages, broken };
}

/** Word and its like put a file's name there. */
function isRealTitle(title: string | undefined): boolean {
  return (
    !!title?.trim() && !/^(?:untitled|about:blank|microsoft word - )|\.(?:docx?|pdf|dvi|tex|indd|html)$/i.test(title)
  );
}

export async function readPdf(bytes: Buffer, signal?: AbortSignal): Promise<Content> {
  const pdf = await open(bytes);
  try {
    if (pdf.numPages > MOST_PAGES) {
      throw new Failure("too_large", `The PDF has ${pdf.numPages} pages, and at most ${MOST_PAGES} are read`, {
        hint: "Split it, then pass the parts.",
      });
    }
    const { pages, broken } = await readPages(pdf, signal);
    // A picture's dictionary is never compressed, and asking pdf.js would decode every one.
    const hasPictures = bytes.includes("/BitsPerComponent");
    const { markdown, outline, firstHeading, textlessPages } = layOut(pages, await readBookmarks(pdf), hasPictures);
    if (textlessPages.length >= pages.length * SCAN_SHARE) {
      throw new Failure(
        "needs_ocr",
        `The PDF is a scan that needs OCR: ${textlessPages.length} of ${pages.length} pages have no text`,
      );
    }
    if ((markdown.match(/[\ue000-\uf8ff\ufffd]/g)?.length ?? 0) > markdown.length * GARBLED_SHARE) {
      throw new Failure("needs_ocr", "The PDF's fonts do not say which characters they draw, so it needs OCR");
    }
    const info = Info.safeParse((await pdf.getMetadata()).info).data;
    const damagedPages = new Set(broken);
    const blank = textlessPages.filter((page) => !damagedPages.has(page));
    return {
      markdown,
      title: isRealTitle(info?.Title) ? info?.Title : firstHeading,
      author: info?.Author,
      language: info?.Language,
      page_count: pages.length,
      outline: outline.length > 0 ? outline : undefined,
      partial: broken.length > 0 || blank.length > pages.length * BLANK_SHARE,
      notes: [
        ...(blank.length > 0
          ? [`Pages without text (blank, or scans that need OCR): ${inline(formatPages(blank), 100)}.`]
          : []),
        ...(broken.length > 0 ? [`Damaged pages that could not be read: ${inline(formatPages(broken), 100)}.`] : []),
      ],
    };
  } finally {
    await pdf.destroy();
  }
}
