import { decode } from "../../shared/text/decode.ts";
import { HTML_MODEL } from "./options.ts";

const DOCUMENT_SUFFIX = /\.(pdf|png|jpe?g|jp2|webp|gif|bmp|docx?|pptx?|xlsx?)$/i;
const HTML_SUFFIX = /\.[sx]?html?$/i;

export type FileKind = "document" | "html" | "unknown";

export function kindOfName(name: string): FileKind {
  if (DOCUMENT_SUFFIX.test(name)) return "document";
  return HTML_SUFFIX.test(name) ? "html" : "unknown";
}

/** Papers are often served with no suffix, as /pdf/2401.00001 or ?file=a.pdf. */
export function kindOfUrl({ pathname, searchParams }: URL): FileKind {
  const kind = kindOfName(pathname);
  if (kind !== "unknown") return kind;
  const namesPdf = /\/pdf(?:\/[\d.v]+)?$/i.test(pathname) || [...searchParams.values()].some((v) => /\.pdf$/i.test(v));
  return namesPdf ? "document" : "unknown";
}

/** MinerU-HTML is required for HTML and takes nothing else, so a known type outranks the model asked for. */
export function modelFor(kind: FileKind, asked: string | undefined): string {
  if (kind === "unknown") return asked ?? HTML_MODEL;
  if (kind === "html") return HTML_MODEL;
  return asked && asked !== HTML_MODEL ? asked : "pipeline";
}

async function suffixOfBytes(bytes: Uint8Array): Promise<string | undefined> {
  if (/^\s*<(?:!doctype html|html|head|body)/i.test(decode(Buffer.from(bytes.subarray(0, 1024))).text)) return "html";
  const { fileTypeFromBuffer } = await import("file-type/core");
  return DOCUMENT_SUFFIX.exec(`.${(await fileTypeFromBuffer(bytes))?.ext}`)?.[1];
}

/** MinerU goes by the suffix, so it must tell the truth. Undefined for a type that MinerU does not read. */
export async function uploadName(path: string, bytes: Uint8Array): Promise<string | undefined> {
  const name = path.split(/[\\/]/).at(-1) ?? "";
  const named = HTML_SUFFIX.test(name) ? "html" : DOCUMENT_SUFFIX.exec(name)?.[1]?.toLowerCase();
  const suffix = (await suffixOfBytes(bytes)) ?? named;
  const stem = [...name.replace(DOCUMENT_SUFFIX, "").replace(HTML_SUFFIX, "")].slice(0, 80).join("");
  return suffix && `${stem || "document"}.${suffix}`;
}
