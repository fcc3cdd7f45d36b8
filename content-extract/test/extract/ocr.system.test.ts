// Real tesseract, on pages that Poppler draws and that are then made crooked, blurred and noisy.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { makePdf, type PdfText, setLines } from "../../../shared/test/fakes/pdf.ts";
import { body } from "../../../shared/test/fakes/server.ts";
import { context, fake, run as runCommand, scratchFolder } from "../../../shared/test/harness.ts";
import { readDocument } from "../../src/index.ts";
import { drawing, rels, word } from "./office-samples.ts";
import { user } from "./samples.ts";

const ENGLISH = [
  "The harbour authority opened the new ferry terminal on Monday, after four",
  "years of work and two changes of builder. The warranty on the roof lasts",
  "87 months, and covers damage by wind but not by salt water.",
];
const CHINESE = [
  "港务局周一启用了新的渡轮码头，工程历时四年，",
  "其间两次更换承建商。屋顶的保修期为八十七个月，",
  "包括风力造成的损坏，但不包括海水的侵蚀。",
];
const FARES = [
  ["Route", "Adult", "Child"],
  ["North island", "14.50", "7.25"],
  ["South island", "22.00", "11.00"],
  ["Evening cruise", "38.75", "19.40"],
];
const typed = (lines: string[]) => setLines(lines, { y: 100, size: 13 });
const TABLE = FARES.flatMap((row, at) => row.map((text, column) => ({ text, x: 72 + column * 150, y: 220 + at * 20 })));

