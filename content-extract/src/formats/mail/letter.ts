export interface Attachment {
  name: string;
  mediaType?: string;
  bytes: Uint8Array;
  /** The body shows it, as it does a logo or a pasted screenshot. */
  isInline: boolean;
}

/** One message, whichever kind of file held it. */
export interface Letter {
  subject?: string;
  from?: string;
  to?: string;
  cc?: string;
  date?: string;
  text?: string;
  html?: string;
  attachments: Attachment[];
}

export const mailboxOf = (name: string | undefined, address: string | undefined): string =>
  name && address && name !== address ? `${name} (${address})` : name || address || "";
