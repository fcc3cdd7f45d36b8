import type { Fragment, PdfPage } from "./fragments.ts";
import { areaOf, type Box, boxAround, heightOf, holds, most, runsOf, widthOf } from "./geometry.ts";

/** In points. */
const SLACK = 1.5;
const TICK = /^[-−$€£¥]?\d[\d,.]{0,12} ?[%kKM]?$/;

function around(boxes: readonly Box[], margin: number): Box {
  const { left, top, right, bottom } = boxAround(boxes);
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function alike<T>(items: readonly T[], measure: (item: T) => number): T[][] {
  const sorted = items.toSorted((a, b) => measure(a) - measure(b));
  return runsOf(sorted, (_, next, first) => measure(next) - measure(first) < SLACK);
}

/** Bars stand on one line, are equally thick, and differ in length. A table's shaded cells end together. */
function barCharts(boxes: readonly Box[], { fragments }: PdfPage): Box[] {
  const chartsOf = (
    foot: (box: Box) => number,
    thickness: (box: Box) => number,
    length: (box: Box) => number,
  ): Box[][] =>
    alike(boxes, foot)
      .flatMap((level) => (level.length > 2 ? alike(level, thickness) : []))
      .filter((bars) => new Set(bars.map((bar) => Math.round(length(bar) / 4))).size >= Math.max(3, bars.length / 2));
  const holdsWords = (bar: Box): boolean =>
    fragments.some(
      ({ left, right, baseline, text }) =>
        baseline > bar.top && baseline < bar.bottom && left < bar.right && right > bar.left && /\p{L}{2}/u.test(text),
    );
  return [...chartsOf(({ bottom }) => bottom, widthOf, heightOf), ...chartsOf(({ left }) => left, heightOf, widthOf)]
    .filter((bars) => most(bars, (bar) => Math.max(widthOf(bar), heightOf(bar))) > 30 && !bars.some(holdsWords))
    .map((bars) => around(bars, 8));
}

/** Numbers that fall by equal steps, at equal distances, down to zero or through it. */
function scales({ fragments, width }: PdfPage): Box[] {
  const numberOf = ({ text }: Fragment): number => Number(text.replace("−", "-").replace(/[^\d.-]/g, ""));
  const ticks = fragments.filter(({ text }) => TICK.test(text));
  if (!ticks.some((tick) => numberOf(tick) === 0)) return [];
  const continues = (last: Fragment, next: Fragment, first: Fragment, run: readonly Fragment[]): boolean => {
    const second = run[1] ?? next;
    const fall = numberOf(first) - numberOf(second);
    const isEven = Math.abs(next.baseline - last.baseline - (second.baseline - first.baseline)) < SLACK;
    return fall > 0 && isEven && Math.abs(numberOf(last) - numberOf(next) - fall) < fall / 50;
  };
  return alike(ticks, ({ right }) => right)
    .flatMap((column) =>
      runsOf(
        column.sort((a, b) => a.baseline - b.baseline),
        continues,
      ),
    )
    .filter((scale) => scale.length > 3 && scale.some((tick) => numberOf(tick) === 0))
    .map((scale) => {
      const box = around(
        scale.map((tick) => ({ ...tick, top: tick.baseline, bottom: tick.baseline })),
        10,
      );
      return { ...box, right: box.right + width * 0.3 };
    });
}

/** Where a page has charts and diagrams, whose labels are neither tables nor headings. */
export function chartsOn(page: PdfPage): Box[] {
  const isLarge = (shape: Box): boolean =>
    Math.min(widthOf(shape), heightOf(shape)) > 30 && areaOf(shape) < page.width * page.height * 0.25;
  const isBehindProse = (shape: Box): boolean =>
    page.fragments.some((fragment) => fragment.text.length > 25 && holds(shape, fragment));
  const shapes = page.shapes
    .filter(isLarge)
    .slice(0, 200)
    .filter((shape) => !isBehindProse(shape));
  return [...barCharts([...page.shades, ...page.shapes], page), ...scales(page), ...shapes];
}
