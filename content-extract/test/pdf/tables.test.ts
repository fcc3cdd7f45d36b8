import { expect, test } from "vitest";
import { rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { cells, grid, markdownOf, paragraph, read, rowsIn } from "./pages.ts";

test("a ruled table keeps wrapped cells whole, in Chinese too, and a mark under its own turned heading", async () => {
  const page = [
    ...grid([70, 200, 260, 320], [100, 160, 195, 230]),
    { text: "Member", x: 75, y: 150 },
    ...["Glazing", "Firing"].map((text, column) => ({ text, x: 232 + 60 * column, y: 155, turned: true })),
    ...cells(
      [75, 225, 285],
      [
        [175, "Harbour Studio and", "", "X"],
        [187, "Pottery School"],
        [210, "北京海鸿源投资", "X"],
        [222, "管理有限公司"],
      ],
    ),
  ];
  expect(rowsIn(await markdownOf(page))).toEqual([
    ["Member", "Glazing", "Firing"],
    ["Harbour Studio and Pottery School", "", "X"],
    ["北京海鸿源投资管理有限公司", "X", ""],
  ]);
});

test("a line parts two cells that nearly touch, and a body without lines is still read by rows", async () => {
  const rows = [
    [112, "Item", "Cost"],
    [132, "Clay, dry", "120"],
    [145, "Glaze", "45"],
    [158, "Cones", "8"],
  ];
  expect(rowsIn(await markdownOf([...grid([70, 116, 170], [100, 118, 165]), ...cells([73, 118], rows)]))).toEqual(
    rows.map((row) => row.slice(1)),
  );
});

test("a financial statement gets one header row, whole labels and figures with their signs", async () => {
  const page = [
    ...paragraph(100),
    { text: "Year ended June 30,", x: 345, y: 170, font: "bold" },
    rule(300, 173, 480, 173),
    ...cells([72, 340, 440], [[185, "(In millions)", "2023", "2022"]], { font: "bold" }),
    ...cells(
      [72, 300, 340, 400, 440, 464],
      [
        [200, "Revenue:"],
        [214, "Pots", "$", "1,200", "$", "1,100"],
        [228, "Lessons given to members and to"],
        [240, "their guests", "", "310", "", "(25", ")"],
        [254, "Grants", "", "", "", "40"],
      ],
    ),
    ...paragraph(290),
  ];
  expect(rowsIn(await markdownOf(page))).toEqual([
    ["(In millions)", "Year ended June 30, 2023", "Year ended June 30, 2022"],
    ["Revenue:", "", ""],
    ["Pots", "$1,200", "$1,100"],
    ["Lessons given to members and to their guests", "310", "(25)"],
    ["Grants", "", "40"],
  ]);
});

test("a table of words with no lines keeps its wrapped cells", async () => {
  const rows = [
    [200, "Cone", "Use", "Colour"],
    [220, "Low", "Earthenware and most", "Orange"],
    [232, "", "painted ware", ""],
    [252, "High", "Porcelain", "Yellow, then"],
    [264, "", "", "white"],
  ];
  expect(rowsIn(await markdownOf(cells([72, 160, 320], rows))).slice(1)).toEqual([
    ["Low", "Earthenware and most painted ware", "Orange"],
    ["High", "Porcelain", "Yellow, then white"],
  ]);
});

test("a table that runs on to the next page has its header there too", async () => {
  const lefts = [72, 200, 300];
  const markdown = await markdownOf(
    cells(lefts, [
      [620, "Kiln", "Firings", "Hours"],
      [634, "North", "12", "96"],
      [648, "South", "9", "70"],
    ]),
    cells(lefts, [
      [150, "East", "4", "31"],
      [164, "West", "7", "55"],
      [178, "Yard", "1", "9"],
    ]),
  );
  expect(rowsIn(markdown.split("<!-- page 2 -->")[1]).slice(0, 2)).toEqual([
    ["Kiln", "Firings", "Hours"],
    ["East", "4", "31"],
  ]);
});

test("a table above two columns is not cut at their gutter, and they are not read across", async () => {
  const rows = [
    [100, "Kiln", "Fuel", "Firings", "Hours"],
    [114, "North", "Gas", "12", "96"],
    [128, "South", "Wood", "9", "70"],
  ];
  const column = (side: string, x: number) =>
    setLines(
      [1, 2, 3, 4, 5, 6].map((line) => `${side}${line} runs along the full width of its column`),
      { x, y: 160 },
    );
  const markdown = await markdownOf([
    ...cells([100, 200, 340, 440], rows),
    ...column("left", 72),
    ...column("right", 320),
  ]);
  expect(rowsIn(markdown)).toEqual(rows.map((row) => row.slice(1)));
  expect(markdown).toMatch(/left6 .*right1/s);
});

test("a table printed sideways is read the way that its text runs", async () => {
  const rows = [
    ["Kiln", "Firings"],
    ["North", "12"],
    ["South", "9"],
  ];
  const page = rows.flatMap((texts, row) =>
    texts.map((text, column) => ({ text, x: 100 + 14 * row, y: 700 - 150 * column, turned: true })),
  );
  expect(rowsIn(await markdownOf(page))).toEqual(rows);
});

const bars = [40, 110, 75].map((height, bar) => ({ operators: `0.5 g ${130 + 80 * bar} 472 30 ${height} re f 0 g` }));

test.each([
  [
    "a list with its bullets set apart",
    cells(
      [72, 100],
      [
        [200, "\xb7", "Wedge the clay"],
        [214, "\xb7", "Centre it"],
        [228, "\xb7", "Open it"],
      ],
    ),
  ],
  [
    "numbered notes",
    cells(
      [72, 110],
      [
        [200, "34", "Walker, Memoirs"],
        [214, "35", "Astruc, Treatise"],
        [228, "36", "The same"],
      ],
    ),
  ],
  [
    "a table of contents",
    cells(
      [72, 500],
      [
        [200, "Clay", "3"],
        [214, "Glazes", "13"],
        [228, "Firing", "24"],
        [242, "Index", "31"],
      ],
    ),
  ],
  [
    "numbered formulas",
    cells(
      [150, 250, 500],
      [
        [200, "heat", "= mass x rise", "(3.1)"],
        [214, "rise", "= rate x time", "(3.2)"],
        [228, "time", "= 8", "(3.3)"],
      ],
    ),
  ],
  [
    "a chart's labels",
    [
      ...bars,
      ...cells(
        [100, 138, 218, 298],
        [
          [200, "30", "", "28"],
          [240, "20", "", "", "19"],
          [280, "10", "11"],
          [320, "0"],
          [335, "", "May", "June", "July"],
        ],
      ),
    ],
  ],
  ["a framed note", [...grid([66, 540], [185, 205, 260]), { text: "Note", y: 199 }, ...paragraph(220)]],
])("%s is no table", async (_, page) => {
  const markdown = await markdownOf([...paragraph(100), ...page]);
  expect(markdown).not.toMatch(/\||```/);
  for (const { text } of page) if (/\w/.test(text ?? "")) expect(markdown).toContain(text);
});

test("a table whose cells are in doubt keeps its alignment, and is doubted", async () => {
  const page = [
    ...cells(
      [72, 200, 260, 320, 380],
      [
        [200, "North", "12", "96", "14", "80"],
        [214, "South", "19", "70", "22", "61"],
      ],
    ),
    ...cells(
      [72, 205, 325],
      [
        [228, "East", "1,000,000.00", "2,000,000.00"],
        [242, "West", "3,000,000.00", "4,000,000.00"],
      ],
    ),
  ];
  const { markdown, doubts } = (await read(page)).content;
  const lines = markdown.split("\n");
  expect(lines[2]).toBe("````text");
  expect(lines[3].indexOf("96")).toBe(lines[4].indexOf("70"));
  expect(doubts).toMatchObject([{ page: 1, kind: "table" }]);
});

test("rows that start in small letters are not taken for wrapped lines", async () => {
  const rows = [
    [200, "Glaze", "Base", "Colour"],
    [213, "celadon", "feldspar", "green"],
    [226, "tenmoku", "iron", "black"],
    [239, "shino", "soda", "white"],
  ];
  expect(rowsIn(await markdownOf(cells([72, 160, 260], rows)))).toEqual(rows.map((row) => row.slice(1)));
});

test("rows shaded a cell at a time are neither a chart nor a grid", async () => {
  const rows = [
    [200, "Kiln", "2023", "2022"],
    [214, "North", "12", "96"],
    [228, "South", "19", "70"],
    [242, "East", "41", "31"],
  ];
  const shade = (y: number) =>
    [
      [70, 200],
      [270, 1],
      [271, 90],
      [361, 1],
      [362, 90],
    ].map(([x, width]) => ({ operators: `0.9 g ${x} ${788 - y} ${width} 14 re f 0 g` }));
  const lines = [204, 218, 232, 246].map((y) => rule(70, y, 452, y));
  const page = [...shade(214), ...shade(242), ...lines, ...cells([72, 300, 400], rows)];
  expect(rowsIn(await markdownOf(page))).toEqual(rows.map((row) => row.slice(1)));
});

const FIGURES = [
  [100, "Region", "2023", "2022"],
  [114, "North", "17,179", "14,484"],
  [128, "South", "11,456", "9,347"],
  [142, "East", "8,290", "6,679"],
];

test("a table with one figure printed over another is unsure", async () => {
  const { content } = await read([...cells([72, 300, 400], FIGURES), { text: "4", x: 324, y: 114 }]);
  expect(content.markdown).toMatch(/```text\n.*\nNorth +17,179 +4 +14,484\nSouth/);
  expect(content.doubts).toMatchObject([{ page: 1, kind: "table" }]);
});

test("rows in small letters stay apart where the line above had room for them", async () => {
  const rows = [
    [112, "Key", "Effect"],
    [130, "up", "warms"],
    [142, "down", "cools the kiln by ten degrees for each press"],
    [154, "left", "stops"],
    [166, "right", "starts"],
  ];
  const page = [...[100, 117, 172].map((y) => rule(70, y, 400, y)), rule(70, 119, 400, 119), ...cells([72, 160], rows)];
  expect(rowsIn(await markdownOf(page))).toEqual(rows.map((row) => row.slice(1)));
});

test("a range is a figure, the end of a date is not, and a sentence that leads in parts two tables", async () => {
  const ranges = [
    [100, "", "At June", "At June"],
    [112, "Rates", "30, 2023", "30, 2022"],
    [126, "Loans", "2.0% - 5.4%", "0.3% - 3.6%"],
    [140, "Savings", "1.0% - 1.4%", "0.1% - 0.6%"],
  ];
  const page = [
    ...cells([72, 420, 500], ranges),
    { text: "During the year, the following sales were made in each of our regions:", y: 165 },
    ...cells([72, 420, 500], FIGURES).map((cell) => ({ ...cell, y: cell.y + 90 })),
  ];
  const [rates, sentence, sales] = (await markdownOf(page)).split("\n\n");
  expect(rowsIn(rates)).toEqual([
    ["Rates", "At June 30, 2023", "At June 30, 2022"],
    ...ranges.slice(2).map((row) => row.slice(1)),
  ]);
  expect(sentence).toMatch(/^During/);
  expect(rowsIn(sales)).toHaveLength(4);
});

test("leaders that stand in for other glyphs do not break a table", async () => {
  const dots = " .".repeat(30);
  const leader = (y: number) => ({
    operators: `/Span<</ActualText(${".".repeat(50)})>>BDC BT /sans 10 Tf 110 ${792 - y} Td (${dots}) Tj ET EMC`,
  });
  const page = FIGURES.flatMap((row, index) => [...cells([72, 300, 360], [row]), ...(index ? [leader(+row[0])] : [])]);
  expect(rowsIn(await markdownOf(page))).toEqual(FIGURES.map((row) => row.slice(1)));
});