/** A one-page PDF that holds only a poor picture of these lines. */
function scanOf(lines: PdfText[], rotate = 0) {
  const [width, height] = [1700, 900];
  const pgm = execFileSync("pdftoppm", ["-gray", "-r", "200", "-W", `${width}`, "-H", `${height}`, "-"], {
    input: makePdf({ pages: [lines] }),
    maxBuffer: 1e8,
  }).subarray(-width * height);
  let seed = 1;
  const pixels = pgm.map((_, at) => {
    const from = at + Math.round((at % width) * 0.015) * width;
    const blurred = [0, 1, width, width + 1].reduce((sum, step) => sum + (pgm[from + step] ?? 255), 0) / 4;
    seed = (seed * 48_271) % 2_147_483_647;
    return 30 + blurred * 0.72 + (seed % 40);
  });
  const stream = deflateSync(pixels).toString("latin1");
  const drawing = "612 0 0 324 0 0 cm /I Do";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 324]/Rotate ${rotate}/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>>`,
    `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
    `<</Subtype/Image/Width ${width}/Height ${height}/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/FlateDecode/Length ${stream.length}>>stream\n${stream}\nendstream`,
  ];
  const file = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${file}trailer\n<</Root 1 0 R/Size 6>>\n%%EOF\n`, "latin1");
}

function united(...pdfs: Buffer[]) {
  const folder = scratchFolder();
  const names = pdfs.map((_, index) => `${index}.pdf`);
  for (const [index, pdf] of pdfs.entries()) writeFileSync(join(folder, names[index]), pdf);
  execFileSync("pdfunite", [...names, "all.pdf"], { cwd: folder, stdio: "ignore" });
  return readFileSync(join(folder, "all.pdf"));
}

/** F1 over words, where a Chinese character is a word. */
function f1(read: string, lines: string[]) {
  const wordsOf = (text: string) => text.replace(/<!--.*?-->/g, "").match(/\p{sc=Han}|\w+/gu) ?? [];
  const [found, wanted] = [wordsOf(read), wordsOf(lines.join(" "))];
  const left = [...wanted];
  const shared = found.filter((word) => left.includes(word) && left.splice(left.indexOf(word), 1)).length;
  return (2 * shared) / (found.length + wanted.length);
}

const reader = (settings = {}) => user({ PATH: process.env.PATH, ...settings });

test.each([
  ["English", ENGLISH, 0],
  ["Chinese", CHINESE, 0],
  ["upside-down English", [...ENGLISH, ...ENGLISH], 180],
])("a poor scan in %s is read, and labelled", async (_, lines, rotate) => {
  const { run, save } = reader();
  const { json, stderr } = await run("--file", save("scan.pdf", scanOf(typed(lines), rotate)));
  expect(json).toMatchObject({ status: "ok", engine: "ocr", ocr: true, notes: [expect.stringContaining("from OCR")] });
  expect(f1(json.markdown, lines)).toBeGreaterThan(0.95);
  expect(stderr).toContain("OCR: read page 1");
});

test("a photograph's table keeps its rows, and --find says that it looked in OCR's text", async () => {
  const { run, save } = reader();
  const jpeg = execFileSync("pdftoppm", ["-jpeg", "-r", "200", "-"], {
    input: scanOf([...typed(ENGLISH), ...TABLE]),
    stdio: "pipe",
  });
  const file = ["--file", save("photo.jpg", jpeg), "--ocr-language", "en"];
  const { json } = await run(...file);
  expect(json.markdown).toContain("| South island | 22.00 | 11.00 |");
  expect(json.notes).toContainEqual(expect.stringContaining("cells may be missing or in the wrong column"));
  const { stdout } = await run(...file, "--find", "the roof lasts 87 months", "--format", "markdown");
  expect(stdout).toMatch(/Quote found[\s\S]*OCR/);
  expect((await run(...file.slice(0, 3), "klingon")).json.failure).toMatchObject({
    kind: "usage",
    hint: expect.stringContaining("eng"),
  });
});

test("a mixed file has only its scans read; off reads none, and force all", async () => {
  const { run, save } = reader();
  const file = [
    "--file",
    save(
      "mixed.pdf",
      united(makePdf({ pages: [typed(["A typed letter about the terminal."])] }), scanOf(typed(ENGLISH))),
    ),
  ];
  const auto = (await run(...file)).json;
  expect(auto).toMatchObject({ status: "ok", ocr: true, notes: [expect.stringContaining("on pages 2 ")] });
  expect(auto.markdown).toMatch(/typed letter[\s\S]*<!-- page 2 -->[\s\S]*87 months/);
  expect((await run(...file, "--ocr", "off")).json).toMatchObject({
    status: "partial",
    markdown: expect.not.stringContaining("87"),
  });
  expect((await run(...file, "--ocr", "force")).json.notes[0]).toContain("on pages 1-2 ");
});

test("finished pages outlast the time, and next reads only the rest", async () => {
  // The real program, which until the gate opens stalls on every page but one.
  const folder = scratchFolder();
  const real = execFileSync("which", ["tesseract"]).toString().trim();
  const gate = `[ "$1" = --list-langs ] || [ -e ${folder}/open ] || mkdir ${folder}/first || exec sleep 60`;
  writeFileSync(join(folder, "tesseract"), `#!/bin/sh\n${gate}\nexec ${real} "$@"\n`);
  chmodSync(join(folder, "tesseract"), 0o755);
  const { run, save } = reader({ PATH: folder + delimiter + process.env.PATH });
  const scan = scanOf(typed(ENGLISH));
  const first = (await run("--file", save("long.pdf", united(scan, scan)), "--timeout", "15", "--ocr-language", "eng"))
    .json;
  expect([first.status, first.markdown.match(/87 months/g).length]).toEqual(["partial", 1]);

  writeFileSync(join(folder, "open"), "");
  const { json, stderr } = await run(...first.next.slice(1));
  expect([json.status, json.next, json.markdown.match(/87 months/g).length]).toEqual(["ok", undefined, 1]);
  expect(stderr).toContain("(1 of 1)");
});

