import PostalMime, { type Address } from "postal-mime";
import { type Letter, mailboxOf } from "./letter.ts";

const named = (addresses: readonly (Address | undefined)[] = []): string =>
  addresses
    .flatMap((one) => one?.group ?? one ?? [])
    .map(({ name, address }) => mailboxOf(name, address))
    .join(", ");

/** The messages of a mailbox, or the one of any other file. Latin-1 keeps every byte. */
export function messagesOf(file: Buffer): Buffer[] {
  if (file.toString("latin1", 0, 5) !== "From ") return [file];
  return file
    .toString("latin1")
    .split(/^From \S+ .*\d{4}.*\r?\n(?=[\w-]+:)/m)
    .filter((message) => message.trim() !== "")
    .map((message) => Buffer.from(message.replace(/^>(>*From )/gm, "$1"), "latin1"));
}

export async function letterOfMime(message: Buffer): Promise<Letter> {
  const { subject, from, to, cc, headers, text, html, attachments } = await PostalMime.parse(message, {
    forceRfc822Attachments: true,
  });
  if (!from?.address && !subject) throw new Error("it has no sender or subject, or its lines do not end as mail's do");
  return {
    subject,
    from: named([from]),
    to: named(to),
    cc: named(cc),
    // As written, since the day depends on the sender's zone.
    date: headers.find(({ key }) => key === "date")?.value,
    text,
    html,
    attachments: attachments.map(({ filename, mimeType, content, related, disposition }) => ({
      name: filename ?? mimeType,
      mediaType: mimeType,
      bytes: typeof content === "string" ? Buffer.from(content) : new Uint8Array(content),
      isInline: related === true || disposition === "inline",
    })),
  };
}
