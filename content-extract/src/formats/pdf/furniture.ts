import { type Fragment, type PdfPage, rowsOf, textOfRow } from "./fragments.ts";

/** The share of a page's height, at the top and at the bottom, where running headers and footers stand. */
const MARGIN = 0.15;
const MOST_ROWS = 3;
/** In font sizes: the distance between baselines that sets a row apart from the body. */
const APART = 1.9;
const PAGE_NUMBER =
  /^[-–—\s]*(?:(?:page|p\.|第)\s?)?(?:\d{1,5}|[ivx]{1,6})(?:\s?页)?(?:\s?(?:\/|of|[,，/]?\s?共)\s?\d{1,4}(?:\s?页)?)?[-–—\s]*$/i;

interface EdgeRow {
  fragments: Fragment[];
  text: string;
  size: number;
  /** What it has in common with itself on other pages. The first is its exact text. */
  keys: string[];
  inMargin: boolean;
  /** A gap, or its smaller type, parts it from the next row inwards. */
  apart: boolean;
}

/** A row repeats if its text does, or does but for a number that rises with the page's. */
function keysOf(row: readonly Fragment[], pageIndex: number): string[] {
  const text = textOfRow(row);
  // A sentence that mentions its own page is still a sentence.
  if (/\p{L}[.。]$/u.test(text)) return [text];
  const numbers = [...text.matchAll(/\d{1,5}/g)];
  const counted = [...numbers.slice(0, 1), ...numbers.slice(1).slice(-2)].map(
    ({ 0: digits, index }) =>
      `${text.slice(0, index)}\n${Number(digits) - pageIndex}\n${text.slice(index + digits.length)}`,
  );
  // A short chapter's header never repeats, but the page number at its far end goes on rising.
  const ends = row.length === 2 ? row.filter((cell) => /^\d{1,5}$/.test(cell.text)) : [];
  // Front matter is counted in Roman numerals, under the header of the rest.
  const name =
    row.length === 2 && row.some((cell) => PAGE_NUMBER.test(cell.text))
      ? row.filter((cell) => !PAGE_NUMBER.test(cell.text))
      : [];
  return [
    text,
    ...counted,
    ...name.map((cell) => `\n${cell.text}`),
    ...ends.map((cell) => `\n${Number(cell.text) - pageIndex}\n`),
  ];
}

/** The rows at one edge of a page, outermost first, and one more to compare them with. */
function edgeOf(
  fromTop: readonly Fragment[][],
  { height }: PdfPage,
  pageIndex: number,
  side: "top" | "bottom",
): EdgeRow[] {
  const rows = side === "top" ? fromTop : fromTop.toReversed();
  return rows.slice(0, MOST_ROWS + 1).map((fragments, index) => {
    const { baseline = 0, size = 0 } = fragments[0] ?? {};
    const text = textOfRow(fragments);
    const inner = rows[index + 1]?.[0];
    return {
      fragments,
      text,
      size,
      keys: keysOf(fragments, pageIndex),
      inMargin: (side === "top" ? baseline : height - baseline) < height * MARGIN,
      apart: !inner || Math.abs(inner.baseline - baseline) > size * APART || size < inner.size * 0.9,
    };
  });
}

