import { formatBytes, type Reply } from "../../../../shared/net/reply.ts";
import { weigh } from "../../../../shared/text/weight.ts";

/** Characters at each end of a page that are looked at. */
const END_CHARS = 200_000;
const ENDS_A_SENTENCE = /[.!?。！？…:)）"”」]$/;

function isCutRange({ status, headers }: Reply): boolean {
  const [, first, last, all] = /(\d+)-(\d+)\/(\d+)/.exec(headers["content-range"] ?? "") ?? [];
  return status === 206 && !(first === "0" && Number(last) + 1 === Number(all));
}

/** HTML need not close its tags, so only a page that closes the others is cut when it leaves the last ones open. */
function isCutMarkup(html: string, hasLength: boolean): boolean {
  const [start, end] = [html.slice(0, END_CHARS), html.slice(-END_CHARS).trimEnd()];
  if (/<\/(?:body|html)\s*>/i.test(end) || /<\/(?:body|html)\s*>/i.test(start)) return false;
  if (end.lastIndexOf("<") > end.lastIndexOf(">") && /^<\/?[a-z]/i.test(end.slice(end.lastIndexOf("<")))) return true;
  const count = (pattern: RegExp): number => start.match(pattern)?.length ?? 0;
  const leavesOpen =
    html.length > END_CHARS ||
    count(/<(?:div|main|article|section)[\s>]/gi) > count(/<\/(?:div|main|article|section)>/gi);
  const endsInText = !end.endsWith(">");
  const isMidParagraph = endsInText && /<\/p>/i.test(start) && /<p[\s>]/i.test(end.slice(end.lastIndexOf("</p>") + 1));
  const isMidSentence = endsInText && !ENDS_A_SENTENCE.test(end);
  if (hasLength) return isMidSentence && (isMidParagraph || leavesOpen) && /<(?:html|body)[\s>]/i.test(start);
  // Careless pages end like this too.
  if (/<\/(?:div|script|footer)>$/i.test(end)) return false;
  return leavesOpen || isMidParagraph || (isMidSentence && end.length - end.lastIndexOf(">") > 40);
}

/** A text that ends its other sentences, and stops within a long one. */
function isCutProse(bytes: Buffer): boolean {
  const end = bytes.subarray(-600).toString();
  const line = end.slice(end.lastIndexOf("\n") + 1);
  const isSentence = /\. |。/.test(line) || (weigh(line) > 60 && /[.。]\s/.test(end)) || line.length > 200;
  return isSentence && /[\p{L},，\ufffd] ?$/u.test(line);
}

/** Says so if the body is only the start of the document. With no stated length, only its last words can tell. */
export function cutBodyNote(reply: Reply, html: string | undefined): string | undefined {
  const { headers, bytes, url } = reply;
  const size = formatBytes(bytes.length);
  if (isCutRange(reply)) return `The server sent only ${size} of the document (HTTP 206), so the rest is missing.`;
  const hasLength = headers["content-length"] !== undefined || url.startsWith("file:");
  const endsWithConnection =
    !hasLength && headers["transfer-encoding"] === undefined && headers["content-encoding"] === undefined;
  const isProse = /^text\/(?:plain|markdown)/.test(headers["content-type"] ?? "");
  const isCut = html === undefined ? endsWithConnection && isProse && isCutProse(bytes) : isCutMarkup(html, hasLength);
  return isCut ? `The page breaks off after ${size}, so its end is probably missing.` : undefined;
}
