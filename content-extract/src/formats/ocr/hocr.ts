// Puts tesseract's words through the PDF reader's layout, so that a scan gets its columns, tables and headings too.
import { decodeHTML } from "entities";
import * as z from "zod/mini";
import { paragraphs } from "../../../../shared/output/markdown.ts";
import { emptyPage, type Fragment, type PdfPage, rowsOf } from "../pdf/fragments.ts";
import { type Box, runsOf, sum } from "../pdf/geometry.ts";
import { layOut } from "../pdf/layout.ts";

export const Recognised = z.object({
  markdown: z.string(),
  /** tesseract's own, from 0 to 100, over the characters. 0 if there are none. */
  confidence: z.number(),
});
export type Recognised = z.infer<typeof Recognised>;

interface Word extends Box {
  text: string;
  confidence: number;
}

interface Line {
  words: Word[];
  size: number;
  /** It runs another way than the page: a stamp in the margin, or a chart's axis. */
  isTurned: boolean;
}

const PAGE = /<div class='ocr_page'/;
const LINE = /<span class='ocr_(?:line|header|caption|textfloat)'/;
const WORD = /<span class='ocrx_word'[^>]*?bbox ([\d ]+); x_wconf (\d+)[^>]*>(.*?)<\/span>/g;
const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;
/** The layout's rules are in points, for type of about this size. */
const BODY_POINTS = 10;
/** Sizes are estimates: within this factor of the usual one, a line is body text. */
const SIZE_NOISE = 1.3;
/** In type sizes. A wider gap parts two cells. */
const WIDEST_GAP = 1.5;
const LONGEST_CELL = 16;
/** With less confidence, a large line is a logo and no heading, and a line set sideways is a column of cells or a drawing. */
const SURE = 60;
/** One dollar sign, read twice: as itself and as a sign that looks like it. */
const DOUBLED_DOLLAR = /^(?:§\$|\$[§$S])(?=[\d(]|$)/;

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
const isSure = (words: readonly Word[]): boolean => median(words.map(({ confidence }) => confidence)) >= SURE;
const numberAfter = (name: string, tag: string): number => Number(tag.match(`^[^>]*?${name} ([\\d.]+)`)?.[1] ?? 0);

/** Where a box would be with the page upright. `angle` is how far the text is turned anticlockwise. */
function upright(bbox: string, angle: number, [width = 0, height = 0]: number[]): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = bbox.split(" ").map(Number);
  if (angle === 90) return { left: height - bottom, right: height - top, top: left, bottom: right };
  if (angle === 180) return { left: width - right, right: width - left, top: height - bottom, bottom: height - top };
  if (angle === 270) return { left: top, right: bottom, top: width - right, bottom: width - left };
  return { left, top, right, bottom };
}

function linesOf(page: string): Line[] {
  const sheet = /bbox 0 0 (\d+) (\d+)/.exec(page)?.slice(1).map(Number) ?? [];
  const tags = page.split(LINE).slice(1);
  const angle = median(tags.map((tag) => numberAfter("textangle", tag)));
  return tags.flatMap((tag) => {
    const words = Array.from(tag.matchAll(WORD), ([, bbox = "", confidence, text = ""]) => ({
      ...upright(bbox, angle, sheet),
      confidence: Number(confidence),
      text: decodeHTML(text.replace(/<[^>]*>/g, ""))
        .trim()
        .replace(DOUBLED_DOLLAR, "$"),
    })).filter(({ text }) => text !== "");
    return words.length > 0
      ? { words, size: numberAfter("x_size", tag) || 1, isTurned: numberAfter("textangle", tag) !== angle }
      : [];
  });
}

/** How far a crooked scan's lines fall for each pixel that they advance. */
function slopeOf(lines: readonly Line[]): number {
  const slopes = lines.flatMap(({ words }) =>
    words.slice(words.length >> 1).flatMap((far, index) => {
      const near = words[index] ?? far;
      return far.left > near.right ? (far.bottom - near.bottom) / (far.left - near.left) : [];
    }),
  );
  return median(slopes);
}

/** tesseract parts Chinese into words of its own. */
function textOf(words: readonly Word[]): string {
  return words.reduce((line, { text }) => {
    const isUnspaced = line === "" || UNSPACED.test(line.slice(-1) + text.charAt(0));
    return line + (isUnspaced ? "" : " ") + text;
  }, "");
}

/** The layout tells a table from columns of prose by the order of drawing, and tesseract goes down both alike. */
function tablesByRow(fragments: readonly Fragment[]): Fragment[] {
  const ordered = rowsOf(fragments).flatMap((row) => {
    const isOfCells = row.slice(1).every(({ text }) => text.length < LONGEST_CELL);
    return isOfCells ? row.map((cell) => ({ ...cell, order: row[0]?.order ?? 0 })) : row;
  });
  return ordered.sort((a, b) => a.order - b.order).map((fragment, order) => ({ ...fragment, order }));
}

function pageOf(lines: readonly Line[]): PdfPage {
  const body = median(lines.flatMap(({ words, size }) => words.map(() => size)));
  const [scale, slope] = [BODY_POINTS / body, slopeOf(lines)];
  const fragments: Fragment[] = [];
  for (const { words, size } of lines) {
    const baseline = median(words.map(({ left, bottom }) => bottom - slope * left));
    const across = (x: number): number => (x + slope * baseline) * scale;
    for (const run of runsOf(words, (last, next) => next.left - last.right < size * WIDEST_GAP)) {
      fragments.push({
        text: textOf(run),
        left: across(Math.min(...run.map(({ left }) => left))),
        right: across(Math.max(...run.map(({ right }) => right))),
        baseline: baseline * scale,
        size: size < body * SIZE_NOISE || !isSure(run) ? BODY_POINTS : size * scale,
        ...{ font: "", color: 0, bold: false, italic: false, monospace: false, order: fragments.length },
      });
    }
  }
  // With a margin, or a cropped picture's first and last lines would pass for a running header and footer.
  const height = Math.max(...fragments.map(({ baseline }) => baseline));
  const placed = tablesByRow(fragments).map((fragment) => ({ ...fragment, baseline: fragment.baseline + height / 4 }));
  const width = Math.max(...fragments.map(({ right }) => right)) + Math.min(...fragments.map(({ left }) => left));
  return { ...emptyPage(), width, height: height * 1.5, fragments: placed };
}

/** One picture's text. A TIFF may hold several sheets. */
export function readHocr(hocr: string): Recognised {
  const sheets = hocr
    .split(PAGE)
    .map(linesOf)
    .filter((lines) => lines.length > 0);
  const words = sheets.flat().flatMap((line) => line.words);
  const length = sum(words, ({ text }) => text.length);
  const texts = sheets.map((lines) => {
    const { markdown } = layOut([pageOf(lines.filter(({ isTurned }) => !isTurned))], []);
    const aside = textOf(lines.flatMap(({ isTurned, words }) => (isTurned && isSure(words) ? words : [])));
    return paragraphs(markdown.replace(/^.*/, "").trim(), aside && `(Set sideways: ${aside})`);
  });
  return {
    markdown: texts.join("\n\n"),
    confidence: sum(words, ({ text, confidence }) => text.length * confidence) / Math.max(1, length),
  };
}
