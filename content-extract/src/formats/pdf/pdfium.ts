// PDFium in WebAssembly needs no native build, and gives text, weights and lines in less time than pdf.js takes for the text.
import type { WrappedPdfiumModule } from "@embedpdf/pdfium";
import { Failure } from "../../../../shared/failure.ts";

/** What PDFium may use beside the file itself. A stream of 2 kB can unpack to gigabytes. */
export const PDF_MEMORY_MB = 384;
/** WebAssembly memory never shrinks, so an instance that grew past this is not kept for the next file. */
const KEPT_MB = 96;
const MOST_OPEN_PAGES = 8;
const MB = 2 ** 20;
const WASM_PAGE = 2 ** 16;
const WRONG_PASSWORD = 4;
const UNKNOWN_CIPHER = 5;

/** PDFium's C functions. Handles and pointers are numbers, and 0 is null or false. */
type Api = Record<Exclude<keyof WrappedPdfiumModule, "pdfium"> | "malloc" | "free", (...args: number[]) => number>;

/** An open PDF. */
export interface Pdfium {
  api: Api;
  document: number;
  /** The handle for form fields, or 0 in a file without any. */
  form: number;
  /** 64 bytes for the values that a call returns through pointers. */
  out: number;
  float(index: number): number;
  double(index: number): number;
  int(index: number): number;
  /** A view, which lasts until the next call. */
  bytes(pointer: number, length: number): Buffer;
  /** The string of a function that fills a buffer and returns the length that it needs. */
  text(fill: (pointer: number, length: number) => number, encoding?: "utf16le" | "utf8"): string;
  /** A short name as a C string, at `out`. */
  key(name: string): number;
  /** The string of a function that looks it up by a key. */
  entry(get: Api["FPDF_GetMetaText"], handle: number, name: string): string;
  /** Undefined for a page that is too damaged to load. `hadNewFont` is asked after `read`. */
  withPage<T>(index: number, read: (page: number) => T, hadNewFont?: () => boolean): T | undefined;
}

interface Instance {
  api: Api;
  heap: { view: DataView; mostBytes: number; exhausted: boolean };
}

/** Starting PDFium costs more than reading a short file, so a process keeps it. */
let warm: Promise<Instance> | undefined;

async function start(): Promise<Instance> {
  const { init } = await import("@embedpdf/pdfium");
  // Left to itself it takes our script's path for its name, and aborts if that is not Latin-1.
  const settings = { thisProgram: "pdfium", print: () => {}, printErr: () => {} };
  const { pdfium } = await init(settings);
  // The package's own wrappers cost more than the calls do, and a filing takes millions.
  const api = pdfium.wasmExports as Api & { memory: WebAssembly.Memory };
  const { memory } = api;
  const heap = { view: new DataView(memory.buffer), mostBytes: PDF_MEMORY_MB * MB, exhausted: false };
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    heap.exhausted = memory.buffer.byteLength + pages * WASM_PAGE > heap.mostBytes;
    if (heap.exhausted) throw new RangeError("Out of memory");
    const before = grow(pages);
    heap.view = new DataView(memory.buffer);
    return before;
  };
  api.PDFiumExt_Init();
  return { api, heap };
}

export function damaged(why: string, cause?: unknown): Failure {
  const hint = "Get the file again, or try --engine mineru.";
  return new Failure("bad_reply", `The PDF is damaged or cut short: ${why}`, { hint, cause });
}

