import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { imageMeta } from "image-meta";
import { expect, test } from "vitest";
import { makePdf, rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { body } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { withPdfium } from "../../src/formats/pdf/pdfium.ts";
import { pngOfPage } from "../../src/formats/pdf/picture.ts";
import { showPages } from "../../src/formats/pictures.ts";
import { verify } from "../../src/index.ts";
import { cells, paragraph, read } from "../pdf/pages.ts";
import { article, convert, user } from "./samples.ts";

const SLOW = { timeout: 60_000 };
const picture = (x: number, y: number, width: number, height: number) => ({
  operators: `q ${width} 0 0 ${height} ${x} ${792 - y - height} cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID ff8080ff> EI Q`,
});
const CHART = [
  ...[rule(100, 300, 100, 450), rule(100, 450, 340, 450)],
  ...[0, 1, 2, 3].flatMap((tick) => [
    rule(96, 300 + tick * 50, 100, 300 + tick * 50),
    rule(100 + tick * 80, 450, 100 + tick * 80, 454),
    { text: `${tick * 4}`, x: 98 + tick * 80, y: 466 },
  ]),
  { text: "Figure 1: Shrinkage of porcelain by the hour.", y: 500 },
];
const REPORT = makePdf({
  pages: [paragraph(200), [...setLines(["The glaze is mixed on Fridays."], { y: 200 }), ...CHART], [], [], [], []],
});
const sizeOf = (path: string) => imageMeta(readFileSync(path));

test(
  "a passage from a figure names the command that shows its page, which needs no second download",
  SLOW,
  async () => {
    const site = await fake({ "GET /report.pdf": body(REPORT, "application/pdf") });
    const { run } = user();
    const { json } = await run(`${site.url}/report.pdf`, "--query", "shrinkage of porcelain");
    expect(json.doubts).toEqual([{ page: 2, kind: "figure" }]);
    const [, command] = /`extract (.*--pages 2 --picture)`/.exec(json.passages[0].warning);
    const { pictures } = (await run(...command.split(" "))).json;
    expect(pictures).toEqual([{ page: 2, path: expect.stringMatching(/\.png$/) }]);
    expect(sizeOf(pictures[0].path)).toMatchObject({ type: "png", width: 1212, height: 1568 });
    expect(site.calls).toHaveLength(1);

    const id = ["--document-id", json.document_id];
    expect((await run(...id, "--pages", "1")).json.doubts).toEqual([]);
    expect((await run(...id, "--pages", "2")).json.markdown).toMatch(
      /Fridays\.\n\n\[Figure\]\n\n0 4 8 12\n\nFigure 1: /,
    );
    expect((await run(...id, "--format", "markdown")).stdout).toContain(`See a page: \`extract ${command}\``);
    expect((await run(...id, "--find", "mixed on Fridays")).json.matches[0].warning).toBeUndefined();
  },
);

test("rows of --sql, a line of --grep and the evidence of verify name the command too", SLOW, async () => {
  const rows = [
    [300, "Kiln", "Loss", "Hours"],
    [318, "Gas", "4.1 4.3", "12"],
    [336, "Wood", "5.3", "30"],
    [354, "Coal", "6.0", "22"],
  ];
  const pdf = makePdf({ pages: [[...paragraph(200), ...cells([72, 150, 250], rows)]] });
  const site = await fake({ "GET /kilns.pdf": body(pdf, "application/pdf") });
  const { run, env } = user();
  const url = `${site.url}/kilns.pdf`;
  const { document_id, doubts } = (await run(url)).json;
  expect(doubts).toEqual([{ page: 1, kind: "table" }]);
  const warning = `The table may be misread. See the page: \`extract --document-id ${document_id} --pages 1 --picture\``;
  for (const asked of [
    ["--sql", "select * from t1"],
    ["--grep", "wood"],
  ])
    expect((await run(url, ...asked, "--format", "markdown")).stdout).toContain(warning);
  const claim = `The wood kiln has a loss of 5.3 in 30 hours (${url}).`;
  expect((await cli(verify, ["--text", claim, "--format", "markdown"], env)).stdout).toContain(warning);
});

test("pages come a few to a call, a changed file is said to be, and what has no pages is refused", SLOW, async () => {
  const { run, save, follow, env } = user();
  const file = ["--file", save("report.pdf", REPORT)];
  const calls = await follow(...file, "--pages", "2-", "--picture");
  expect(calls.map(({ json }) => json.pictures.map(({ page }) => page))).toEqual([[2, 3, 4, 5], [6]]);

  const { document_id } = (await run(...file)).json;
  utimesSync(join(env.HOME, "report.pdf"), new Date(), new Date(Date.now() + 60_000));
  const later = await run("--document-id", document_id, "--pages", "1", "--picture");
  expect(later.json.notes).toEqual([expect.stringContaining("saved again")]);

  const refusal = async (...args: string[]) => (await run(...args, "--picture")).json.failure.message;
  expect(await refusal(...file, "--pages", "7")).toContain("no page 7");
  expect(await refusal(...file, "--query", "glaze")).toContain("takes no --query");
  expect(await refusal("--file", save("a.html", article()))).toContain("Only a PDF or an image");
});

test("a small image is given as it is, a large one smaller, and a tall one in strips", SLOW, async () => {
  const shown = async (width: number, height: number) => {
    const bytes = await withPdfium(REPORT, (pdf) => pdf.withPage(0, (page) => pngOfPage(pdf, page, { width, height })));
    const { pictures } = await showPages({ bytes, url: "file:///a.png" }, [[1, 9]]);
    return pictures.map((one) => (bytes.equals(one.bytes) ? "same" : imageMeta(one.bytes)));
  };
  expect(await shown(300, 200)).toEqual(["same"]);
  expect(await shown(3136, 100)).toMatchObject([{ width: 1568, height: 50 }]);
  expect(await shown(100, 4000)).toMatchObject(Array(3).fill({ width: 100, height: 1568 }));
});

test("a large picture is marked and counted, and a logo is neither", async () => {
  const logo = picture(72, 130, 50, 50);
  const { content } = await read([logo, ...paragraph(200), picture(72, 300, 400, 200)], [logo, ...paragraph(300)]);
  expect(content.markdown.match(/\[Figure\]/g)).toHaveLength(1);
  expect(content.notes).toEqual([expect.stringContaining("1 picture were not read, on page 1.")]);
});

test("an arXiv paper with doubts names its HTML version, also when it was saved", SLOW, async () => {
  const page = [...paragraph(100), ...cells([72, 200, 300, 400], [[200, "Gas", "4.1", "5.2", "6.3"]])];
  const stamp = { text: "arXiv:2401.00001v2 [cs.CL] 1 Jan 2024", x: 30, y: 500, turned: true };
  const notesOn = async (items, url: string) => (await convert(makePdf({ pages: [items] }), url)).notes;
  const named = [expect.stringContaining("https://arxiv.org/html/2401.00001v2")];
  expect(await notesOn(page, "https://arxiv.org/pdf/2401.00001v2")).toEqual(named);
  expect(await notesOn([...page, stamp], "file:///paper.pdf")).toEqual(named);
  expect(await notesOn([...paragraph(100), stamp], "file:///paper.pdf")).toEqual([]);
});
