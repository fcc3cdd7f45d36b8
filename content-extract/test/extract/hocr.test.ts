import { expect, test } from "vitest";
import { readHocr } from "../../src/formats/ocr/hocr.ts";
import { rowsIn } from "../pdf/pages.ts";

const word = (text: string, right: number, y: number, confidence = 90) =>
  `<span class='ocrx_word' title='bbox ${right - text.length * 10} ${y} ${right} ${y + 20}; x_wconf ${confidence}'>${text}</span>`;
const line = (words: string[], turned = "") =>
  `<span class='ocr_line' title="${turned}x_size 20">${words.join("")}</span>`;
const row = (y: number, cells: string[]) =>
  line(cells.flatMap((text, column) => (text ? word(text, [200, 500, 620, 690, 810][column], y) : [])));
const read = (...lines: string[]) =>
  readHocr(`<div class='ocr_page' title='bbox 0 0 1000 1000'>${lines.join("")}</div>`).markdown;

const sales = (sign: string) => [
  row(100, ["Goods", "", "2023", "", "2022"]),
  row(130, ["Bowls", "$", "1,970", sign, "1,350"]),
  row(160, ["Vases", "", "2,728", "", "2,862"]),
  row(190, ["Tiles", "", "1,507", "", "1,732"]),
  row(220, ["Total", "$", "6,205", "$", "5,944"]),
];

test.each(["§$", "$§", "$$"])("a dollar sign that is read as %s makes no column", (sign) => {
  expect(rowsIn(read(...sales(sign)))[1]).toEqual(["Bowls", "$1,970", "$1,350"]);
});

test("a line set sideways is kept only if it is read with confidence", () => {
  const turned = [word("Draft", 950, 300), word("DosSsoc", 950, 500, 5)].map((one) => line([one], "textangle 90; "));
  expect(read(...sales("$"), ...turned)).toMatch(/\(Set sideways: Draft\)$/);
});
