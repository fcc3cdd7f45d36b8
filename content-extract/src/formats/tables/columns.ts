// Cells as data: which columns hold numbers, and what stands in the way of adding them up.

export type Value = string | number | null;

export interface Column {
  name: string;
  type: "number" | "text";
  values: Value[];
  /** Of a column of numbers: the cells that only say that a value is missing, such as "n/a". */
  missing: string[];
  /** Why a column that looks numeric is text. */
  obstacle?: string;
}

interface Written {
  isNegative: boolean;
  /** With their marks, as in "12,040.5". */
  digits: string;
  unit: string;
}

const PLAIN = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
const CURRENCY = String.raw`(?:[A-Z]{1,2}(?=\$))?\p{Sc}|USD|EUR|GBP|CNY|RMB|JPY|CHF`;
const WRITTEN = new RegExp(
  String.raw`^([-+−(]?) ?(${CURRENCY})? ?([-+−(]?)(\.?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{1,3})?) ?(\))? ?(${CURRENCY}|[%元])?(\))?$`,
  "u",
);
const WITH_POINT =
  /^(?:\d*|\d{1,3}(?:(?:,\d{3})+|(?: \d{3})+|(?:'\d{3})+)|\d{1,2}(?:,\d\d)+,\d{3})(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?: \d{3})+))(?:,\d+)?$/;
/** "00501" and a card's sixteen digits name something, and would lose digits as numbers. */
const CODE = /^0\d|^\d{16}/;
export const MISSING =
  /^(?:[-–—/?*.…]+|#?n\/?a|n\.a\.|nan|null|none|nil|tb[ad]|unknown|missing|#[a-z/0]+[!?]|无|暂无|未知|不适用)$/i;
/** With more words than this share, nobody takes a column for numbers. */
const MOST_STRAYS = 0.5;

function writtenOf(cell: string): Written | undefined {
  const [, before = "", currency, sign = "", digits, closed, unit, closedLast] =
    WRITTEN.exec(cell.normalize("NFKC")) ?? [];
  if (!digits || (before && sign) || (before + sign === "(") !== Boolean(closed ?? closedLast) || CODE.test(digits))
    return undefined;
  return { isNegative: /[-−(]/.test(before + sign), digits, unit: (currency ?? unit ?? "").replace("元", "¥") };
}

const fitsPoint = ({ digits }: Written): boolean => WITH_POINT.test(digits);
const fitsComma = ({ digits }: Written): boolean => WITH_COMMA.test(digits);

function numberOf({ isNegative, digits }: Written, mark: DecimalMark): number {
  const plain = mark === "." ? digits.replace(/[,' ]/g, "") : digits.replace(/[. ]/g, "").replace(",", ".");
  return isNegative ? -Number(plain) : Number(plain);
}

export type DecimalMark = "." | ",";

/** The mark that some cell of a table proves, as "12,50" and "0.5" do, if no other cell contradicts it. */
export function decimalMarkOf(cells: readonly string[]): DecimalMark | undefined {
  const numbers = cells.flatMap((cell) => writtenOf(cell) ?? []);
  const isPoint = numbers.some((number) => fitsPoint(number) && !fitsComma(number));
  const isComma = numbers.some((number) => fitsComma(number) && !fitsPoint(number));
  return isPoint === isComma ? undefined : isPoint ? "." : ",";
}

/** One cell as a number with a decimal point, or null. */
export function asNumber(cell: string): number | null {
  const written = writtenOf(cell.trim());
  return written && fitsPoint(written) ? numberOf(written, ".") : null;
}

const shown = (cell: string): string => JSON.stringify(cell.slice(0, 40));

/** `markOfTable` settles a column whose own cells could be read both ways. */
export function columnOf(name: string, cells: readonly string[], markOfTable: () => DecimalMark | undefined): Column {
  const text = (obstacle?: string): Column => ({
    name,
    type: "text",
    values: cells.map((cell) => cell || null),
    missing: [],
    obstacle,
  });
  const filled = cells.filter(Boolean);
  const isThousands = (cell: string): boolean => !cell.includes(".") || /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell);
  if (filled.length === 0) return text();
  if (
    filled.every((cell) => PLAIN.test(cell)) &&
    !(filled.every(isThousands) && filled.some((cell) => cell.includes(".")))
  )
    return { name, type: "number", values: cells.map((cell) => (cell ? Number(cell) : null)), missing: [] };

  const [missing, strays]: [string[], string[]] = [[], []];
  const read: (Written | undefined)[] = [];
  for (const cell of cells) {
    const written = cell ? writtenOf(cell) : undefined;
    if (cell && !written) (MISSING.test(cell) ? missing : strays).push(cell);
    if (strays.length > filled.length * MOST_STRAYS) return text();
    read.push(written);
  }
  const numbers = read.filter((number) => number !== undefined);
  if (numbers.length === 0) return text();
  if (strays[0] !== undefined)
    return text(
      `${strays.length} of its cells ${strays.length > 1 ? "are no numbers, such as" : "is no number:"} ${shown(strays[0])}`,
    );
  // A statement puts its currency on the first row alone. A bare number among percentages may be a fraction.
  const units = new Set(numbers.flatMap(({ unit, digits }) => (digits === "0" ? [] : unit)));
  if (!units.has("%")) units.delete("");
  if (units.size > 1) return text(`it mixes units (${[...units].map((unit) => unit || "none").join(", ")})`);

  const [isPoint, isComma] = [numbers.every(fitsPoint), numbers.every(fitsComma)];
  const dotted = numbers.find(({ digits }) => digits.includes("."));
  const mark =
    isPoint && isComma ? (markOfTable() ?? (dotted ? undefined : ".")) : isPoint ? "." : isComma ? "," : undefined;
  if (mark)
    return { name, type: "number", values: read.map((number) => (number ? numberOf(number, mark) : null)), missing };
  if (isPoint) return text(`the point in ${shown(dotted?.digits ?? "")} may mark decimals or thousands`);
  const isNumberLike = numbers.filter((number) => fitsPoint(number) || fitsComma(number)).length > numbers.length / 2;
  return text(isNumberLike ? "its cells mark decimals in different ways" : undefined);
}
