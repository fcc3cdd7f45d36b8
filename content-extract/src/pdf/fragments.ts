import type { getDocumentProxy } from "unpdf";
import { printable } from "../../../shared/output/markdown.ts";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** A run of text on one baseline with no wide gap in it. In points, from the top left of the page as it is shown. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  font: string;
  monospace: boolean;
  /** Its place in the order of drawing. */
  order: number;
}

export interface Page {
  height: number;
  fragments: Fragment[];
  /** Stamps, watermarks and turned labels, which belong to no line. */
  turned: string;
}

// In font sizes.
const WORD_GAP = 0.15;
const WIDEST_GAP = 0.9;
const WIDEST_STRETCH = 6;
const SAME_LINE = 0.55;

/** Some producers map common Chinese characters to the radicals that look like them, which no query would match. */
function cleanText(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return printable(text)
    .replace(/[\u2e80-\u2fdf\uf900-\ufaff]/g, (radical) => radical.normalize("NFKC"))
    .replace(/[\n\t\u00a0]/g, " ");
}

function extend(run: Fragment, next: Fragment, rightToLeft: boolean): boolean {
  const size = Math.max(run.size, next.size);
  if (Math.abs(next.baseline - run.baseline) > size * SAME_LINE) return false;
  // Text is often drawn twice, a hair apart, to look bold.
  if (run.text.endsWith(next.text) && Math.abs(next.right - run.right) < size * 0.1) return true;
  const gap = next.left - run.right;
  if (gap > size * WIDEST_GAP || gap < -size) return false;
  const space = gap > size * WORD_GAP && !run.text.endsWith(" ") ? " " : "";
  // A drop cap or a footnote mark does not set the style of its line.
  if (next.text.length > run.text.length)
    Object.assign(run, { size: next.size, baseline: next.baseline, font: next.font });
  run.text = rightToLeft ? next.text + space + run.text : run.text + space + next.text;
  run.right = next.right;
  run.monospace &&= next.monospace;
  return true;
}

/** Justified type can be spaced as widely as a table, but its gaps are all alike and stand between single words. */
function joinStretched(fragments: readonly Fragment[]): Fragment[] {
  const gaps = fragments.map(({ left, baseline, size, text }, index) => {
    const last = fragments[index - 1];
    const gap = last && Math.abs(last.baseline - baseline) < size * SAME_LINE ? (left - last.right) / size : 0;
    return gap > 0 && gap < WIDEST_STRETCH && /\p{Ll}/u.test(text + last?.text) ? gap : Number.NaN;
  });
  const isStretchAround = (index: number): boolean =>
    Math.abs((gaps[index] ?? Number.NaN) - (gaps[index + 1] ?? Number.NaN)) < 0.1 &&
    !fragments[index]?.text.trim().includes(" ");
  const joined: Fragment[] = [];
  for (const [index, fragment] of fragments.entries()) {
    const run = joined.at(-1);
    if (run && (isStretchAround(index) || isStretchAround(index - 1))) {
      joined[joined.length - 1] = { ...run, text: `${run.text.trimEnd()} ${fragment.text}`, right: fragment.right };
    } else joined.push(fragment);
  }
  return joined;
}

export async function readPage(pdf: Pdf, number: number): Promise<Page> {
  const page = await pdf.getPage(number);
  const { items, styles } = await page.getTextContent();
  const { height, transform } = page.getViewport({ scale: 1 });
  const [a = 1, b = 0, c = 0, d = -1, e = 0, f = height] = transform;
  const fragments: Fragment[] = [];
  let turned = "";
  for (const item of items) {
    if (!("str" in item) || item.str.trim() === "") continue;
    const [alongX = 1, alongY = 0, upX = 0, upY = 1, x = 0, y = 0]: number[] = item.transform;
    const text = cleanText(item.str);
    if (item.dir === "ttb" || Math.abs(b * alongX + d * alongY) > 0.2 * (a * alongX + c * alongY)) {
      turned += `${text} `;
      continue;
    }
    const left = a * x + c * y + e;
    const fragment: Fragment = {
      text,
      left,
      right: left + item.width,
      baseline: b * x + d * y + f,
      size: Math.hypot(upX, upY),
      font: item.fontName,
      monospace: styles[item.fontName]?.fontFamily === "monospace",
      order: fragments.length,
    };
    const run = fragments.at(-1);
    if (!run || !extend(run, fragment, item.dir === "rtl")) fragments.push(fragment);
  }
  page.cleanup();
  return { height, fragments: joinStretched(fragments), turned: turned.trim() };
}

/** Fragments that share a baseline: rows from the top, each from the left. */
export function rowsOf(fragments: readonly Fragment[]): Fragment[][] {
  const rows: Fragment[][] = [];
  for (const fragment of fragments.toSorted((a, b) => a.baseline - b.baseline)) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (first && fragment.baseline - first.baseline <= Math.min(first.size, fragment.size) * SAME_LINE)
      row.push(fragment);
    else rows.push([fragment]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

export function textOfRow(row: readonly Fragment[]): string {
  return row.map(({ text }) => text.trim()).join(" ");
}

/** The value of a property that most of the text has. */
export function commonest<T>(fragments: Iterable<Fragment>, property: (fragment: Fragment) => T): T | undefined {
  const lengths = new Map<T, number>();
  for (const fragment of fragments) {
    const value = property(fragment);
    lengths.set(value, (lengths.get(value) ?? 0) + fragment.text.length);
  }
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
}
