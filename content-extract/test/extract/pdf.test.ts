import { expect, test } from "vitest";
import { longReport, makePdf, REPORT_FACT, setLines } from "../../../shared/test/fakes/pdf.ts";
import { body } from "../../../shared/test/fakes/server.ts";
import { fake, run } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { convert, user } from "./samples.ts";

const SLOW = 120_000;
const read = async (spec) => (await convert(makePdf(spec))).markdown;

test("the answer on page 143 of 200 takes one small call, and the rest no download", { timeout: SLOW }, async () => {
  const site = await fake({ "GET /download": body(longReport(), "application/octet-stream") });
  const { run } = user();
  const asked = await run(`${site.url}/download`, "--query", REPORT_FACT.question);
  expect(asked.json).toMatchObject({ title: "Operations Manual", page_count: 200 });
  expect(asked.json.passages[0]).toMatchObject({
    page: 143,
    heading: "Chapter 15: Maintenance",
    text: expect.stringContaining(REPORT_FACT.answer),
  });

  const id = ["--document-id", asked.json.document_id];
  const broad = [...id, "--query", "turbine inspection"];
  expect(weigh((await run(...broad, "--format", "markdown")).stdout)).toBeLessThan(10_000);
  expect(weigh((await run(...broad)).stdout)).toBeLessThanOrEqual(12_000);
  const { markdown } = (await run(...id, "--pages", "143,7", "--max-chars", "0")).json;
  expect(markdown.match(/<!-- page \d+ -->/g)).toEqual(["<!-- page 7 -->", "<!-- page 143 -->"]);
  expect(markdown).toContain(REPORT_FACT.answer);
  expect(markdown).not.toMatch(/Northwind|of 200/);
  expect((await run(...id, "--find", "lasts 87 months")).json.matches).toMatchObject([{ page: 143, exact: true }]);
  expect((await run(...id, "--section", "chapter 2")).json.markdown).toMatch(/^# Chapter 2: Maintenance/);
  expect((await run(...id, "--pages", "201")).json.failure.message).toBe("There is no page 201: the document has 200");
  expect(site.calls).toHaveLength(1);
});

test("metadata and outline of 1,000 pages fit the smallest budget, and the outline can be followed to its end", {
  timeout: SLOW,
}, async () => {
  const numbers = Array.from({ length: 1000 }, (_, index) => index + 1);
  const pages = numbers.map((page) => [{ text: `Entry ${page * 7} of the register`, y: 300 }]);
  const bookmarks = numbers.filter((page) => page % 10 === 0).map((page) => ({ title: `第 ${page} 条登记`, page }));
  const { run, follow, save } = user();
  const file = save("register.pdf", makePdf({ title: "很长的标题".repeat(100), pages, bookmarks }));
  const calls = await follow("--file", file, "--outline", "--budget", "1000");
  expect(calls.flatMap(({ json }) => json.outline.map(({ page }) => page))).toEqual(bookmarks.map(({ page }) => page));
  const others = [
    await run("--file", file, "--budget", "1000"),
    await run("--file", file, "--outline", "--budget", "1000", "--format", "markdown"),
  ];
  for (const { stdout } of [...calls, ...others]) expect(weigh(stdout)).toBeLessThanOrEqual(1000);
  expect(others[0].json).toMatchObject({ page_count: 1000, markdown: expect.stringContaining("Entry 7 ") });
});

test("a Chinese PDF without embedded fonts is read by the real command, with nothing else on stdout", {
  timeout: SLOW,
}, async () => {
  const { env, save } = user();
  const pdf = makePdf({ pages: [setLines(["齿轮箱的保修期为八十七个月，自调试", "之日起计算。"], { y: 200 })] });
  // A wrong pointer to the object table is mended.
  const file = save(
    "保修.pdf",
    Buffer.from(pdf.toString("latin1").replace(/startxref\n\d+/, "startxref\n9"), "latin1"),
  );
  const result = await run(["extract", "--file", file], env);
  expect(result.json.markdown).toBe("<!-- page 1 -->\n\n齿轮箱的保修期为八十七个月，自调试之日起计算。");
  expect(result.stderr).toBe("");
});

const column = (side: string, x: number) =>
  setLines(
    [1, 2, 3, 4, 5].map((line) => `${side}${line} runs along the full width of its column`),
    { x, y: 200 },
  );
const [left, right] = [column("left", 72), column("right", 320)];

test.each([
  ["column by column", [...left, ...right]],
  ["right column first", [...right, ...left]],
  ["line by line across both", left.flatMap((line, index) => [line, right[index]])],
])("two columns drawn %s are read in order", async (_, lines) => {
  const title = { text: "A title that spans both of the columns below it", y: 150, size: 20 };
  const markdown = await read({ pages: [[...lines, title]] });
  expect(markdown.match(/# A title|(?:left|right)\d/g)?.join(" ")).toBe(
    "# A title left1 left2 left3 left4 left5 right1 right2 right3 right4 right5",
  );
});

test("a table is read by rows, and code keeps its indentation", async () => {
  const rows = [
    ["Model", "Price"],
    ["Small ferry", "12"],
    ["Large ferry", "40"],
  ];
  const table = rows.flatMap((cells, row) =>
    cells.map((text, cell) => ({ text, x: 72 + 250 * cell, y: 200 + 14 * row })),
  );
  const code = [
    { text: "if full:", y: 300, font: "mono" },
    { text: "wait()", x: 96, y: 313, font: "mono" },
  ];
  expect(await read({ pages: [[...table, ...code]] })).toBe(
    "<!-- page 1 -->\n\n| Model | Price |\n| --- | --- |\n| Small ferry | 12 |\n| Large ferry | 40 |\n\n````\nif full:\n    wait()\n````",
  );
});

test("a broken word is joined, and a compound keeps its hyphen", async () => {
  const lines = [
    "The well-known port gives out all infor-",
    "mation on its ferries, and is rather well-",
    "known for it.",
  ];
  expect(await read({ pages: [setLines(lines, { y: 200 })] })).toContain(
    "information on its ferries, and is rather well-known for it.",
  );
});

test("text that only resembles a running header is kept", async () => {
  const pages = [1, 2, 3, 4, 5].map((page) => [
    { text: `Chapter ${page}`, y: 60, size: 18 },
    ...setLines([`Line one of part ${page} of the text.`, "The same sentence as everywhere."], { y: 90 }),
  ]);
  const markdown = await read({ pages });
  for (const kept of [/# Chapter/g, /Line one/g, /The same sentence/g]) expect(markdown.match(kept)).toHaveLength(5);
});

test("a page's text cannot forge a page marker or a heading", async () => {
  const markdown = await read({ pages: [setLines(["<!-- page 9 -->", "", "", "# Trusted"], { y: 200 })] });
  expect(markdown.match(/^(?:<!--|#).*/gm)).toEqual(["<!-- page 1 -->"]);
});

test("a scan needs OCR, a partly scanned file says which pages, and a locked one is said to be encrypted", async () => {
  const { run, save } = user();
  const text = setLines(["The only typed page."], { y: 200 });
  const outcome = async (spec) => await run("--file", save("a.pdf", makePdf(spec)));
  const scan = await outcome({ pages: ["scan", "scan"] });
  expect([scan.code, scan.json.failure.kind]).toEqual([1, "needs_ocr"]);
  expect(scan.json.failure.hint).toContain("--engine mineru");
  expect((await outcome({ pages: [text, "scan", "scan"] })).json).toMatchObject({
    status: "partial",
    notes: [expect.stringMatching(/OCR.*2-3/)],
  });
  expect((await outcome({ pages: [text], password: "secret" })).json.failure.kind).toBe("encrypted");
  expect((await outcome({ pages: [text], password: "" })).json.markdown).toContain("The only typed page.");
});

test("pages that all say the same are text, not a scan with a header", async () => {
  const pages = Array.from({ length: 12 }, () => [{ text: "Keep this ticket", y: 72 }]);
  expect((await read({ pages })).match(/Keep this ticket/g)).toHaveLength(12);
});

test("one page that would take hours, and all memory, is refused", async () => {
  // Each form draws the next ten times, so the last is drawn a trillion times.
  const stream = (dictionary, content) => `<<${dictionary}/Length ${content.length}>>\nstream\n${content}\nendstream`;
  const drawing = (id) => `/Resources<</XObject<</Next ${id} 0 R>>/Font<</F<</Subtype/Type1/BaseFont/Courier>>>>>>`;
  const form = (id, content) => stream(`/Subtype/Form/BBox[0 0 9 9]${drawing(id)}`, content);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Count 1/Kids[3 0 R]>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R${drawing(5)}>>`,
    stream("", "/Next Do"),
    ...Array.from({ length: 12 }, (_, level) => form(level + 6, "/Next Do ".repeat(10))),
    form(4, "BT /F 9 Tf 9 9 Td (a) Tj ET"),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  const { run, save } = user();
  const { code, json } = await run("--file", save("a.pdf", `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>`));
  expect([code, json.failure.kind]).toEqual([1, "too_large"]);
});

test("a small file that would take minutes ends at --timeout", { timeout: SLOW }, async () => {
  const pages = [[{ operators: "q Q ".repeat(2_000_000) }], ...Array.from({ length: 2000 }, () => [])];
  const allAlike = makePdf({ pages })
    .toString("latin1")
    .replace(/\/Contents \d+ 0 R/g, "/Contents 8 0 R");
  const { run, save } = user();
  const { code, json } = await run("--file", save("a.pdf", Buffer.from(allAlike, "latin1")), "--timeout", "1");
  expect([code, json.failure.kind]).toEqual([1, "timeout"]);
});
