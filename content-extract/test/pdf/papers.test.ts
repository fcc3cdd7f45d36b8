import { expect, test } from "vitest";
import { rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { forEachWord } from "../../../shared/text/words.ts";
import { fontNamed } from "../../src/formats/pdf/glyphs.ts";
import { withFormulas } from "../../src/formats/pdf/maths/formulas.ts";
import { formula, hasDoubtedFormula, withDollars } from "../../src/formats/pdf/maths/marks.ts";
import { isWholeBracket, meaningOf } from "../../src/formats/pdf/maths/tex-fonts.ts";
import { findQuote } from "../../src/reading/quote/find-quote.ts";
import { cells, grid, markdownOf, paragraph, read, rowsIn } from "./pages.ts";

test.each([
  ["CMEX10", "X", false, "∑"],
  ["txex", "Z", false, "∫"],
  ["LMMathExtension10-Regular", " ", false, "("],
  ["CMEX10", "\uf8f1", true, "{"],
  ["CMMI10", "\x0f", false, "ϵ"],
  ["CMSY10", "0", false, "′"],
  ["MSBM10", "R", true, "ℝ"],
  ["CambriaMath", "𝑥", true, "x"],
  ["LMMathItalic10-Regular", "¹", true, "\ufffd"],
  ["MSAM10", "\x05", false, "\ufffd"],
])("in %s, %j (mapped: %s) is %s", (font, text, isMapped, meaning) => {
  expect(meaningOf(text, fontNamed(font).maths, isMapped)).toBe(meaning);
});

/** A glyph half as wide as its size. Letters are variables, and a sign with `ink` is a large one. */
function glyph(text: string, left: number, baseline: number, size = 10, ink?: [number, number]) {
  const font = fontNamed(ink ? "CMEX10" : /\p{L}/u.test(text) ? "CMMI10" : "CMR10");
  const right = left + (ink ? 10 : size / 2);
  const setting = { font, size, color: 0, bold: false, turned: false };
  return {
    text,
    left,
    right,
    baseline,
    setting,
    spaced: false,
    ink: ink && { left, right, top: ink[0], bottom: ink[1] },
  };
}
const bar = (at: number, from: number, to: number) => ({ at, from, to });

test.each([
  ["$x_i^2$", [glyph("x", 0, 100), glyph("2", 5, 96, 7), glyph("i", 5, 102.5, 7)], []],
  ["√", [glyph("√", 0, 91, 10, [91, 102])], []],
  ["$e^{x^2}$", [glyph("e", 0, 100), glyph("x", 5, 96, 7), glyph("2", 8.5, 93, 5)], []],
  [
    "$y = \\frac{a}{2b}$",
    [glyph("y", 0, 100), glyph("=", 8, 100), glyph("a", 19.5, 93), glyph("2", 17, 107), glyph("b", 22, 107)],
    [bar(97.5, 17, 27)],
  ],
  ["$\\sqrt{2n}$", [glyph("√", 0, 91, 10, [91, 102]), glyph("2", 10, 100), glyph("n", 15, 100)], [bar(91, 10, 20)]],
  [
    "$∑_k^n a$",
    [glyph("n", 3.25, 88, 7), glyph("∑", 0, 90, 10, [90.5, 104.5]), glyph("k", 3.25, 112, 7), glyph("a", 12, 100)],
    [],
  ],
  [
    "$(\\begin{matrix}a & b \\\\ c & d\\end{matrix})$",
    [
      ...[glyph("(", 0, 85, 10, [85.5, 109.5]), glyph("a", 10, 94), glyph("b", 25, 94)],
      ...[glyph("c", 10, 106), glyph("d", 25, 106), glyph(")", 30, 85, 10, [85.5, 109.5])],
    ],
    [],
  ],
])("%s is put together from where its glyphs stand", (latex, glyphs, bars) => {
  const read = withFormulas(glyphs, bars);
  expect(read.glyphs.map(({ text }) => withDollars(text))).toEqual([latex]);
  expect(read.lines).toEqual([]);
});

test("the brackets of two rows that touch are no matrix, unless they are pieces of one", () => {
  const read = (code: string) => {
    const isWhole = isWholeBracket(code, "extension", false);
    const row = (letter: string, y: number) => [
      { ...glyph("(", 0, y, 10, [y - 11.5, y + 6.5]), isWhole },
      glyph(letter, 10, y),
      { ...glyph(")", 15, y, 10, [y - 11.5, y + 6.5]), isWhole },
    ];
    return withFormulas([...row("a", 100), ...row("b", 118)], []).glyphs.map(({ text }) => withDollars(text));
  };
  expect(read("\x10")).toEqual(["$(a)$", "$(b)$"]);
  expect(read("0")).toEqual(["$(\\begin{matrix}a \\\\ b\\end{matrix})$"]);
});

test("a formula beside an accent that found no letter is doubted", () => {
  const variance = formula("σ^2", false);
  expect([`${variance} ˆ .`, `${variance} .`, "y ˜ x"].map(hasDoubtedFormula)).toEqual([true, false, false]);
});

test("the labels of a diagram are no table, and a table of data over a figure's caption is doubted", async () => {
  const over = async (rows) => {
    const table = [...grid([100, 200, 300], [200, 260, 320, 380]), ...cells([110, 210], rows)];
    const { content } = await read([...paragraph(100), ...table, { text: "Figure 1: The kilns.", y: 410 }]);
    expect(content.doubts?.map(({ kind }) => kind)).toEqual(["figure"]);
    return content.markdown.slice(content.markdown.indexOf("[Figure]"));
  };
  const rows = (...values: string[]) => ["Kiln", "North", "South"].map((name, at) => [235 + at * 60, name, values[at]]);
  expect(await over(rows("Fuel", "Gas", "Wood"))).toBe(
    "[Figure]\n\nKiln Fuel\nNorth Gas\nSouth Wood\n\nFigure 1: The kilns.",
  );
  expect(rowsIn(await over(rows("Firings", "12", "30")))).toContainEqual(["South", "30"]);
});

test("large type between the axes of a plot is no heading", async () => {
  const ticks = [0, 50, 100, 150].flatMap((step) => [
    rule(96, 200 + step, 100, 200 + step),
    rule(100 + step * 2, 350, 100 + step * 2, 354),
  ]);
  const page = [...paragraph(100), { text: "Gas kilns", x: 200, y: 230, size: 18 }, ...paragraph(450)];
  expect(await markdownOf(page)).toContain("# Gas kilns");
  const plotted = await markdownOf([...page, rule(100, 200, 100, 350), rule(100, 350, 400, 350), ...ticks]);
  expect(plotted).toContain("[Figure]\n\nGas kilns");
});

test("an underlined figure over another in a table is no fraction", () => {
  const glyphs = [glyph("1", 0, 100), glyph("2", 30, 100), glyph("3", 0, 112), glyph("4", 30, 112)];
  expect(withFormulas(glyphs, [bar(101.5, 30, 35)]).glyphs).toEqual(glyphs);
});

test("a displayed formula has its own line and is doubted, and a subscript in a sentence is not", async () => {
  const { content } = await read([
    ...paragraph(200),
    ...[
      { text: "Let", y: 260 },
      { text: "x", x: 90, y: 260, font: "maths" },
    ],
    ...[
      { text: "1", x: 95.5, y: 262, size: 7 },
      { text: "be the load.", x: 103, y: 260 },
    ],
    ...[{ text: "=", x: 280, y: 300 }, { text: "1", x: 290, y: 293 }, rule(290, 297.5, 295.6, 297.5)],
    ...[
      { text: "2", x: 290, y: 307 },
      { text: "(4)", x: 420, y: 300 },
    ],
  ]);
  expect(content.markdown).toContain("Let $x_1$ be the load.\n\n$$= \\frac{1}{2}$$ (4)");
  const [marker, ...others] = content.doubts.map(({ kind, from, to }) => [kind, content.markdown.slice(from, to)]);
  expect([marker, others]).toEqual([["formula", "$$= \\frac{1}{2}$$ (4)"], []]);
});

const SENTENCE =
  "The $F_1$ score of $\\hat{β}_{k}$ is $\\frac{1}{2} \\log n$ for CO<sub>2</sub>, or $10^6 x$, at $5 or $6.";

test.each([
  ["The F1 score", true],
  ["the F_1 score of β k is 1/2 log n for CO2", true],
  ["The $F_{1}$ score", true],
  ["at $5 or $6", true],
  ["The F2 score", false],
  ["is 12 log n", false],
  ["or 106 x", false],
])("among formulas, the quote %j is found: %s", (quote, isFound) => {
  expect(findQuote(SENTENCE, quote)).toHaveLength(Number(isFound));
});

test("a query's plain words are among those of a formula", () => {
  const words = [];
  forEachWord(SENTENCE, (word) => words.push(word));
  expect(words).toEqual(expect.arrayContaining(["f1", "f", "β", "log", "co2"]));
  expect(words).not.toContain("sub");
});

const across = (from: number, to: number, ys: number[]) => ys.map((y) => rule(from, y, to, y));
const RESULTS = [
  [112, "Clay", "Kiln", "Loss"],
  [130, "", "Gas", "4.1 ± 0.2"],
  [142, "Red", "Wood", "5.3 ± 0.4"],
  [154, "", "Coal", "6.0 ± 0.1"],
  [172, "White", "Gas", "2.2 ± 0.3"],
];
const READ = [
  ["Clay", "Kiln", "Loss"],
  ["Red", "Gas", "4.1 ± 0.2"],
  ["Red", "Wood", "5.3 ± 0.4"],
  ["Red", "Coal", "6.0 ± 0.1"],
  ["White", "Gas", "2.2 ± 0.3"],
];

test("tables that are ruled only across stay apart in two columns, and a label holds for its rows", async () => {
  const table = (x: number) => [
    ...cells([x, x + 60, x + 130], RESULTS),
    ...across(x - 4, x + 190, [100, 118, 160, 178]),
  ];
  const { content } = await read([...table(72), ...table(330)]);
  expect(rowsIn(content.markdown)).toEqual([...READ, ...READ]);
  expect(content.doubts).toEqual([]);
});

test("the rows beside one label in a ruled table are not fused", async () => {
  const rows = RESULTS.map(([y, ...texts], index) => [y, ...texts, index ? `${index}.5` : "Hours"]);
  const page = [...cells([72, 132, 202, 272], rows), ...grid([68, 128, 198, 268, 330], [100, 118, 160, 178])];
  expect(rowsIn(await markdownOf(page)).map((row) => row.slice(0, 3))).toEqual(READ);
});

test("a merged header names each column under it", async () => {
  const page = [
    ...cells([72, 160], [[112, "Shop", "2025"]]),
    ...cells(
      [72, 132, 202],
      [
        [130, "", "Sold", "Broken"],
        [148, "Quay", "590", "70"],
        [166, "Cross", "410", "30"],
      ],
    ),
    ...[...grid([68, 128, 268], [100, 136, 154, 172]), rule(128, 118, 268, 118), rule(198, 118, 198, 172)],
  ];
  expect(rowsIn(await markdownOf(page))[0]).toEqual(["Shop", "2025 / Sold", "2025 / Broken"]);
});

test("a figure that is merged over two rows is told of", async () => {
  const rows = [
    [112, "Team", "Budget"],
    [130, "Ash", "500"],
    [148, "Elm", ""],
    [166, "Oak", "300"],
  ];
  const rules = [...grid([68, 128, 198], [100, 118, 154, 172]), rule(68, 136, 128, 136)];
  const { content } = await read([...cells([72, 132], rows), ...rules]);
  expect(rowsIn(content.markdown)[2]).toEqual(["Elm", "500"]);
  expect(content.notes).toEqual([expect.stringContaining("A merged figure (500)")]);
});

test("rows of figures that make no table are doubted", async () => {
  const { content } = await read([
    ...paragraph(100),
    ...cells([72, 200, 300, 400], [[200, "Gas", "4.1", "5.2", "6.3"]]),
  ]);
  expect(content.doubts).toMatchObject([{ page: 1, kind: "table" }]);
});

test("code with line numbers is code, and the numbers that a program printed stay", async () => {
  const code = ["def fire(kiln):", "kiln.heat(1240)", "", "return kiln"];
  const listing = code.flatMap((text, line) => [
    { text: `${line + 1}`, y: 300 + line * 12, size: 6 },
    ...(text ? [{ text, x: line ? 114 : 90, y: 300 + line * 12, font: "mono" }] : []),
  ]);
  const printed = setLines(["1   0.5", "2   0.7", "3   0.9"], { y: 500, font: "mono" });
  const markdown = await markdownOf([...paragraph(200), ...listing, ...paragraph(400), ...printed]);
  expect(markdown).toContain("````\ndef fire(kiln):\n    kiln.heat(1240)\n    return kiln\n````");
  expect(markdown).toMatch(/`\n1 +0.5\n2 +0.7/);
});

test("an algorithm's numbered steps are code, in any font", async () => {
  const steps = ["1: load the kiln", "2: repeat", "3: add wood", "4: until the cone falls"];
  const page = [...paragraph(200), ...setLines(["Algorithm 1 Firing", ...steps], { y: 300 }), ...paragraph(400)];
  expect(await markdownOf(page)).toContain(`Firing\n\n\`\`\`\`\n${steps.join("\n")}\n\`\`\`\`\n\nThe kiln`);
});

test("a tutorial with more code than prose still has its code in fences", async () => {
  const session = ["R> kiln <- read.table(text = Lines, header = TRUE)", "R> summary(kiln, digits = 3, quiet = TRUE)"];
  const printed = [1, 2, 3, 4].map((day) => `2024-01-0${day}    1240.${day}0    0.304048    -0.793819     26${day}`);
  const markdown = await markdownOf([
    ...paragraph(200),
    ...setLines([...session, ...printed], { y: 260, font: "mono" }),
  ]);
  expect(markdown).toContain(`\`\n${[...session, ...printed].join("\n")}\n\``);
});

test("each distinct running line is kept once, without the page's number", async () => {
  const pages = ["17", "17", "17", "92", "92", "92"].map((invoice, index) => [
    { text: `Invoice KC-${invoice}`, y: 40, size: 8 },
    { text: `${["Clay", "Glaze", "Ash", "Salt", "Wax", "Sand"][index]} is billed here.`, y: 180 },
    ...paragraph(200),
    { text: `Clay Supplies Ltd | Page ${index + 1} of 6`, y: 760, size: 8 },
  ]);
  const kept = (await markdownOf(...pages)).match(/^(?:Invoice|Clay Supplies).*/gm);
  expect(kept).toEqual(["Invoice KC-17", "Clay Supplies Ltd", "Invoice KC-92"]);
});
