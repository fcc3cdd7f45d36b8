import CFB from "cfb";
import { expect, test } from "vitest";
import { drawing, ooxml, rels, run, SPACES, word, workbook, zip } from "./office-samples.ts";
import { convert, user } from "./samples.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==",
  "base64",
);
const cells = (values: Record<string, string | number>, merges: string[] = []) =>
  `<sheetData>${Object.entries(values)
    .map(
      ([at, value]) =>
        `<row><c r="${at}"${typeof value === "string" ? ` t="inlineStr"><is><t>${value}</t></is>` : `><v> ${value}</v>`}</c></row>`,
    )
    .join("")}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`;

test("a sheet's merged cells give each row its region and each column its year, and its title once", async () => {
  const values = {
    B1: "Returns",
    B3: "Region",
    C3: 2024,
    E3: 2025,
    C4: "Sold",
    D4: "Back",
    E4: "Sold",
    F4: "Back",
    B5: "North",
    C5: 1,
    D5: 2,
    E5: 3,
    F5: 4,
    C6: 5,
    F6: 8,
  };
  const { markdown, notes = [] } = await convert(
    workbook(cells(values, ["B1:F1", "B3:B4", "C3:D3", "E3:F3", "B5:B6", "H9:XFD1048576"])),
  );
  expect(markdown.split("\n")).toEqual([
    "## S0",
    "",
    "Returns",
    "",
    "| Region | 2024 / Sold | 2024 / Back | 2025 / Sold | 2025 / Back |",
    "| --- | --- | --- | --- | --- |",
    "| North | 1 | 2 | 3 | 4 |",
    "| North | 5 |  |  | 8 |",
  ]);
  expect(notes).toEqual([]);
});

test("a merged figure, which a sum would count twice, is told of", async () => {
  const values = { A1: "Team", B1: "Budget", A2: "Ash", B2: 500, A3: "Elm", A4: "Oak", B4: 300 };
  const { notes } = await convert(workbook(cells(values, ["B2:B3"])));
  expect(notes).toEqual([expect.stringContaining("A merged figure (500)")]);
});

test("so is one in a web page, in a Word file, and in a mail's body or attachment", async () => {
  const html = (shared: string) =>
    `<!doctype html><table><tr><th>Team<th>Budget<tr><td>Ash<td rowspan=2>${shared}<tr><td>Elm<tr><td>Oak<td>300</table>`;
  const cell = (text: string, merge = "") => `<w:tc><w:tcPr>${merge}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
  const rows = [
    cell("Team") + cell("Budget"),
    cell("Ash") + cell("500", '<w:vMerge w:val="restart"/>'),
    cell("Elm") + cell("", "<w:vMerge/>"),
  ];
  const mail = (part: string) =>
    `From: a@example.org\nTo: b@example.org\nSubject: Budget\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n${part}\n${html("500")}\n--b--\n`;
  for (const file of [
    html("500"),
    word(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`),
    mail(""),
    mail('Content-Disposition: attachment; filename="budget.html"\n'),
  ])
    expect((await convert(file)).notes).toEqual([expect.stringContaining("A merged figure (500)")]);
  expect((await convert(html("shared"))).notes).toEqual([]);
});

test("an RTF file's headers and footers are given once, in their own encoding, without the page's number", async () => {
  const header = String.raw`{\header\pard{\f1 \'b7\'a2\'c6\'b1} INV-42 \{copy\}\par}`;
  const footer = String.raw`{\footerr\pard Acme {\field{\*\fldinst PAGE}{\fldrslt 7}}\par}`;
  const fonts = String.raw`{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}`;
  const rtf = String.raw`{\rtf1\ansi\ansicpg1252${fonts}${header}${footer}One\par\sect${header}Two\par}`;
  expect((await convert(rtf)).markdown).toBe("Page header: 发票 INV-42 {copy}\n\nPage footer: Acme\n\nOne\n\nTwo");
});

test("a table below another has its own header, but empty rows alone part nothing", async () => {
  const first = { A1: "Item", B1: "Sold", C1: "Back", A2: "Nails", B2: 3, C2: 1, A3: "Bolts", B3: 4, C3: 2 };
  const below = async (values) => (await convert(workbook(cells({ ...first, ...values })))).markdown;
  expect(await below({ A6: "Shops", A7: "City", B7: "Staff", A8: "Bern", B8: 10 })).toContain(
    "| Bolts | 4 | 2 |\n\nShops\n\n| City | Staff |\n| --- | --- |\n| Bern | 10 |",
  );
  for (const row of [
    { A6: "Paint" },
    { A6: "Glue", B6: "n/a", C6: "n/a" },
    { A6: "Glue", B6: "sold out", C6: 0 },
    { A6: "Paint", B6: "in tins" },
    { A6: "Item", B6: "Sold", C6: "Back" },
  ])
    expect((await below({ ...row, A7: "Red", B7: 5, C7: 1 })).match(/^\| ---/gm)).toHaveLength(1);
});

