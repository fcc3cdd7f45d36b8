import { Failure } from "../../../shared/failure.ts";
import { decode } from "../../../shared/text/decode.ts";
import type { Format } from "./format.ts";
import { html } from "./html.ts";

/** A MIME part, read as Latin-1. */
function split(part: string): { header(name: string): string | undefined; body: string } {
  const end = /\r?\n\r?\n/.exec(part);
  const head = part.slice(0, Math.min(end?.index ?? 0, 8000)).replace(/\r?\n[ \t]+/g, " ");
  return {
    header: (name) => new RegExp(`^${name}: *(.*)`, "im").exec(head)?.[1]?.trim(),
    body: end ? part.slice(end.index + end[0].length) : "",
  };
}

function bytesOf(body: string, transfer = ""): Buffer {
  if (/base64/i.test(transfer)) return Buffer.from(body, "base64");
  const unquote = (_: string, hex?: string): string => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "");
  return Buffer.from(/quoted/i.test(transfer) ? body.replace(/=(?:([\da-f]{2})|\r?\n)/gi, unquote) : body, "latin1");
}

/** A page saved as one file by a browser or by Word. Mail parsers ignore `<meta>`, which alone names its encoding. */
export const mhtml: Format = {
  name: "mhtml",
  signature: ({ text }) =>
    /^[\w-]+: /.test(text) && /^multipart\/related/i.test(split(text.slice(0, 8000)).header("content-type") ?? ""),
  async convert(source, options) {
    const archive = split(source.bytes.toString("latin1"));
    const boundary = /boundary="?([^";]+)/i.exec(archive.header("content-type") ?? "")?.[1];
    const parts = archive.body.split(`--${boundary}`).slice(1).map(split);
    const [page, ...frames] = parts.filter((part) => /html/i.test(part.header("content-type") ?? ""));
    if (!page) throw new Failure("bad_reply", "The web archive holds no page", { hint: "Save the page again." });
    const bytes = bytesOf(page.body, page.header("content-transfer-encoding"));
    const { text, guessed } = decode(bytes, page.header("content-type"), options.encoding);
    const saved = page.header("content-location") ?? archive.header("snapshot-content-location") ?? "";
    const content = await html.convert(
      { ...source, bytes, text, url: /^https?:/.test(saved) ? saved : source.url },
      options,
    );
    const isCut = page === parts.at(-1);
    const notes = [
      isCut && "The web archive is cut short.",
      frames.length > 0 && `Only the archive's main page was read, and not its ${frames.length} frames.`,
    ].filter((note) => note !== false);
    return {
      ...content,
      encoding: guessed,
      partial: content.partial || isCut,
      notes: [...notes, ...(content.notes ?? [])],
    };
  },
};
