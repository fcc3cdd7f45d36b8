import { checkedImage, type EmbeddedPicture } from "../embedded-pictures.ts";
import { greyOfImage } from "../pdf/picture.ts";

const STRIP_PIXELS_HIGH = 3000;
/** How far above its mark a cut may move, to fall between two lines of text. */
const SLACK = 400;

/** The row in reach whose shade changes least from left to right. */
function quietestRow(grey: Buffer, width: number, last: number): number {
  let best = { row: last, change: Number.POSITIVE_INFINITY };
  for (let row = last; row > last - SLACK; row--) {
    let change = 0;
    for (let at = row * width + 1; at < (row + 1) * width; at++)
      change += Math.abs((grey[at] ?? 0) - (grey[at - 1] ?? 0));
    if (change < best.change) best = { row, change };
  }
  return best.row;
}

/** A long PNG or JPEG as grey strips, from the top. tesseract takes no picture over 32,767 pixels high. */
export async function stripsOf(
  bytes: Buffer,
  type: "png" | "jpg",
  { width, height }: Record<"width" | "height", number>,
): Promise<EmbeddedPicture[]> {
  const grey = await greyOfImage(checkedImage(bytes), type, { width, height });
  const strips: EmbeddedPicture[] = [];
  for (let top = 0; top < height; ) {
    const mark = top + STRIP_PIXELS_HIGH;
    const bottom = mark + SLACK < height ? quietestRow(grey, width, mark) : height;
    const head = Buffer.from(`P5 ${width} ${bottom - top} 255\n`);
    const strip = Buffer.concat([head, grey.subarray(top * width, bottom * width)]);
    strips.push({ mark: `[Strip ${strips.length + 1}: not read]`, bytes: strip, isStrip: true });
    top = bottom;
  }
  return strips;
}
