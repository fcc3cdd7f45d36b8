import { HTML_MODEL } from "./options.ts";

const DOCUMENT_SUFFIX = /\.(pdf|png|jpe?g|jp2|webp|gif|bmp|docx?|pptx?|xlsx?)$/i;
const HTML_SUFFIX = /\.[sx]?html?$/i;

/** The first bytes of each format, read as Latin-1. */
const SIGNATURES: readonly (readonly [suffix: string, signature: RegExp])[] = [
  ["png", /^\x89PNG/],
  ["jpg", /^\xff\xd8\xff/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
  ["jp2", /^.{4}jP {2}\r\n/s],
  ["html", /^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)/i],
  ["pdf", /%PDF-/],
];
const OFFICE_PARTS = { docx: "word/document", pptx: "ppt/presentation", xlsx: "xl/workbook" };

export type Kind = "document" | "html" | "unknown";

export function kindOfName(name: string): Kind {
  if (DOCUMENT_SUFFIX.test(name)) return "document";
  return HTML_SUFFIX.test(name) ? "html" : "unknown";
}

/** Papers are often served with no suffix, as /pdf/2401.00001 or ?file=a.pdf. */
export function kindOfUrl({ pathname, searchParams }: URL): Kind {
  const kind = kindOfName(pathname);
  if (kind !== "unknown") return kind;
  const namesPdf = /\/pdf(?:\/[\d.v]+)?$/i.test(pathname) || [...searchParams.values()].some((v) => /\.pdf$/i.test(v));
  return namesPdf ? "document" : "unknown";
}

/** MinerU-HTML is required for HTML and takes nothing else, so a known type outranks the model asked for. */
export function modelFor(kind: Kind, asked: string | undefined): string {
  if (kind === "unknown") return asked ?? HTML_MODEL;
  if (kind === "html") return HTML_MODEL;
  return asked && asked !== HTML_MODEL ? asked : "pipeline";
}

function suffixOfBytes(bytes: Uint8Array): string | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const head = buffer.toString("latin1", 0, 1024);
  if (head.startsWith("PK")) return Object.entries(OFFICE_PARTS).find(([, part]) => buffer.includes(part))?.[0];
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}

/** MinerU goes by the suffix, so it must tell the truth. Undefined for a type that MinerU does not read. */
export function uploadName(path: string, bytes: Uint8Array): string | undefined {
  const name = path.split(/[\\/]/).at(-1) ?? "";
  const named = HTML_SUFFIX.test(name) ? "html" : DOCUMENT_SUFFIX.exec(name)?.[1]?.toLowerCase();
  const suffix = suffixOfBytes(bytes) ?? named;
  const stem = [...name.replace(DOCUMENT_SUFFIX, "").replace(HTML_SUFFIX, "")].slice(0, 80).join("");
  return suffix && `${stem || "document"}.${suffix}`;
}
