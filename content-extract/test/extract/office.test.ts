import { randomBytes } from "node:crypto";
import CFB from "cfb";
import { expect, test } from "vitest";
import { writeSheet } from "../../src/formats/sheet.ts";
import { ooxml, rels, run, SPACES, zip } from "./office-samples.ts";
import { convert, user } from "./samples.ts";

test("Word keeps exponents, equations, pasted code and comments, and drops what is deleted or hidden", async () => {
  const code = '<w:rFonts w:ascii="Consolas"/>';
  const paragraphs = [
    `${run("Soak ")}<w:commentRangeStart w:id="1"/>${run("45 minutes")}<w:commentRangeEnd w:id="1"/>`,
    run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" J") + run("unseen", "<w:vanish/>"),
    `<w:del w:id="2"><w:r><w:delText>40</w:delText></w:r></w:del>${run("25 each")}`,
    "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
    run("if hot:", code),
    run("    wait()", code),
  ];
  const read = await convert(
    ooxml("word/document.xml", {
      "word/document.xml": `<w:document ${SPACES}><w:body>${paragraphs.map((runs) => `<w:p>${runs}</w:p>`).join("")}</w:body></w:document>`,
      "word/_rels/document.xml.rels": rels(["comments", "comments.xml"], ["styles", "styles.xml"]),
      "word/styles.xml": `<w:styles ${SPACES}></w:styles>`,
      "word/comments.xml": `<w:comments ${SPACES}><w:comment w:id="1" w:author="Ana"><w:p>${run("Too long?")}</w:p></w:comment></w:comments>`,
    }),
  );
  expect(read.markdown.split("\n\n")).toEqual([
    "Soak 45 minutes",
    "10<sup>6</sup> J",
    "25 each",
    "$\\frac{a}{2}$",
    "```\nif hot:\n    wait()\n```",
    "## Comments",
    "- Comment by Ana on “45 minutes”: Too long?",
  ]);
  expect(read.notes).toEqual([expect.stringContaining("tracked changes")]);
});

test("a lone sheet has its name, its title above its real header, and its comments", async () => {
  const space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const cell = (at: string, text: string) => `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const rows = [
    cell("B1", "Firings"),
    cell("B2", "Kiln") + cell("C2", "Hours"),
    `${cell("B3", "a|b")}<c r="C3"><v>9</v></c>`,
  ];
  const { markdown } = await convert(
    ooxml("xl/workbook.xml", {
      "xl/workbook.xml": `<workbook ${space} ${SPACES}><sheets><sheet name="预算 &amp; plan" sheetId="1" r:id="r0"/></sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": rels(["worksheet", "worksheets/sheet1.xml"]),
      "xl/worksheets/sheet1.xml": `<worksheet ${space}><sheetData>${rows.map((cells, n) => `<row r="${n + 1}">${cells}</row>`).join("")}</sheetData></worksheet>`,
      "xl/worksheets/_rels/sheet1.xml.rels": rels(["comments", "../comments1.xml"]),
      "xl/comments1.xml":
        '<comments><authors><author>Ana</author></authors><comment ref="C3" authorId="0"><text><t>Check</t></text></comment></comments>',
    }),
  );
  expect(markdown).toBe(
    "## 预算 & plan\n\nFirings\n\n| Kiln | Hours |\n| --- | --- |\n| a\\|b | 9 |\n\n- Comment by Ana on “C3”: Check",
  );
});