test("an .ods loses no digit to a format that only rounds", async () => {
  const cell = (value: string, shown: string) =>
    `<table:table-cell office:value-type="float" office:value="${value}"><text:p>${shown}</text:p></table:table-cell>`;
  const spaces = ["office", "table", "text"].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const row = cell("1204.256", "1.204,3") + cell("-300", "(300.00)") + cell("501", "00501") + cell("2500000", "2.5M");
  const sheet = zip({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<office:document-content ${spaces.join(" ")}><office:body><office:spreadsheet><table:table table:name="S"><table:table-row>${row}</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>`,
  });
  expect((await convert(sheet)).markdown).toContain("| 1204.256 | -300 | 00501 | 2.5M |");
});

test("a header over two columns does not swallow the first row of data", async () => {
  const values = { A1: "Name", C1: "Age", A2: "Ana", B2: "Ruiz", C2: 31, A3: "Bo", B3: "Li", C3: 40 };
  expect((await convert(workbook(cells(values, ["A1:B1"])))).markdown).toContain(
    "| Name | Name | Age |\n| --- | --- | --- |\n| Ana | Ruiz | 31 |",
  );
});

test("Word's merged cells are filled too", async () => {
  const cell = (text: string, merge = "") => `<w:tc><w:tcPr>${merge}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
  const rows = [
    cell("Region") + cell("Shop"),
    cell("North", '<w:vMerge w:val="restart"/>') + cell("Mill"),
    cell("", "<w:vMerge/>") + cell("Quay"),
  ];
  const { markdown } = await convert(word(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`));
  expect(markdown).toContain("| North | Mill |\n| North | Quay |");
});

test("a far cell is read, and a listed sheet that is missing or cut short makes the workbook partial", async () => {
  const far = await convert(workbook(cells({ A1: "a", B1: "b", XFD1048576: 9 }), "<sheetData/>"));
  expect(far).toMatchObject({ partial: false, markdown: expect.stringContaining("|  |  | 9 |") });
  const damaged = await convert(workbook(cells({ A1: "a" }), undefined, "<sheetData><row>"));
  expect(damaged).toMatchObject({ partial: true, notes: [expect.stringContaining("sheet “S1”, sheet “S2”")] });
});

test("so does a missing slide or chapter", async () => {
  const deck = ooxml("ppt/presentation.xml", {
    "ppt/presentation.xml": `<p:presentation ${SPACES}><p:sldIdLst><p:sldId r:id="r0"/><p:sldId r:id="r1"/></p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": rels(["slide", "slides/a.xml"], ["slide", "slides/b.xml"]),
    "ppt/slides/a.xml": `<p:sld ${SPACES}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>Vents</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`,
  });
  expect(await convert(deck)).toMatchObject({ partial: true, notes: [expect.stringContaining("slide 2")] });
  const item = (id: string, href: string) => `<item id="${id}" href="${href}" media-type="application/xhtml+xml"/>`;
  const book = zip({
    mimetype: "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
    "b/book.opf": `<package><manifest>${item("a", "one%20a.xhtml")}${item("b", "two.xhtml")}</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>`,
    "b/one a.xhtml": "<html><body><p>Clay</p></body></html>",
  });
  expect(await convert(book)).toMatchObject({
    markdown: "Clay",
    partial: true,
    notes: [expect.stringMatching(/whole: chapter two.xhtml\./)],
  });
});

test.each([
  ["chineseCounting", "第%1条", 11, "第十一条"],
  ["chineseCountingThousand", "第%1条", 105, "第一百零五条"],
  ["japaneseCounting", "（%1）", 20, "（二十）"],
  ["chineseLegalSimplified", "%1、", 12, "壹拾贰、"],
  ["decimalEnclosedCircle", "%1", 2, "②"],
  ["ideographTraditional", "%1、", 11, "11、"],
  ["ordinalText", "%1:", 21, "Twenty-first:"],
])("Word's %s numbering reads as printed", async (format, pattern, start, label) => {
  const level = `<w:lvl w:ilvl="0"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
  const file = word(
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>${run("押金")}</w:p>`,
    {
      "word/_rels/document.xml.rels": rels(["numbering", "numbering.xml"]),
      "word/numbering.xml": `<w:numbering ${SPACES}><w:abstractNum w:abstractNumId="0">${level}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
    },
  );
  expect((await convert(file)).markdown).toBe(`- ${label} 押金`);
});

test("each of Word's headers and footers is kept once, and a page's number is not", async () => {
  const part = (runs: string) => `<w:hdr ${SPACES}><w:p>${runs}</w:p></w:hdr>`;
  const references = ["r0", "r1", "r2"].map((id) => `<w:headerReference r:id="${id}"/>`).join("");
  const file = word(`<w:p>${run("Fees")}</w:p><w:sectPr>${references}</w:sectPr>`, {
    "word/_rels/document.xml.rels": rels(["header", "h0.xml"], ["header", "h1.xml"], ["footer", "f.xml"]),
    "word/h0.xml": part(run("Invoice KC-17")),
    "word/h1.xml": part(run("Invoice KC-17")),
    "word/f.xml": part(`${run("Page ")}<w:fldSimple w:instr="PAGE">${run("3")}</w:fldSimple>`),
  });
  expect((await convert(file)).markdown).toBe("Page header: Invoice KC-17\n\nFees");
});

test("without OCR a large picture is marked and counted, and a logo is neither", async () => {
  const parts = { "word/_rels/document.xml.rels": rels(["image", "media/a.png"]), "word/media/a.png": PNG };
  const { run: extract, save } = user({ PATH: "" });
  const read = async (inches: number) =>
    (await extract("--file", save(`${inches}.docx`, word(`<w:p>${run("Fees")}</w:p>${drawing(inches)}`, parts)))).json;
  expect(await read(6)).toMatchObject({
    status: "partial",
    markdown: "Fees\n\n[Picture 1]",
    notes: [expect.stringMatching(/picture 1 .*tesseract/)],
  });
  expect(await read(1)).toMatchObject({ status: "ok", markdown: "Fees", notes: [] });
});

test("pale pixels and a Git LFS pointer do not pass for text", async () => {
  const tiff = Buffer.concat([Buffer.from("II*\0\x08\x10\0\0", "latin1"), Buffer.alloc(4096, 255), Buffer.alloc(6)]);
  await expect(convert(tiff)).rejects.toMatchObject({ kind: "needs_ocr" });
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 90210\n`;
  await expect(convert(pointer, "https://example.org/a.pdf")).rejects.toMatchObject({
    message: expect.stringContaining("Git LFS"),
  });
});

const mime = (subject: string, ...parts: string[]) =>
  `From: Studio <a@club.example>\r\nTo: b@club.example\r\nSubject: ${subject}\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n${parts.map((part) => `--b\r\n${part}\r\n`).join("")}--b--\r\n`;
const base64 = (type: string, bytes: Uint8Array | string, name = "") =>
  `Content-Type: ${type}\r\nContent-Transfer-Encoding: base64${name && `\r\nContent-Disposition: attachment; filename=${name}`}\r\n\r\n${Buffer.from(bytes).toString("base64")}`;

test("mail gives its headers, its body in its own encoding, and each attachment or why not", async () => {
  const message = mime(
    "=?utf-8?Q?R=C3=A9servation?=",
    base64("text/plain; charset=gbk", Buffer.from("caaeb0cbd4aa", "hex")),
    base64("application/octet-stream", workbook(cells({ A1: "fee", A2: 45 })), "fees.xlsx"),
    base64("application/octet-stream", Buffer.alloc(64), "kiln.bin"),
  );
  const read = await convert(message, "file:///saved");
  expect(read.markdown.split("\n\n")).toEqual([
    "# Réservation",
    "From: Studio (a@club.example)\nTo: b@club.example",
    "十八元",
    "## Attachment: fees.xlsx",
    "### S0",
    "| fee |\n| --- |\n| 45 |",
    "## Attachment: kiln.bin",
    "(Not read.)",
  ]);
  expect(read).toMatchObject({
    title: "Réservation",
    partial: true,
    notes: [expect.stringContaining("kiln.bin (This is binary data")],
  });
});

test("a file named as mail that holds none is refused", async () => {
  await expect(convert("Just words.\n", "file:///a.eml")).rejects.toMatchObject({ kind: "bad_reply" });
});

test("a mailbox has a section a message, and a patch stays a patch", async () => {
  const box = [
    mime("One", base64("text/html", "<p>Fired <b>twice</b></p>")),
    mime("Two", "\r\n>From here\r\n# no heading"),
  ]
    .map((message) => `From a@club.example Mon Mar  2 09:15:00 2026\r\n${message}`)
    .join("\r\n");
  expect((await convert(box)).markdown).toMatch(
    /^# One\n.*Fired \*\*twice\*\*\n\n# Two\n.*\nFrom here\n\\# no heading$/s,
  );
  const patch = `From 1a2b Mon Sep 17 00:00:00 2001\nFrom: a@club.example\nSubject: Fix\nMIME-Version: 1.0\n\n-old\n+new\n`;
  expect((await convert(patch)).markdown).toContain("Subject: Fix");
});

test("an Outlook message reads the same way", async () => {
  const file = CFB.utils.cfb_new();
  const add = (name: string, text: string) =>
    CFB.utils.cfb_add(file, name, Buffer.from(text, name.endsWith("1F") ? "utf16le" : "utf8"));
  add("/__substg1.0_0037001F", "烧窑安排");
  add("/__substg1.0_0C1A001F", "Studio");
  add("/__substg1.0_1000001F", "Fees are attached.");
  add("/__attach_version1.0_#00000000/__substg1.0_3707001F", "fees.csv");
  add("/__attach_version1.0_#00000000/__substg1.0_37010102", "item,fee\nmug,12\n");
  const { markdown } = await convert(CFB.write(file, { type: "buffer" }));
  expect(markdown).toBe(
    "# 烧窑安排\n\nFrom: Studio\n\nFees are attached.\n\n## Attachment: fees.csv\n\n| item | fee |\n| --- | --- |\n| mug | 12 |",
  );
});
