import { pathToFileURL } from "node:url";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { withHeadingsBelow } from "../../../../shared/markdown/rewrite.ts";
import { asProse, escapedInline, heading } from "../../../../shared/markdown/write.ts";
import { inline, lines, paragraphs } from "../../../../shared/output/markdown.ts";
import { parseDate } from "../../../../shared/text/dates.ts";
import { addPicture, type EmbeddedPicture, hasRoomForWords, pixelsOf } from "../embedded-pictures.ts";
import type { FormatOptions, FormatReading, Payload } from "../format.ts";
import { formatPages } from "../page-markers.ts";
import type { Attachment, Letter } from "./letter.ts";

interface Mailing {
  options: FormatOptions;
  pictures: EmbeddedPicture[];
  /** Each attachment or message that was not read whole, with the cause. */
  lost: string[];
  /** What the formats of its bodies and attachments warn of. */
  notes: string[];
}

const MOST_NOTES = 8;
/** They say nothing that a reader wants. */
const SIGNATURE = /(?:pgp|pkcs7)-signature$/;

/** Pages belong to the attached PDF, and the mail has none. */
function withoutPages(markdown: string): string {
  let [kept, at] = ["", 0];
  for (const { kind, start, end } of blocksOf(markdown)) {
    if (kind !== "page") continue;
    kept += `${markdown.slice(at, start)}(${inline(markdown.slice(start, end).replace(/[^\w ]/g, ""))})`;
    at = end;
  }
  return kept + markdown.slice(at);
}

async function attachmentText({ name, mediaType, bytes }: Attachment, mailing: Mailing): Promise<string> {
  const { pictures, lost } = mailing;
  if (mediaType?.startsWith("image/") && pixelsOf(bytes)) return addPicture(pictures, bytes);
  try {
    const part = await mailing.options.convertPart({
      bytes,
      url: pathToFileURL(`/${name}`).href,
      contentType: mediaType,
    });
    const { markdown, partial, page_count } = part;
    if (part.unreadable?.length && !page_count) return addPicture(pictures, bytes);
    if (part.unreadable?.length) lost.push(`${name} (pages ${formatPages(part.unreadable)} need OCR)`);
    else if (partial) lost.push(`${name} (in part)`);
    else mailing.notes.push(...(part.notes ?? []).map((note) => `${inline(name, 60)}: ${note}`));
    // Its pictures take their numbers among the mail's, the last first so that no new mark is taken for an old one.
    const own = (part.pictures ?? []).map(
      ({ mark, bytes }) => [mark, addPicture(pictures, bytes ?? new Uint8Array())] as const,
    );
    const marked = own.reduceRight((text, [old, mark]) => text.replace(old, mark), markdown);
    return withHeadingsBelow(page_count ? withoutPages(marked) : marked, 2);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    lost.push(`${name} (${error.message})`);
    return "(Not read.)";
  }
}

async function written(letter: Letter, mailing: Mailing): Promise<string> {
  const { subject, from, to, cc, date, text = "", html } = letter;
  const plain = (words: string): string => escapedInline(inline(words, 2000));
  const fields = Object.entries({ From: from, To: to, Cc: cc, Date: date });
  // The HTML has the tables and links, and the text beside it is often only a pointer to it.
  const rich = !html
    ? undefined
    : (await import("../html/fragment.ts")).renderFragment(html, { ...mailing.options, url: "" });
  if (rich) mailing.notes.push(...rich.notes);
  const parts = [
    heading(1, plain(subject || "(No subject)")),
    lines(...fields.map(([name, value]) => value && `${name}: ${plain(value)}`)),
    rich?.markdown ? withHeadingsBelow(rich.markdown, 1) : asProse(text.replace(/\r\n?/g, "\n").trim()),
  ];
  for (const attachment of letter.attachments) {
    const { name, mediaType = "", bytes, isInline } = attachment;
    const isLogo = isInline && pixelsOf(bytes) !== undefined && !hasRoomForWords(bytes);
    if (isLogo || SIGNATURE.test(mediaType)) continue;
    parts.push(heading(2, `Attachment: ${plain(name)}`), await attachmentText(attachment, mailing));
  }
  return paragraphs(...parts);
}

async function lettersOf({ bytes, fileType }: Payload): Promise<(() => Promise<Letter>)[]> {
  if (fileType === "cfb") return [async () => (await import("./outlook.ts")).letterOfOutlook(bytes)];
  const { letterOfMime, messagesOf } = await import("./mime.ts");
  return messagesOf(bytes).map((message) => () => letterOfMime(message));
}

/** A message or a mailbox: for each message its headers, its body once, and its attachments. */
export async function readMail(source: Payload, options: FormatOptions): Promise<FormatReading> {
  const mailing: Mailing = { options, pictures: [], lost: [], notes: [] };
  const readers = await lettersOf(source);
  const texts: string[] = [];
  let only: Letter | undefined;
  for (const [index, read] of readers.entries()) {
    const letter = await read().catch((error: unknown) => {
      mailing.lost.push(`message ${index + 1} (${messageOf(error)})`);
    });
    if (letter) texts.push(await written(letter, mailing));
    if (letter && readers.length === 1) only = letter;
  }
  const lost = inline(mailing.lost.join("; "), 600);
  if (texts.length === 0)
    throw new Failure("bad_reply", `The mail could not be read: ${lost}`, { hint: "Save it again, as .eml." });
  return {
    markdown: texts.join("\n\n"),
    title: only?.subject,
    author: only?.from,
    published: parseDate(only?.date ?? "", Date.now()) ?? undefined,
    partial: lost !== "",
    notes: [
      ...(lost ? [`Not read: ${lost}. Save such an attachment, and read it with --file.`] : []),
      ...[...new Set(mailing.notes)].slice(0, MOST_NOTES),
    ],
    pictures: mailing.pictures,
  };
}