/** A format's code or built-in id, a stored number, and how it reads in a workbook whose days start in 1904. */
const NUMBERS: [format: string | number, stored: number, read: string][] = [
  [9, 0.25, "25%"],
  ['"$"#,##0.00', 1234.5, "$1234.5"],
  ['#,##0 "kg"', 123_456_789_012.34, "123456789012.34 kg"],
  ["0.0%", 0.125, "12.5%"],
  ["[$¥-804]#,##0_);[Red]\\([$¥-804]#,##0\\)", -1200, "(¥1200)"],
  ["00000", 501, "00501"],
  ['0.0,,"M"', 2_500_000, "2.5M"],
  ["#,##0.0_);[Red]\\(#,##0.0\\)", -1234.56, "-1234.56"],
  [14, 40_908, "2016-01-01"],
  [31, 40_908, "2016-01-01"],
  [0, -536_870_912, "-536870912"],
];
const formatId = (format: string | number, row: number) => (typeof format === "number" ? format : 164 + row);
const numbersIn = ({ markdown }: { markdown: string }) => markdown.match(/(?<=^\| )(?!---)[^|]+(?= \|$)/gm);

test("an .xlsx shows percentages, money and dates for what they are, and rounds no amount", async () => {
  const each = (xml: (format: string | number, row: number, stored: number) => string) =>
    NUMBERS.map(([format, stored], row) => xml(format, row, stored)).join("");
  const codes = each((code, row) =>
    typeof code === "string" ? `<numFmt numFmtId="${164 + row}" formatCode="${code.replaceAll('"', "&quot;")}"/>` : "",
  );
  const file = ooxml("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook ${SPACES}><workbookPr date1904="1"/><sheets><sheet name="A" sheetId="1" r:id="r0"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": rels(["worksheet", "worksheets/sheet1.xml"], ["styles", "styles.xml"]),
    "xl/styles.xml": `<styleSheet><numFmts>${codes}</numFmts><cellXfs>${each((format, row) => `<xf numFmtId="${formatId(format, row)}"/>`)}</cellXfs></styleSheet>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${each((_, row, stored) => `<row r="${row + 1}"><c r="A${row + 1}" s="${row}">${row % 2 ? "<f>B1</f>" : ""}<v>${stored}</v></c></row>`)}</sheetData></worksheet>`,
  });
  expect(numbersIn(await convert(file))).toEqual(NUMBERS.map(([, , read]) => read));
});

test("an .xls does too", async () => {
  const words = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  const record = (type: number, ...parts: Buffer[]) =>
    Buffer.concat([words(type, Buffer.concat(parts).length), ...parts]);
  const wide = (text: string) => Buffer.concat([Buffer.of(1), Buffer.from(text, "utf16le")]);
  const start = (kind: number) => record(0x809, words(0x600, kind, 0, 0, 0, 0, 0, 0));
  const head = (sheetAt: number) =>
    Buffer.concat([
      start(5),
      record(0x22, words(1)),
      ...NUMBERS.flatMap(([code], row) =>
        typeof code === "string" ? record(0x41e, words(164 + row, code.length), wide(code)) : [],
      ),
      ...[0, ...NUMBERS.map(([format], row) => formatId(format, row))].map((id) =>
        record(0xe0, words(0, id), Buffer.alloc(16)),
      ),
      record(0x85, words(sheetAt, 0, 0), Buffer.of(1), wide("A")),
      record(0x0a),
    ]);
  const cells = NUMBERS.map(([, stored], row) =>
    Number.isInteger(stored)
      ? record(0x27e, words(row, 0, row + 1), Buffer.from(Int32Array.of((stored << 2) | 2).buffer))
      : record(0x203, words(row, 0, row + 1), Buffer.from(Float64Array.of(stored).buffer)),
  );
  const file = CFB.utils.cfb_new();
  CFB.utils.cfb_add(file, "Workbook", Buffer.concat([head(head(0).length), start(16), ...cells, record(0x0a)]));
  expect(numbersIn(await convert(CFB.write(file, { type: "buffer" })))).toEqual(NUMBERS.map(([, , read]) => read));
});

