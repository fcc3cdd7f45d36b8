import type { PdfPage } from "./fragments.ts";
import { areaOf, type Box, boxAround, heightOf, holds, overlap, type Rule, runsOf, sum, widthOf } from "./geometry.ts";

/** A chart, a diagram or a picture. */
export interface Figure extends Box {
  /** The large pictures in it, whose words are not in the text. */
  pictures: Box[];
}

// In points.
/** A logo or an icon is smaller than this, one way or the other. */
const [LEAST_WIDTH, LEAST_HEIGHT, LEAST_AREA] = [60, 45, 12_000];
const NEAR = 12;
const LONGEST_TICK = 9;
const MOST_PARTS = 2000;
/** Fewer strokes than this are an ornament, or a box around some words. */
const LEAST_SHAPES = 8;
/** A picture under more characters than this is their background. */
const MOST_LABEL_CHARS = 80;

const isLarge = (box: Box): boolean =>
  widthOf(box) > LEAST_WIDTH && heightOf(box) > LEAST_HEIGHT && areaOf(box) > LEAST_AREA;
const placeOf = ({ left, top, right, bottom }: Box): string => [left, top, right, bottom].map(Math.round).join();

/** Boxes that nearly touch, in groups. */
function clustersOf(boxes: readonly Box[], near: number): { box: Box; parts: Box[] }[] {
  let clusters: { box: Box; parts: Box[] }[] = [];
  for (const box of boxes.slice(0, MOST_PARTS)) {
    const touches = ({ box: other }: { box: Box }): boolean =>
      overlap(other, box) > -near && other.top < box.bottom + near && other.bottom > box.top - near;
    const met = clusters.filter(touches);
    const parts = met[0]?.parts ?? [];
    parts.push(box, ...met.slice(1).flatMap((cluster) => cluster.parts));
    clusters = [
      ...clusters.filter((one) => !met.includes(one)),
      { box: boxAround([box, ...met.map((one) => one.box)]), parts },
    ];
  }
  return clusters;
}

/** Short strokes at equal distances along a line. */
function axesAmong(strokes: readonly Rule[], lines: readonly Rule[]): Rule[] {
  const ticks = strokes.filter(({ from, to }) => to - from > 1.5 && to - from < LONGEST_TICK);
  if (ticks.length < 3) return [];
  return lines.slice(0, MOST_PARTS).filter(({ at, from, to }) => {
    if (to - from < LEAST_HEIGHT) return false;
    const own = ticks.filter(
      (tick) => tick.at > from - 1 && tick.at < to + 1 && tick.from < at + 1 && tick.to > at - 1,
    );
    const steps = own.slice(1).map((tick, index) => tick.at - (own[index]?.at ?? 0));
    return runsOf(steps, (last, next) => next > 5 && Math.abs(next - last) < 0.5).some(({ length }) => length > 1);
  });
}

/** Where an axis across the page meets one down it. Steps and bars are straight lines, as a table's are. */
export function plotsOn({ across, down }: PdfPage): Box[] {
  const uprights = axesAmong(across, down);
  return (uprights.length > 0 ? axesAmong(down, across) : []).flatMap(({ at, from, to }) => {
    const upright = uprights.findLast(
      (axis) => axis.at < from + NEAR && axis.from < at && axis.to > at - (axis.to - axis.from) / 2,
    );
    return upright ? { left: upright.at, top: upright.from, right: to, bottom: at } : [];
  });
}

/** Gives each page's figures. What stands at one place on most pages is a letterhead. */
export function figureFinder(pages: readonly PdfPage[]): (page: PdfPage, charts: readonly Box[]) => Figure[] {
  const uses = new Map<string, number>();
  for (const { pictures, shapes } of pages)
    for (const place of new Set([...pictures, ...shapes.slice(0, 200)].map(placeOf)))
      uses.set(place, (uses.get(place) ?? 0) + 1);
  return (page, charts) => {
    const { width, height, fragments } = page;
    const isOwn = (box: Box): boolean => {
      const isInMargin = box.bottom < height * 0.15 || box.top > height * 0.88;
      // Slides put one screenshot after another in the same place.
      const isRepeated =
        areaOf(box) < width * height * 0.1 && (uses.get(placeOf(box)) ?? 0) > Math.max(2, pages.length / 2);
      return !isInMargin && !isRepeated;
    };
    const textIn = (box: Box, shortest: number): number =>
      sum(fragments, (fragment) =>
        fragment.text.length > shortest && holds(box, fragment) ? fragment.text.length : 0,
      );
    // A picture may be stored in strips.
    const pictures = clustersOf(page.pictures.filter(isOwn), 1)
      .map(({ box }) => box)
      .filter((box) => isLarge(box) && textIn(box, 0) < (areaOf(box) > width * height * 0.7 ? 1 : MOST_LABEL_CHARS));
    const drawings = clustersOf(
      page.shapes.filter((shape) => areaOf(shape) < width * height * 0.5 && isOwn(shape)),
      NEAR,
    )
      .filter(({ box, parts }) => parts.length >= LEAST_SHAPES && textIn(box, 40) < MOST_LABEL_CHARS * 2)
      .map(({ box }) => box);
    return clustersOf([...pictures, ...drawings, ...charts.filter(isOwn)], NEAR)
      .filter(({ box }) => isLarge(box))
      .map(({ box, parts }) => ({ ...box, pictures: pictures.filter((picture) => parts.includes(picture)) }));
  };
}
