import type { FieldsData } from "@kenjiuno/msgreader";
import outlook from "@kenjiuno/msgreader/lib/MsgReader.js";
import { Failure } from "../../../../shared/failure.ts";
import { decode } from "../../../../shared/text/decode.ts";
import { type Letter, mailboxOf } from "./letter.ts";

// Node gives the package's exports as its default, and a bundler its class.
const Reader = "default" in outlook ? outlook.default : outlook;

/** Windows' code pages that are not named `windows-N`. */
const ENCODINGS = new Map([
  [932, "shift_jis"],
  [936, "gbk"],
  [949, "euc-kr"],
  [950, "big5"],
  [20127, "latin1"],
  [28591, "latin1"],
  [54936, "gb18030"],
  [65001, "utf-8"],
]);
const encodingOf = (page = 1252): string =>
  ENCODINGS.get(page) ?? `windows-${page >= 1250 && page <= 1258 ? page : 1252}`;

export function letterOfOutlook(file: Buffer): Letter {
  const open = (): InstanceType<typeof Reader> => new Reader(new DataView(file.buffer, file.byteOffset, file.length));
  // An older message keeps its text in a code page, which only the message itself names.
  const { messageCodepage, internetCodepage } = open().getFileData();
  const reader = open();
  reader.parserConfig = { ansiEncoding: encodingOf(messageCodepage ?? internetCodepage) };
  const fields = reader.getFileData();
  if (fields.error)
    throw new Failure("bad_reply", "The Outlook message is damaged", { hint: "Save it again, as .eml." });
  const named = (kind: FieldsData["recipType"]): string =>
    (fields.recipients ?? [])
      .filter(({ recipType = "to" }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => mailboxOf(name, smtpAddress ?? email))
      .join(", ");
  return {
    subject: fields.subject,
    from: mailboxOf(fields.senderName, fields.senderSmtpAddress ?? fields.senderEmail),
    to: named("to"),
    cc: named("cc"),
    date: fields.clientSubmitTime ?? fields.messageDeliveryTime,
    text: fields.body,
    html: fields.bodyHtml ?? (fields.html && decode(Buffer.from(fields.html), "", encodingOf(internetCodepage)).text),
    attachments: (fields.attachments ?? []).map((attached) => {
      const { fileName, content } = reader.getAttachment(attached);
      return { name: fileName, mediaType: attached.attachMimeTag, bytes: content, isInline: !!attached.pidContentId };
    }),
  };
}
