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

test("a list of labels between two rules is a row each, and a label that wraps is one", async () => {
  const rows = [
    [112, "Tool", "Use"],
    [130, "rib", "smooths the wall"],
    [142, "wire", "cuts the pot from"],
    [154, "", "the wheel"],
    [172, "A long wooden", "opens the neck of"],
    [184, "Throwing Stick", "a bottle"],
    [202, "sponge", "takes up water"],
  ];
  expect(
    rowsIn(await markdownOf([...cells([72, 160], rows), ...grid([68, 156, 280], [100, 118, 160, 190, 208])])),
  ).toEqual([
    ["Tool", "Use"],
    ["rib", "smooths the wall"],
    ["wire", "cuts the pot from the wheel"],
    ["A long wooden Throwing Stick", "opens the neck of a bottle"],
    ["sponge", "takes up water"],
  ]);
});

test("a label of two lines, and a figure before the rows' names, hold for all their rows", async () => {
  const kilns = ["Gas", "Wood", "Coal", "Oil"];
  const page = [
    ...cells([72, 140, 190, 250], [[112, "Clay", "Cone", "Kiln", "Loss"]]),
    ...setLines(["Red 2-", "Fine"], { y: 142 }),
    { text: "10", x: 140, y: 148 },
    ...cells(
      [190, 250],
      kilns.map((kiln, row) => [130 + row * 12, kiln, `4.${row}`]),
    ),
    ...across(68, 280, [100, 118, 172]),
  ];
  expect(rowsIn(await markdownOf(page)).slice(1)).toEqual(
    kilns.map((kiln, row) => ["Red 2-Fine", "10", kiln, `4.${row}`]),
  );
});

test("a row of ticks is no part of the header", async () => {
  const rows = [
    [200, "Glaze", "Gas", "Wood"],
    [214, "Ash", "✓", "✓"],
    [228, "Salt", "-", "✓"],
    [242, "Tin", "✓", "-"],
    [256, "Iron", "-", "-"],
  ];
  expect(rowsIn(await markdownOf(cells([72, 150, 220], rows)))).toEqual(rows.map((row) => row.slice(1)));
});

test("a table ends before a numbered heading or equation", async () => {
  const rows = [
    [200, "Clay", "Gas", "Wood"],
    [214, "Red", "71", "1"],
    [228, "White", "3", "64"],
  ];
  const heading = cells([72, 110], [[260, "6", "Further options"]], { font: "bold", size: 14 });
  for (const next of [heading, cells([100, 300], [[250, "y = 2x + 1", "(4)"]])]) {
    const markdown = await markdownOf([...paragraph(100), ...cells([72, 200, 300], rows), ...next]);
    expect(rowsIn(markdown)).toEqual(rows.map((row) => row.slice(1)));
  }
});

test("a table without lines is not cut by a ruled one in the next column", async () => {
  const left = [["Clay", "Gas", "Oil"], ...[..."ABCDEF"].map((name, row) => [name, `1.${row}`, `2.${row}`])];
  const right = [
    ["Kiln", "Hours"],
    ["Gas", "12"],
    ["Wood", "30"],
  ];
  const page = [
    ...cells(
      [72, 150, 220],
      left.map((row, index) => [200 + index * 14, ...row]),
    ),
    ...cells(
      [334, 404],
      right.map((row, index) => [247 + index * 18, ...row]),
    ),
    ...grid([330, 400, 470], [235, 253, 271, 289]),
  ];
  expect(rowsIn(await markdownOf(page))).toEqual([...left, ...right]);
});
