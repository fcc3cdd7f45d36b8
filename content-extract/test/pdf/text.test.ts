import { expect, test } from "vitest";
import { annotation, makePdf, rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { fontNamed } from "../../src/formats/pdf/glyphs.ts";
import { readPdf } from "../../src/formats/pdf/read-pdf.ts";
import { withSignsRead } from "../../src/formats/pdf/signs.ts";
import { cells, markdownOf, paragraph } from "./pages.ts";

const headingsIn = (markdown: string) => markdown.match(/^#.*/gm) ?? [];

test("bold lines of body size are headings, nested by their numbers; a caption or a bold sentence is not", async () => {
  const bold = ["2 Firing", "2.1 Loading", "Shelves", "Table 3: Cones", "Never open a hot kiln.", "3 Glazing"];
  const page = bold.flatMap((text, index) => [
    { text, y: 110 + 90 * index, font: "bold" },
    ...paragraph(128 + 90 * index),
  ]);
  expect(headingsIn(await markdownOf(page))).toEqual(["# 2 Firing", "## 2.1 Loading", "### Shelves", "# 3 Glazing"]);
});

test("entries of a table of contents are no headings, however they are set", async () => {
  const page = [
    { text: "Contents", y: 120, size: 18 },
    ...cells(
      [72, 500],
      [
        [160, "1 Clay", "3"],
        [190, "2 Glazes", "13"],
      ],
      { font: "bold", size: 14 },
    ),
    { text: "3 Firing . . . . . . . . . . . . . . 24", y: 220, font: "bold", size: 14 },
    ...paragraph(260),
  ];
  const markdown = await markdownOf(page);
  expect(headingsIn(markdown)).toEqual(["# Contents"]);
  expect(markdown).toContain("3 Firing … 24");
});

test("an accent that is drawn apart goes on its letter", async () => {
  const page = [
    { text: "Niels M", y: 200 },
    { text: "\xa8", x: 106.5, y: 200 },
    { text: "undler and Mark Vero", x: 105.4, y: 200 },
  ];
  expect(await markdownOf(page)).toBe("Niels Mündler and Mark Vero");
});

test("an underscore that is drawn as a line is kept", async () => {
  const page = [{ text: "Call read", y: 200 }, rule(112.6, 200, 116, 200), { text: "value first.", x: 116.5, y: 200 }];
  expect(await markdownOf(page)).toBe("Call read_value first.");
});

test("exponents and subscripts are marked, and an ordinal stays on the line", async () => {
  const line = (y: number, base: string, x: number, small: string, rise: number, rest: string, restX: number) => [
    { text: base, y },
    { text: small, x, y: y - rise, size: 7 },
    { text: rest, x: restX, y },
  ];
  const markdown = await markdownOf([
    ...line(200, "10", 83.2, "6", 4, "joules", 90),
    ...line(240, "21", 83.2, "st", 4, "firing", 92),
    ...line(280, "H", 79.3, "2", -2, "O", 83.3),
  ]);
  expect(markdown.split(/\n+/)).toEqual(["10<sup>6</sup> joules", "21st firing", "H<sub>2</sub>O"]);
});

test("a word that the end of a column or a page cuts is whole again", async () => {
  const filler = [1, 2, 3].map((line) => `line ${line} runs along the full width of its column`);
  const markdown = await markdownOf(
    [
      ...setLines([...filler, "and the kiln must then be left to reach its tem-"], { y: 200 }),
      ...setLines(
        ["perature slowly, which takes the whole of a day", ...filler, "and after that it is left alone for the cool-"],
        { x: 320, y: 200 },
      ),
    ],
    setLines(["ing, which takes two more."], { y: 200 }),
  );
  expect(markdown).toContain("reach its temperature slowly");
  expect(markdown).toContain("cooling,\n\n<!-- page 2 -->\n\nwhich takes");
});

test("running lines are kept once and page numbers go, also where they stand far above the page's edge or count from a high number", async () => {
  const pages = ["Clay", "Glaze", "Fire", "Ash"].map((topic, index) => [
    ...cells([72, 500], [[40, "Club Gazette", `${47_700 + index}`]]),
    { text: `${topic} is the subject here.`, y: 130 },
    ...paragraph(160),
    { text: `${index + 30} KILN CLUB`, y: 300 + 40 * index, size: 8 },
  ]);
  const markdown = await markdownOf(...pages);
  expect(markdown.match(/Gazette|477|KILN CLUB/g)).toEqual(["Gazette", "KILN CLUB"]);
  expect(markdown.match(/is the subject|may burst/g)).toHaveLength(8);
});

test("a link keeps its address, across a line's end too, unless links are not wanted or it leads off the web", async () => {
  const link = (url: string, left: number, right: number, y: number) =>
    annotation(`/Subtype/Link/A<</S/URI/URI(${url})>>`, left, right, y);
  const page = [
    ...setLines(
      ["Before you book a shelf, read the club", "rules with care.", "", "Press here", "", "https://club.example/"],
      { y: 200 },
    ),
    link("https://club.example/rules_\\(2024\\)", 182, 245, 200),
    link("https://club.example/rules_\\(2024\\)", 70, 94, 213),
    link("javascript:alert", 70, 130, 239),
    link("https://club.example/", 70, 200, 265),
  ];
  expect(await markdownOf(page)).toBe(
    "Before you book a shelf, [read the club rules](https://club.example/rules_%282024%29) with care.\n\nPress here\n\nhttps://club.example/",
  );
  expect((await readPdf(makePdf({ pages: [page] }), { links: "none" })).content.markdown).toContain(
    "shelf, read the club rules with",
  );
});

test("a field whose form was lost when files were joined keeps its value", async () => {
  const page = [
    { text: "Name:", y: 200 },
    annotation("/Subtype/Widget/FT/Tx/T(name)/V(Harbour Studio)", 170, 320, 200),
  ];
  const joined = makePdf({ pages: [page] })
    .toString("latin1")
    .replace("/AcroForm", "/LostForm");
  expect((await readPdf(Buffer.from(joined, "latin1"))).content.markdown).toContain("Name: Harbour Studio");
});

test("a filled form shows what was typed, chosen and ticked, but no password or hidden field", async () => {
  const field = (entries: string, y: number, left = 170, right = 320) =>
    annotation(`/Subtype/Widget/T(f${y})${entries}`, left, right, y);
  const box = (state: string) => `/FT/Btn/V/${state}/AS/${state}/AP<</N<</Yes 3 0 R/Off 3 0 R>>>>`;
  const markdown = await markdownOf([
    ...["Name of the hirer:", "Kiln: ____________", "Code:"].map((text, line) => ({ text, y: 200 + 30 * line })),
    ...["Bisque", "Glaze"].map((text, line) => ({ text, x: 90, y: 300 + 30 * line })),
    field("/FT/Tx/V(Harbour Studio)", 200),
    field("/FT/Ch/Ff 131072/V(n)/Opt[[(s)(South)][(n)(North)]]", 230),
    field("/FT/Tx/Ff 8192/V(secret)", 260),
    field("/FT/Tx/F 2/V(unseen)", 280),
    field(box("Yes"), 300, 72, 84),
    field(box("Off"), 330, 72, 84),
  ]);
  expect(markdown.split(/\n+/)).toEqual([
    "Name of the hirer: Harbour Studio",
    "Kiln: North",
    "Code:",
    "[x] Bisque",
    "[ ] Glaze",
  ]);
});

test("two f's that overlap, each drawn by itself as browsers do, are both kept", async () => {
  const letters = [
    ["a", 72],
    ["f", 77.6],
    ["f", 79],
    ["ect", 82.9],
  ].map(([text, x]) => ({ text, x, y: 200, font: "italic" }));
  expect(await markdownOf(letters)).toBe("affect");
});

test("a footnote's mark that is drawn last joins the words that it stands beside", async () => {
  const markdown = await markdownOf([...paragraph(200), { text: "(1)", x: 153, y: 220, size: 6 }]);
  expect(markdown).toMatch(/may burst\.<sup>\(1\)<\/sup>$/);
});

test("bullets that are drawn as discs make a list, and code keeps the spaces inside its lines", async () => {
  const disc = (y: number) => ({
    operators: `80 ${795 - y} m 80 ${797 - y} 84 ${797 - y} 84 ${795 - y} c 84 ${793 - y} 80 ${793 - y} 80 ${795 - y} c f`,
  });
  const items = ["Wedge the clay", "Centre it"].flatMap((text, line) => [
    disc(200 + 13 * line),
    { text, x: 92, y: 200 + 13 * line },
  ]);
  const markdown = await markdownOf([
    ...paragraph(130),
    ...items,
    ...cells(
      [72, 132],
      [
        [250, "cone", "= 6"],
        [263, "soak_min", "= 20"],
      ],
      { font: "mono" },
    ),
  ]);
  expect(markdown).toContain("- Wedge the clay\n- Centre it");
  expect(markdown).toContain("cone      = 6\nsoak_min  = 20");
});

test("a footnote's mark stands apart from the figure that starts the note", async () => {
  const note = [
    { text: "2", y: 296.5, size: 6 },
    { text: "100 members were asked.", x: 75.4, y: 300, size: 9 },
  ];
  expect(await markdownOf([...paragraph(100), ...note])).toContain("2 100 members");
});

test("a numbered heading has the level of the one that it follows, however it is set", async () => {
  const page = [
    { text: "3.3 Glazes", y: 100, size: 14, font: "bold" },
    ...paragraph(125),
    { text: "3.4 Kilns", y: 200, size: 13 },
    ...paragraph(225),
  ];
  expect((await markdownOf(page)).match(/^#.*/gm)).toEqual(["# 3.3 Glazes", "# 3.4 Kilns"]);
});

test("headings of one labelled series are siblings, and a part holds its items though its type is smaller", async () => {
  const headings = [
    { text: "PART I", x: 288 },
    { text: "ITEM 6. KILNS", x: 259, size: 14, font: "bold" },
    { text: "ITEM 7. GLAZES", size: 14, font: "bold" },
    { text: "NOTE 1 - CONES" },
    { text: "PART II", x: 286 },
    { text: "Item 7A. Clay", size: 14, font: "bold" },
  ];
  const page = headings.flatMap((heading, index) => [
    { ...heading, y: 110 + 100 * index },
    ...paragraph(135 + 100 * index).slice(heading.text.startsWith("NOTE") ? 2 : 0),
  ]);
  expect(headingsIn(await markdownOf(page))).toEqual([
    "# PART I",
    "## ITEM 6. KILNS",
    "## ITEM 7. GLAZES",
    "### NOTE 1 - CONES",
    "# PART II",
    "## Item 7A. Clay",
  ]);
});

test("a heading that says what the running header says is kept", async () => {
  const header = { text: "PART II", y: 40 };
  const pages = ["Clay", "Glazes", "Kilns", "Cones"].map((text) => [header, { text, y: 140 }, ...paragraph(170)]);
  pages[0].push({ text: "PART II", y: 90, font: "bold" });
  expect((await markdownOf(...pages)).match(/.*PART II/g)).toEqual(["# PART II"]);
});

test("the ligatures of TeX's bitmap fonts are their letters, and so are the dingbats that Ghostscript made", () => {
  const setting = { font: fontNamed(""), size: 10, color: 0, bold: false, turned: false };
  const read = (text: string) =>
    withSignsRead(
      Array.from(text, (one, at) => ({
        text: one,
        left: at * 5,
        right: at * 5 + 5,
        baseline: 0,
        setting,
        spaced: false,
      })),
    ).map((glyph) => glyph.text);
  expect(["de\x1cne", "o\x0ece", "\x0cx=1"].map((text) => read(text).join(""))).toEqual(["define", "office", "x=1"]);
  expect(["2\x153", "x\x153"].map((text) => read(text).join(""))).toEqual(["2–3", "x3"]);
  expect(["❚❤❡✜rst❦✐❧♥✭✶✾✮", "✓✗✓✓★✗✓✓✓✓✗✓"].map((text) => read(text).join(""))).toEqual([
    "Thefirstkiln(19)",
    "✓✗✓✓★✗✓✓✓✓✗✓",
  ]);
});

test("Word's second bullet starts an item, and a code keeps the hyphen at which it wraps", async () => {
  const item = (text: string, y: number) => [
    { text: "o", x: 90, y, font: "mono" },
    { text, x: 108, y },
  ];
  const code = setLines(["The kiln that stands by the north door has the serial number 49e1-407f-", "a055."], {
    y: 250,
  });
  const markdown = await markdownOf([...paragraph(100), ...item("Clay", 160), ...item("Glaze", 173), ...code]);
  expect(markdown).toContain("- Clay\n- Glaze");
  expect(markdown).toContain("49e1-407f-a055");
});