test("slides are numbered in the order shown, with notes and comments, for --outline, --section and --query", async () => {
  const shape = (text: string, kind?: string) =>
    `<p:sp><p:nvSpPr><p:nvPr>${kind ? `<p:ph type="${kind}"/>` : ""}</p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const sheet = (tag: string, shapes: string) =>
    `<p:${tag} ${SPACES}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:${tag}>`;
  const { run: extract, save } = user();
  const deck = ooxml("ppt/presentation.xml", {
    "ppt/presentation.xml": `<p:presentation ${SPACES}><p:sldIdLst><p:sldId r:id="r1"/><p:sldId r:id="r0"/></p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": rels(["slide", "slides/a.xml"], ["slide", "slides/b.xml"]),
    "ppt/slides/b.xml": sheet("sld", shape("No title here")),
    "ppt/slides/a.xml": sheet("sld", shape("Open the vents") + shape("Cooling", "title")),
    "ppt/slides/_rels/a.xml.rels": rels(["notesSlide", "../notes.xml"], ["comments", "../comments.xml"]),
    "ppt/notes.xml": sheet("notes", shape("Mention the gloves", "body")),
    "ppt/comments.xml": "<p:cmLst><p:cm><p:text>Which vents?</p:text></p:cm></p:cmLst>",
  });
  const file = ["--file", save("deck.pptx", deck)];
  expect((await extract(...file, "--outline")).json.outline.map(({ title }) => title)).toEqual([
    "Slide 1",
    "Slide 2: Cooling",
  ]);
  expect((await extract(...file, "--section", "Slide 2")).json.markdown).toBe(
    "## Slide 2: Cooling\n\nOpen the vents\n\n> Speaker notes: Mention the gloves\n\n- Comment: Which vents?",
  );
  expect((await extract(...file, "--query", "gloves")).json.passages[0].path).toEqual(["Slide 2: Cooling"]);
});

test("an OpenDocument comment stands apart from its sentence", async () => {
  const spaces = ["office", "text"]
    .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(" ");
  const comment = "<office:annotation><dc:creator>Ana</dc:creator><text:p>Sure?</text:p></office:annotation>";
  const { markdown } = await convert(
    zip({
      mimetype: "application/vnd.oasis.opendocument.text",
      "content.xml": `<office:document-content ${spaces}><office:body><office:text><text:p>Soak ${comment}45 minutes<office:annotation-end/></text:p></office:text></office:body></office:document-content>`,
    }),
  );
  expect(markdown).toBe("Soak 45 minutes\n\n## Comments\n\n- Comment by Ana on “45 minutes”: Sure?");
});

test("RTF gives its text", async () => {
  const rtf = String.raw`{\rtf1\ansi Z\'fcrich {\deleted 40}25 and 10{\super 6}\par}`;
  expect((await convert(rtf)).markdown).toBe("Zürich 25 and 10<sup>6</sup>");
  expect((await convert(rtf.slice(0, -3))).partial).toBe(true);
});

test("locked files and zip bombs are refused by name", async () => {
  const locked = CFB.utils.cfb_new();
  CFB.utils.cfb_add(locked, "EncryptedPackage", Buffer.alloc(100));
  await expect(convert(CFB.write(locked, { type: "buffer" }))).rejects.toMatchObject({ kind: "encrypted" });
  const manifest = {
    mimetype: "application/vnd.oasis.opendocument.text",
    "META-INF/manifest.xml": "<manifest:encryption-data/>",
  };
  await expect(convert(zip(manifest))).rejects.toMatchObject({ kind: "encrypted" });

  const bomb = Buffer.from(ooxml("word/document.xml", { "word/document.xml": randomBytes(500_000).toString("hex") }));
  // The size that the zip's directory gives for its last part.
  bomb.writeUInt32LE(4e8, bomb.lastIndexOf("PK\x01\x02") + 24);
  await expect(convert(bomb)).rejects.toMatchObject({
    kind: "too_large",
    message: expect.stringContaining("zip bomb"),
  });
});

test("a table with another beside it keeps its header", () => {
  const rows = ["Kiln,Cone,Hours,Cost,,,,,,", "A,6,9,40,Total,Mean,Most,Least,Count,Share"];
  expect(writeSheet({ rows: rows.map((row) => row.split(",")) })).toMatch(/^\| Kiln \| Cone/);
});
