import type { Format } from "./format.ts";

/** Every stream of an Outlook message has this in its name. */
const OUTLOOK_STREAM = Buffer.from("__substg1.0_", "utf16le");
/** git writes a patch as a mailbox, with this fixed date. */
const GIT_PATCH = /^From \w+ Mon Sep 17 00:00:00 2001/;

/** Mail has a sender and the marks of its transport. A web archive has a sender too, but went to nobody. */
function isMail(text: string): boolean {
  const [head = ""] = text.slice(0, 50_000).split(/\r?\n\r?\n/, 1);
  const has = (names: string): boolean => new RegExp(`^(?:${names}):`, "im").test(head);
  if (!/^(?:From \S.*\r?\n)?[\w-]+:/.test(head) || GIT_PATCH.test(head) || !has("from")) return false;
  return has("received|message-id") || (has("mime-version") && (has("to") || !/multipart\/related/i.test(head)));
}

export const mail: Format = {
  name: "mail",
  unpacks: true,
  ignoresText: true,
  signature: ({ fileType, bytes, text }) => (fileType === "cfb" ? bytes.includes(OUTLOOK_STREAM) : isMail(text)),
  mediaType: /^message\/rfc822$|mbox$/,
  extensions: ["eml", "mbox"],
  convert: async (source, options) => (await import("./mail/read-mail.ts")).readMail(source, options),
};
