import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { untilAborted } from "../../../shared/deadline.ts";
import { codeOf, Failure, messageOf } from "../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Pdf } from "./fragments.ts";

const THREAD_FILE = join(INSTALL_ROOT, "content-extract", "src", "pdf", "parser-thread.mjs");
const THREAD_HEAP_MB = 1024;

/** Each thread holds a whole pdf.js, and a server may be given fifty PDFs at once. */
const inTurn = pLimit(3);

/** Serves pdf.js the character maps without which most Chinese PDFs read as empty. unpdf ships none. */
class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    const manifest = createRequire(join(INSTALL_ROOT, "package.json")).resolve("pdfjs-dist/package.json");
    const folder = kind === "cMapUrl" ? "cmaps" : "standard_fonts";
    return new Uint8Array(await readFile(join(dirname(manifest), folder, basename(filename))));
  }
}

export function damaged(cause: unknown): Failure {
  return new Failure("bad_reply", `The PDF is damaged or cut short: ${inline(messageOf(cause), 200)}`, {
    hint: "Get the file again, or try --engine mineru.",
    cause,
  });
}

async function open(bytes: Uint8Array, port: MessagePort): Promise<Pdf> {
  const { getDocumentProxy, getResolvedPDFJS } = await import("unpdf");
  const { PDFWorker } = await getResolvedPDFJS();
  // @ts-expect-error: pdf.js types its port as a browser's Worker, and uses only what a MessagePort has too.
  const worker = PDFWorker.create({ port, verbosity: 0 });
  // pdf.js prints its warnings to stdout, and takes the buffer for its own.
  const options = { worker, BinaryDataFactory: CharacterMaps, useWorkerFetch: false, verbosity: 0 };
  return getDocumentProxy(new Uint8Array(bytes), options).catch((cause: unknown) => {
    const isLocked = cause instanceof Error && cause.name === "PasswordException";
    throw isLocked ? new Failure("encrypted", "The PDF is encrypted, and needs a password") : damaged(cause);
  });
}

function crashOf(thread: Worker): Promise<never> {
  return new Promise((_, reject) => {
    thread.on("error", (cause) => {
      if (codeOf(cause) !== "ERR_WORKER_OUT_OF_MEMORY") return reject(damaged(cause));
      const hint = "Split it, or try --engine mineru.";
      reject(new Failure("too_large", `The PDF needs over ${THREAD_HEAP_MB} MB of memory to read`, { hint }));
    });
  });
}

/** Opens a PDF for `read`. A few bytes can keep pdf.js busy for hours, so it parses on a thread that `signal` ends. */
export function withPdf<T>(bytes: Uint8Array, signal: AbortSignal, read: (pdf: Pdf) => Promise<T>): Promise<T> {
  const onThread = async (): Promise<T> => {
    signal.throwIfAborted();
    const { port1: ours, port2: port } = new MessageChannel();
    const thread = new Worker(THREAD_FILE, {
      workerData: { port },
      transferList: [port],
      execArgv: [],
      env: {},
      resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MB },
    });
    try {
      return await untilAborted(signal, Promise.race([open(bytes, ours).then(read), crashOf(thread)]));
    } finally {
      ours.close();
      await thread.terminate();
    }
  };
  return untilAborted(signal, inTurn(onThread));
}
