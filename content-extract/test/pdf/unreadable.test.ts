import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { makePdf, SCAN, setLines } from "../../../shared/test/fakes/pdf.ts";
import { pagePicture } from "../../src/formats/pdf/picture.ts";
import { readPdf, withoutOcr } from "../../src/formats/pdf/read-pdf.ts";
import { convert } from "../extract/samples.ts";
import { paragraph, read } from "./pages.ts";

const outlines = Array.from({ length: 400 }, (_, n) => ({
  operators: `${72 + (n % 40) * 10} ${700 - (n - (n % 40)) / 2} m 0 0 0 0 ${80 + (n % 40) * 10} ${708 - (n - (n % 40)) / 2} c f`,
}));

test.each([
  ["a scan", "scan"],
  ["a scan with a scanner's stamp", [SCAN, { text: "Scanned with CamScanner", x: 450, y: 780 }]],
  ["a scan with a stamp in its middle", [SCAN, { text: "扫描全能王 创建", y: 400 }]],
  ["a font with no Unicode map", [{ text: "The warranty period is two years", y: 200, font: "unmapped" }]],
  ["a font whose map is wrong", [{ text: "7KHZDUUDQW\\SHULRG LV WZR \\HDUV", y: 200 }]],
  ["letters drawn as outlines", outlines],
])("%s needs OCR: alone it is a failure, and among other pages it is named", async (_, page) => {
  const alone = await read(page);
  expect(() => withoutOcr(alone)).toThrow(expect.objectContaining({ kind: "needs_ocr" }));
  const mixed = await read(paragraph(200), page);
  expect(mixed.unreadable).toEqual([2]);
  expect(withoutOcr(mixed)).toMatchObject({ partial: true, notes: [expect.stringMatching(/OCR: 2\./)] });
  expect(mixed.content.markdown).not.toContain("7KH");
});

test.each([
  ["a blank page", []],
  ["a cover with its title on a picture", [SCAN, { text: "Annual report", y: 300, size: 30 }]],
  ["a scan that carries its text", [SCAN, ...paragraph(300)]],
  [
    "capitals and codes",
    setLines(["NYSE: BRK, JPM, MSFT, TSM, XOM, CVX, PG, KHC", "GATTACA CCGGTTAA GGCCTTGG"], { y: 200 }),
  ],
])("%s needs none", async (_, page) => {
  expect(withoutOcr(await read(paragraph(200), page, paragraph(400)))).toMatchObject({ partial: false, notes: [] });
});

test("an XFA form's notice is not its text", async () => {
  const notice = [
    "Please wait...",
    "",
    "If this message is not eventually replaced by the proper contents of the document, your PDF",
    "viewer may not be able to display this type of document.",
  ];
  await expect(read(setLines(notice, { y: 100 }))).rejects.toMatchObject({
    kind: "needs_ocr",
    hint: expect.stringContaining("print it"),
  });
});

test("a page's picture has its size, and ink where its text is", async () => {
  const picture = await pagePicture(makePdf({ pages: [[], [{ text: "KILN", y: 100, size: 60 }]] }), 2, 72);
  const header = "P5\n612 792\n255\n";
  expect(picture.toString("latin1", 0, header.length)).toBe(header);
  const hasInk = (from: number, to: number) =>
    picture.subarray(header.length + from * 612, header.length + to * 612).some((grey) => grey < 50);
  expect([hasInk(0, 40), hasInk(60, 100), hasInk(110, 792)]).toEqual([false, true, false]);
});

test("a PDF is read whatever a server printed before it, and one that is cut short is damaged", async () => {
  const pdf = makePdf({ pages: [paragraph(200)] });
  for (const warnings of [1, 500]) {
    const junk = Buffer.from("<b>Warning</b>: headers already sent\n".repeat(warnings));
    const content = await convert(Buffer.concat([junk, pdf]), "https://example.org/get.php", "application/pdf");
    expect(content.markdown).toContain("members may book a shelf");
    expect(content.notes).toEqual([]);
  }
  await expect(readPdf(pdf.subarray(0, 60))).rejects.toMatchObject({ kind: "bad_reply" });
});

test("a few kilobytes that unpack to a gigabyte are too large, and the next file is read", async () => {
  // Each flush starts afresh, so one packed megabyte can be repeated.
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const stream = deflateSync(Buffer.concat([Buffer.from("789c", "hex"), ...Array(1024).fill(megabyte)]));
  const bomb = makePdf({ pages: [[]] })
    .toString("latin1")
    .replace(
      /<<\/Length \d+.*endstream/s,
      () =>
        `<</Length ${stream.length}/Filter[/FlateDecode/FlateDecode]>>\nstream\n${stream.toString("latin1")}\nendstream`,
    );
  await expect(readPdf(Buffer.from(bomb, "latin1"))).rejects.toMatchObject({ kind: "too_large" });
  expect((await read(paragraph(200))).content.markdown).toContain("may burst");
}, 30_000);

test("in a file that is cut short, a page without its content is damaged and not blank", async () => {
  const cut = makePdf({ pages: [paragraph(200), paragraph(300)] })
    .toString("latin1")
    .replace(/10 0 obj.*(?=trailer)|startxref.*/gs, "");
  const { content } = await readPdf(Buffer.from(cut, "latin1"));
  expect(content).toMatchObject({ partial: true, notes: ["Damaged pages that could not be read: 2."] });
  expect(content.markdown).toContain("may burst");
});
