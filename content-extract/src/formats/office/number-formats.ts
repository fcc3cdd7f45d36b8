import { format, getFormatInfo } from "numfmt";
import { escapedInline } from "../../../../shared/markdown/write.ts";
import { inline } from "../../../../shared/output/markdown.ts";

/** A cell's number as text. */
export type Show = (value: number) => string;

/** Formats that a workbook uses without spelling them out. Those of money are left out: their sign is the viewer's own. */
const BUILT_IN: Readonly<Record<number, string>> = {
  9: "0%",
  10: "0.00%",
  14: "m/d/yy",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "m/d/yy h:mm",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
};
/** Its sections only round the number and group its digits. */
const ONLY_ROUNDS = /^(?:General|@|-?\(?(?:#[#,]*0?|0)(?:\.[0#]*)?\)?(?:E[+-]0+)?|"?-"?\?*|)$/i;
const PADDING = /[_*].|\[[a-z]+\d*\]|\\(?=[-() ])| /gi;
/** The digits of an amount, unless they are scaled to thousands. Quoted text comes first, to be passed over. */
const AMOUNT = /("[^"]*"|\[[^\]]*\])|(?<![#0,.])(?:#,##0(?:\.[0#]+)?|0\.[0#]+)(?![#0,.E])/g;
const LONGEST_TEXT = 255;
const DAYS_FROM_1900_TO_1904 = 1462;
/** The last of the year 9999. */
const LAST_DAY = 2_958_465;

const isEastAsianDate = (id: number): boolean => (id >= 27 && id <= 36) || (id >= 50 && id <= 58);

function isoDate(days: number, start: number): string {
  if (days < 0 || days + start > LAST_DAY) return String(days);
  if (days < 1) return format("hh:mm:ss", days);
  return format(Number.isInteger(days) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss", days + start);
}

/** The format with room for all the digits of this amount. Excel itself keeps fifteen. */
function unrounded(code: string, amount: number): string {
  const decimals = /\.\d+/.exec(String(Number(amount.toPrecision(15))))?.[0] ?? "";
  return code.replace(AMOUNT, (_, quoted?: string) => quoted ?? `0${decimals.replace(/\d/g, "0")}`);
}

/**
 * How to show the cells of one format, or undefined where the stored value already says the same.
 * `codes` are the workbook's own formats, by id.
 */
export function showOf(id: number, codes: ReadonlyMap<number, string>, startsIn1904: boolean): Show | undefined {
  const code = codes.get(id) ?? BUILT_IN[id] ?? "";
  const start = startsIn1904 ? DAYS_FROM_1900_TO_1904 : 0;
  if (!code && isEastAsianDate(id)) return (days) => isoDate(days, start);
  const sections = code.replace(PADDING, "").split(";");
  if (sections.every((section) => ONLY_ROUNDS.test(section))) return undefined;
  const { type } = getFormatInfo(code);
  if (type === "time" && /\[[hms]+\]/i.test(code)) return (days) => format("[h]:mm:ss", days, { throws: false });
  if (type === "date" || type === "datetime" || type === "time") return (days) => isoDate(days, start);
  if (type === "error") return undefined;
  return (value) => {
    const shown = format(type === "percent" ? code : unrounded(code, value), value, { throws: false });
    return escapedInline(inline(shown, LONGEST_TEXT)) || String(value);
  };
}