function accessTo(
  { api, heap }: Instance,
  document: number,
  form: number,
  out: number,
): Pdfium & { closePages(): void } {
  // PDFium drops a font with the last page that uses it, so the page that brought one stays open.
  const openPages: number[] = [];
  const closePages = (spared = 0): void => {
    while (openPages.length > spared) api.FPDF_ClosePage(openPages.shift() ?? 0);
  };
  const bytes: Pdfium["bytes"] = (pointer, length) => Buffer.from(heap.view.buffer, pointer, length);
  const text: Pdfium["text"] = (fill, encoding = "utf16le") => {
    const length = fill(0, 0);
    if (length <= 0) return "";
    const pointer = api.malloc(length);
    fill(pointer, length);
    const value = bytes(pointer, length).toString(encoding);
    api.free(pointer);
    return value.replaceAll("\0", "");
  };
  const key: Pdfium["key"] = (name) => {
    bytes(out, 64).write(`${name}\0`, "latin1");
    return out;
  };
  return {
    api,
    document,
    form,
    out,
    bytes,
    text,
    float: (index) => heap.view.getFloat32(out + 4 * index, true),
    double: (index) => heap.view.getFloat64(out + 8 * index, true),
    int: (index) => heap.view.getInt32(out + 4 * index, true),
    key,
    closePages,
    entry: (get, handle, name) => text((pointer, length) => get(handle, key(name), pointer, length)),
    withPage: (index, read, hadNewFont) => {
      const page = api.FPDF_LoadPage(document, index);
      // PDFium goes on without a stream that it has no room for.
      if (heap.exhausted) throw new RangeError("Out of memory");
      if (!page) return undefined;
      // This finds the fields that a form's own list leaves out.
      if (form) api.FORM_OnAfterLoadPage(page, form);
      const result = read(page);
      if (form) api.FORM_OnBeforeClosePage(page, form);
      if (hadNewFont?.()) openPages.push(page);
      else api.FPDF_ClosePage(page);
      closePages(heap.view.byteLength > KEPT_MB * MB ? 0 : MOST_OPEN_PAGES);
      return result;
    },
  };
}

function open<T>(instance: Instance, file: Uint8Array, read: (pdf: Pdfium) => T): T {
  const { api, heap } = instance;
  heap.mostBytes = PDF_MEMORY_MB * MB + file.length;
  const [data, out] = [api.malloc(file.length), api.malloc(64)];
  new Uint8Array(heap.view.buffer).set(file, data);
  const document = api.FPDF_LoadMemDocument(data, file.length, 0);
  if (!document) {
    const error = api.FPDF_GetLastError();
    if (error !== WRONG_PASSWORD && error !== UNKNOWN_CIPHER) throw damaged("It cannot be opened");
    throw new Failure("encrypted", "The PDF is encrypted, and needs a password");
  }
  const formInfo = api.FPDF_GetFormType(document) && api.PDFiumExt_OpenFormFillInfo();
  const form = formInfo && api.PDFiumExt_InitFormFillEnvironment(document, formInfo);
  const pdf = accessTo(instance, document, form, out);
  const result = read(pdf);
  if (heap.exhausted) throw new RangeError("Out of memory");
  pdf.closePages();
  if (form) api.PDFiumExt_ExitFormFillEnvironment(form);
  if (formInfo) api.PDFiumExt_CloseFormFillInfo(formInfo);
  api.FPDF_CloseDocument(document);
  api.free(data);
  api.free(out);
  return result;
}

/** Opens a PDF for `read`, which holds the thread until it is done: only ending the process stops it. */
export async function withPdfium<T>(file: Uint8Array, read: (pdf: Pdfium) => T): Promise<T> {
  warm ??= start();
  const taken = warm;
  const instance = await taken;
  // Another file may have spoilt the instance while this one waited for it.
  if (warm !== taken) return withPdfium(file, read);
  warm = undefined;
  try {
    // PDFium looks for the header in the first kilobyte only, and a server may have printed more before it.
    const header = Buffer.from(file.buffer, file.byteOffset, file.length).indexOf("%PDF-");
    const result = open(instance, file.subarray(Math.max(0, header)), read);
    if (instance.heap.view.byteLength <= KEPT_MB * MB) warm = taken;
    return result;
  } catch (cause) {
    if (!instance.heap.exhausted)
      throw cause instanceof WebAssembly.RuntimeError ? damaged("It stopped the parser", cause) : cause;
    throw new Failure("too_large", `The PDF needs over ${PDF_MEMORY_MB} MB of memory to read`, {
      hint: "Split it, or try --engine mineru.",
      cause,
    });
  }
}
