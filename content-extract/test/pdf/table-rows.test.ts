import { expect, test } from "vitest";
import { rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { cells, grid, markdownOf, paragraph, rowsIn } from "./pages.ts";

const across = (from: number, to: number, ys: number[]) => ys.map((y) => rule(from, y, to, y));

test("the order of drawing tells a cell that wraps from the next row", async () => {
  const rows = [
    [["Member"], ["Kiln"], ["Town"]],
    [["Harbour Studio", "Pottery School"], ["Large Gas", "North Yard"], ["Leith"]],
    [["Quay Works"], ["Small Wood"], ["Oban"]],
    [["Cross Street", "Clay Club"], ["Electric"], ["Perth"]],
  ];
  const page = rows.flatMap((row, index) =>
    row.flatMap((lines, column) =>
      lines.map((text, line) => ({ text, x: 72 + column * 140, y: [200, 213, 239, 252][index] + line * 13 })),
    ),
  );
  expect(rowsIn(await markdownOf(page))).toEqual(rows.map((row) => row.map((lines) => lines.join(" "))));
});

test("a narrow gap that runs down a table parts its columns", async () => {
  const rows = [
    [112, "Clay", "2023", "2024"],
    [130, "Red", "4105", "5210"],
    [142, "White", "3320", "6118"],
    [154, "Grey", "7041", "8002"],
  ];
  const page = [...cells([72, 150, 179], rows), ...across(68, 210, [100, 118, 160])];
  expect(rowsIn(await markdownOf(page))).toEqual(rows.map((row) => row.slice(1)));
});

test("a caption and a note inside a table's frame are not its rows", async () => {
  const rows = [
    [132, "Clay", "Loss"],
    [150, "Red", "4.1"],
    [168, "White", "2.2"],
  ];
  const markdown = await markdownOf([
    ...setLines(["Exhibit 2. Loss by clay"], { y: 113 }),
    ...cells([72, 200], rows),
    ...setLines(["Source: the kiln's log."], { y: 187 }),
    ...[...grid([68, 300], [100, 120, 138, 156, 174, 194]), rule(196, 120, 196, 174)],
  ]);
  expect(rowsIn(markdown)).toEqual(rows.map((row) => row.slice(1)));
  expect(markdown).toMatch(/Exhibit 2\. Loss by clay\n\n\|.*\|\n\nSource: the kiln's log\./s);
});

test("a row of standard errors takes no label from the rows around it", async () => {
  const rows = [
    [212, "Term", "Gas", "Wood"],
    [230, "Heat", "0.41", "0.52"],
    [242, "", "(0.02)", "(0.03)"],
    [254, "Damp", "0.13", "0.27"],
    [266, "", "(0.01)", "(0.04)"],
  ];
  const page = [...paragraph(100), ...cells([72, 150, 220], rows), ...across(68, 260, [200, 218, 272])];
  expect(rowsIn(await markdownOf(page))).toEqual(rows.map((row) => row.slice(1)));
});
