// The little that is needed of Excel's binary format, by [MS-XLS].
import CFB from "cfb";
import type { Additions, Section } from "./additions.ts";
import { textOf } from "./compound.ts";
import { type Show, showOf } from "./number-formats.ts";

const [SHEET, OBJECT, TEXT_OBJECT, CONTINUE, NOTE] = [0x85, 0x5d, 0x1b6, 0x3c, 0x1c];
const [DATE_1904, FORMAT, STYLE] = [0x22, 0x41e, 0xe0];
const [FORMULA, NUMBER, SHORT_NUMBER, SHORT_NUMBERS] = [0x06, 0x203, 0x27e, 0xbd];
/** A cell has no room for text, so it gets a number that stands for it, counted from the least that a short one holds. */
const FIRST_STAND_IN = -(2 ** 29);
const [SHARED_TEXT, TEXT] = [0xfd, 0x204];
const CELLS = [FORMULA, NUMBER, SHORT_NUMBER, SHORT_NUMBERS, SHARED_TEXT, TEXT];

function* recordsOf(book: Buffer): Generator<{ at: number; type: number; data: Buffer }> {
  for (let at = 0; at + 4 <= book.length; at += 4 + book.readUInt16LE(at + 2))
    yield { at, type: book.readUInt16LE(at), data: book.subarray(at + 4, at + 4 + book.readUInt16LE(at + 2)) };
}

export function prepareOldExcel(book: Buffer, { sections }: Additions): void {
  const sheetAt = new Map<number, Section>();
  const texts = new Map<number, string>();
  let [current, object, previous]: [Section, number, number] = [{ comments: [] }, 0, 0];
  for (const { at, type, data } of recordsOf(book)) {
    current = sheetAt.get(at) ?? current;
    // A chart sheet keeps a copy of its figures, and is of another type.
    if (current.hasCells === false && CELLS.includes(type)) current.hasCells = true;
    if (type === SHEET) {
      const sheet = {
        name: textOf(data.subarray(8), data[7] === 1),
        hidden: data[4] !== 0,
        hasCells: data[5] === 0 ? false : undefined,
        comments: [],
      };
      sheetAt.set(data.readUInt32LE(0), sheet);
      sections.push(sheet);
    } else if (type === OBJECT) object = data.readUInt16LE(6);
    else if (type === CONTINUE && previous === TEXT_OBJECT) texts.set(object, textOf(data.subarray(1), data[0] === 1));
    else if (type === NOTE) {
      const column = data.readUInt16LE(2);
      const letters = String.fromCharCode(...(column >= 26 ? [64 + Math.floor(column / 26)] : []), 65 + (column % 26));
      current.comments.push({
        on: `${letters}${data.readUInt16LE(0) + 1}`,
        text: texts.get(data.readUInt16LE(6)) ?? "",
      });
    }
    previous = type;
  }
}

/** Thirty bits of an integer or of a double, and perhaps in hundredths. */
function shortNumber(bits: number): number {
  const double = Buffer.alloc(8);
  double.writeInt32LE(bits & ~3, 4);
  return (bits & 2 ? bits >> 2 : double.readDoubleLE()) / (bits & 1 ? 100 : 1);
}

/** The file with stand-ins for the numbers that a format changes, and the way to get a cell's text back. */
export function withOldNumbersShown(book: Buffer): { file: Uint8Array; restore(cell: string): string } | undefined {
  const codes = new Map<number, string>();
  const shows: (Show | undefined)[] = [];
  const texts: string[] = [];
  let startsIn1904 = false;
  /** `cell` is a style, and then a number. */
  const replace = (cell: Buffer, isShort: boolean): void => {
    const show = shows[cell.readUInt16LE()];
    const value = isShort ? shortNumber(cell.readInt32LE(2)) : cell.readDoubleLE(2);
    // A formula whose result is no number has NaN there. One that could pass for a stand-in gets one too.
    if (Number.isNaN(value) || !(show || (value >= FIRST_STAND_IN && value < FIRST_STAND_IN + book.length))) return;
    const standIn = FIRST_STAND_IN + texts.push((show ?? String)(value)) - 1;
    cell.writeUInt16LE(0);
    if (isShort) cell.writeInt32LE((standIn << 2) | 2, 2);
    else cell.writeDoubleLE(standIn, 2);
  };
  for (const { type, data } of recordsOf(book)) {
    if (type === DATE_1904) startsIn1904 = data[0] === 1;
    else if (type === FORMAT) codes.set(data.readUInt16LE(), textOf(data.subarray(5), data[4] === 1));
    else if (type === STYLE) shows.push(showOf(data.readUInt16LE(2), codes, startsIn1904));
    else if (type === FORMULA || type === NUMBER) replace(data.subarray(4), false);
    else if (type === SHORT_NUMBER || type === SHORT_NUMBERS)
      for (let at = 4; at + 6 <= data.length; at += 6) replace(data.subarray(at), true);
  }
  if (texts.length === 0) return undefined;
  const container = CFB.utils.cfb_new();
  CFB.utils.cfb_add(container, "/Workbook", book);
  return {
    file: CFB.write(container, { type: "buffer" }),
    restore: (cell) => (/^-\d{9}$/.test(cell) && texts[Number(cell) - FIRST_STAND_IN]) || cell,
  };
}
