import { captions } from "./captions.ts";
import { code } from "./code.ts";
import { csv } from "./csv.ts";
import { feed } from "./feed.ts";
import type { Format, Payload } from "./format.ts";
import { html } from "./html.ts";
import { image } from "./image.ts";
import { json } from "./json.ts";
import { lfsPointer } from "./lfs-pointer.ts";
import { mail } from "./mail.ts";
import { markdown } from "./markdown.ts";
import { mhtml } from "./mhtml.ts";
import { notebook } from "./notebook.ts";
import { office } from "./office.ts";
import { pdf } from "./pdf.ts";
import { text } from "./text.ts";
import { videoPage } from "./video-page.ts";

/** Where two formats claim a source on the same grounds, the earlier wins. */
const FORMATS: readonly Format[] = [
  mail,
  office,
  image,
  pdf,
  lfsPointer,
  mhtml,
  feed,
  code,
  notebook,
  captions,
  json,
  videoPage,
  html,
  markdown,
  csv,
  text,
];

/** Bytes outrank the media type, which outranks the file's name: servers mislabel, and URLs say anything. */
export function formatOf(source: Payload): Format | undefined {
  const proven = FORMATS.find((format) => format.signature?.(source));
  if (proven || (source.text === "" && source.bytes.length > 0)) return proven;
  return (
    FORMATS.find((format) => format.mediaType?.test(source.mediaType)) ??
    FORMATS.find((format) => format.extensions?.includes(source.extension)) ??
    FORMATS.find((format) => format.resembles?.(source)) ??
    text
  );
}