function furnitureAt(edges: readonly EdgeRow[][], bodySize: number): Fragment[] {
  const pagesWith = new Map<string, Set<number>>();
  for (const [page, edge] of edges.entries()) {
    for (const key of edge.flatMap(({ keys }) => keys)) pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(page));
  }
  const found = edges.map((edge, page) => {
    // Facing pages take turns, and a header may last for one chapter only.
    const recurs = (key: string): boolean => {
      const pages = pagesWith.get(key) ?? new Set();
      return pages.size >= Math.min(3, edges.length) && [-2, -1, 1, 2].some((step) => pages.has(page + step));
    };
    // Large type with a rising number is a heading: "Chapter 7".
    const repeats = ({ keys, size }: EdgeRow): boolean =>
      keys.slice(0, size > bodySize * 1.1 ? 1 : undefined).some(recurs);
    // A web page that was printed has its page numbers wherever its text ends.
    const isFooter = (row: EdgeRow): boolean =>
      row === edge[0] &&
      edge.length > 1 &&
      row.apart &&
      row.size <= bodySize * 1.1 &&
      row.text.length < 80 &&
      row.keys.slice(1).some(recurs);
    const isRunning = (row: EdgeRow): boolean =>
      row.inMargin ? repeats(row) || (row.apart && PAGE_NUMBER.test(row.text)) : isFooter(row);
    // Where a part begins, its heading says again what the running header says.
    const isEcho = (row: EdgeRow): boolean => edge.find(({ text }) => text === row.text) !== row;
    const firstOwn = edge.findIndex((row) => !isRunning(row) || isEcho(row));
    const running = edge.slice(0, Math.min(MOST_ROWS, firstOwn < 0 ? edge.length : firstOwn));
    // A page whose only lines differ from its neighbours' by a number has no other text to head.
    if (running.length === edge.length && running.some(({ text }) => !recurs(text) && !PAGE_NUMBER.test(text)))
      return [];

    const body = edge[running.length];
    const everywhere = running.every(({ keys }) =>
      keys.some((key) => (pagesWith.get(key)?.size ?? 0) > edges.length * 0.8),
    );
    // Without a gap, a row that repeats may be a table's header or a form's first line.
    const tight = everywhere && edges.length > 3 && body && !repeats(body) && running.at(-1)?.fragments.length === 1;
    const isNumbered =
      edges.length > 3 && running[0]?.keys.slice(1).some((key) => (pagesWith.get(key)?.size ?? 0) > edges.length / 2);
    const count = tight
      ? running.length
      : Math.max(running.findLastIndex(({ apart }) => apart) + 1, isNumbered && body && !repeats(body) ? 1 : 0);
    return running.slice(0, count).flatMap(({ fragments }) => fragments);
  });
  // A chapter of one page has a footer that never repeats, in the place where the others stand.
  const places = found.flatMap(([first]) => (first ? Math.round(first.baseline) : []));
  const isUsualPlace = (baseline: number): boolean =>
    places.filter((place) => Math.abs(place - baseline) < 1.5).length >= Math.max(3, edges.length / 4);
  return found.flatMap((fragments, page) => {
    const [row, inner] = edges[page] ?? [];
    if (fragments.length > 0 || !row?.inMargin || !row.apart || !inner || row.size > bodySize * 1.1) return fragments;
    return /^\d+ |\D \d+$/.test(row.text) && isUsualPlace(row.fragments[0]?.baseline ?? 0) ? row.fragments : [];
  });
}

/** A page's number at one end of a line, or after the word for it. */
const NUMBER_WITHIN =
  /(?:\b(?:page|p\.|seite) ?|第 ?|^|(?<=\s)(?=\d+(?: ?(?:\/|of) ?\d+)?$))(\d{1,5})(?![\d.,:]|\/\d+\/|[-a-z])(?: ?页)?(?: ?(?:\/|of|[,，/]? ?共) ?\d{1,4}(?: ?页)?)?/gi;

/** Each page's running lines without its number, which is known by rising with the pages around it. */
function wordsOf(running: readonly Fragment[][]): string[][] {
  const offsets = running.map(
    (fragments, page) =>
      new Set(
        fragments.flatMap(({ text }) =>
          Array.from(text.matchAll(NUMBER_WITHIN), ([, number]) => Number(number) - page),
        ),
      ),
  );
  return running.map((fragments, page) => {
    const counts = (number: number): boolean =>
      number === page + 1 || [-2, -1, 1, 2].some((step) => offsets[page + step]?.has(number - page));
    const isNumbered = fragments.some(({ text }) => PAGE_NUMBER.test(text));
    return fragments
      .filter(({ text }) => !PAGE_NUMBER.test(text))
      .map(({ text }) =>
        isNumbered ? text : text.replace(NUMBER_WITHIN, (all, number) => (counts(Number(number)) ? "" : all)),
      )
      .map((text) => text.replace(/^[\s|·•–—-]+|[\s|·•–—-]+$/g, ""))
      .filter((text) => /[\p{L}\p{N}]/u.test(text));
  });
}

/** A page without its running lines, and what those say. */
export interface Stripped {
  page: PdfPage;
  header: string[];
  footer: string[];
}

/** The pages without their running headers, footers, page numbers and repeated watermarks. */
export function withoutFurniture(pages: readonly PdfPage[], bodySize: number): Stripped[] {
  const rows = pages.map((page) => rowsOf(page.fragments));
  const [tops = [], bottoms = []] = (["top", "bottom"] as const).map((side) => {
    const edges = pages.map((page, index) => edgeOf(rows[index] ?? [], page, index, side));
    const running = new Set(furnitureAt(edges, bodySize));
    return rows.map((own) =>
      [...own.slice(0, MOST_ROWS), ...own.slice(MOST_ROWS).slice(-MOST_ROWS)]
        .flat()
        .filter((fragment) => running.has(fragment)),
    );
  });
  const furniture = new Set([...tops, ...bottoms].flat());
  const [headers, footers] = [wordsOf(tops), wordsOf(bottoms)];
  return pages.map((page, index) => ({
    page: {
      ...page,
      fragments: page.fragments.filter((fragment) => !furniture.has(fragment)),
      turned: textOfRow(page.turned) === textOfRow(pages[index - 1]?.turned ?? []) ? [] : page.turned,
    },
    header: headers[index] ?? [],
    footer: footers[index] ?? [],
  }));
}
