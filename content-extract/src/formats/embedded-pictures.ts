import { imageMeta } from "image-meta";
import { Failure } from "../../../shared/failure.ts";
import { escapedInline, escapedLabel } from "../../../shared/markdown/write.ts";
import { inline } from "../../../shared/output/markdown.ts";

/** A picture inside a document that is large enough to hold words. OCR puts them at its mark. */
export interface EmbeddedPicture {
  /** A paragraph of the Markdown. */
  mark: string;
  /** Absent for a drawing in a format that OCR cannot take. */
  bytes?: Uint8Array;
  slide?: number;
  /** It is one of the strips that the document itself was cut into, so its mark goes once it is read. */
  isStrip?: boolean;
}

/** A phone's largest photograph. */
export const MOST_IMAGE_PIXELS = 52_000_000;
/** Where nothing says how large a picture is shown, one with fewer pixels is taken for a logo or an icon. */
const LEAST_PIXELS = 150_000;
const FILE_NAME = /^[^\s]*\.\w{3,4}$|^(?:Picture|Image|图片) ?\d*$/i;

/** A picture's description, unless it is only its file's name. */
export const describing = (alt = ""): string => (FILE_NAME.test(alt.trim()) ? "" : inline(alt, 300));

/** Nothing for a drawing, or a damaged picture. */
export function pixelsOf(bytes: Uint8Array): { width: number; height: number } | undefined {
  try {
    const { width = 0, height = 0, type } = imageMeta(bytes);
    return type === "svg" ? undefined : { width, height };
  } catch {
    return undefined;
  }
}

/** Refuses an image that OCR should not be given. */
export function checkedImage(bytes: Uint8Array): Uint8Array {
  const size = pixelsOf(bytes);
  if (!size) throw new Failure("bad_reply", "The image is damaged or cut short", { hint: "Get the file again." });
  if (size.width * size.height <= MOST_IMAGE_PIXELS) return bytes;
  throw new Failure("too_large", `The image has over ${MOST_IMAGE_PIXELS / 1e6} million pixels`, {
    hint: "Scale it down, or cut it into parts.",
  });
}

export function hasRoomForWords(bytes: Uint8Array): boolean {
  const { width = 0, height = 0 } = pixelsOf(bytes) ?? {};
  return width * height >= LEAST_PIXELS;
}

/** Adds the picture to a document's, and gives its mark. */
export function addPicture(pictures: EmbeddedPicture[], bytes: Uint8Array, alt?: string, slide?: number): string {
  const about = escapedLabel(escapedInline(describing(alt)));
  const mark = `[Picture ${pictures.length + 1}${about && `: ${about}`}]`;
  pictures.push({ mark, slide, bytes: pixelsOf(bytes) && bytes });
  return mark;
}
