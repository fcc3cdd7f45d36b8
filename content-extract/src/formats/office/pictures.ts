import type { Document } from "@firecrawl/anydoc";
import { addPicture, type EmbeddedPicture, hasRoomForWords } from "../embedded-pictures.ts";
import type { OfficePackage } from "./package.ts";

/** Shown smaller than this, a picture is a logo or an icon. */
const LEAST_SQUARE_INCHES = 4;
/** Shown this often, it is part of the design. */
const MOST_SHOWINGS = 2;
const EMU_AN_INCH = 914_400;
const UNITS_AN_INCH: Readonly<Record<string, number>> = { in: 1, cm: 2.54, mm: 25.4, pt: 72 };

/** Each picture's part, with the square inches of each of its showings. */
export type Showings = Map<string, number[]>;

const FRAME = /<(w:drawing|p:pic|v:shape|draw:frame)[ >].*?<\/\1>/gs;

function areaOf(frame: string): number | undefined {
  const [, wide, high] = /<(?:wp:extent|a:ext) cx="(\d+)" cy="(\d+)"/.exec(frame) ?? [];
  if (wide && high) return (Number(wide) * Number(high)) / EMU_AN_INCH ** 2;
  const inches = (side: string): number => {
    const [, amount, unit = ""] = new RegExp(`\\b${side}(?:="|:)([\\d.]+)(\\w\\w)`).exec(frame) ?? [];
    return Number(amount) / (UNITS_AN_INCH[unit] ?? Number.NaN);
  };
  return inches("width") * inches("height") || undefined;
}

/** Notes how large this part shows each of its pictures. */
export function noteShowings(pack: OfficePackage, part: string, showings: Showings): void {
  const names = new Map(pack.related(part).map(({ id, name }) => [id, name]));
  for (const [frame] of pack.text(part).matchAll(FRAME)) {
    const [, id = "", path] =
      /<(?:a:blip|v:imagedata) [^>]*r:(?:embed|id)="([^"]+)|<draw:image [^>]*xlink:href="([^"]+)/.exec(frame) ?? [];
    const [name, area] = [path ?? names.get(id), areaOf(frame)];
    if (name && area !== undefined) showings.set(name, [...(showings.get(name) ?? []), area]);
  }
}

/** Adds an asset to `pictures` and gives its mark, if it may hold words. */
export function pictureMarker(
  { assets }: Document,
  pack: OfficePackage | undefined,
  showings: Showings,
  pictures: EmbeddedPicture[],
) {
  const seen = new Map<number, number>();
  return (assetId: number, alt: string | undefined, slide?: number): string | undefined => {
    const asset = assets[assetId];
    const areas = showings.get(asset?.originPart ?? "");
    seen.set(assetId, (seen.get(assetId) ?? 0) + 1);
    if (!asset || (areas?.length ?? seen.get(assetId) ?? 0) > MOST_SHOWINGS) return undefined;
    if (areas && Math.max(...areas) < LEAST_SQUARE_INCHES) return undefined;
    const bytes = pack ? pack.media(asset.originPart) : asset.data;
    return areas || hasRoomForWords(bytes) ? addPicture(pictures, bytes, alt, slide) : undefined;
  };
}
