import type { Drawing } from "./fragments.ts";
import { type Box, boxOf, compose, joinRules, type Matrix, most, type Rule, widthOf } from "./geometry.ts";
import type { Pdfium } from "./pdfium.ts";

/** A map has millions of strokes, and none of them is a table's. */
export const MOST_STROKES = 20_000;
/** In points: the thickest bar that is a line. */
const THIN = 3;
const [PATH, IMAGE, FORM] = [2, 3, 5];
const [CURVE_TO, MOVE_TO] = [1, 2];

interface Canvas extends Drawing {
  /** Of the last shade. */
  lastColor: number;
}

interface Point {
  x: number;
  y: number;
  curved: boolean;
}

function matrixOf({ api, out, float }: Pdfium, object: number): Matrix {
  api.FPDFPageObj_GetMatrix(object, out);
  return [float(0), float(1), float(2), float(3), float(4), float(5)];
}

function outlinesOf(pdf: Pdfium, path: number, toPage: Matrix): Point[][] {
  const { api, out, float } = pdf;
  const { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f } = compose(matrixOf(pdf, path), toPage);
  const outlines: Point[][] = [];
  for (let index = 0, count = Math.min(MOST_STROKES, api.FPDFPath_CountSegments(path)); index < count; index++) {
    const segment = api.FPDFPath_GetPathSegment(path, index);
    const type = api.FPDFPathSegment_GetType(segment);
    api.FPDFPathSegment_GetPoint(segment, out, out + 4);
    if (type === MOVE_TO) outlines.push([]);
    const x = float(0);
    const y = float(1);
    outlines.at(-1)?.push({ x: a * x + c * y + e, y: b * x + d * y + f, curved: type === CURVE_TO });
  }
  return outlines;
}

/** False if the box is too thick for a line. */
function addRule(drawing: Drawing, { left, top, right, bottom }: Box): boolean {
  const width = right - left;
  const height = bottom - top;
  if (Math.min(width, height) > THIN) return false;
  if (width > height) drawing.across.push({ at: (top + bottom) / 2, from: left, to: right });
  else drawing.down.push({ at: (left + right) / 2, from: top, to: bottom });
  return true;
}

function boundsOf(points: readonly Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

/** A shaded row is painted a cell at a time, and its spacers are as thin as lines. */
function extendShade({ shades, lastColor }: Canvas, box: Box, color: number): boolean {
  const last = shades.at(-1);
  const isNext = last && color === lastColor && Math.abs(box.left - last.right) < THIN;
  if (!isNext || Math.abs(box.top - last.top) + Math.abs(box.bottom - last.bottom) > 0.2) return false;
  last.right = Math.max(last.right, box.right);
  return true;
}

function addPath(drawing: Canvas, pdf: Pdfium, path: number, toPage: Matrix): void {
  const { api, out, int } = pdf;
  api.FPDFPath_GetDrawMode(path, out, out + 4);
  const stroked = int(1) !== 0;
  const filled = int(0) !== 0 && api.FPDFPageObj_GetFillColor(path, out, out + 4, out + 8, out + 12) !== 0;
  const shaded = filled && int(3) > 0 && Math.min(int(0), int(1), int(2)) < 253;
  if (!stroked && !shaded) return;
  const color = (int(0) << 16) | (int(1) << 8) | int(2);
  for (const points of outlinesOf(pdf, path, toPage)) {
    const box = boundsOf(points);
    if (points.length < 2 || (!stroked && extendShade(drawing, box, color)) || addRule(drawing, box)) continue;
    const sides = points.slice(1).map((point, index) => boundsOf([points[index] ?? point, point]));
    // A rounded corner is too small to make a shape of a box.
    const slope = most(sides, (side) => Math.min(widthOf(side), side.bottom - side.top));
    const straight = sides.filter((_, index) => !points[index + 1]?.curved);
    if (slope > THIN * 2 || straight.length < sides.length / 5) drawing.shapes.push(box);
    else if (stroked) for (const side of straight) addRule(drawing, side);
    else {
      drawing.shades.push(box);
      drawing.lastColor = color;
    }
  }
}

/** The lines, shades, shapes and pictures of a page. `bars` are the lines across, each as it was drawn. */
export function readDrawing(pdf: Pdfium, page: number, toPage: Matrix): Drawing & { bars: Rule[] } {
  const { api, out, float } = pdf;
  const drawing: Canvas = { across: [], down: [], shades: [], shapes: [], pictures: [], lastColor: 0 };
  const strokes = (): number =>
    drawing.across.length + drawing.down.length + drawing.shades.length + drawing.shapes.length;
  const visit = (object: number, matrix: Matrix): void => {
    const type = api.FPDFPageObj_GetType(object);
    if (type === PATH && strokes() < MOST_STROKES) addPath(drawing, pdf, object, matrix);
    else if (type === IMAGE) {
      api.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12);
      const box = boxOf(matrix, float(0), float(1), float(2), float(3));
      // Old TeX and some printer drivers draw a line as a picture.
      if (!addRule(drawing, box)) drawing.pictures.push(box);
    } else if (type === FORM) {
      const inner = compose(matrixOf(pdf, object), matrix);
      const count = api.FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(object, index), inner);
    }
  };
  const count = api.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(page, index), toPage);
  const { across, down, shades, shapes, pictures } = drawing;
  return { across: joinRules(across), down: joinRules(down), shades, shapes, pictures, bars: across };
}
