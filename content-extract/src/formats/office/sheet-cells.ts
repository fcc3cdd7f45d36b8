// anydoc lays a sheet out in full, which one far cell or 200,000 rows put past the memory cap. This holds only the cells.
import { Parser } from "htmlparser2";
import { escapedInline } from "../../../../shared/markdown/write.ts";
import type { Grid, Merge } from "../grid.ts";
import type { Show } from "./number-formats.ts";

export interface SheetCells {
  grid: Grid;
  /** The part ended before its cells did. */
  isCut: boolean;
  /** A program that writes a formula often leaves its value to Excel. */
  isUncomputed: boolean;
}

interface Listener {
  open(tag: string, attributes: Record<string, string>): void;
  /** `text` is that of the value or the runs that have just been read. */
  close(tag: string, text: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);
const unescapeControls = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Walks a part whose cells or strings hold text, as a `<v>` or as runs. Phonetic guides are left out. */
function walk(xml: string, listener: Listener): void {
  let [text, run, shift] = ["", "", ""];
  let [isInText, isPhonetic] = [false, false];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const tag = localName(name);
        if (tag === "c" || tag === "si") text = "";
        else if (tag === "v" || tag === "t") [isInText, run] = [!isPhonetic, ""];
        else if (tag === "rPh") isPhonetic = true;
        else if (tag === "vertAlign") shift = /^su[bp]/.exec(attributes.val ?? "")?.[0] ?? "";
        listener.open(tag, attributes);
      },
      ontext(part) {
        if (isInText) run += part;
      },
      onclosetag(name) {
        const tag = localName(name);
        if (tag === "v") text = run;
        else if (tag === "t") {
          const written = escapedInline(unescapeControls(run));
          text += shift && run.trim() ? `<${shift}>${written}</${shift}>` : written;
          shift = "";
        } else if (tag === "rPh") isPhonetic = false;
        isInText = false;
        listener.close(tag, text);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
}

export function sharedStringsOf(xml: string): string[] {
  const strings: string[] = [];
  walk(xml, { open() {}, close: (tag, text) => tag === "si" && strings.push(text) });
  return strings;
}

/** The row and column of "B12", from 0. */
function placeOf(name: string): [top: number, left: number] {
  let [left, at] = [0, 0];
  for (; name.charCodeAt(at) >= 65; at++) left = left * 26 + (name.charCodeAt(at) & 31);
  return [Number(name.slice(at)) - 1, left - 1];
}

function mergeOf(range: string): Merge {
  const [first = "", last = first] = range.replaceAll("$", "").split(":");
  const [[top, left], [bottom, right]] = [placeOf(first), placeOf(last)];
  return { top, left, height: bottom - top + 1, width: right - left + 1 };
}

/** Excel keeps fifteen digits, and saves 4.4 as 4.4000000000000004. */
export function plainNumber(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}

/** `shows` has, for each style of cell, how it shows a number. */
export function cellsOfSheet(
  xml: string,
  strings: readonly string[],
  shows: readonly (Show | undefined)[],
): SheetCells {
  const rows: string[][] = [];
  const merges: Merge[] = [];
  let [top, left] = [-1, -1];
  let cell: Record<string, string> = {};
  let [hasFormula, isUncomputed, lacksString] = [false, false, false];
  const textOf = (stored: string): string => {
    if (cell.t === "inlineStr") return stored;
    const value = stored.trim();
    if (value === "") return "";
    if (cell.t === "s") {
      lacksString ||= strings[Number(value)] === undefined;
      return strings[Number(value)] ?? "";
    }
    if (cell.t === "b") return value === "0" || value === "false" ? "FALSE" : "TRUE";
    if ((cell.t ?? "n") !== "n" || Number.isNaN(Number(value))) return escapedInline(unescapeControls(value));
    return shows[Number(cell.s ?? 0)]?.(Number(value)) ?? plainNumber(value);
  };
  walk(xml, {
    open(tag, attributes) {
      if (tag === "c") {
        [cell, hasFormula] = [attributes, false];
        if (attributes.r) [top, left] = placeOf(attributes.r);
        else left++;
      } else if (tag === "row") [top, left] = [attributes.r ? Number(attributes.r) - 1 : top + 1, -1];
      else if (tag === "f") hasFormula = true;
      else if (tag === "mergeCell" && attributes.ref) merges.push(mergeOf(attributes.ref));
    },
    close(tag, stored) {
      if (tag !== "c") return;
      const text = textOf(stored);
      isUncomputed ||= hasFormula && text === "" && cell.t !== "str";
      if (text === "") return;
      const row = rows[top] ?? [];
      row[left] = text;
      rows[top] = row;
    },
  });
  const isWhole = /<\/(?:\w+:)?sheetData>|<(?:\w+:)?sheetData ?\/>/.test(xml);
  return { grid: { rows, merges }, isCut: !isWhole || lacksString, isUncomputed };
}