test("a public scan is offered to MinerU first, and read here when that fails", async () => {
  const site = await fake({ "*": body(scanOf(typed(ENGLISH)), "application/pdf") });
  const mineru = await fake({ "*": body("{}", "application/json") });
  const ctx = await context({ PATH: process.env.PATH, MINERU_TOKEN: "token-0f9e8d7c", MINERU_API_BASE: mineru.url });
  // Only loopback can be fetched here, so it stands in for a public host.
  const read = await readDocument({ ...ctx, network: { ...ctx.network, isPublic: async () => true } }, `${site.url}/a`);
  expect(read.attempts.map(({ engine, status }) => `${engine} ${status}`)).toEqual([
    "local failed",
    "mineru failed",
    "ocr ok",
  ]);
  expect(mineru.calls.length).toBeGreaterThan(0);
  expect(read.markdown).toContain("87 months");
});

test("a picture with no words, or with too many pixels, is a failure", async () => {
  const { run, save } = reader();
  const png = execFileSync("pdftoppm", ["-png", "-r", "50", "-"], { input: makePdf({ pages: [[]] }) });
  expect((await run("--file", save("blank.png", png))).json.failure.kind).toBe("needs_ocr");
  png.writeUInt32BE(1_000_000, 16);
  expect((await run("--file", save("huge.png", png))).json.failure.kind).toBe("too_large");
});

test("doctor names the languages, or says how to get tesseract", async () => {
  expect((await runCommand(["doctor"])).json.ocr.languages).toEqual(expect.arrayContaining(["eng", "chi_sim"]));
  expect((await runCommand(["doctor"], { PATH: "" })).json.ocr.fix).toContain("apt install tesseract-ocr");
});

const pngOf = (pdf: Buffer, ...flags: string[]) =>
  execFileSync("pdftoppm", ["-png", "-gray", ...flags, "-"], { input: pdf, maxBuffer: 1e8 });

test("the words of a picture in a Word file follow its mark", async () => {
  const { run, save } = reader();
  const picture = pngOf(makePdf({ pages: [typed(ENGLISH)] }), "-r", "150", "-H", "400");
  const file = word(drawing(6), { "word/_rels/document.xml.rels": rels(["image", "a.png"]), "word/a.png": picture });
  const { json } = await run("--file", save("notice.docx", file));
  expect(json).toMatchObject({
    status: "ok",
    ocr: true,
    markdown: expect.stringMatching(/^\[Picture 1\]\n\nThe harbour/),
  });
  expect(json.notes).toEqual([expect.stringContaining("picture 1 is from OCR")]);
});

test("a screenshot too high for tesseract is read in strips, with no line cut", async () => {
  const said = Array.from({ length: 60 }, (_, at) => `Message ${at + 101} is about the kiln.`);
  const lines = said.map((text, at) => `BT /F 5 Tf 5 ${7900 - at * 131.5} Td (${text}) Tj ET`).join("\n");
  const pdf = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 120 8000]/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length ${lines.length}>>stream\n${lines}\nendstream endobj\ntrailer<</Root 1 0 R>>`;
  const { follow, save } = reader();
  const results = await follow(
    "--file",
    save("chat.png", pngOf(Buffer.from(pdf), "-r", "300")),
    "--ocr-language",
    "eng",
  );
  expect(results.at(-1).json.markdown.match(/(?<=Message )\d+/g)).toEqual(said.map((line) => line.slice(8, 11)));
});

test("a scan that seems to be in another language suggests --ocr-language", async () => {
  const german = [
    "Die Hafenbehoerde hat am Montag das neue Terminal eroeffnet, nach vier Jahren",
    "Arbeit und zwei Wechseln der Baufirma. Die Garantie auf das Dach gilt nur bei",
    "Schaeden durch den Wind, und sie endet mit dem siebten Jahr nach der Abnahme.",
  ];
  const { run, save } = reader();
  const { json } = await run(
    "--file",
    save("brief.png", pngOf(makePdf({ pages: [typed(german)] }), "-r", "200", "-H", "500")),
  );
  expect(json.notes).toContainEqual(expect.stringMatching(/neither English nor Chinese.*--ocr-language/));
});
